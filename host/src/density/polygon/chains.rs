//! The best pair of chains at one price.

use learnlet_core::density::level::Size;
use multiversion::multiversion;
use rayon::prelude::*;

use super::edges::{Edge, Plane};

/// The number of leftmost vertices that one pass over the edges serves.
const LANES: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f64; LANES]);

/// An edge and what it adds to a chain's excess mass.
#[derive(Clone, Copy)]
struct Step {
    edge: u32,
    from: u16,
    to: u16,
    gain: f64,
}

/// The counter-clockwise vertices of the polygon with the largest excess, and its size.
pub(super) fn best(plane: &Plane, price: f64) -> (Vec<usize>, Size<f64>) {
    let count = plane.vertices.len();
    let mass = |vertex: usize| plane.vertices[vertex].mass as f64;
    // Beyond this price no area can pay, and products stay finite.
    let widest = plane.edges.iter().fold(0.0, |widest, edge| edge.area.abs().max(widest));
    let price = price.min(1e300 / widest.max(1.0));
    let step = |(index, edge): (usize, &Edge), gain: f64| Step {
        edge: index as u32,
        from: edge.from,
        to: edge.to,
        gain,
    };
    let edges = plane.edges.iter().enumerate();
    let lower: Vec<Step> = edges.clone().map(|e| step(e, price * e.1.area - e.1.below)).collect();
    let same_slope = |a: &Step, b: &Step| {
        let ends = |step: &Step| [step.from, step.to].map(usize::from);
        plane.compare_slopes(ends(a), ends(b)).is_eq()
    };
    let flip = |step: &Step| Step { gain: mass(step.to.into()) - step.gain, ..*step };
    let upper: Vec<Step> = lower.chunk_by(same_slope).rev().flatten().map(flip).collect();

    let best_from = |first: usize| {
        let (lower, upper) = (longest(&lower, count, first), longest(&upper, count, first));
        let lefts = first..count.min(first + LANES);
        let pairs = lefts.flat_map(|left| (left..count).map(move |right| (left, right)));
        let excess = |(left, right): (usize, usize)| {
            (
                mass(left) + (lower[right].0[left - first] + upper[right].0[left - first]),
                left,
                right,
            )
        };
        pairs.map(excess).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let blocks = (0..count.div_ceil(LANES)).into_par_iter().filter_map(|b| best_from(b * LANES));
    let (_, left, right) = blocks.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a point");

    let [lower, upper] = [&lower, &upper].map(|steps| trace(steps, count, left, right));
    let below = |chain: &[Step]| -> u64 {
        chain.iter().map(|step| plane.edges[step.edge as usize].below as u64).sum()
    };
    let on_top: u64 = upper.iter().map(|step| plane.vertices[usize::from(step.to)].mass).sum();
    let mass = plane.vertices[left].mass + on_top + below(&upper) - below(&lower);
    let outwards = lower.iter().rev().map(|step| usize::from(step.from));
    let mut vertices: Vec<_> = outwards.chain(upper.iter().map(|step| step.to.into())).collect();
    if vertices.is_empty() {
        vertices.push(left);
    }
    let width = plane.enclosed(&vertices);
    (vertices, Size { mass, width })
}

/// For each vertex, the gain of the best chain to it from each of the vertices from `first` on.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn longest(steps: &[Step], count: usize, first: usize) -> Vec<Lanes> {
    let mut best = vec![Lanes([f64::NEG_INFINITY; LANES]); count];
    for (lane, start) in best[first..].iter_mut().take(LANES).enumerate() {
        start.0[lane] = 0.0;
    }
    let mut usable = [Step { edge: 0, from: 0, to: 0, gain: 0.0 }; 256];
    for steps in steps.chunks(usable.len()) {
        // Whether a step starts too far left is as good as random, so filter without a branch.
        let mut kept = 0;
        for &step in steps {
            usable[kept % 256] = step;
            kept += usize::from(usize::from(step.from) >= first);
        }
        for step in &usable[..kept] {
            let from = best[usize::from(step.from)].0;
            for (to, from) in best[usize::from(step.to)].0.iter_mut().zip(from) {
                *to = if from + step.gain > *to { from + step.gain } else { *to };
            }
        }
    }
    best
}

/// The steps of the best chain from `left` to `right`, last first.
fn trace(steps: &[Step], count: usize, left: usize, right: usize) -> Vec<Step> {
    // A vertex's best chain changes as the slope grows, so chains are kept as linked lists.
    let mut links: Vec<(Step, Option<usize>)> = Vec::new();
    let mut best = vec![(f64::NEG_INFINITY, None); count];
    best[left].0 = 0.0;
    for &step in steps {
        let (gain, link) = best[usize::from(step.from)];
        let to = &mut best[usize::from(step.to)];
        if gain + step.gain > to.0 {
            *to = (gain + step.gain, Some(links.len()));
            links.push((step, link));
        }
    }
    std::iter::successors(best[right].1, |&link| links[link].1).map(|link| links[link].0).collect()
}
