//! One view's level set, found a few bins at a time.
//!
//! The scan maximises mass less the price of what is covered. Here bins are free and gaps have a
//! price, in readings:
//!
//! - A gap in a tail costs a little for each doubling of the distance from the median. The measure
//!   is logarithmic, so a heavy tail is followed and a lone glitch is not.
//! - A gap in the body is free, unless it is wide enough to part two modes and was jumped.
//! - Each interval costs a few readings, and no gap costs much more than that. So a cluster of
//!   more readings is covered, however far away it is.

use core::ops::{Range, RangeInclusive};

use bytemuck::{Pod, Zeroable};

use super::octaves::Octaves;
use super::track::{MAX_INTERVALS, READING, Track};
use crate::density::scan::{self, Choice, Lane, Trace};
use crate::density::{Bin, Interval, Region};

/// The price of an interval, against 16 for a reading: two readings do not make a mode.
const OPENING: i32 = 34;
/// The price of a doubling in a tail.
const DOUBLING: i32 = 10;
/// The body leaves out one part in this many of the mass at either end.
const TAIL_PARTS: u32 = 64;
/// A single value is common if it has more than one part in this many, and a few readings more.
const COMMON_PARTS: u32 = 16;
/// A sentinel makes the body this many times as wide as it would be without.
const SENTINEL_WIDTHS: u32 = 32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Refit {
    /// Once the scan is over, the same memory holds the level set, from right to left.
    lanes: [Lane<i32>; MAX_INTERVALS],
    /// Where all but the tails lie.
    pub body: Interval,
    pub median: i32,
    /// The number of readings that the bins stand for.
    pub readings: Octaves,
    /// The number of intervals that the scan found.
    found: u32,
}

impl Refit {
    /// Takes the measure of a sketch, and returns its number of readings, if it has any.
    pub fn begin(&mut self, slots: &[Bin]) -> Option<Octaves> {
        let mass = slots.iter().fold(0, |sum: u32, bin| sum.wrapping_add(bin.mass));
        // A young sketch leaves out a few readings, so that an early glitch is no part of its body.
        let tail = (mass / TAIL_PARTS).max((4 * READING).saturating_sub(mass / 32).min(mass / 4));
        let common = mass / COMMON_PARTS + 3 * READING;
        let [mut body, mut solid] = [Interval::point(i32::MAX); 2];
        let (mut before, mut loose) = (0, 0u32);
        for &Bin { span, mass: own } in slots {
            if before <= mass / 2 {
                self.median = span.low.wrapping_add_unsigned(span.width() / 2);
            }
            let after = u32::wrapping_add(before, own);
            if tail < after && before < mass - tail {
                body = Interval { low: body.low.min(span.low), high: span.high };
                if span.low < span.high || own > common {
                    solid = Interval { low: solid.low.min(span.low), high: span.high };
                } else {
                    loose = loose.wrapping_add(own);
                }
            }
            before = after;
        }
        // One rare value, very far from all the others, is a sentinel however often it has come.
        let has_sentinel =
            loose <= common && solid.width().wrapping_sub(1) < body.width() / SENTINEL_WIDTHS;
        self.body = if has_sentinel { solid } else { body };
        self.lanes.iter_mut().for_each(|lane| *lane = Lane::EMPTY);
        self.readings = Octaves::of(mass / READING);
        (mass > 0).then_some(self.readings)
    }

    /// Scans some bins, and notes for each the lanes' choices: two bits each, the first lane's
    /// lowest. Returns whether bins may be left.
    #[inline(never)]
    pub fn advance(
        &mut self,
        slots: &[Bin],
        choices: &mut [u8],
        places: Range<usize>,
        intervals: usize,
        holes: RangeInclusive<u32>,
    ) -> bool {
        for place in places {
            let (Some(bin @ Bin { mass: 1.., .. }), Some(choices)) =
                (slots.get(place), choices.get_mut(place))
            else {
                return false;
            };
            let previous = slots.get(place.wrapping_sub(1));
            let price =
                previous.map_or(0, |previous| self.price(previous.span.high, bin.span.low, &holes));
            // Every bin pays for an interval, and gets that back if it only carries one on.
            let gap = OPENING - price;
            let cell = bin.mass.cast_signed().wrapping_sub(OPENING);
            let lanes = self.lanes.get_mut(..intervals).unwrap_or_default();
            let mut packed = 0;
            scan::advance(lanes, gap, cell, |choice| packed = packed >> 2 | choice.to_bits() << 6);
            *choices = packed >> (8usize.wrapping_sub(2 * intervals) % 8);
        }
        true
    }

