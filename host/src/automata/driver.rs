//! The learning loop, in one call.

use serde::Serialize;

use super::{Cost, Learner, LearnerError, Membership, Symbol, Word};
use crate::oracle::Equivalence;

/// What a run asked. The costs are zero unless the system is or wraps a [`Counter`](super::Counter).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Statistics {
    /// What the learner asked of the system.
    pub learning: Cost,
    /// What the equivalence oracle asked of the system.
    pub testing: Cost,
    /// How many hypotheses the oracle judged.
    pub equivalence_queries: u64,
}

impl Statistics {
    /// All that reached the system.
    pub fn total(&self) -> Cost {
        self.learning + self.testing
    }
}

/// How a run ended. The learner holds its last hypothesis either way.
#[derive(Debug)]
#[must_use]
pub struct Run<E> {
    /// What was asked up to the end.
    pub statistics: Statistics,
    /// Why the run ended before the oracle was content, if it did.
    pub stopped: Option<LearnerError<E>>,
}

impl<E> Run<E> {
    /// The statistics, if the oracle found no fault with the last hypothesis.
    pub fn finished(self) -> Result<Statistics, LearnerError<E>> {
        self.stopped.map_or(Ok(self.statistics), Err)
    }
}

/// A hypothesis that the oracle has just judged.
#[derive(Debug)]
pub struct Round<'a, L: ?Sized> {
    /// The learner, which still holds that hypothesis.
    pub learner: &'a L,
    /// Where the hypothesis is wrong, if the oracle found that it is.
    pub counterexample: Option<&'a [Symbol]>,
    /// What was asked so far, this round included.
    pub statistics: Statistics,
}

/// Starts `learner`, and refines it until `oracle` finds no counterexample.
pub fn learn<L, M, O>(learner: &mut L, system: &mut M, oracle: &mut O) -> Run<M::Error>
where
    L: Learner<M> + ?Sized,
    M: Membership + ?Sized,
    O: Equivalence<L::Hypothesis, M, Instance = Word, Error = LearnerError<M::Error>> + ?Sized,
{
    learn_observed(learner, system, oracle, |_| ())
}

/// As [`learn`], and shows each round to `observe`.
pub fn learn_observed<L, M, O>(
    learner: &mut L,
    system: &mut M,
    oracle: &mut O,
    mut observe: impl FnMut(Round<'_, L>),
) -> Run<M::Error>
where
    L: Learner<M> + ?Sized,
    M: Membership + ?Sized,
    O: Equivalence<L::Hypothesis, M, Instance = Word, Error = LearnerError<M::Error>> + ?Sized,
{
    let mut statistics = Statistics::default();
    let mut rounds = || {
        charge(&mut statistics.learning, system, |system| learner.start(system))?;
        loop {
            let hypothesis = learner.hypothesis();
            let found = charge(&mut statistics.testing, system, |system| {
                oracle.counterexample(hypothesis, system)
            })?;
            statistics.equivalence_queries += 1;
            observe(Round { learner, counterexample: found.as_deref(), statistics });
            let over = charge(&mut statistics.learning, system, |system| match &found {
                Some(word) => learner.refine(system, word).map(|()| false),
                None => learner.confirm(system),
            })?;
            if over {
                return Ok(());
            }
        }
    };
    let stopped = rounds().err();
    Run { statistics, stopped }
}

/// Adds what `work` asks of the system to `account`.
fn charge<M: Membership + ?Sized, T>(
    account: &mut Cost,
    system: &mut M,
    work: impl FnOnce(&mut M) -> T,
) -> T {
    let before = system.cost();
    let result = work(system);
    *account = *account + (system.cost() - before);
    result
}
