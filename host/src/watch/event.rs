//! What a watch tells its caller as the rows come.

use std::fmt;

use serde::Serialize;

use super::Episode;
use crate::detector::{Alarm, Judgement, Seconds};
use crate::escape::Escaped;

/// Something that has just happened. All but `Row` and `Pause` serialise as one object, whose key
/// `event` tells which it is.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event<'a> {
    /// A row has been judged. This is told only with [scores](super::Options::scores).
    #[serde(skip)]
    Row {
        /// Its place among the rows, counted from 1.
        row: u64,
        /// Its judgement.
        judgement: Judgement,
    },
    /// A fault has begun on that row.
    Raised(Raised<'a>),
    /// A fault has ended on that row.
    Cleared(Cleared<'a>),
    /// The time of that row is far from that of the one before.
    Gap(Gap<'a>),
    /// More rows must be waited for, so what has been held back should be passed on.
    #[serde(skip)]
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
    /// The name of its log, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<&'a str>,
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cleared<'a> {
    /// Where.
    #[serde(flatten)]
    pub place: Place<'a>,
    /// The episode, from its start to its last row in alarm.
    #[serde(flatten)]
    pub episode: &'a Episode,
    /// Whether the fault has become the new normal, instead of passing.
    pub accepted: bool,
}

/// A jump in a log's time. The views that look back a short way start anew after it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Gap<'a> {
    /// The row after it.
    #[serde(flatten)]
    pub place: Place<'a>,
    /// Its length, which is negative if time has gone back.
    pub seconds: f64,
}

impl fmt::Display for Gap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.seconds < 0.0 { "a jump back" } else { "a gap" };
        write!(f, "{kind} of {} before {}", Seconds(self.seconds.abs()), self.place)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}", self.row)?;
        self.log
            .iter()
            .try_for_each(|log| write!(f, " (line {} of {})", self.line, Escaped(log)))?;
        self.time.map_or(Ok(()), |time| write!(f, ", {}", Escaped(time)))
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
        write!(f, "{how} at {}: {}.", self.place, self.episode)
    }
}
