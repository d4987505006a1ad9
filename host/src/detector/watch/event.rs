//! What a watch tells its caller as the rows come.

use std::fmt;

use serde::Serialize;

use crate::detector::{Alarm, Judgement};

/// Something that has just happened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A row has been judged. Rows are counted from 1, and are told only with
    /// [scores](super::Options::scores).
    Row(u64, Judgement),
    /// A fault has begun on that row.
    Raised(Raised<'a>),
    /// A fault has ended on that row.
    Cleared(Cleared<'a>),
    /// More rows must be waited for, so what has been held back should be passed on.
    Pause,
}

/// Where a row is in its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place<'a> {
    /// Its place among the rows, counted from 1.
    pub row: u64,
    /// Its line, counted from 1.
    pub line: u64,
    /// Its time, as it is written.
    pub time: Option<&'a str>,
}

/// An alarm that has been raised.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Raised<'a> {
    /// Where.
    #[serde(flatten)]
    pub place: Place<'a>,
    /// Why.
    #[serde(flatten)]
    pub alarm: Alarm<'a>,
}

/// The end of an episode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cleared<'a> {
    /// Where.
    #[serde(flatten)]
    pub place: Place<'a>,
    /// The name of the column.
    pub column: &'a str,
    /// Whether the fault has become the new normal, instead of passing.
    pub accepted: bool,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}", self.row)?;
        self.time.map_or(Ok(()), |time| write!(f, ", {}", time.escape_debug()))
    }
}

impl fmt::Display for Raised<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.alarm)
    }
}

impl fmt::Display for Cleared<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = if self.accepted { "accepted" } else { "cleared" };
        write!(f, "{how} at {}: {}", self.place, self.column.escape_debug())
    }
}
