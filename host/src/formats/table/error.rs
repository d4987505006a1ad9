//! Why a table cannot be read.

use std::io;

use super::{MAX_COLUMNS, MAX_LINE_BYTES, MAX_REVERSED_BYTES};
use crate::formats::file;

/// Why a table cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file itself failed.
    #[error(transparent)]
    File(#[from] file::Error),
    /// Something is wrong with the table, or with one line of it.
    #[error("{name}{}: {problem}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Content {
        /// The input.
        name: String,
        /// The line, counted from 1.
        line: Option<u64>,
        /// What is wrong.
        problem: Box<Problem>,
    },
}

impl Error {
    #[cold]
    pub(super) fn new(name: &str, line: Option<u64>, problem: Problem) -> Self {
        Self::Content { name: name.into(), line, problem: Box::new(problem) }
    }

    pub(super) fn read(name: &str, cause: io::Error) -> Self {
        file::Error::Read { name: name.into(), cause }.into()
    }
}

/// What is wrong with a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and their fields")]
#[non_exhaustive]
pub enum Problem {
    #[error("there are no rows")]
    Empty,
    #[error("this is not UTF-8 text; save it as CSV in UTF-8")]
    NotText,
    #[error("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("no table has begun yet")]
    LongPreamble,
    #[error("there are more columns or sensors than the limit of {MAX_COLUMNS}")]
    TooWide,
    #[error(
        "the newest row comes first, and the log is too large to turn round: the limit is {} MiB",
        MAX_REVERSED_BYTES >> 20
    )]
    TooLargeToReverse,
    #[error("expected {expected} cells, found {found}")]
    Width { expected: usize, found: usize },
    #[error(
        "this is the first of {damaged} damaged lines, against {rows} rows that could be read as \
         {layout}"
    )]
    MostlyDamaged { damaged: u64, rows: u64, layout: String },
    #[error("the header comes again with its columns in another order; split the file here")]
    ReorderedHeader,
    #[error("the lines are not aligned in columns")]
    NotAligned,
    #[error("{0:?} may be one number or two cells")]
    AmbiguousSeparator(String),
    #[error("the comma in {0:?} may mark decimals or thousands")]
    AmbiguousDecimal(String),
    #[error("{0:?} has another decimal mark than the table so far")]
    MixedDecimals(String),
    #[error("{value:?} in column {column:?} is not a number; mend it, or leave the cell empty")]
    NotANumber { column: String, value: String },
    #[error("there is no column {wanted:?}; the columns are {known}")]
    NoSuchColumn { wanted: String, known: String },
    #[error("several columns are called {0:?}; name one by its position, counted from 1")]
    AmbiguousColumn(String),
    #[error("no column holds numbers; the columns are {0}")]
    NoNumericColumn(String),
    #[error("column {0:?} holds no numbers")]
    NoNumbers(String),
    #[error("no row has a number in every column")]
    NoCompleteRow,
    #[error("the rows are from several sensors: {0}")]
    SeveralSensors(String),
    #[error("there are {columns} numeric columns, but the model has {channels}")]
    Count { channels: usize, columns: usize },
}

/// The start of a value, short enough for a message.
pub(super) fn excerpt(value: &str) -> String {
    let cut = value.floor_char_boundary(60);
    if cut == value.len() { value.into() } else { format!("{}…", &value[..cut]) }
}
