//! Walking over the bits that are set.

use super::WORD_BITS;

/// The indices of the bits that are set, from the lowest.
#[inline]
pub fn ones(row: &[u32]) -> Ones<'_> {
    let (&word, rest) = row.split_first().unwrap_or((&0, &[]));
    Ones { word, start: 0, rest }
}

/// The lowest bit that is set.
#[inline]
pub fn first_one(row: &[u32]) -> Option<usize> {
    ones(row).next()
}

/// The iterator that [`ones`] returns.
#[derive(Clone, Debug)]
pub struct Ones<'a> {
    /// The bits of the current word that are still to come.
    word: u32,
    /// The index of the current word's lowest bit.
    start: usize,
    rest: &'a [u32],
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = *self.rest.split_off_first()?;
            self.start = self.start.wrapping_add(WORD_BITS);
        }
        let index = self.start | self.word.trailing_zeros() as usize;
        self.word &= self.word.wrapping_sub(1);
        Some(index)
    }
}

impl core::iter::FusedIterator for Ones<'_> {}
