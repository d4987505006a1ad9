//! Why a table cannot be learned from, or judged.

use super::MAX_VALUES;
use crate::boolean;
use crate::formats::table::{self, Table};

/// Why a table cannot be learned from, or judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is no sound table.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// Its columns do not suit.
    #[error("{name}: {problem}")]
    Columns {
        /// The input.
        name: String,
        /// What is wrong.
        problem: Problem,
    },
}

/// What is wrong with a table's columns.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants and their fields")]
pub enum Problem {
    #[error("no column is left to learn from{0}")]
    NoColumns(String),
    #[error("two columns are named {0:?}; rules need a name for each")]
    SameName(String),
    #[error("column {0:?} has more values than the limit of {MAX_VALUES} for a category")]
    ManyValues(String),
    #[error(
        "line {line}: {value} in column {column:?} is not a status word; mend it, or read the \
         column with --category"
    )]
    NotAWord { line: u64, column: String, value: String },
    #[error(
        "the header {0:?} looks like a status word; give --no-header if the first line is a row, or --header if it has the names"
    )]
    WordAsName(String),
    #[error("the rules need a column named {0:?}")]
    Absent(String),
    #[error(
        "the rules know their columns by position, but the first line here looks like a header; \
         give --no-header if it is a row, or --no-header --skip 1 if it is not"
    )]
    UnwantedHeader,
    #[error("there is no header, and {found} columns where the rules were learned from {expected}")]
    Positions { expected: usize, found: usize },
    #[error("line {line}: {cause}")]
    Unreadable { line: u64, cause: String },
    #[error(transparent)]
    Limit(#[from] boolean::Error),
}

impl Problem {
    pub(super) fn of(self, table: &Table<'_>) -> Error {
        Error::Columns { name: table.name().into(), problem: self }
    }
}
