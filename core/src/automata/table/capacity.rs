//! How large a table may become.

use super::observations::{Column, Prefix};
use crate::bits::words_for;

/// How large a table may become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Capacity {
    /// The size of the alphabet.
    pub inputs: usize,
    /// The most upper rows, which for L* are the states.
    pub states: usize,
    /// The most columns. L* needs no more than it has states, and often few more than their log₂.
    pub columns: usize,
    /// The length of the longest counterexample.
    pub length: usize,
}

impl Capacity {
    /// The words of memory that [`LStar`](super::LStar) needs.
    pub const fn words(&self) -> usize {
        let parts = [
            self.states.saturating_mul(size_of::<Prefix>() / 4),
            self.columns.saturating_mul(size_of::<Column>() / 4),
            self.suffix_symbols().div_ceil(2),
            self.query_symbols().div_ceil(2),
            self.cell_words(),
            self.slots(),
            self.dfa_words().saturating_mul(2),
        ];
        let (mut rest, mut sum) = (parts.as_slice(), 0usize);
        while let [part, others @ ..] = rest {
            (rest, sum) = (others, sum.saturating_add(*part));
        }
        sum
    }

    pub(super) const fn suffix_symbols(&self) -> usize {
        self.columns.saturating_mul(self.length)
    }

    /// A lower row's word has no more symbols than there are upper rows.
    pub(super) const fn query_symbols(&self) -> usize {
        self.states.saturating_add(self.length)
    }

    pub(super) const fn cell_words(&self) -> usize {
        let rows = self.states.saturating_mul(self.inputs).saturating_add(1);
        rows.saturating_mul(words_for(self.columns))
    }

    pub(super) const fn slots(&self) -> usize {
        slots_for(self.states)
    }

    pub(super) const fn dfa_words(&self) -> usize {
        self.states.saturating_mul(self.inputs.saturating_add(1))
    }
}

/// The size of a hash table that `states` leave half empty.
pub(super) const fn slots_for(states: usize) -> usize {
    match states.saturating_mul(2).checked_next_power_of_two() {
        Some(slots) => slots,
        None => usize::MAX,
    }
}
