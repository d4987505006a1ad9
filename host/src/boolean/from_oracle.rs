//! Learn-k-Term-DNF (Algorithm 1) on a POS oracle, with the sample sizes of Theorem 3.5.

use std::f64::consts::LN_2;
use std::iter;

use rustc_hash::FxHashSet;

use super::domain::Missing;
use super::effort::Effort;
use super::patterns::Patterns;
use super::terms::TermSearch;
use super::unseen::{Unseen, Workload};
use super::{Domain, Error, Examples, Form, Rules};
use crate::bits::BitSet;
use crate::oracle::{self, Accuracy, Pos};
use crate::{OnProgress, Progress};

/// How much likelier one assignment may be than another (Definition 3.1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// At most this many times: q.
    Known(f64),
    /// Start at q = 1, and double it until a hypothesis passes the test.
    Unknown,
}

/// The numbers of examples that Algorithm 1 draws. They soon pass what an integer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SampleSizes {
    /// For the k-CNF and its monomials: n₁.
    pub clauses: f64,
    /// For choosing among the monomials: n₂.
    pub test: f64,
}

impl SampleSizes {
    /// The sizes for a DNF of `terms` terms under a `q`-bounded distribution.
    pub fn new(variables: usize, terms: usize, q: f64, accuracy: Accuracy) -> Self {
        let (d, k, epsilon) = (variables as f64, terms as f64, accuracy.epsilon());
        let confidence = (4.0 / accuracy.delta()).ln();
        let clause_error = epsilon / (q * q * k * (3.0 * k + 1.0).exp2());
        let clauses = ((2.0 * d + 1.0).powf(k) + confidence) / clause_error;
        let test = 48.0 / (epsilon * epsilon) * (k * k * LN_2 + k * clauses.ln() + confidence);
        Self { clauses: clauses.ceil(), test: test.ceil() }
    }

    /// Both together: σ of Theorem 3.5.
    pub fn total(self) -> f64 {
        self.clauses + self.test
    }
}

/// What [`learn_from_oracle`] found.
#[derive(Clone, Debug)]
pub struct OracleRun {
    /// The hypothesis.
    pub rules: Rules,
    /// Whether it passed the test of line 14. If not, it is the best that there was.
    pub passed: bool,
    /// The bound that was given, or that doubling reached.
    pub q: f64,
    /// The number of examples that were drawn.
    pub examples: u64,
}

/// Learns a DNF of up to `terms` terms over `variables` bits, drawing at most `budget` examples.
///
/// If the target is such a DNF, the result never has a false positive, and its relative error is
/// within `accuracy`. A round that would pass the budget is refused before it draws anything.
pub fn learn_from_oracle(
    oracle: &mut impl Pos<Instance = BitSet>,
    variables: usize,
    terms: usize,
    bound: Bound,
    accuracy: Accuracy,
    budget: u64,
    progress: OnProgress,
) -> Result<OracleRun, Error> {
    let domain = Domain::bits(variables)?;
    Workload::new(iter::repeat_n(2, variables), f64::MAX).check(terms)?;
    let mut q = match bound {
        Bound::Known(q) => oracle::Error::unless(q >= 1.0, "q", q, "at least 1")?,
        Bound::Unknown => 1.0,
    };
    let (mut accuracy, mut examples) = (accuracy, 0);
    loop {
        if bound == Bound::Unknown {
            accuracy = Accuracy::new(accuracy.epsilon(), accuracy.delta() / 2.0)?;
        }
        let sizes = SampleSizes::new(variables, terms, q, accuracy);
        let needed = examples as f64 + sizes.total();
        if needed > budget as f64 {
            return Err(Error::OverBudget { needed, q, budget });
        }
        let mut draws = iter::from_fn(|| oracle.positive()).fuse().inspect(|_| {
            examples += 1;
            if examples % (1 << 16) == 0 {
                progress(Progress { unit: "examples", done: examples, total: Some(needed as u64) });
            }
        });
        let mut seen = FxHashSet::default();
        let distinct = draws
            .by_ref()
            .take(sizes.clauses as usize)
            .filter(|row| !seen.contains(row) && seen.insert(row.clone()));
        let sample = Examples::from_rows(&domain, distinct);
        drop(seen);
        let test = Examples::from_rows(&domain, draws.take(sizes.test as usize));
        if test.len() < sizes.test as usize {
            // The oracle finds no more, so the target is too small to matter to it.
            let rules = Rules { domain, form: Form::Terms, patterns: Patterns::default() };
            return Ok(OracleRun { rules, passed: false, q, examples });
        }

        let unseen = Unseen::up_to(&sample, terms, Missing::Unknown, progress)?;
        let misses_allowed = (0.75 * accuracy.epsilon() * sizes.test).ceil() as usize - 1;
        let enough = test.len() - misses_allowed;
        let found = TermSearch::new(&unseen, &test, terms, Effort::UNLIMITED).run(enough, progress);
        let passed = found.covered >= enough;
        if passed || bound != Bound::Unknown {
            return Ok(OracleRun { rules: found.rules, passed, q, examples });
        }
        q *= 2.0;
    }
}
