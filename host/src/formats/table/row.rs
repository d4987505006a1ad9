//! One row of a table.

use super::error::excerpt;
use super::number::Spelling;
use super::reader::Context;
use super::split::Cells;
use super::{Error, Problem, is_missing};

/// A cell, read as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    /// A number, which may be infinite but is never NaN.
    Number(f64),
    /// Nothing, or a word for nothing: see [`is_missing`].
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
    #[inline]
    pub fn text(&self, column: usize) -> &'t str {
        self.cells.get(column)
    }

    /// As [`text`](Self::text), for a cell whose exact spelling matters.
    ///
    /// Fails on bytes that are not UTF-8, since different words would look the same.
    #[inline]
    pub fn word(&self, column: usize) -> Result<&'t str, Error> {
        let text = self.text(column);
        let garbled = !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER);
        if garbled { Err(self.error(Problem::NotText)) } else { Ok(text) }
    }

    /// A cell as a number. Fails only if its decimal mark is in doubt.
    #[inline]
    pub fn cell(&self, column: usize) -> Result<Cell, Error> {
        match self.context.mark.get().read_usual(self.cells.bytes(column)) {
            Some(value) => Ok(Cell::Number(value)),
            None => self.unusual_cell(column),
        }
    }

    /// A cell's number, or `None` if it is missing. Fails on text.
    #[inline]
    pub fn number(&self, column: usize) -> Result<Option<f64>, Error> {
        match self.cell(column)? {
            Cell::Number(value) => Ok(Some(value)),
            Cell::Missing => Ok(None),
            Cell::Text => Err(self.not_a_number(column)),
        }
    }

    fn unusual_cell(self, column: usize) -> Result<Cell, Error> {
        let (text, mut mark) = (self.text(column), self.context.mark.get());
        if let Some(value) = mark.read_usual(text.as_bytes()) {
            return Ok(Cell::Number(value));
        }
        let Some(spelling) = Spelling::of(text) else {
            return Ok(if is_missing(text) { Cell::Missing } else { Cell::Text });
        };
        let value = mark.resolve(spelling, text).map_err(|problem| self.error(problem))?;
        self.context.mark.set(mark);
        Ok(Cell::Number(value))
    }

    #[cold]
    fn not_a_number(self, column: usize) -> Error {
        let name = excerpt(&self.context.columns[column].name);
        self.error(Problem::NotANumber { column: name, value: excerpt(self.text(column)) })
    }

    fn error(self, problem: Problem) -> Error {
        Error::new(&self.context.name, Some(self.line), problem)
    }
}
