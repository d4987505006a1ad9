//! Learning from the rows at hand, with a test on rows that were set aside.

use rand::Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::{Error, Examples, Rules, Trial, learn_clauses, learn_terms, strictest};
use crate::OnProgress;
use crate::confidence::rate_at_most;

/// One row in this many is held out.
const HELD_OUT: usize = 4;
/// The probability that a coverage is below its stated bound.
pub(super) const RISK: f64 = 0.05;

/// What to learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// The widest clauses that accept [`WANTED_COVERAGE`](super::WANTED_COVERAGE) of the rows, when
    /// each is held out in turn; or else those of width 1. They are written as terms where that is
    /// equivalent and no longer. Where the rows repeat so much that a plain list of them passes too,
    /// and is shorter, the list is taken.
    #[default]
    Strictest,
    /// Clauses of up to this width.
    Clauses(usize),
    /// Up to this many terms.
    Terms(usize),
}

/// How rules fared on good rows that they were not learned from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// The number of such rows.
    pub rows: usize,
    /// The number of them that were accepted.
    pub accepted: usize,
    /// With 95% confidence, at least this share of independent rows like them is accepted.
    pub at_least: f64,
}

impl Coverage {
    /// With a bound that fails with a probability of at most `risk`.
    pub(super) fn measure(rules: &Rules, held_out: &Examples, risk: f64) -> Self {
        let (rows, accepted) = (held_out.len(), rules.accepted(held_out).count());
        let rejected = rate_at_most((rows - accepted) as u64, rows as u64, risk);
        Self { rows, accepted, at_least: 1.0 - rejected }
    }

    fn is_complete(&self) -> bool {
        self.accepted == self.rows
    }
}

/// What [`learn`] found.
#[derive(Clone, Debug)]
pub struct Learned {
    /// The rules, learned from all the rows.
    pub rules: Rules,
    /// The width, or number of terms, that was asked for or chosen.
    pub width: usize,
    /// The number of the rows that the rules accept. Only terms can leave some out.
    pub covered: usize,
    /// False if the search for terms was cut short.
    pub exhaustive: bool,
    /// The result of learning without a quarter of the rows. More rows only loosen clauses, so its
    /// bound holds for `rules` too, unless they are terms that leave rows out.
    pub held_out: Coverage,
    /// The widths that were tried, if the choice was left open.
    pub trials: Vec<Trial>,
}

/// Learns rules of some shape from good rows, and says how many more they will accept.
pub fn learn(
    examples: &Examples,
    shape: Shape,
    generator: &mut impl Rng,
    progress: OnProgress,
) -> Result<Learned, Error> {
    if examples.is_empty() {
        return Err(Error::NoExamples);
    }
    let (width, learn): (usize, &dyn Fn(&Examples) -> _) = match shape {
        Shape::Strictest => return strictest::learn(examples, generator, progress),
        Shape::Clauses(width) => {
            (width, &move |rows| Ok((learn_clauses(rows, width, progress)?, rows.len(), true)))
        }
        Shape::Terms(count) => (count, &move |rows| {
            learn_terms(rows, count, progress).map(|t| (t.rules, t.covered, t.exhaustive))
        }),
    };
    let (rest, held_out) = split(examples, generator);
    let (trial, covered, _) = learn(&rest)?;
    let held_out = Coverage::measure(&trial, &held_out, RISK);
    // Rows that the rules accept already would teach them nothing.
    let (rules, covered, exhaustive) = match covered == rest.len() && held_out.is_complete() {
        true => (trial, examples.len(), true),
        false => learn(examples)?,
    };
    Ok(Learned { rules, width, covered, exhaustive, held_out, trials: Vec::new() })
}

/// The rows to learn from, and those that are held out.
pub(super) fn split(examples: &Examples, generator: &mut impl Rng) -> (Examples, Examples) {
    let mut chosen = vec![false; examples.len()];
    chosen[..examples.len() / HELD_OUT].fill(true);
    chosen.shuffle(generator);
    let part = |aside| {
        let rows = examples.rows().zip(&chosen).filter(move |&(_, &chosen)| chosen == aside);
        Examples::from_rows(examples.domain(), rows.map(|(row, _)| row))
    };
    (part(false), part(true))
}
