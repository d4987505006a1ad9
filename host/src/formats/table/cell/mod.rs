//! What a single cell spells: a number, a unit, a time stamp or a word.

pub(super) mod formula;
pub(super) mod number;
pub(super) mod stamp;
pub(super) mod unit;
pub(super) mod words;

use serde::Serialize;

use number::{Mark, Spelling};
use stamp::Stamp;
pub use words::is_missing;

/// What a column holds, judged by the first lines of its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Readings.
    Number,
    /// Dates, times of day, or numbers that behave as a clock or a row counter.
    Time,
    /// Anything else.
    Text,
    /// Only missing cells so far.
    Unknown,
}

impl Kind {
    /// The kind of one trimmed cell.
    pub(super) fn of(cell: &str) -> Self {
        match cell {
            _ if Mark::Assumed.read_usual(cell.as_bytes()).is_some() => Self::Number,
            _ if !cell.contains(char::is_numeric) && is_missing(cell) => Self::Unknown,
            _ if cell.contains(':') && Stamp::of(cell).is_some() => Self::Time,
            _ if Spelling::of(cell).is_some() => Self::Number,
            _ if Stamp::of(cell).is_some() => Self::Time,
            _ if unit::split(cell).is_some() => Self::Number,
            _ => Self::Text,
        }
    }
}

/// A cell's number and its unit, which may be empty.
pub(super) fn quantity(cell: &str) -> Option<(Spelling, &str)> {
    Spelling::of(cell).map(|number| (number, "")).or_else(|| unit::split(cell))
}
