//! From the k-CNF to k terms: lines 5 to 16 of Algorithm 1, which both of its entries share.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::columns::Columns;
use super::domain::Missing;
use super::effort::Effort;
use super::evidence::Evidence;
use super::monomials::Cnf;
use super::unseen::Unseen;
use super::{Error, Examples, Form, Literal, Rules, cover};
use crate::bits::BitSet;
use crate::{OnProgress, Progress};

/// A DNF, and how well it covers the rows that it was chosen on.
#[derive(Clone, Debug)]
pub struct Terms {
    /// The terms, from the one that covers the most rows.
    pub rules: Rules,
    /// The number of those rows that they accept.
    pub covered: usize,
    /// False if the search was cut short, so that other candidates might cover more.
    pub exhaustive: bool,
}

/// A DNF of up to `count` terms that covers as many of the examples as it can.
///
/// If the good rows are a DNF of `count` terms, the result accepts no other row. If it covers all the
/// examples, it is equivalent to [`learn_clauses`](super::learn_clauses) at that width. A missing
/// value is unknown: no term names it, and it satisfies no condition.
pub fn learn_terms(
    examples: &Examples,
    count: usize,
    progress: OnProgress,
) -> Result<Terms, Error> {
    let unseen = Unseen::up_to(examples, count, Missing::Unknown, progress)?;
    let search = TermSearch::new(&unseen, examples, count, Effort::USUAL);
    Ok(search.run(examples.len(), progress))
}

/// Gathers maximal monomials at the examples, and chooses among them on the rows of a test.
pub(super) struct TermSearch<'a> {
    unseen: &'a Unseen,
    test: Columns,
    count: usize,
    /// What each phase may spend.
    allowance: Effort,
    effort: Effort,
    exhaustive: bool,
    /// For each literal, the number of rows of the test that have it.
    support: Vec<usize>,
    candidates: IndexSet<Vec<Literal>, FxBuildHasher>,
    /// For each candidate, its rows of the test.
    coverage: Vec<BitSet>,
    /// The examples whose monomials have not been listed.
    waiting: BitSet,
    /// Those of them that no candidate covers.
    uncovered: BitSet,
}

impl<'a> TermSearch<'a> {
    pub(super) fn new(
        unseen: &'a Unseen,
        test: &Examples,
        count: usize,
        allowance: Effort,
    ) -> Self {
        let literals = (0..2 * test.domain().row_bits()).map(Literal::from_index);
        let test = Columns::new(test);
        Self {
            support: literals.map(|literal| test.with(literal).count()).collect(),
            unseen,
            test,
            count,
            allowance,
            effort: allowance,
            exhaustive: true,
            candidates: IndexSet::default(),
            coverage: Vec::new(),
            waiting: unseen.evidence.columns.all().clone(),
            uncovered: unseen.evidence.columns.all().clone(),
        }
    }

    /// The best terms, or the first that cover `enough` rows of the test.
    ///
    /// Algorithm 1 lists monomials at every example. Those that no monomial covers yet nearly always
    /// do, so the others wait until those have failed.
    pub(super) fn run(mut self, enough: usize, progress: OnProgress) -> Terms {
        while let Some(example) = self.uncovered.first().filter(|_| !self.effort.is_spent()) {
            self.list_at(example);
        }
        let first = self.choose();
        if first.covered >= enough {
            return Terms { exhaustive: true, ..first };
        }
        let (known, waiting) = (self.candidates.len(), self.waiting.clone());
        let total = Some(waiting.count() as u64);
        for (done, example) in (0..).zip(&waiting) {
            if self.effort.is_spent() {
                self.exhaustive = false;
                break;
            }
            self.list_at(example);
            progress(Progress { unit: "examples", done, total });
        }
        let second = (self.candidates.len() > known).then(|| self.choose());
        let best = second.filter(|second| second.covered > first.covered).unwrap_or(first);
        Terms { exhaustive: self.exhaustive || best.covered >= enough, ..best }
    }

    /// Terms that cover the whole test, if that is quickly found.
    pub(super) fn cover_all(mut self) -> Option<Rules> {
        while let Some(example) = self.uncovered.first() {
            self.list_at(example);
            // If they exist, they are equivalent to the clauses, and Lemma 3.12 applies.
            if self.candidates.len() > self.most_monomials() || self.effort.is_spent() {
                return None;
            }
        }
        let terms = self.choose();
        (terms.covered == self.test.all().count()).then_some(terms.rules)
    }

    /// 2^k − 1, the most prime implicants that k terms have (Lemma 3.12).
    fn most_monomials(&self) -> usize {
        2usize.saturating_pow(self.count as u32) - 1
    }

    fn list_at(&mut self, example: usize) {
        let Unseen { evidence: Evidence { examples, columns, .. }, found, .. } = self.unseen;
        let (cnf, wanted) =
            (Cnf { domain: examples.domain(), forbidden: found }, self.most_monomials());
        let support = |literal: Literal| self.support[literal.index()];
        // No one example may starve the others.
        let (monomials, finished) = self
            .effort
            .share(8, |effort| cnf.monomials(examples.row(example), wanted, support, effort));
        self.exhaustive &= finished;
        self.waiting.remove(example);
        self.uncovered.remove(example);

        let mut rows = BitSet::new();
        for monomial in monomials.iter() {
            if self.effort.is_spent() && !self.candidates.is_empty() {
                self.exhaustive = false;
                break;
            }
            self.effort.spend(64 + 16 * monomial.len());
            if self.candidates.insert(monomial.to_vec()) {
                columns.find(monomial, &mut rows);
                self.uncovered -= &rows;
                self.test.find(monomial, &mut rows);
                // Charging for the memory too keeps all the coverage under 128 MiB.
                self.effort.spend(512 + rows.words().len() * (16 + monomial.len() / 2));
                self.coverage.push(rows.clone());
            }
        }
    }

    fn choose(&mut self) -> Terms {
        let mut effort = self.allowance;
        let mut cover = cover::best(&self.coverage, self.test.all(), self.count, &mut effort);
        self.exhaustive &= !effort.is_spent();
        cover.sets.sort_by_key(|&set| {
            (std::cmp::Reverse(self.coverage[set].count()), &self.candidates[set])
        });
        let patterns = cover.sets.iter().map(|&set| &self.candidates[set]).collect();
        let domain = self.unseen.evidence.examples.domain().clone();
        let rules = Rules { domain, form: Form::Terms, patterns };
        Terms { rules, covered: cover.rows, exhaustive: self.exhaustive }
    }
}