    #[inline(never)]
    fn price(&self, from: i32, to: i32, holes: &RangeInclusive<u32>) -> i32 {
        let width = Interval { low: from, high: to }.width();
        if self.body.contains(from) && self.body.contains(to) {
            if !(*holes.start() <= width && width <= *holes.end()) {
                return 0;
            }
        } else {
            let distance = |edge: i32| Octaves::of(edge.abs_diff(self.median)).0;
            let price = (distance(to).abs_diff(distance(from)).cast_signed() * DOUBLING) >> 8;
            if price <= OPENING {
                return price;
            }
        }
        // When intervals run short, the widest gaps stay open.
        OPENING + 1 + (Octaves::of(width).0 >> 8)
    }

    /// Finds the level set in the choices.
    #[inline(never)]
    pub fn trace(&mut self, slots: &[Bin], choices: &[u8], intervals: usize) {
        let set: &mut [Interval; MAX_INTERVALS] = bytemuck::must_cast_mut(&mut self.lanes);
        let (mut trace, mut found) = (Trace::new(intervals), 0);
        for place in (0..slots.len().min(choices.len())).rev() {
            let (Some(bin @ Bin { mass: 1.., .. }), Some(&choices)) =
                (slots.get(place), choices.get(place))
            else {
                continue;
            };
            let choice_of = |lane: usize| Choice::from_bits(choices >> (2 * lane % 8));
            let Some(covered) = trace.back(choice_of) else { continue };
            let interval = &mut set[found % MAX_INTERVALS];
            if covered.last {
                interval.high = bin.span.high;
            }
            interval.low = bin.span.low;
            found += usize::from(covered.first);
        }
        self.found = found as u32;
    }

    /// Puts the level set in the track, each interval widened by a `share` of its width, or of
    /// `least` if that is more.
    pub fn fence(&self, track: &mut Track, share: Octaves, least: u32, training: bool) {
        let set: &[Interval; MAX_INTERVALS] = bytemuck::must_cast_ref(&self.lanes);
        let mut rest = set.get(..self.found as usize).unwrap_or_default();
        let (Some(lowest), Some(highest)) = (rest.last(), rest.first()) else { return };
        (track.hull, track.intervals) =
            (Interval { low: lowest.low, high: highest.high }, rest.len() as u8);

        // The middle quarter of a gap stays abnormal. In training most of it does, so that the
        // readings of a passage from one mode to another are news, and are learned.
        let eighths = if training { 1 } else { 3 };
        // A narrow mode has often shown few values, so the widest one in the body sets a floor too.
        let widest = rest.iter().fold(0, |widest, interval| interval.width().max(widest));
        let least = least.max(widest.min(self.body.width()) / 2);
        let mut room_below = u32::MAX;
        for fence in &mut track.fences {
            let Some(interval) = rest.split_off_last() else { break };
            let margin = share.of_width(interval.width().max(least));
            let gap = |next: &Interval| Interval { low: interval.high, high: next.low }.width();
            let room_above = rest.last().map_or(u32::MAX, |next| gap(next) / 8 * eighths);
            *fence = interval.widened(margin.min(room_below), margin.min(room_above));
            room_below = room_above;
        }
    }

    /// The hull of the intervals that meet the body, which leaves out a cluster of glitches.
    pub fn around_body(&self, region: Region) -> Interval {
        let mut hull = self.body;
        for interval in region.intervals() {
            if interval.contains(self.body.low) {
                hull.low = interval.low;
            }
            if interval.contains(self.body.high) {
                hull.high = interval.high;
            }
        }
        hull
    }
}
