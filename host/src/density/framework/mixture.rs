//! Known distributions, to measure a learner against.

use std::f64::consts::{SQRT_2, TAU};

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use statrs::function::erf::erfc;

use crate::density::{Error, Intervals, Shape};

/// Crossings of a level are looked for at this many places in each part.
const PROBES: u32 = 512;

/// A part of a mixture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the usual parameters")]
pub enum Part {
    /// A normal distribution.
    Gaussian { mean: f64, deviation: f64 },
    /// A uniform distribution.
    Uniform { low: f64, high: f64 },
    /// A density that rises from `low` to `peak` and falls to `high`, in straight lines.
    Triangular { low: f64, peak: f64, high: f64 },
}

impl Part {
    /// The start, the top and the end of all but a negligible mass.
    fn landmarks(self) -> [f64; 3] {
        match self {
            Self::Gaussian { mean, deviation } => [-10.0, 0.0, 10.0].map(|z| mean + z * deviation),
            Self::Uniform { low, high } => [low, low, high],
            Self::Triangular { low, peak, high } => [low, peak, high],
        }
    }

    fn density(self, x: f64) -> f64 {
        let [low, peak, high] = self.landmarks();
        match self {
            Self::Gaussian { mean, deviation } => {
                (-0.5 * ((x - mean) / deviation).powi(2)).exp() / (deviation * TAU.sqrt())
            }
            _ if x < low || x > high => 0.0,
            Self::Uniform { .. } => 1.0 / (high - low),
            Self::Triangular { .. } => {
                2.0 / (high - low)
                    * ((x - low) / (peak - low)).min((high - x) / (high - peak)).min(1.0)
            }
        }
    }

    fn cumulative(self, x: f64) -> f64 {
        let [low, peak, high] = self.landmarks();
        match self {
            Self::Gaussian { mean, deviation } => erfc((mean - x) / (deviation * SQRT_2)) / 2.0,
            _ if x <= low || x >= high => f64::from(x >= high),
            Self::Uniform { .. } => (x - low) / (high - low),
            Self::Triangular { .. } if x < peak => (x - low) * self.density(x) / 2.0,
            Self::Triangular { .. } => 1.0 - (high - x) * self.density(x) / 2.0,
        }
    }

    fn draw(self, generator: &mut impl Rng) -> f64 {
        match self {
            Self::Gaussian { mean, deviation } => {
                mean + deviation * generator.sample::<f64, _>(StandardNormal)
            }
            Self::Uniform { low, high } => generator.random_range(low..high),
            Self::Triangular { low, peak, high } => {
                let (u, v): (f64, f64) = generator.random();
                low + (high - peak) * u.min(v) + (peak - low) * u.max(v)
            }
        }
    }
}

/// A mixture of Gaussian, uniform and triangular parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture {
    parts: Vec<(f64, Part)>,
    /// Places between which the density is taken to be monotone, with the density at each.
    probes: Vec<(f64, f64)>,
}

impl Mixture {
    /// A mixture of parts, each with a weight. The weights need not add up to 1.
    pub fn new(parts: impl IntoIterator<Item = (f64, Part)>) -> Result<Self, Error> {
        let mut parts: Vec<_> = parts.into_iter().collect();
        let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
        Error::unless_positive("the total weight", total)?;
        let mut places = Vec::new();
        for (weight, part) in &mut parts {
            let [low, peak, high] = part.landmarks();
            Error::unless_positive("a part's weight", *weight)?;
            Error::unless_positive("a part's width", high - low)?;
            Error::unless((low..=high).contains(&peak), "a peak", "between its ends", peak)?;
            *weight /= total;
            places.extend([low.next_down(), peak, high, high.next_up()]);
            places
                .extend((0..PROBES).map(|i| low + (high - low) * f64::from(i) / f64::from(PROBES)));
        }
        places.sort_by(f64::total_cmp);
        let mixture = Self { parts, probes: Vec::new() };
        Ok(Self {
            probes: places.into_iter().map(|x| (x, mixture.density(x))).collect(),
            ..mixture
        })
    }

    /// The density at a point.
    pub fn density(&self, x: f64) -> f64 {
        self.parts.iter().map(|(weight, part)| weight * part.density(x)).sum()
    }

    /// The probability of all below a point.
    pub fn cumulative(&self, x: f64) -> f64 {
        self.parts.iter().map(|(weight, part)| weight * part.cumulative(x)).sum()
    }

    /// Draws independent values.
    pub fn draw(&self, count: usize, generator: &mut impl Rng) -> Vec<f64> {
        let draw = |_| {
            let chosen = self.parts.choose_weighted(generator, |part| part.0);
            chosen.expect("the weights are positive").1.draw(generator)
        };
        (0..count).map(draw).collect()
    }

    /// Where the density is at least a positive `level`. A piece narrower than a 500th of the
    /// parts that it lies in may be missed.
    pub fn level_set(&self, level: f64) -> Intervals {
        let crossing = |(mut left, density): (f64, f64), mut right: f64| {
            for _ in 0..60 {
                let middle = left.midpoint(right);
                let same_side = (self.density(middle) >= level) == (density >= level);
                *if same_side { &mut left } else { &mut right } = middle;
            }
            left
        };
        let piece =
            |(&from, &to): (&(f64, f64), &(f64, f64))| match (from.1 >= level, to.1 >= level) {
                (true, true) => Some([from.0, to.0]),
                (true, false) => Some([from.0, crossing(from, to.0)]),
                (false, true) => Some([crossing(from, to.0), to.0]),
                (false, false) => None,
            };
        self.probes.iter().tuple_windows().filter_map(piece).collect()
    }

    /// The mass that the levels from `lowest` to `highest` cannot capture: the r-error of 5.2.
    pub fn range_error(&self, lowest: f64, highest: f64) -> f64 {
        let (bottom, top) = (self.level_set(lowest), self.level_set(highest));
        let mass = |set: &Intervals| set.measure(|x| self.cumulative(x));
        1.0 - mass(&bottom) + mass(&top) - highest * top.volume()
    }

    /// The ε-variation (Definition 5.8): the least s ≥ 1 for which the levels from 1/s to s have a
    /// range error of at most `epsilon`.
    pub fn variation(&self, epsilon: f64) -> f64 {
        let (mut short, mut enough) = (0.0f64, 700.0f64);
        for _ in 0..50 {
            let middle = short.midpoint(enough);
            let suffices = self.range_error((-middle).exp(), middle.exp()) <= epsilon;
            *if suffices { &mut enough } else { &mut short } = middle;
        }
        enough.exp()
    }

    /// The L1 distance to a step function, given as disjoint stretches with their heights.
    pub fn distance(&self, steps: impl IntoIterator<Item = ([f64; 2], f64)>) -> f64 {
        // |f − g| = f + g − 2 min(f, g), and the minimum is the height where f is above it.
        let change = |(ends, height): ([f64; 2], f64)| {
            let step = Intervals::from_iter([ends]);
            let below = step.without(&self.level_set(height));
            let shared =
                below.measure(|x| self.cumulative(x)) + height * (step.volume() - below.volume());
            height * step.volume() - 2.0 * shared
        };
        1.0 + steps.into_iter().map(change).sum::<f64>()
    }
}
