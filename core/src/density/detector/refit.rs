//! One view's level set, found a few bins at a time.
//!
//! The scan maximises mass less the price of what is covered. Here bins are free and gaps have a
//! price, in readings:
//!
//! - A gap in a tail costs a little for each doubling of the distance from the median. The measure
//!   is logarithmic, so a heavy tail is followed and a lone glitch is not.
//! - A gap in the body is free, unless it is wide enough to part two modes.
//! - Each interval costs a few readings, and no gap costs much more than that. So a cluster that
//!   the false-alarm rate cannot afford to leave out is covered, however far away it is.

use bytemuck::{Pod, Zeroable};

use super::octaves::Octaves;
use super::track::{MAX_INTERVALS, Track};
use crate::density::scan::{self, Choice, Lane, Trace};
use crate::density::{Bin, Interval};

/// The least price of an interval: three readings do not make a mode.
const OPENING: u32 = 50;
/// A cluster may be left out if it holds less than one part in this many of the false-alarm rate.
const BUDGET_PARTS: u32 = 8;
/// The price of a doubling in a tail, in 32nds of an interval's.
const DOUBLING: i32 = 12;
/// The body leaves out one part in this many of the mass at either end.
const TAIL_PARTS: u32 = 64;
/// A gap parts two modes if it is wider than one part in this many of the body.
const HOLE_PARTS: u32 = 5;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Refit {
    lanes: [Lane<i32>; MAX_INTERVALS],
    pub body: Interval,
    pub median: i32,
    pub mass: u32,
    opening: i32,
}

impl Refit {
    /// Takes the measure of the bins. `rarity` is one over the false-alarm rate.
    pub fn begin(&mut self, bins: &[Bin], rarity: Octaves) {
        self.lanes = [Lane::EMPTY; MAX_INTERVALS];
        let mass = bins.iter().fold(0, |sum: u32, bin| sum.wrapping_add(bin.mass));
        let (tail, mut before) = (mass / TAIL_PARTS, 0);
        for &Bin { span, mass: own } in bins {
            if before <= tail {
                self.body.low = span.low;
            }
            if before <= mass / 2 {
                self.median = span.low.wrapping_add_unsigned(span.width() / 2);
            }
            if before < mass - tail {
                self.body.high = span.high;
            }
            before = before.wrapping_add(own);
        }
        let affordable = (Octaves::of(mass / BUDGET_PARTS) - rarity).power();
        self.opening = affordable.saturating_add(OPENING).min(mass / 4).cast_signed();
        self.mass = mass;
    }

    /// Scans one bin. Returns the lanes' choices, two bits each, the last lane's lowest.
    pub fn advance(&mut self, previous: Option<&Bin>, bin: &Bin, intervals: usize) -> u8 {
        let price = previous.map_or(0, |previous| self.price(previous.span.high, bin.span.low));
        // Every bin pays for an interval, and gets that back if it only carries one on.
        let gap = self.opening.wrapping_sub(price);
        let cell = bin.mass.cast_signed().wrapping_sub(self.opening);
        let mut choices = 0;
        let lanes = self.lanes.get_mut(..intervals).unwrap_or_default();
        scan::advance(lanes, gap, cell, |choice| choices = choices << 2 | choice.to_bits());
        choices
    }

    fn price(&self, from: i32, to: i32) -> i32 {
        let width = Interval { low: from, high: to }.width();
        if self.body.contains(from) && self.body.contains(to) {
            if width <= u32::MAX / HOLE_PARTS && width * HOLE_PARTS <= self.body.width() {
                return 0;
            }
        } else {
            let distance = |edge: i32| Octaves::of(edge.abs_diff(self.median)).0;
            let share = (distance(to).abs_diff(distance(from)).cast_signed() * DOUBLING) >> 5;
            if share <= 256 {
                return share.wrapping_mul(self.opening) >> 8;
            }
        }
        // When intervals run short, the widest gaps stay open.
        self.opening.wrapping_add(1 + (Octaves::of(width).0 >> 8))
    }

    /// Puts the level set in the track's fences, as yet without margins.
    pub fn finish(bins: &[Bin], choices: &[u8], intervals: usize, track: &mut Track) {
        let mut trace = Trace::new(intervals);
        track.intervals = 0;
        for (bin, &choices) in bins.iter().zip(choices).rev() {
            let place = |lane: usize| 2 * intervals.wrapping_sub(lane + 1) as u32;
            let choice_of = |lane| Choice::from_bits(choices.wrapping_shr(place(lane)));
            let Some(covered) = trace.back(choice_of) else { continue };
            if covered.last {
                let [a, b, c, _] = track.fences;
                track.fences = [bin.span, a, b, c];
                track.intervals += 1;
            }
            track.fences[0].low = bin.span.low;
        }
    }

    /// Widens each interval by a `share` of its width, or of `least` if that is more. Returns the
    /// hull of the intervals that meet the body, which leaves out a cluster of glitches.
    pub fn widen(&self, track: &mut Track, share: Octaves, least: u32) -> Interval {
        let (mut around_body, mut room_below) = (self.body, u32::MAX);
        let mut rest = track.fences.get_mut(..track.intervals.into()).unwrap_or_default();
        track.hull.low = rest.first().map_or(0, |first| first.low);
        while let [interval, later @ ..] = rest {
            let meets_body = interval.low <= self.body.high && self.body.low <= interval.high;
            let margin = share.of_width(interval.width().max(least));
            // The middle quarter of a gap always stays abnormal.
            let gap = |next: &Interval| next.low.abs_diff(interval.high) / 8 * 3;
            let room_above = later.first().map_or(u32::MAX, gap);
            track.hull.high = interval.high;
            *interval = interval.widened(margin.min(room_below), margin.min(room_above));
            if meets_body {
                around_body.low = around_body.low.min(interval.low);
                around_body.high = around_body.high.max(interval.high);
            }
            (rest, room_below) = (later, room_above);
        }
        around_body
    }
}
