//! The smallest patterns that no example shows, level by level: the k-CNF of Algorithm 1, line 4.

use std::sync::atomic::{AtomicIsize, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::domain::Missing;
use super::evidence::Evidence;
use super::patterns::Patterns;
use super::walk::Walk;
use super::witness::Branch;
use super::{Error, Examples, Form, MAX_CLAUSES, MAX_PATTERNS, MAX_WIDTH, Rules, forecast};
use crate::bits::BitSet;
use crate::{OnProgress, Progress};

/// The strictest CNF of clauses of up to `width` conditions that accepts all the examples.
///
/// No clause has a condition to spare, and the shortest come first.
pub fn learn_clauses(
    examples: &Examples,
    width: usize,
    progress: OnProgress,
) -> Result<Rules, Error> {
    Ok(Unseen::up_to(examples, width, Missing::Value, progress)?.into_clauses())
}

/// A search that has finished the levels up to `width`.
pub(super) struct Unseen {
    pub evidence: Evidence,
    /// From the shortest.
    pub found: Patterns,
    /// The rows that alone show some pattern, which the clauses of all the other rows would reject.
    pub lone_rows: BitSet,
    pub width: usize,
    /// Whether no further level can find anything.
    pub exhausted: bool,
    /// How many patterns of `found` are in the trie. The last level never needs to be.
    indexed: usize,
}

impl Unseen {
    pub(super) fn new(
        examples: &Examples,
        missing: Missing,
        witnesses: usize,
    ) -> Result<Self, Error> {
        Ok(Self {
            evidence: Evidence::new(examples, missing, witnesses)?,
            found: Patterns::default(),
            lone_rows: BitSet::new(),
            width: 0,
            exhausted: false,

            indexed: 0,
        })
    }

    /// Runs the levels up to `width`, or refuses before the first.
    pub(super) fn up_to(
        examples: &Examples,
        width: usize,
        missing: Missing,
        progress: OnProgress,
    ) -> Result<Self, Error> {
        let mut search = Self::new(examples, missing, 1)?;
        search.check(width)?;
        while search.width < width && !search.exhausted {
            search.deepen(MAX_CLAUSES, progress)?;
        }
        Ok(search)
    }

    /// Refuses a width that means too many patterns, or surely too many clauses.
    fn check(&self, width: usize) -> Result<(), Error> {
        let workload = self.workload();
        workload.check(width)?;
        // Few patterns make few clauses, and leaving those out errs on the safe side.
        let widths = workload.widest_within(MAX_CLAUSES as f64) + 1..=width;
        match forecast::excess(&self.evidence, widths, MAX_CLAUSES) {
            Some((width, clauses)) => Err(Error::TooManyClauses { width, estimate: Some(clauses) }),
            None => Ok(()),
        }
    }

    pub(super) fn workload(&self) -> Workload {
        let domain = self.evidence.examples.domain();
        let sizes = (0..domain.variables().len()).map(|variable| {
            let values = domain.literals(variable, self.evidence.missing);
            values.filter(|&literal| !self.evidence.columns.with(literal).is_empty()).count()
        });
        Workload::new(sizes, self.evidence.examples.len() as f64)
    }

    /// Runs the next level. After an error, `found` and `width` are as they were.
    pub(super) fn deepen(
        &mut self,
        most_clauses: usize,
        progress: OnProgress,
    ) -> Result<(), Error> {
        for index in self.indexed..self.found.len() {
            self.evidence.trie.insert(self.found.get(index));
        }
        self.indexed = self.found.len();

        let width = self.width + 1;
        let room = AtomicIsize::new(most_clauses as isize - self.found.len() as isize);
        let done = AtomicU64::new(0);
        let starts = Walk::new(&self.evidence, width, &room).first_literals();
        let total = Some(starts.len() as u64);
        let branches = starts.into_par_iter().with_max_len(1).map(|first| {
            let branch = Walk::new(&self.evidence, width, &room).run(first);
            progress(Progress { unit: "branches", done: done.fetch_add(1, Relaxed) + 1, total });
            branch
        });
        let branches: Vec<Option<Branch>> = branches.collect();
        if room.into_inner() < 0 {
            return Err(Error::TooManyClauses { width, estimate: None });
        }
        self.exhausted = branches.iter().all(Option::is_none);
        for Branch { unseen, lone_rows } in branches.into_iter().flatten() {
            self.found.extend(unseen.iter());
            self.lone_rows |= &lone_rows;
        }
        self.width = width;
        Ok(())
    }

    pub(super) fn into_clauses(self) -> Rules {
        Rules {
            domain: self.evidence.examples.domain().clone(),
            form: Form::Clauses,
            patterns: self.found,
        }
    }
}

/// An estimate of the number of patterns that a search tries, before any is pruned.
pub(super) struct Workload {
    variables: usize,
    /// For each width, the patterns up to it.
    patterns: [f64; MAX_WIDTH + 1],
}

impl Workload {
    /// Takes the number of values that each variable shows, and the number of distinct rows.
    pub(super) fn new(sizes: impl Iterator<Item = usize>, rows: f64) -> Self {
        let sizes: Vec<f64> = sizes.filter(|&size| size > 1).map(|size| size as f64).collect();
        // For each width, the number of sets of variables, and of ways to give a set values.
        let (mut sets, mut all) = ([0.0; MAX_WIDTH + 1], [0.0; MAX_WIDTH + 1]);
        (sets[0], all[0]) = (1.0, 1.0);
        for size in &sizes {
            for width in (1..=MAX_WIDTH).rev() {
                sets[width] += sets[width - 1];
                all[width] += all[width - 1] * size;
            }
        }
        // Only what some row shows is extended.
        let mean_size = sizes.iter().sum::<f64>() / sizes.len().max(1) as f64;
        let mut sum = 0.0;
        let patterns = std::array::from_fn(|width| {
            sum += all[width].min(rows * sets[width] * mean_size);
            sum
        });
        Self { variables: sizes.len(), patterns }
    }

    /// The largest width that stays within `patterns`.
    pub(super) fn widest_within(&self, patterns: f64) -> usize {
        self.patterns.iter().rposition(|&estimate| estimate <= patterns).unwrap_or(0)
    }

    pub(super) fn check(&self, width: usize) -> Result<(), Error> {
        let estimate =
            *self.patterns.get(width).filter(|_| width > 0).ok_or(Error::Width(width))?;
        let feasible = self.widest_within(MAX_PATTERNS);
        if width > feasible {
            return Err(Error::TooMuchWork {
                width,
                variables: self.variables,
                estimate,
                feasible,
            });
        }
        Ok(())
    }
}
