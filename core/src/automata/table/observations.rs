//! The table's rows and columns, and the queries that fill it.

use bytemuck::{Pod, Zeroable};

use super::Capacity;
use super::cells::Cells;
use crate::automata::{Error, Membership, StateId, Symbol};
use crate::bits;
use crate::storage::{Full, Memory, Storage};

/// The word of an upper row: that of another, and one more symbol. The first is the empty word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Prefix {
    parent: StateId,
    symbol: u32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Column {
    /// Where its word starts and ends among the symbols of all suffixes.
    start: u32,
    end: u32,
    /// The upper row whose equals alone are asked about, or [`EVERY_ROW`].
    scope: StateId,
}

const EVERY_ROW: StateId = StateId(u32::MAX);

/// The answers of a system to each prefix followed by each suffix, a bit each (Definition 4.4).
///
/// The upper rows, U, are numbered as states. Each has a lower row for each input, and a lower row
/// that becomes an upper one is not stored twice. Column 0 is the empty suffix.
#[derive(Debug)]
pub struct ObservationTable<S: Memory> {
    capacity: Capacity,
    prefixes: S::Buffer<Prefix>,
    columns: S::Buffer<Column>,
    suffixes: S::Buffer<Symbol>,
    /// The row of the empty word, and then the lower rows of each upper one.
    cells: Cells<S::Buffer<u32>>,
    /// The numbers of upper rows and of columns up to which every answer is in.
    filled: (usize, usize),
    query: S::Buffer<Symbol>,
    pub(super) closed: bool,
}

impl<S: Memory> ObservationTable<S> {
    /// The table of the empty prefix and the empty suffix, before any query.
    pub fn new(memory: &mut S, capacity: Capacity) -> Result<Self, Full> {
        if capacity.inputs > Symbol::MAX_COUNT {
            return Err(Full);
        }
        let mut table = Self {
            capacity,
            prefixes: memory.buffer(capacity.states)?,
            columns: memory.buffer(capacity.columns)?,
            suffixes: memory.buffer(capacity.suffix_symbols())?,
            cells: Cells::new(memory.buffer(capacity.cell_words())?),
            filled: (0, 0),
            query: memory.buffer(capacity.query_symbols())?,
            closed: false,
        };
        table.promote(StateId::START, Symbol(0))?;
        table.add_column(&[], None)?;
        Ok(table)
    }

    /// Also bounds the rows times the columns, for a memory that does not.
    pub fn limit_cells(&mut self, cells: usize) {
        self.cells.limit = cells;
    }

    /// How large the table may become.
    pub fn capacity(&self) -> Capacity {
        self.capacity
    }

