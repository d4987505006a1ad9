//! A matrix that is read in place.

use super::Field;

/// A borrowed matrix: vectors of equal length, evenly spaced in a slice of words.
#[derive(Clone, Copy, Debug, Default)]
pub struct MatrixView<'a> {
    words: &'a [u32],
    rows: usize,
    columns: usize,
    width: usize,
    stride: usize,
}

impl<'a> MatrixView<'a> {
    /// The matrix whose rows follow each other from the start of `words`, if they are all there.
    #[inline]
    pub fn new(field: impl Field, words: &'a [u32], rows: usize, columns: usize) -> Option<Self> {
        let words = words.get(..rows.checked_mul(field.words(columns))?)?;
        Some(Self::known(field, words, rows, columns))
    }

    /// For a size that was checked before, since that is a library call on an M0. Rows that are
    /// not there read as empty.
    #[inline]
    pub(crate) fn known(field: impl Field, words: &'a [u32], rows: usize, columns: usize) -> Self {
        let width = field.words(columns);
        Self { words, rows, columns, width, stride: width }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns
    }

    /// The number of words in a row.
    #[inline]
    pub fn width(self) -> usize {
        self.width
    }

    /// A row; empty past the last.
    #[inline(always)]
    pub fn row(self, index: usize) -> &'a [u32] {
        self.from(index, 0).and_then(|rest| rest.get(..self.width)).unwrap_or_default()
    }

    /// The rows, from the top.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u32]> {
        (0..self.rows).map(move |index| self.row(index))
    }

    /// `count` of the rows: `first`, and each one `step` further down.
    #[inline]
    pub fn select(self, first: usize, step: usize, count: usize) -> Self {
        let words = self.from(first, 0).unwrap_or_default();
        Self { words, rows: count, stride: self.stride.wrapping_mul(step), ..self }
    }

    /// Whether every entry is below the prime, and every bit after the last column is zero.
    pub(crate) fn is_reduced(self, field: impl Field) -> bool {
        let fits = |(column, value)| column < self.columns && value < field.prime().get();
        self.width == 0 || self.iter().all(|row| field.support(row).all(fits))
    }

    #[inline(always)]
    pub(super) fn block<const LANES: usize>(
        self,
        row: usize,
        at: usize,
    ) -> Option<&'a [u32; LANES]> {
        self.from(row, at)?.first_chunk()
    }

    #[inline(always)]
    fn from(self, row: usize, word: usize) -> Option<&'a [u32]> {
        let start = row.wrapping_mul(self.stride).wrapping_add(word);
        self.words.get(start..).filter(|_| row < self.rows)
    }
}
