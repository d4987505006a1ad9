//! The (s, η)-consistency criterion (Definition 5.14), and a learner that meets it.
//!
//! The error regions of the class of k intervals, the differences of two of its members, are the
//! unions of 2k intervals. Values count as exact points here, and the reference has no point mass.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::closeness::Pieces;
use crate::density::{Count, Error, Goal, Intervals, Reference, Sample, intervals};

/// The search gives up after it has scanned about this many values.
const BUDGET: usize = 1 << 28;

/// The largest violation of consistency by any error region of the class of `count` intervals: a
/// surplus outside the hypothesis, or a shortfall inside. `reference` gives the measure of all
/// below a point.
pub fn inconsistency(
    hypothesis: &Intervals,
    sample: &Sample,
    level: f64,
    count: usize,
    reference: impl Fn(f64) -> f64,
) -> f64 {
    let pieces = Pieces::new(sample, |x| level * reference(x));
    violation(&pieces, hypothesis, hypothesis, count)
}

/// Whether the hypothesis is (`level`, `eta`)-consistent with the sample.
pub fn is_consistent(
    hypothesis: &Intervals,
    sample: &Sample,
    level: f64,
    eta: f64,
    count: usize,
    reference: impl Fn(f64) -> f64,
) -> bool {
    inconsistency(hypothesis, sample, level, count, reference) < eta
}

/// A violation that each hypothesis between `inner` and `outer` has.
fn violation(
    pieces: &Pieces<impl Fn(f64) -> f64>,
    inner: &Intervals,
    outer: &Intervals,
    count: usize,
) -> f64 {
    let ends = outer.ends().iter().flatten().copied();
    let ends = [f64::NEG_INFINITY].into_iter().chain(ends).chain([f64::INFINITY]);
    let outside: Vec<[f64; 2]> = ends.tuples::<(_, _)>().map(Into::into).collect();
    pieces.surplus(&outside, 2 * count).max(pieces.shortfall(inner.ends(), 2 * count))
}

/// At most `count` intervals, ending on values of the sample, that are (`level`, `eta`)-consistent
/// with it; `None` if there are none. This is the learner of Lemma 5.16.
///
/// The excess-mass maximiser usually is consistent. If not, a branch and bound over the ends
/// decides, in time that is exponential in `count` at worst.
pub fn consistent_intervals(
    sample: &Sample,
    level: f64,
    eta: f64,
    count: usize,
    reference: impl Fn(f64) -> f64,
) -> Result<Option<Intervals>, Error> {
    Error::unless_positive("eta", eta)?;
    let measure = Reference::Cumulative(&reference);
    let maximiser = intervals(sample, Goal::Level(level), Count::AtMost(count), measure)?.shape;
    let pieces = Pieces::new(sample, |x| level * reference(x));
    if violation(&pieces, &maximiser, &maximiser, count) < eta {
        return Ok(Some(maximiser));
    }
    let values = sample.values();
    // Each node gives each end of each interval a range of values.
    let mut open: Vec<Vec<RangeInclusive<usize>>> =
        (0..=count).rev().map(|used| vec![0..=values.len() - 1; 2 * used]).collect();
    for _ in 0..BUDGET / ((values.len() + 50) * count) {
        let Some(mut ranges) = open.pop() else { return Ok(None) };
        if !put_in_order(&mut ranges) {
            continue;
        }
        let pairs = ranges.as_chunks::<2>().0;
        let inner = pairs.iter().map(|[low, high]| [values[*low.end()], values[*high.start()]]);
        let outer = pairs.iter().map(|[low, high]| [values[*low.start()], values[*high.end()]]);
        let (inner, outer) = (inner.collect(), outer.collect());
        if violation(&pieces, &inner, &outer, count) >= eta {
            continue;
        }
        let undecided = ranges.iter().enumerate().filter(|(_, range)| range.start() < range.end());
        let Some((widest, range)) = undecided.max_by_key(|(_, range)| range.end() - range.start())
        else {
            return Ok(Some(outer));
        };
        let middle = range.start().midpoint(*range.end());
        for half in [*range.start()..=middle, middle + 1..=*range.end()] {
            open.push(ranges.clone());
            open.last_mut().expect("it was just pushed")[widest] = half;
        }
    }
    Err(Error::Undecided)
}

/// Narrows the ranges to ends that rise, strictly between intervals. `false` if none are left.
fn put_in_order(ranges: &mut [RangeInclusive<usize>]) -> bool {
    let step_to = |end: usize| usize::from(end.is_multiple_of(2));
    for end in 1..ranges.len() {
        let least = ranges[end - 1].start() + step_to(end);
        ranges[end] = least.max(*ranges[end].start())..=*ranges[end].end();
    }
    for end in (1..ranges.len()).rev() {
        let most = ranges[end].end().saturating_sub(step_to(end));
        ranges[end - 1] = *ranges[end - 1].start()..=most.min(*ranges[end - 1].end());
    }
    ranges.iter().all(|range| !range.is_empty())
}
