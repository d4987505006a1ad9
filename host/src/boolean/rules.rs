//! Clauses or terms, as a host holds them.

use itertools::Itertools;
use learnlet_core::bits;

use super::columns::Columns;
use super::domain::Missing;
use super::patterns::Patterns;
use super::{Condition, Domain, Examples, Literal};
use crate::bits::BitSet;
use crate::oracle::Concept;

/// What the patterns of some [`Rules`] mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// A CNF: a good row shows none of them. Each is the negation of a clause.
    Clauses,
    /// A DNF: a good row shows one of them.
    Terms,
}

impl Form {
    pub(super) fn missing(self) -> Missing {
        match self {
            Self::Clauses => Missing::Value,
            Self::Terms => Missing::Unknown,
        }
    }
}

/// A CNF or a DNF, as a list of patterns: conjunctions of [`Condition`]s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(super) domain: Domain,
    pub(super) form: Form,
    pub(super) patterns: Patterns,
}

impl Rules {
    /// `None` if a pattern names a variable twice, or a value that `domain` lacks. Only a term may be
    /// empty, and only a clause may name "missing".
    pub fn new(
        domain: &Domain,
        form: Form,
        patterns: impl IntoIterator<Item = impl IntoIterator<Item = Condition>>,
    ) -> Option<Self> {
        let exists = |&Condition { variable, value }: &Condition| {
            variable < domain.variables().len()
                && value < domain.literals(variable, form.missing()).len()
        };
        let literals = |conditions: Vec<Condition>| {
            let sound = conditions.iter().all(exists)
                && conditions.is_sorted_by(|left, right| left.variable < right.variable)
                && (form == Form::Terms || !conditions.is_empty());
            sound.then(|| conditions.iter().map(|&one| domain.literal(one)).collect_vec())
        };
        let patterns = patterns.into_iter().map(|one| literals(one.into_iter().sorted().collect()));
        Some(Self { domain: domain.clone(), form, patterns: patterns.collect::<Option<_>>()? })
    }

    /// The variables.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// Whether the patterns are forbidden or wanted.
    pub fn form(&self) -> Form {
        self.form
    }

    /// One pattern, by its index.
    pub(crate) fn pattern(&self, index: usize) -> impl ExactSizeIterator<Item = Condition> {
        self.patterns.get(index).iter().map(|&literal| self.domain.condition(literal))
    }

    /// The patterns, each in the order of the variables.
    pub fn patterns(
        &self,
    ) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = Condition>> {
        (0..self.patterns.len()).map(|index| self.pattern(index))
    }

    /// The conditions that every pattern has.
    pub(crate) fn shared(&self) -> Vec<Condition> {
        let first = self.patterns.iter().next().unwrap_or_default().iter();
        let shared = first.filter(|l| self.patterns.iter().all(|one| one.binary_search(l).is_ok()));
        shared.map(|&literal| self.domain.condition(literal)).collect()
    }

    /// The length of the longest pattern.
    pub fn width(&self) -> usize {
        self.patterns.iter().map(<[Literal]>::len).max().unwrap_or(0)
    }

    /// Judges one row.
    pub fn accepts(&self, row: &[u32]) -> bool {
        let shown = self.patterns.iter().any(|one| one.iter().all(|literal| literal.holds(row)));
        let mut variables = 0..self.domain.variables().len();
        shown == (self.form == Form::Terms)
            && bits::ones(row).all(|bit| bit < self.domain.row_bits())
            && variables.all(|variable| self.domain.value(row, variable).is_some())
    }

    /// Judges many rows at once, which is far faster. Returns the indices of the accepted ones.
    ///
    /// # Panics
    /// If the examples are over another domain.
    pub fn accepted(&self, examples: &Examples) -> BitSet {
        assert_eq!(examples.domain(), &self.domain, "the rows are over another domain");
        let columns = Columns::new(examples);
        let (mut accepted, mut rows) = (BitSet::new(), BitSet::new());
        for pattern in self.patterns.iter() {
            columns.find(pattern, &mut rows);
            accepted |= &rows;
        }
        if self.form == Form::Clauses {
            accepted ^= columns.all();
        }
        accepted -= &columns.invalid(&self.domain);
        accepted
    }
}

impl Concept<BitSet> for Rules {
    type Label = bool;

    fn label(&self, instance: &BitSet) -> bool {
        self.accepts(instance.words())
    }
}
