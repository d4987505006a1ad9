//! The smallest ellipsoid around some points: Khachiyan's algorithm with steps away.

use multiversion::multiversion;
use nalgebra::DMatrix;

use super::Ellipsoid;
use super::fit::moments;
use super::set::dot;
use crate::density::Points;

const MOST_STEPS: usize = 1500;

/// The smallest ellipsoid around `members`, which `frame` ranks from its centre outwards, and the
/// members that hold it up. `None` if they are flat. The volume is too large by about the share
/// `tolerance` for each dimension.
pub(super) fn enclose(
    points: &Points,
    frame: &Ellipsoid,
    members: &[usize],
    tolerance: f64,
) -> Option<(Ellipsoid, Vec<usize>)> {
    // Only the outermost matter. Any others that turn out to stick out join them.
    let dimension = points.dimension();
    let batch = 2 * dimension * (dimension + 3);
    let mut working = members[members.len().saturating_sub(batch)..].to_vec();
    let mut found = None;
    for _ in 0..8 {
        let (ellipsoid, support) = around(points, frame, &working, tolerance)?;
        let distance = |&index: &usize| ellipsoid.squared_distance(points.get(index));
        let reach = working.iter().map(distance).fold(0.0, f64::max);
        let mut outside: Vec<_> = members.iter().filter(|m| distance(m) > reach).collect();
        outside.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        working.extend(outside.iter().copied().take(batch));
        found = Some((ellipsoid, support));
        if outside.is_empty() {
            break;
        }
    }
    found
}

#[multiversion(targets = "simd")]
fn around(
    points: &Points,
    frame: &Ellipsoid,
    members: &[usize],
    tolerance: f64,
) -> Option<(Ellipsoid, Vec<usize>)> {
    // A last coordinate of 1 turns the problem into one that is centred on the origin.
    let size = points.dimension() + 1;
    let lift = |&index: &usize| frame.unit(points.get(index)).chain([1.0]);
    let lifted: Vec<f64> = members.iter().flat_map(lift).collect();
    let vectors = || lifted.chunks_exact(size);
    let mut weights = vec![1.0 / members.len() as f64; members.len()];
    let weighted = |weights: &[f64], size: usize| {
        let vectors = vectors().map(|vector| vector[..size].iter().copied());
        moments(size, vectors.zip(weights.iter().copied()))
    };
    let mut inverse: Vec<f64> = weighted(&weights, size).1.cholesky()?.inverse().data.into();
    let image_of = |inverse: &[f64], vector: &[f64], image: &mut [f64]| {
        image.iter_mut().zip(inverse.chunks_exact(size)).for_each(|(x, row)| *x = dot(row, vector));
    };
    let mut image = vec![0.0; size];
    let reach_of = |vector: &[f64]| {
        image_of(&inverse, vector, &mut image);
        dot(vector, &image)
    };
    let mut reaches: Vec<f64> = vectors().map(reach_of).collect();
    // Axis by axis, a step treats many points at once.
    let axes: Vec<f64> = (0..size).flat_map(|axis| vectors().map(move |v| v[axis])).collect();
    let mut scratch = vec![0.0; members.len()];

    // At the optimum each point with weight has the reach `size`, and no other has more.
    let optimum = size as f64;
    for _ in 0..MOST_STEPS {
        for ((violation, reach), &weight) in scratch.iter_mut().zip(&reaches).zip(&weights) {
            let excess = reach - optimum;
            *violation = if weight > 0.0 { excess.abs() } else { excess };
        }
        // Positive numbers have the order of their bits, whose maximum vectorises.
        let most = scratch.iter().map(|x| x.to_bits().cast_signed()).fold(0, i64::max);
        let violation = f64::from_bits(most.cast_unsigned());
        if violation < tolerance * optimum {
            break;
        }
        let worst = scratch.iter().position(|&other| other == violation)?;
        let reach = reaches[worst];
        let whole = -weights[worst] / (1.0 - weights[worst]);
        let step = ((reach - optimum) / (optimum * (reach - 1.0).max(0.0))).max(whole);
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - step);
        weights[worst] = if step == whole { 0.0 } else { weights[worst] + step };

        // Sherman and Morrison's update of the inverse, and of each reach with it.
        image_of(&inverse, &lifted[worst * size..][..size], &mut image);
        let (factor, growth) = (step / (1.0 - step + step * reach), 1.0 / (1.0 - step));
        for (row, part) in inverse.chunks_exact_mut(size).zip(&image) {
            let entries = row.iter_mut().zip(&image);
            entries.for_each(|(entry, other)| *entry = (*entry - factor * part * other) * growth);
        }
        scratch.fill(0.0);
        for (axis, part) in axes.chunks_exact(members.len()).zip(&image) {
            scratch.iter_mut().zip(axis).for_each(|(product, x)| *product += x * part);
        }
        for (reach, product) in reaches.iter_mut().zip(&scratch) {
            *reach = (*reach - factor * product.powi(2)) * growth;
        }
    }
    let (mean, square): (_, DMatrix<f64>) = weighted(&weights, size - 1);
    let ellipsoid = frame.moved(&mean, (square - &mean * mean.transpose()) * (optimum - 1.0))?;
    let support = members.iter().zip(&weights).filter(|&(_, &weight)| weight > 1e-6);
    Some((ellipsoid, support.map(|(&index, _)| index).collect()))
}
