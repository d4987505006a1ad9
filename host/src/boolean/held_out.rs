//! Learning from the rows at hand, with a test on rows that were set aside.

use rand::Rng;
use serde::Serialize;
use statrs::function::beta::inv_beta_reg;

use super::domain::Missing;
use super::effort::Effort;
use super::terms::TermSearch;
use super::unseen::Unseen;
use super::{Error, Examples, Form, Rules, learn_clauses, learn_terms};
use crate::OnProgress;

/// The share of held-out rows that [`Shape::Strictest`] wants accepted.
pub const WANTED_COVERAGE: f64 = 0.995;

/// One row in this many is held out.
const HELD_OUT: usize = 4;
/// The probability that a coverage is below its stated bound.
const RISK: f64 = 0.05;
/// [`Shape::Strictest`] stops at this width, or before it would try more patterns than this.
const WIDEST: usize = 8;
const PATIENCE: f64 = 1e8;

/// What to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The widest clauses that accept [`WANTED_COVERAGE`] of the rows, when each is held out in
    /// turn; or else those of width 1. They are written as terms where that is equivalent and no longer.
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
    /// Clopper and Pearson's one-sided bound, which fails with a probability of at most `risk`.
    fn measure(rules: &Rules, held_out: &Examples, risk: f64) -> Self {
        let (rows, accepted) = (held_out.len(), rules.accepted(held_out).count());
        let at_least = match accepted {
            0 => 0.0,
            _ => inv_beta_reg(accepted as f64, (rows - accepted + 1) as f64, risk),
        };
        Self { rows, accepted, at_least }
    }

    fn is_complete(&self) -> bool {
        self.accepted == self.rows
    }
}

/// One width that [`Shape::Strictest`] tried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// The width.
    pub width: usize,
    /// The number of clauses up to it.
    pub clauses: usize,
    /// The share of the rows that the clauses of all the other rows accept.
    pub accepted: f64,
}

impl Trial {
    /// Whether it reaches [`WANTED_COVERAGE`].
    pub fn passes(&self) -> bool {
        self.accepted >= WANTED_COVERAGE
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
        Shape::Strictest => return strictest(examples, generator, progress),
        Shape::Clauses(width) => {
            (width, &move |rows| Ok((learn_clauses(rows, width, progress)?, rows.len(), true)))
        }
        Shape::Terms(count) => (count, &move |rows| {
            learn_terms(rows, count, progress).map(|t| (t.rules, t.covered, t.exhaustive))
        }),
    };
    let (rest, held_out) = examples.split(examples.len() / HELD_OUT, generator);
    let (trial, covered, _) = learn(&rest)?;
    let held_out = Coverage::measure(&trial, &held_out, RISK);
    // Rows that the rules accept already would teach them nothing.
    let (rules, covered, exhaustive) = match covered == rest.len() && held_out.is_complete() {
        true => (trial, examples.len(), true),
        false => learn(examples)?,
    };
    Ok(Learned { rules, width, covered, exhaustive, held_out, trials: Vec::new() })
}

/// One split would be a noisy judge of 99.5%, and a harsh one, since it learns from fewer rows.
/// Holding out each row in turn is neither, and costs one search that asks for second witnesses.
fn strictest(
    examples: &Examples,
    generator: &mut impl Rng,
    progress: OnProgress,
) -> Result<Learned, Error> {
    let mut search = Unseen::new(examples, Missing::Value, 2)?;
    let widest = search.workload().widest_within(PATIENCE).clamp(1, WIDEST);
    let mut trials: Vec<Trial> = Vec::new();
    while search.width < widest && trials.last().is_none_or(Trial::passes) {
        match search.deepen(progress) {
            Err(Error::TooManyClauses { .. }) => break,
            outcome => outcome?,
        }
        if search.exhausted && !trials.is_empty() {
            break;
        }
        let accepted = (examples.len() - search.lone_rows.count()) as f64 / examples.len() as f64;
        trials.push(Trial { width: search.width, clauses: search.found.len(), accepted });
    }
    let Trial { width, clauses, .. } = *trials.iter().rfind(|t| t.passes()).unwrap_or(&trials[0]);
    search.found.truncate(clauses);

    // A bound needs rows that are independent of the rules, and must hold for any choice of width.
    let (rest, held_out) = examples.split(examples.len() / HELD_OUT, generator);
    let trial = learn_clauses(&rest, width, progress)?;
    let held_out = Coverage::measure(&trial, &held_out, RISK / widest as f64);

    // Terms and clauses read a missing value differently, so they would not be equivalent.
    let terms = (!examples.domain().has_missing())
        .then(|| TermSearch::new(&search, examples, width, Effort::USUAL).cover_all());
    let rules = match terms.flatten() {
        Some(terms) if is_no_longer(&terms, search.found.size()) => terms,
        _ => search.into_clauses(),
    };
    Ok(Learned { rules, width, covered: examples.len(), exhaustive: true, held_out, trials })
}

/// Whether terms have at most `size` conditions, counting once those that they all share.
fn is_no_longer(terms: &Rules, size: usize) -> bool {
    let shared = terms.shared().len();
    terms.patterns.size() - shared * terms.patterns.len().saturating_sub(1) <= size
}
