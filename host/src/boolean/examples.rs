//! Rows to learn from, or to judge.

use learnlet_core::bits;

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::Domain;

/// Packed rows over one [`Domain`], in the form that a device checks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Examples {
    domain: Domain,
    words: Vec<u32>,
}

impl Examples {
    /// No rows yet.
    pub fn new(domain: &Domain) -> Self {
        Self { domain: domain.clone(), words: Vec::new() }
    }

    /// The given rows, each as [`push`](Self::push) takes it.
    pub fn from_rows(domain: &Domain, rows: impl IntoIterator<Item = impl AsRef<[u32]>>) -> Self {
        let mut examples = Self::new(domain);
        rows.into_iter().for_each(|row| examples.push(row.as_ref()));
        examples
    }

    /// Adds a row. It is cut, or padded with zeros, to the domain's bits.
    pub fn push(&mut self, row: &[u32]) {
        let bits = self.domain.row_bits();
        let new = self.push_zeros();
        bits::fill_first(new, bits);
        bits::and_assign(new, row);
    }

    /// Adds a row of zeros, and returns it to be filled in.
    pub(crate) fn push_zeros(&mut self) -> &mut [u32] {
        let start = self.words.len();
        self.words.resize(start + self.domain.row_words(), 0);
        &mut self.words[start..]
    }

    /// Removes all rows.
    pub(crate) fn clear(&mut self) {
        self.words.clear();
    }

    /// The variables.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.words.len() / self.domain.row_words()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// One row, or no words if there is no such row.
    pub fn row(&self, index: usize) -> &[u32] {
        bits::row(&self.words, self.domain.row_words(), index)
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.words.chunks_exact(self.domain.row_words())
    }

    /// Each row at most `copies` times, in a fixed order that looks random, so that the first few are
    /// typical even of a sorted file.
    pub(super) fn thinned(&self, copies: usize) -> Self {
        let mut seen = FxHashMap::<&[u32], usize>::default();
        let is_wanted =
            |row: &_| *seen.entry(*row).and_modify(|seen| *seen += 1).or_default() < copies;
        let mut rows: Vec<&[u32]> = self.rows().filter(is_wanted).collect();
        drop(seen);
        rows.shuffle(&mut crate::generator(0));
        Self::from_rows(&self.domain, rows)
    }
}
