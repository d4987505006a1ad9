//! What all level sets have in common.

use rand::Rng;
use serde::{Deserialize, Serialize};

/// A set of points.
pub trait Shape {
    /// Its length, area or volume.
    fn volume(&self) -> f64;

    /// Whether the point lies inside or on the boundary.
    fn contains(&self, point: &[f64]) -> bool;

    /// Draws a point uniformly. `None` if the set is empty.
    fn draw(&self, generator: &mut dyn Rng) -> Option<Vec<f64>>;
}

/// `None` is the empty set.
impl<S: Shape> Shape for Option<S> {
    fn volume(&self) -> f64 {
        self.as_ref().map_or(0.0, S::volume)
    }

    fn contains(&self, point: &[f64]) -> bool {
        self.as_ref().is_some_and(|shape| shape.contains(point))
    }

    fn draw(&self, generator: &mut dyn Rng) -> Option<Vec<f64>> {
        self.as_ref()?.draw(generator)
    }
}

/// A set that was learned from a sample, and how it stands there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelSet<S> {
    /// The set.
    pub shape: S,
    /// The density at which the set was cut.
    pub level: f64,
    /// The share of the sample inside.
    pub mass: f64,
    /// The set's volume, readings' cells included, or its measure under a reference.
    pub measure: f64,
}

impl<S> LevelSet<S> {
    /// The same standing for another form of the set.
    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> LevelSet<T> {
        let Self { shape, level, mass, measure } = self;
        LevelSet { shape: convert(shape), level, mass, measure }
    }

    /// The empirical excess mass (Lutter 2019, Definition 5.19).
    pub fn excess_mass(&self) -> f64 {
        // The empty set has none, so the best set has a negative one only by rounding.
        (self.mass - self.level * self.measure).max(0.0)
    }
}