    /// The size of the alphabet.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.capacity.inputs
    }

    /// The number of upper rows.
    #[inline]
    pub fn states(&self) -> usize {
        self.prefixes.len()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    /// An upper row.
    #[inline]
    pub fn upper(&self, state: StateId) -> &[u32] {
        match self.parent(state) {
            Some((parent, symbol)) => self.lower(parent, symbol),
            None => self.cells.row(0),
        }
    }

    /// The row for an upper row's word and one more symbol.
    #[inline]
    pub fn lower(&self, state: StateId, symbol: Symbol) -> &[u32] {
        self.cells.row(self.row_number(state, symbol))
    }

    /// The lower row that an upper row was. That of the empty word was none.
    #[inline]
    pub fn parent(&self, state: StateId) -> Option<(StateId, Symbol)> {
        parent(&self.prefixes, state)
    }

    /// An upper row's word, from its last symbol to its first.
    pub fn prefix_backwards(&self, state: StateId) -> impl Iterator<Item = Symbol> {
        backwards(&self.prefixes, state)
    }

    /// A column's word.
    #[inline]
    pub fn suffix(&self, column: usize) -> &[Symbol] {
        self.columns.get(column).map_or(&[], |column| column.word(&self.suffixes))
    }

    /// Whether a cell of `row` holds an answer. In a narrow column, most hold 0 instead: it is
    /// asked only of the rows that agree with one upper row in all the columns before it.
    #[inline]
    pub fn is_asked(&self, row: &[u32], column: usize) -> bool {
        self.columns.get(column).is_some_and(|&Column { scope, .. }| {
            scope == EVERY_ROW
                || bits::first_difference(row, self.upper(scope))
                    .is_none_or(|first| first >= column)
        })
    }

    /// Makes a lower row an upper one.
    pub(super) fn promote(&mut self, parent: StateId, symbol: Symbol) -> Result<(), Full> {
        if self.states() >= self.capacity.states {
            return Err(Full);
        }
        let rows =
            self.states().checked_add(1).and_then(|states| states.checked_mul(self.inputs()));
        self.cells.grow(rows.ok_or(Full)?.saturating_add(1), self.columns())?;
        self.prefixes.try_push(Prefix { parent, symbol: symbol.0.into() })
    }

    /// Adds a column, which is narrow if it has a `scope`.
    pub(super) fn add_column(
        &mut self,
        suffix: &[Symbol],
        scope: Option<StateId>,
    ) -> Result<(), Full> {
        self.make_room(1, suffix)?;
        self.push_column(suffix.len(), scope.unwrap_or(EVERY_ROW))
    }

    /// Adds a column for each suffix of `word` that has none, or else changes nothing. The columns
    /// must be closed under suffixes, as they stay.
    pub(super) fn add_suffixes(&mut self, word: &[Symbol]) -> Result<(), Full> {
        let present = (0..self.columns()).map(|column| self.suffix(column));
        let longest = present.filter(|suffix| word.ends_with(suffix)).map(<[_]>::len).max();
        let known = longest.unwrap_or(0);
        if known < word.len() {
            self.make_room(word.len().saturating_sub(known), word)?;
        }
        (known..word.len())
            .try_for_each(|shorter| self.push_column(shorter.saturating_add(1), EVERY_ROW))
    }

    /// Widens the rows by some columns, and stores the word that they are suffixes of.
    fn make_room(&mut self, columns: usize, word: &[Symbol]) -> Result<(), Full> {
        let columns = self.columns().saturating_add(columns);
        if columns > self.capacity.columns || word.len() > self.capacity.length {
            return Err(Full);
        }
        self.cells.grow(0, columns)?;
        self.suffixes.try_extend(word)
    }

    /// Adds the column for the last `length` symbols that were stored.
    fn push_column(&mut self, length: usize, scope: StateId) -> Result<(), Full> {
        let end = u32::try_from(self.suffixes.len()).map_err(|_| Full)?;
        self.closed = false;
        self.columns.try_push(Column { start: end.saturating_sub(length as u32), end, scope })
    }

    /// Asks for the cells that are missing. After a failure, it asks for all of them again.
    pub(super) fn complete<M>(&mut self, system: &mut M) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        let (old_states, old_columns) = self.filled;
        self.query.truncate(0);
        self.fill(system, 0, old_columns)?;
        let first = if old_columns < self.columns() { 0 } else { old_states };
        for state in (first..self.states()).map(StateId::at) {
            let from = if state.index() < old_states { old_columns } else { 0 };
            let mut length = None;
            for symbol in Symbol::all(self.inputs()) {
                let row = self.row_number(state, symbol);
                let asked = |&column: &usize| self.is_asked(self.cells.row(row), column);
                let Some(from) = (from..self.columns()).find(asked) else { continue };
                match length {
                    Some(length) => self.query.truncate(length),
                    None => length = Some(self.spell(state)?),
                }
                self.query.try_push(symbol)?;
                self.fill(system, row, from)?;
            }
        }
        self.filled = (self.states(), self.columns());
        Ok(())
    }

    /// Fills a row, whose word is the query so far, from one column on.
    #[inline]
    fn fill<M>(&mut self, system: &mut M, row: usize, from: usize) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        let cut = self.query.len();
        for index in from..self.columns() {
            if let Some(column) = self.columns.get(index)
                && self.is_asked(self.cells.row(row), index)
            {
                self.query.truncate(cut);
                self.query.try_extend(column.word(&self.suffixes))?;
                let answer = system.query_split(&self.query, cut).map_err(Error::System)?;
                self.cells.assign(row, index, answer);
            }
        }
        Ok(())
    }

    /// Asks about an upper row's word, followed by any `suffix`.
    pub(super) fn ask<M>(
        &mut self,
        system: &mut M,
        state: StateId,
        suffix: &[Symbol],
    ) -> Result<bool, Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        self.spell(state)?;
        self.query.try_extend(suffix)?;
        system.query(&self.query).map_err(Error::System)
    }

    /// Makes the query an upper row's word, and returns its length.
    fn spell(&mut self, state: StateId) -> Result<usize, Full> {
        self.query.truncate(0);
        backwards(&self.prefixes, state).try_for_each(|symbol| self.query.try_push(symbol))?;
        self.query.reverse();
        Ok(self.query.len())
    }

    #[inline]
    fn row_number(&self, state: StateId, symbol: Symbol) -> usize {
        // `promote` has checked this product for every upper row.
        state.index().wrapping_mul(self.inputs()).wrapping_add(symbol.index() + 1)
    }
}

impl Column {
    #[inline]
    fn word<'a>(&self, suffixes: &'a [Symbol]) -> &'a [Symbol] {
        suffixes.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

#[inline]
fn parent(prefixes: &[Prefix], state: StateId) -> Option<(StateId, Symbol)> {
    let prefix = prefixes.get(state.index()).filter(|_| state != StateId::START)?;
    Some((prefix.parent, Symbol(prefix.symbol as u16)))
}

fn backwards(prefixes: &[Prefix], state: StateId) -> impl Iterator<Item = Symbol> {
    core::iter::successors(parent(prefixes, state), |&(state, _)| parent(prefixes, state))
        .map(|(_, symbol)| symbol)
}
