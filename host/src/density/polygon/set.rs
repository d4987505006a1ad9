//! Convex polygons.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::density::Shape;

/// A convex polygon, which may be a segment or a point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Polygon(Vec<[f64; 2]>);

impl Polygon {
    pub(super) fn new(vertices: Vec<[f64; 2]>) -> Self {
        Self(vertices)
    }

    /// The corners, counter-clockwise.
    pub fn vertices(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// Triangles that tile the polygon.
    fn fan(&self) -> impl Iterator<Item = [[f64; 2]; 3]> {
        self.0.iter().circular_tuple_windows().map(|(&b, &c)| [self.0[0], b, c])
    }
}

fn area([a, b, c]: [[f64; 2]; 3]) -> f64 {
    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
}

impl Shape for Polygon {
    fn volume(&self) -> f64 {
        self.fan().map(area).sum()
    }

    fn contains(&self, point: &[f64]) -> bool {
        let &[x, y] = point else { return false };
        let spans = |axis: usize| {
            self.0.iter().any(|v| v[axis] <= point[axis])
                && self.0.iter().any(|v| v[axis] >= point[axis])
        };
        // A point that is on an edge in decimal may be a rounding error outside it in binary.
        let is_left_of = |(&a, &b): (&[f64; 2], &[f64; 2])| {
            let error = |i: usize| (a[i].abs() + b[i].abs()) * (a[1 - i] - b[1 - i]).abs();
            area([a, b, [x, y]]) >= -4.0 * f64::EPSILON * (error(0) + error(1))
        };
        spans(0) && spans(1) && self.0.iter().circular_tuple_windows().all(is_left_of)
    }

    fn draw(&self, generator: &mut dyn Rng) -> Option<Vec<f64>> {
        let fan: Vec<_> = self.fan().collect();
        let by_area = fan.choose_weighted(generator, |&triangle| area(triangle).max(0.0)).ok();
        let (u, v): (f64, f64) = generator.random();
        let (&[a, b, c], u, v) = match by_area {
            Some(triangle) if u + v > 1.0 => (triangle, 1.0 - u, 1.0 - v),
            Some(triangle) => (triangle, u, v),
            None => (fan.first()?, 0.0, v),
        };
        Some([0, 1].map(|i| a[i] + u * (b[i] - a[i]) + v * (c[i] - a[i])).to_vec())
    }
}
