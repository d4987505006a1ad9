//! A density that is a stack of level sets.

use super::Learned;
use crate::density::{Intervals, LevelSet, Shape};

/// The function g of Algorithm 5: at each point, the highest level whose set holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Staircase<S> {
    sets: Vec<LevelSet<S>>,
    integral: f64,
    unit: f64,
    demanded: Option<f64>,
    guaranteed: bool,
}

impl<S: Shape> Staircase<S> {
    /// `as_proved` says that the levels are those that the proof needs.
    pub(super) fn new(rungs: Vec<Learned<S>>, unit: f64, as_proved: bool) -> Self {
        let is_met = |rung: &Learned<S>| rung.demanded.is_some_and(|bound| rung.samples >= bound);
        let guaranteed = as_proved && rungs.iter().all(is_met);
        let demanded = rungs.iter().try_fold(0.0, |most, rung| Some(rung.demanded?.max(most)));
        let sets: Vec<_> = rungs.into_iter().map(|rung| rung.set).collect();
        Self { integral: integral(sets.iter()), sets, unit, demanded, guaranteed }
    }

    /// The level sets, from the lowest level to the highest.
    pub fn sets(&self) -> &[LevelSet<S>] {
        &self.sets
    }

    /// The value of g.
    pub fn value(&self, point: &[f64]) -> f64 {
        self.sets.iter().rfind(|set| set.shape.contains(point)).map_or(0.0, |set| set.level)
    }

    /// The value of g divided by its integral: a probability density. Where g has an L1 error of
    /// ε, this has one of at most 2ε.
    pub fn normalised(&self, point: &[f64]) -> f64 {
        if self.integral > 0.0 { self.value(point) / self.integral } else { 0.0 }
    }

    /// The integral of g. It is exact for intervals and for nested sets, and sampled otherwise.
    pub fn integral(&self) -> f64 {
        self.integral
    }

    /// Whether each level had the samples, and the ladder the steps, that the theorems demand.
    /// They also assume that each true level set is in the learner's class.
    pub fn guaranteed(&self) -> bool {
        self.guaranteed
    }

    /// The most samples that a level demanded, if the learner has a bound.
    pub fn demanded(&self) -> Option<f64> {
        self.demanded
    }

    /// The sample's estimate of the range error: the mass outside the lowest set, and the excess
    /// above the highest.
    pub fn range_error(&self) -> f64 {
        range_error(&self.sets[0], &self.sets[self.sets.len() - 1])
    }

    /// The sample's estimate of the ε-variation (Definition 5.8), with levels in multiples of
    /// [`unit`](Self::unit). `None` if the range error is more than `epsilon`.
    pub fn variation(&self, epsilon: f64) -> Option<f64> {
        let factors =
            self.sets.iter().map(|set| (set.level / self.unit).max(self.unit / set.level));
        let suffices = |&factor: &f64| {
            let place = |level: f64| self.sets.partition_point(|set| set.level < level);
            let [bottom, top] = [self.unit / factor, self.unit * factor]
                .map(|level| &self.sets[place(level * (1.0 - 1e-9)).min(self.sets.len() - 1)]);
            range_error(bottom, top) <= epsilon
        };
        factors.filter(suffices).min_by(f64::total_cmp)
    }

    /// The density that the learner called typical.
    pub fn unit(&self) -> f64 {
        self.unit
    }
}

impl Staircase<Intervals> {
    /// The stretches on which g is constant and not zero, from left to right, with its value.
    pub fn pieces(&self) -> Vec<([f64; 2], f64)> {
        let steps = self.sets.iter().map(|set| (set.level, &set.shape));
        let mut pieces = Intervals::from_above(steps);
        pieces.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        pieces
    }
}

fn range_error<S>(bottom: &LevelSet<S>, top: &LevelSet<S>) -> f64 {
    1.0 - bottom.mass + top.excess_mass()
}

/// The integral of g over sets in rising order.
pub(super) fn integral<'a, S: Shape + 'a>(sets: impl Iterator<Item = &'a LevelSet<S>>) -> f64 {
    S::stacked_volume(&sets.map(|set| (set.level, &set.shape)).collect::<Vec<_>>())
}
