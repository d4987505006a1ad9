//! One row of a table.

use super::cell::{formula, quantity, unit, words};
use super::error::excerpt;
use super::pass::Context;
use super::syntax::names::ABSENT;
use super::syntax::split::Cells;
use super::{Column, Error, Problem, is_missing};

/// A cell, read as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// A number, which may be infinite but is never NaN.
    Number(f64),
    /// Nothing, a word for nothing (see [`is_missing`]), or one for a failure, such as `ERR`.
    Missing,
    /// Anything else.
    Text,
}

/// A row of data, borrowed from its table. Columns are counted from 0.
#[derive(Clone, Copy)]
pub struct Row<'t> {
    pub(super) context: &'t Context,
    pub(super) cells: Cells<'t>,
    pub(super) line: u64,
}

impl<'t> Row<'t> {
    /// The line of the file on which the row starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// A cell without its quotes and padding. Bytes that are not UTF-8 appear as U+FFFD.
    #[inline(always)]
    pub fn text(&self, column: usize) -> &'t str {
        formula::unguard(self.cells.get(column))
    }

    /// As [`text`](Self::text), for a cell whose exact spelling matters.
    ///
    /// Fails on bytes that are not UTF-8, since different words would look the same.
    #[inline]
    pub(crate) fn word(&self, column: usize) -> Result<&'t str, Error> {
        let text = self.text(column);
        let garbled = !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER);
        if garbled { Err(self.error(Problem::NotText)) } else { Ok(text) }
    }

    /// As [`word`](Self::word), unless the cell is empty or the line does not have it.
    pub(crate) fn filled(&self, column: usize) -> Result<Option<&'t str>, Error> {
        Ok(Some(self.word(column)?).filter(|word| !word.is_empty() && self.has(column)))
    }

    /// A cell as a number, in its column's unit. Fails only if its decimal mark is in doubt.
    #[inline]
    pub fn cell(&self, column: usize) -> Result<Cell, Error> {
        self.cell_in(column, || self.columns().get(column).map_or("", |column| &column.unit))
    }

    pub(super) fn columns(&self) -> &'t [Column] {
        &self.context.layout.columns
    }

    /// Whether the line speaks of a column at all. One of named values need not.
    #[inline]
    pub(super) fn has(&self, column: usize) -> bool {
        self.cells.bytes(column) != ABSENT.as_bytes()
    }

    #[inline(always)]
    pub(super) fn cell_in<'u>(
        &self,
        column: usize,
        unit: impl FnOnce() -> &'u str,
    ) -> Result<Cell, Error> {
        let (text, length) = self.cells.onwards(column);
        match self.context.mark.get().read_start(text, length) {
            Some(value) => Ok(Cell::Number(value)),
            None => self.unusual_cell(column, unit()),
        }
    }

    fn unusual_cell(self, column: usize, wanted: &str) -> Result<Cell, Error> {
        let (text, mut mark) = (self.text(column), self.context.mark.get());
        let bare = text.strip_suffix(wanted).unwrap_or(text).trim_ascii_end();
        if let Some(value) = mark.read_usual(bare.as_bytes()) {
            return Ok(Cell::Number(value));
        }
        let Some((spelling, unit)) = quantity(text) else {
            let is_missing = is_missing(text) || is_missing(bare) || words::is_failure(text);
            return Ok(if is_missing { Cell::Missing } else { Cell::Text });
        };
        if unit::convert(1.0, unit, wanted).is_none() {
            return Ok(Cell::Text);
        }
        let value = mark.resolve(spelling, text).map_err(|problem| self.error(problem))?;
        self.context.mark.set(mark);
        Ok(value
            .and_then(|value| unit::convert(value, unit, wanted))
            .map_or(Cell::Text, Cell::Number))
    }

    #[cold]
    pub(super) fn not_a_number(self, column: usize) -> Error {
        let (name, text) = (excerpt(&self.columns()[column].name), self.text(column));
        self.error(match quantity(text) {
            Some((_, "")) => Problem::MixedDecimals(excerpt(text)),
            _ => Problem::NotANumber { column: name, value: excerpt(text) },
        })
    }

    pub(super) fn error(self, problem: Problem) -> Error {
        Error::new(&self.context.name, Some(self.line), problem)
    }
}
