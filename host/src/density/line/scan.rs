//! The core's scan, over values whose widths are floats.

use std::ops::Range;

use learnlet_core::density::level::Size;
use learnlet_core::density::scan::{self, Choice, Lane};

/// Gains are in fixed point with the whole mass at 2^59. A cost saturates at twice that, which
/// no mass can pay, so that an outlier at 1e30 takes no precision from the other values.
const WHOLE_MASS_BITS: u32 = 59;
const UNPAYABLE: f64 = (2u64 << WHOLE_MASS_BITS) as f64;

/// A value at which an interval may start or end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// Its place among the sample's values.
    pub index: usize,
    /// The mass before the value.
    pub before: u64,
    /// The mass up to and with the value.
    pub after: u64,
    /// The measure before its cell.
    pub start: f64,
    /// The measure up to the end of its cell, less `pad`.
    pub end: f64,
    /// A width that is kept apart, since it would lose its digits beside a large `end`.
    pub pad: f64,
}

impl Site {
    /// The size of the interval from this site to `last`, both included.
    #[inline]
    pub(crate) fn through(&self, last: &Self) -> Size<f64> {
        Size { mass: last.after - self.before, width: last.end - self.start + last.pad }
    }

    /// The size of what lies between this site and `next`. Cells that overlap make it negative.
    #[inline]
    pub(crate) fn gap_to(&self, next: &Self) -> Size<f64> {
        Size { mass: next.before - self.after, width: next.start - self.end - self.pad }
    }
}

/// The size of some intervals together.
pub(super) fn size(runs: &[[Site; 2]]) -> Size<f64> {
    runs.iter().map(|[first, last]| first.through(last)).fold(Size::default(), |sum, size| Size {
        mass: sum.mass + size.mass,
        width: sum.width + size.width,
    })
}

/// A finished pass of the scan.
pub(crate) struct Scan {
    lanes: Vec<Lane<i64>>,
    choices: Vec<Choice>,
    /// One unit of mass, in fixed point.
    unit: f64,
}

impl Scan {
    /// Scans sites for the best `count` intervals, where a unit of width costs `price`.
    pub(crate) fn of(sites: &[Site], price: f64, count: usize) -> Self {
        let total = sites.last().map_or(1, |site| site.after);
        let shift = WHOLE_MASS_BITS - 1 - total.ilog2();
        let unit = (1u64 << shift) as f64;
        let gain = |Size { mass, width }: Size<f64>| {
            let cost = (width * price * unit).clamp(-UNPAYABLE, UNPAYABLE);
            (mass << shift).cast_signed() - cost as i64
        };
        let mut lanes = vec![Lane::EMPTY; count];
        let mut choices = Vec::with_capacity(sites.len() * count);
        let mut previous: Option<&Site> = None;
        for site in sites {
            let gap = previous.replace(site).map_or(0, |previous| gain(previous.gap_to(site)));
            scan::advance(&mut lanes, gap, gain(site.through(site)), |choice| choices.push(choice));
        }
        Self { lanes, choices, unit }
    }

    /// The largest total of `count` disjoint runs of cells, given the gain of the gap before each
    /// cell and its own. The positive gains add up to at most `bound`.
    pub(crate) fn best_total(
        gains: impl Iterator<Item = [f64; 2]>,
        count: usize,
        bound: f64,
    ) -> f64 {
        let unit = (1u64 << WHOLE_MASS_BITS) as f64 / bound;
        let mut lanes = vec![Lane::EMPTY; count];
        for gains in gains {
            let [gap, cell] = gains.map(|gain| (gain * unit).max(-UNPAYABLE) as i64);
            scan::advance(&mut lanes, gap, cell, |_| ());
        }
        lanes.last().map_or(0.0, |lane| lane.best() as f64 / unit)
    }

    /// The mass that the last of the allowed intervals adds to the excess.
    pub(crate) fn last_gain(&self) -> f64 {
        let mut best = self.lanes.iter().rev().map(Lane::best);
        (best.next().unwrap_or(0) - best.next().unwrap_or(0)) as f64 / self.unit
    }

    /// The first and last site of each of the best intervals, from left to right.
    pub(crate) fn runs(&self, sites: &[Site]) -> Vec<[Site; 2]> {
        let ends = |run: Range<usize>| [sites[run.start], sites[run.end - 1]];
        let mut runs: Vec<_> = scan::runs(&self.choices, self.lanes.len()).map(ends).collect();
        runs.reverse();
        runs
    }
}
