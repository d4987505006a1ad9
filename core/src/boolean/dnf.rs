//! Terms, and their disjunctions.

use core::iter;

use super::Literal;
use crate::bits::{self, WORD_BITS};

/// A conjunction of literals: for each word of a row, a mask and the value under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term<'a>(&'a [[u32; 2]]);

impl<'a> Term<'a> {
    /// Whether every literal is true of `row`.
    #[inline]
    pub fn holds(&self, row: &[u32]) -> bool {
        self.wrong_bits(row).all(|wrong| wrong == 0)
    }

    /// The number of literals that are false of `row`.
    pub fn distance(&self, row: &[u32]) -> u32 {
        self.wrong_bits(row).map(u32::count_ones).fold(0, u32::saturating_add)
    }

    /// Its literals, from the lowest bit.
    pub fn literals(&self) -> impl Iterator<Item = Literal> + use<'a> {
        (0..usize::MAX).zip(self.0).flat_map(|(word, [mask, value])| {
            bits::ones(core::slice::from_ref(mask)).map(move |bit| {
                Literal::new(word.wrapping_mul(WORD_BITS) | bit, bits::get(&[*value], bit))
            })
        })
    }

    #[inline]
    fn wrong_bits(&self, row: &[u32]) -> impl Iterator<Item = u32> {
        let words = row.iter().chain(iter::repeat(&0));
        self.0.iter().zip(words).map(|([mask, value], word)| word & mask ^ value)
    }
}

/// A disjunction of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dnf<'a> {
    pairs: &'a [[u32; 2]],
    row_words: usize,
}

impl<'a> Dnf<'a> {
    /// The terms that `pairs` lists as `[mask, value]`, one pair for each of a row's words. `None`
    /// if a row has no words.
    pub const fn new(pairs: &'a [[u32; 2]], row_words: usize) -> Option<Self> {
        if row_words == 0 { None } else { Some(Self { pairs, row_words }) }
    }

    /// Its terms.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = Term<'a>> + use<'a> {
        let Self { mut pairs, row_words } = *self;
        iter::from_fn(move || pairs.split_off(..row_words).map(Term))
    }

    /// Whether some term is true of `row`.
    #[inline]
    pub fn holds(&self, row: &[u32]) -> bool {
        self.terms().any(|term| term.holds(row))
    }

    /// The first of the terms that `row` misses by the fewest literals, with its index.
    pub fn nearest(&self, row: &[u32]) -> Option<(usize, Term<'a>)> {
        (0..usize::MAX).zip(self.terms()).min_by_key(|(_, term)| term.distance(row))
    }
}
