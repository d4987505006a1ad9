//! Which levels are learned, and how closely.

use super::{Learned, LevelLearner, Request, Staircase};
use crate::density::framework::Closeness;
use crate::density::{Error, Shape};
use crate::{OnProgress, Progress};

/// The range of levels doubles at most this often at each end.
const MOST_DOUBLINGS: u32 = 128;
/// The most levels that one call learns.
const MOST_LEVELS: f64 = 1e6;

/// How closely a density is approximated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The L1 error that is aimed at.
    pub epsilon: f64,
    /// The probability with which a guarantee may fail.
    pub delta: f64,
    /// The number of levels from one level to its double. `None` takes as many as the guarantee
    /// needs, which is about 14/ε for [`approximate`].
    pub steps: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self { epsilon: 0.05, delta: 0.05, steps: Some(24) }
    }
}

/// ApproxRange (Algorithm 5): the density as far as it lies between two levels.
///
/// If the result is [guaranteed](Staircase::guaranteed), its L1 error is at most ε plus the range
/// error, and at most 2ε plus the missing mass, but with probability δ (Lemma 5.5).
pub fn approximate_range<L: LevelLearner>(
    learner: &mut L,
    [lowest, highest]: [f64; 2],
    options: &Options,
    on_progress: OnProgress,
) -> Result<Staircase<L::Shape>, Error> {
    Error::unless_positive("the lowest level", lowest)?;
    let rises = (lowest..f64::INFINITY).contains(&highest);
    Error::unless(rises, "the highest level", "finite, and at least the lowest", highest)?;
    let mut ladder = Ladder::new(lowest / 2.0, options, options.epsilon)?;
    ladder.cover(learner, [lowest, highest], on_progress)?;
    Ok(ladder.staircase(learner.unit()?, true))
}

/// ApproxDist (Algorithm 6): widens the range of levels until the density integrates to about 1.
///
/// It starts from the learner's [unit](LevelLearner::unit), keeps the levels that it has, and
/// stops at an end where the sample has nothing left to add. If the result is
/// [guaranteed](Staircase::guaranteed), its L1 error is at most ε, but with probability δ.
pub fn approximate<L: LevelLearner>(
    learner: &mut L,
    options: &Options,
    on_progress: OnProgress,
) -> Result<Staircase<L::Shape>, Error> {
    let (unit, epsilon) = (learner.unit()?, options.epsilon);
    let mut ladder = Ladder::new(unit / 4.0, options, epsilon / 4.0)?;
    let (mut lowest, mut highest) = (unit / 2.0, unit * 2.0);
    for _ in 0..MOST_DOUBLINGS {
        ladder.cover(learner, [lowest, highest], on_progress)?;
        let sets: Vec<_> = ladder.rungs.iter().map(|rung| &rung.set).collect();
        if (1.0 - super::staircase::integral(sets.iter().copied())).abs() <= epsilon / 2.0 {
            return Ok(ladder.staircase(unit, true));
        }
        let (bottom, top) = (sets[0], sets[sets.len() - 1]);
        let more_below = 1.0 - bottom.mass > epsilon / 8.0;
        // What is left in single points stays there at any level.
        let more_above = top.excess_mass() > epsilon / 8.0 && top.shape.volume() > 0.0;
        if !(more_below || more_above) {
            break;
        }
        lowest /= if more_below { 2.0 } else { 1.0 };
        highest *= if more_above { 2.0 } else { 1.0 };
    }
    Ok(ladder.staircase(unit, false))
}

/// Levels in geometric progression. The errors that Algorithm 5 allows its levels add up to the
/// same in any order, so they are numbered as they are learned, and none is learned twice.
struct Ladder<S> {
    /// The level of rung 0.
    base: f64,
    ratio: f64,
    epsilon: f64,
    delta: f64,
    /// The number of the lowest rung.
    first: i32,
    rungs: Vec<Learned<S>>,
}

impl<S: Shape> Ladder<S> {
    fn new(base: f64, options: &Options, epsilon: f64) -> Result<Self, Error> {
        Error::unless_fraction("epsilon", options.epsilon)?;
        Error::unless_fraction("delta", options.delta)?;
        let ratio = match options.steps {
            Some(0) => {
                return Err(Error::Parameter { name: "steps", range: "above 0", value: 0.0 });
            }
            Some(steps) => (1.0 / f64::from(steps)).exp2(),
            None => 1.0 + epsilon / 5.0,
        };
        Ok(Self { base, ratio, epsilon, delta: options.delta, first: 0, rungs: Vec::new() })
    }

    /// Learns the missing levels from half the lowest up to the highest.
    fn cover(
        &mut self,
        learner: &mut impl LevelLearner<Shape = S>,
        [lowest, highest]: [f64; 2],
        on_progress: OnProgress,
    ) -> Result<(), Error> {
        let rung = |level: f64| (level / self.base).ln() / self.ratio.ln();
        let (bottom, top) = (rung(lowest / 2.0).floor(), rung(highest).ceil());
        let count = top - bottom;
        Error::unless(count <= MOST_LEVELS, "the number of levels", "at most a million", count)?;
        let (below, above) =
            (bottom as i32..self.first, self.first + self.rungs.len() as i32..=top as i32);
        let missing: Vec<i32> = below.clone().chain(above).collect();
        for batch in missing.chunks(16) {
            let numbers = self.rungs.len() + 1..;
            let requests = batch.iter().zip(numbers).map(|(&rung, i)| self.request(rung, i as f64));
            let learned = learner.learn(&requests.collect::<Result<Vec<_>, _>>()?)?;
            self.rungs.extend(learned);
            on_progress(Progress { unit: "levels", done: self.rungs.len() as u64, total: None });
        }
        self.first -= below.len() as i32;
        self.rungs.sort_by(|a, b| a.set.level.total_cmp(&b.set.level));
        Ok(())
    }

    /// Lines 6 to 8 of Algorithm 5, for the `i`th level that is learned.
    fn request(&self, rung: i32, i: f64) -> Result<Request, Error> {
        let level = self.base * self.ratio.powi(rung);
        let closeness =
            Closeness::new(self.epsilon / (8.0 * i * i * level), level * self.epsilon / 5.0)?;
        Ok(Request { level, closeness, delta: self.delta / (2.0 * i * i) })
    }

    fn staircase(self, unit: f64, complete: bool) -> Staircase<S> {
        let fine = self.ratio <= 1.0 + self.epsilon / 5.0;
        Staircase::new(self.rungs, unit, complete && fine)
    }
}
