//! A matrix of bits that grows in both directions.

use crate::bits::{self, words_for};
use crate::storage::{Full, Storage};

/// Rows of bits, each in as few words as its columns need.
#[derive(Clone, Debug)]
pub(super) struct Cells<B> {
    words: B,
    rows: usize,
    stride: usize,
    /// The most cells, whatever the storage could hold.
    pub limit: usize,
}

impl<B: Storage<u32>> Cells<B> {
    pub(super) fn new(words: B) -> Self {
        Self { words, rows: 0, stride: 1, limit: usize::MAX }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[u32] {
        bits::row(&self.words, self.stride, row)
    }

    #[inline]
    pub(super) fn assign(&mut self, row: usize, column: usize, value: bool) {
        bits::assign(bits::row_mut(&mut self.words, self.stride, row), column, value);
    }

    /// Grows to at least this size. The new cells are 0.
    pub(super) fn grow(&mut self, rows: usize, columns: usize) -> Result<(), Full> {
        let (rows, stride) = (rows.max(self.rows), words_for(columns).max(self.stride));
        if rows.saturating_mul(columns) > self.limit {
            return Err(Full);
        }
        self.words.try_resize(rows.checked_mul(stride).ok_or(Full)?, 0)?;
        if stride > self.stride {
            // From the end, so that each word has moved before another takes its place.
            for row in (0..self.rows).rev() {
                for place in (0..stride).rev() {
                    let word = self.row(row).get(place).copied().unwrap_or(0);
                    if let Some(slot) = bits::row_mut(&mut self.words, stride, row).get_mut(place) {
                        *slot = word;
                    }
                }
            }
        }
        (self.rows, self.stride) = (rows, stride);
        Ok(())
    }
}
