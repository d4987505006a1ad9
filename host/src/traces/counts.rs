//! A level set for how often each event occurs in a trace.
//!
//! A limit that many traces reach is kept as it is, and one that few reach gets a margin.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::FIRM;
use crate::automata::Word;
use crate::density::{self, Count, Goal, Reference, Resolution, Sample};

/// For each count above zero, the traces that have it.
type Histogram = BTreeMap<u32, u32>;

/// For each event, the lowest and the highest count of each interval, in rising order.
pub(super) fn learn(traces: &[Word], events: usize) -> Vec<Vec<[u32; 2]>> {
    let (mut histograms, mut counts) = (vec![Histogram::new(); events], vec![0; events]);
    for trace in traces {
        trace.iter().for_each(|event| counts[event.index()] += 1);
        for event in trace {
            if let count @ 1.. = std::mem::take(&mut counts[event.index()]) {
                *histograms[event.index()].entry(count).or_default() += 1;
            }
        }
    }
    histograms.iter().map(|histogram| region(histogram, traces.len())).collect()
}

fn region(histogram: &Histogram, traces: usize) -> Vec<[u32; 2]> {
    let (counts, weights): (Vec<_>, Vec<_>) =
        histogram.iter().map(|(&count, &traces)| (f64::from(count), f64::from(traces))).unzip();
    let set = Sample::weighted(&counts, &weights, Resolution::Width(1.0))
        .and_then(|all| {
            density::intervals(&all, Goal::Mass(1.0), Count::FromData, Reference::Length)
        })
        .expect("each event has occurred, so there are counts with whole weights");
    let widened = set.shape.ends().iter().map(|ends| {
        let [low, high] = ends.map(|end| end as u32);
        let inside = || histogram.range(low..=high);
        let (below, above) = (firm(inside()) - low, high - firm(inside().rev()));
        [low.saturating_sub(below).max(1), high + above]
    });
    // Whether an event may be absent is no matter of degree.
    let absent = (weights.iter().sum::<f64>() < traces as f64).then_some([0, 0]);
    let join = |a: [u32; 2], b: [u32; 2]| {
        // Counts that vary by more than a gap is wide, on both its sides, will come to fill it.
        let bridged = (a[1] - a[0]).min(b[1] - b[0]).max(1);
        if b[0] <= a[1] + bridged { Ok([a[0], a[1].max(b[1])]) } else { Err((a, b)) }
    };
    absent.into_iter().chain(widened.sorted()).coalesce(join).collect()
}

/// The count at which a walk inwards from one end has met [`FIRM`] traces, or else the last one.
///
/// An end gets as much room as lies between it and that count. A limit that many traces reach gets
/// none, and a tail that falls geometrically is then left eight times less often than its end is.
fn firm<'h>(inwards: impl Iterator<Item = (&'h u32, &'h u32)>) -> u32 {
    let mut met = 0;
    let walk = inwards.take_while_inclusive(|&(_, traces)| {
        met += traces;
        met < FIRM
    });
    walk.last().map_or(0, |(&count, _)| count)
}
