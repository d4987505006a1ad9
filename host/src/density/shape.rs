//! What all level sets have in common.

use rand::Rng;
use serde::{Deserialize, Serialize};

/// The number of points that are drawn from a stack of volume 1 to see how far it is nested.
const PROBES: f64 = 8192.0;

/// A set of points.
pub trait Shape {
    /// Its length, area or volume.
    fn volume(&self) -> f64;

    /// Whether the point lies inside or on the boundary.
    fn contains(&self, point: &[f64]) -> bool;

    /// Draws a point uniformly. `None` if the set is empty.
    fn draw(&self, generator: &mut dyn Rng) -> Option<Vec<f64>>;

    /// The integral of the function that is, at each point, the greatest height of a set that holds
    /// it. The heights rise. Unless a class knows better, sets that are not nested are sampled.
    fn stacked_volume(steps: &[(f64, &Self)]) -> f64
    where
        Self: Sized,
    {
        // Each set is a slab from the height below it to its own. The slabs over a point add up to
        // the function if the sets are nested, and to less if not, so scale by the mean ratio.
        let below = std::iter::once(0.0).chain(steps.iter().map(|step| step.0));
        let slabs: Vec<_> =
            steps.iter().zip(below).map(|(&(top, set), below)| (top, top - below, set)).collect();
        let ratio = |point: Vec<f64>| {
            let over = slabs.iter().filter(|(.., set)| set.contains(&point));
            let (top, sum) = over.fold((0.0, 0.0), |(_, sum), &(top, own, _)| (top, sum + own));
            if sum > 0.0 { top / sum } else { 1.0 }
        };
        let mut generator = crate::generator(0);
        let slab = |&(_, thickness, set): &(f64, f64, &Self)| {
            let volume = thickness * set.volume();
            let draws = (volume.min(1.0) * PROBES).ceil() as usize;
            let ratios = (0..draws).filter_map(|_| set.draw(&mut generator)).map(ratio);
            volume * ratios.sum::<f64>() / draws.max(1) as f64
        };
        slabs.iter().map(slab).sum()
    }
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
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> LevelSet<T> {
        let Self { shape, level, mass, measure } = self;
        LevelSet { shape: convert(shape), level, mass, measure }
    }

    /// The empirical excess mass (Lutter 2019, Definition 5.19).
    pub fn excess_mass(&self) -> f64 {
        // The empty set has none, so the best set has a negative one only by rounding.
        (self.mass - self.level * self.measure).max(0.0)
    }
}
