//! The best size for an ellipsoid of a given centre and form.

use nalgebra::{DMatrix, DVector};

use super::Ellipsoid;
use crate::density::goal::Target;
use crate::density::{Points, Shape};

/// Ellipsoids grow by this share, so that rounding leaves the outermost point inside.
const MARGIN: f64 = 1e-9;

pub(super) struct Problem<'a> {
    pub points: &'a Points,
    pub target: Target,
}

/// An ellipsoid of the best size for its centre and form.
#[derive(Clone)]
pub(super) struct Fit {
    pub ellipsoid: Ellipsoid,
    /// The excess mass; for a mass, the negative logarithm of the volume.
    pub score: f64,
    /// The points, from the centre outwards.
    pub ranked: Vec<usize>,
    /// How many of them are inside.
    pub inside: usize,
}

impl Fit {
    /// Takes the other fit if it is better by more than rounding, and says so.
    pub(super) fn improve(&mut self, other: &Self) -> bool {
        let better = other.score > self.score + 1e-7 * self.score.abs().max(1.0);
        if other.score > self.score {
            self.clone_from(other);
        }
        better
    }
}

impl Problem<'_> {
    /// The squares of the points' distances, each with its point, from the centre outwards.
    pub(super) fn rank(&self, ellipsoid: &Ellipsoid) -> Vec<(f64, usize)> {
        let points = self.points.iter();
        let mut ranked: Vec<_> = match self.points.dimension() {
            2 => points.map(ellipsoid.unrolled::<2>()).zip(0..).collect(),
            3 => points.map(ellipsoid.unrolled::<3>()).zip(0..).collect(),
            _ => points.map(|point| ellipsoid.squared_distance(point)).zip(0..).collect(),
        };
        ranked.sort_unstable_by_key(|&(distance, _)| distance.to_bits());
        ranked
    }

    /// Scales the ellipsoid to its best size around more points than there are dimensions.
    pub(super) fn fit(&self, ellipsoid: Ellipsoid) -> Option<Fit> {
        let (ranked, dimension) = (self.rank(&ellipsoid), self.points.dimension());
        let log_volume = ellipsoid.log_volume();
        let mut mass = 0;
        let sizes = ranked.iter().zip(1..).map(|(&(distance, index), inside)| {
            mass += self.points.masses()[index];
            (mass, distance, inside)
        });
        let mut sizes = sizes.skip(dimension).filter(|&(_, distance, _)| distance > 0.0);
        let (score, distance, inside) = match self.target {
            Target::Price(price) => {
                let cost = (price.ln() + log_volume).exp();
                let (mut best, mut paid) = ((f64::NEG_INFINITY, 0.0, 0), 0.0);
                for (mass, distance, inside) in sizes {
                    // A larger size costs no less, so most sizes lose without being priced.
                    if mass as f64 - paid >= best.0 {
                        paid = cost * distance.sqrt().powi(dimension as i32).min(f64::MAX);
                        if mass as f64 - paid >= best.0 {
                            best = (mass as f64 - paid, distance, inside);
                        }
                    }
                }
                Some(best).filter(|&(.., inside)| inside > 0)?
            }
            Target::Mass(wanted) => {
                let (_, distance, inside) = sizes.find(|&(mass, ..)| mass >= wanted)?;
                (-log_volume - distance.ln() * dimension as f64 / 2.0, distance, inside)
            }
        };
        let ellipsoid = ellipsoid.scaled(distance.sqrt() * (1.0 + MARGIN));
        let ranked = ranked.into_iter().map(|(_, index)| index).collect();
        ellipsoid.is_sound().then_some(Fit { ellipsoid, score, ranked, inside })
    }

    /// Fits the ellipsoid with the mean and covariance of some points.
    pub(super) fn fit_spread(&self, frame: &Ellipsoid, members: &[usize]) -> Option<Fit> {
        let unit = |&index: &usize| {
            (frame.unit(self.points.get(index)), self.points.masses()[index] as f64)
        };
        let (mean, square) = moments(self.points.dimension(), members.iter().map(unit));
        self.fit(frame.moved(&mean, square - &mean * mean.transpose())?)
    }

    /// The mass that a unit of volume holds near the boundary.
    pub(super) fn price_at_boundary(&self, fit: &Fit) -> f64 {
        // The farthest of the points outside may be strays, which say nothing of the boundary.
        let outside = fit.ranked.len() - fit.inside;
        let reach = ((fit.inside as f64).powf(0.6) as usize).min(outside.div_ceil(3));
        let outer = fit.inside + reach;
        let shell = &fit.ranked[(2 * fit.inside).saturating_sub(outer.max(fit.inside + 2))..outer];
        let mass = |some: &[usize]| some.iter().map(|&i| self.points.masses()[i]).sum::<u64>();
        let growth = |index: usize| {
            fit.ellipsoid.distance(self.points.get(index)).powi(self.points.dimension() as i32)
        };
        let near =
            mass(&shell[1..]) as f64 / (growth(shell[shell.len() - 1]) - growth(shell[0])).abs();
        near.min(mass(&fit.ranked[..fit.inside]) as f64) / fit.ellipsoid.volume()
    }
}

/// The weighted means of some vectors and of their outer products.
pub(super) fn moments<V: IntoIterator<Item = f64>>(
    dimension: usize,
    vectors: impl Iterator<Item = (V, f64)>,
) -> (DVector<f64>, DMatrix<f64>) {
    let (mut sum, mut square) = (vec![0.0; dimension], vec![0.0; dimension * dimension]);
    let (mut vector, mut total) = (Vec::with_capacity(dimension), 0.0);
    for (parts, weight) in vectors {
        vector.clear();
        vector.extend(parts);
        total += weight;
        for ((sum, row), part) in sum.iter_mut().zip(square.chunks_mut(dimension)).zip(&vector) {
            *sum += weight * part;
            row.iter_mut().zip(&vector).for_each(|(entry, other)| *entry += weight * part * other);
        }
    }
    (DVector::from_vec(sum) / total, DMatrix::from_vec(dimension, dimension, square) / total)
}
