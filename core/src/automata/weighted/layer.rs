//! One layer of the learner's table.
//!
//! Each state has a prefix x and a suffix y, chosen so that the square matrix H of the weights
//! f(x y) is invertible. The table holds coordinates in the basis of H's rows: those of the unit
//! vectors, which make up H⁻¹, and those of each *arrival*, a prefix of the layer before and one
//! more symbol, which make up the transitions. A new state changes them all by one matrix of rank 1.

use core::iter;

use crate::bits;
use crate::field::{Field, Matrix, MatrixView};
use crate::storage::{Full, Storage};

/// The row of the final weights. All the rows below it are coordinates.
const FINALS: usize = 0;
/// The row of arrival 0, the empty word, which in any layer but the first stays zero.
const ARRIVALS: usize = 1;

/// The buffers of one layer of a [`HankelLearner`](super::HankelLearner).
#[derive(Clone, Debug)]
pub struct Layer<F, S> {
    table: Matrix<F, S>,
    /// For each state: its arrival, the lengths of its prefix and suffix, and their symbols.
    records: S,
}

/// Why a state is in the basis.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    /// The arrival that is its prefix.
    pub arrival: usize,
    pub prefix: &'a [u32],
    pub suffix: &'a [u32],
}

impl<F: Field, S: Storage<u32>> Layer<F, S> {
    /// A layer without states. For n states, and m in the layer before, `table` will hold
    /// n + m × inputs + 2 vectors of length n. `records` takes three words for each state, and one
    /// for each symbol of its prefix and of its suffix.
    pub fn new(field: F, table: S, mut records: S) -> Self {
        records.truncate(0);
        let mut table = Matrix::empty(field, table, 0);
        // Rows without columns take no room.
        let _ = table.grow(0, ARRIVALS + 1, 0);
        Self { table, records }
    }

    pub(super) fn field(&self) -> F {
        self.table.field()
    }

    pub(super) fn states(&self) -> usize {
        self.table.columns()
    }

    /// The number of arrivals, with the empty word.
    pub(super) fn arrivals(&self) -> usize {
        self.inverse_row().wrapping_sub(ARRIVALS)
    }

    pub(super) fn initial(&self) -> &[u32] {
        self.table.row(ARRIVALS)
    }

    pub(super) fn finals(&self) -> &[u32] {
        self.table.row(FINALS)
    }

    /// The transitions into this layer.
    #[inline]
    pub(super) fn incoming(&self) -> MatrixView<'_> {
        self.table.view().select(ARRIVALS + 1, 1, self.arrivals().wrapping_sub(1))
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let mut rest = &*self.records;
        iter::from_fn(move || {
            let &[arrival, prefix, suffix] = rest.split_off(..3)?.first_chunk()?;
            let (prefix, suffix) = (rest.split_off(..prefix as _)?, rest.split_off(..suffix as _)?);
            Some(Record { arrival: arrival as usize, prefix, suffix })
        })
    }

    /// The first arrival whose weight in `column` does not follow from those of the states, which
    /// are written to `basis`.
    pub(super) fn surprise(&self, column: &[u32], basis: &mut [u32]) -> Option<usize> {
        for (state, record) in (0..usize::MAX).zip(self.records()) {
            self.field().set_entry(basis, state, self.field().entry(column, record.arrival));
        }
        let residual =
            |arrival: usize| self.residual(arrival.wrapping_add(ARRIVALS), column, basis);
        (0..self.arrivals()).find(|&arrival| residual(arrival) != 0)
    }

    /// Makes sure that the table has room for more states and arrivals.
    pub(super) fn reserve(&mut self, states: usize, arrivals: usize) -> Result<(), Full> {
        self.table.reserve(states.saturating_add(arrivals), states)
    }

    /// Notes the words of the next state, or nothing. The first `cut` of `symbols` are its prefix.
    pub(super) fn record(
        &mut self,
        arrival: usize,
        cut: usize,
        symbols: impl ExactSizeIterator<Item = u32>,
    ) -> Result<(), Full> {
        let (start, length) = (self.records.len(), symbols.len());
        let head = [arrival, cut, length.wrapping_sub(cut)].map(|number| number as u32);
        self.records.try_resize(start.saturating_add(length).saturating_add(head.len()), 0)?;
        let slots = self.records.iter_mut().skip(start);
        slots.zip(head.into_iter().chain(symbols)).for_each(|(slot, word)| *slot = word);
        Ok(())
    }

    /// Makes a state of the `arrival` that [`surprise`](Self::surprise) found, with a final `weight`.
    /// `direction` is a spare vector with room for the new state.
    pub(super) fn promote(
        &mut self,
        arrival: usize,
        weight: u32,
        (column, basis): (&[u32], &[u32]),
        direction: &mut [u32],
    ) -> Result<(), Full> {
        let (field, state, last) = (self.field(), self.states(), self.table.rows());
        let pivot = arrival.wrapping_add(ARRIVALS);
        self.table.grow(last, 1, 1)?;
        self.table.set(FINALS, state, weight);
        // A row with a residual of 1 gains the new state, less what stood for that state so far.
        let scale = field.inverse(self.residual(pivot, column, basis));
        field.add_scaled(direction, field.neg(scale), self.table.row(pivot));
        field.set_entry(direction, state, scale);
        for row in ARRIVALS..last {
            let residual = self.residual(row, column, basis);
            field.add_scaled(self.table.row_mut(row), residual, direction);
        }
        bits::copy(self.table.row_mut(last), direction);
        Ok(())
    }

    /// Adds `count` arrivals. Row i of `weights` has the weights of the i-th with each suffix.
    pub(super) fn add_arrivals(
        &mut self,
        count: usize,
        weights: &[u32],
        spare: &mut [u32],
    ) -> Result<(), Full> {
        let (field, first) = (self.field(), self.inverse_row());
        self.table.grow(first, count, 0)?;
        for index in 0..count {
            let inverse = self.table.view().select(self.inverse_row(), 1, self.states());
            field.transform(bits::row(weights, inverse.width(), index), inverse, spare);
            bits::copy(self.table.row_mut(first.wrapping_add(index)), spare);
        }
        Ok(())
    }

    /// The first row of H⁻¹, which ends the table.
    fn inverse_row(&self) -> usize {
        self.table.rows().wrapping_sub(self.states())
    }

    /// A row's weight with the new suffix, less the weight that its coordinates predict. A unit
    /// vector lies past the end of `column`, so its weight reads as zero.
    #[inline]
    fn residual(&self, row: usize, column: &[u32], basis: &[u32]) -> u32 {
        let field = self.field();
        let weight = field.entry(column, row.wrapping_sub(ARRIVALS));
        field.sub(weight, field.dot(self.table.row(row), basis))
    }
}
