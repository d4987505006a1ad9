//! How a table was read, and what was left out of it.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::error::excerpt;

/// How a table was read. Every line that is not blank and every column is used, or is listed here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// What messages call the table.
    #[serde(skip)]
    pub name: String,
    /// The layout, in a few words.
    pub layout: String,
    /// The columns that gave no readings.
    pub columns_left_out: Vec<ColumnLeftOut>,
    /// The lines that gave no row.
    pub lines_left_out: Vec<LinesLeftOut>,
    /// Whether the newest row comes first, so that the rows were taken from the last to the first.
    pub reversed: bool,
    /// The rows whose time is before that of the row before them.
    pub time_runs_backwards: Option<Lines>,
}

/// Some lines of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Lines {
    /// How many there are.
    pub count: u64,
    /// The number of the first that was read.
    pub first_line: u64,
}

impl Lines {
    pub(crate) fn add(lines: &mut Option<Self>, first_line: u64, count: u64) {
        lines.get_or_insert(Self { count: 0, first_line }).count += count;
    }
}

/// The lines that were left out for one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct LinesLeftOut {
    /// Why.
    pub reason: LineReason,
    /// Which.
    #[serde(flatten)]
    pub lines: Lines,
}

/// Why a line is no row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LineReason {
    /// It stands above the first row, and is not the header: a title, settings or a torn line.
    Preamble,
    /// It starts with `#` or `//`.
    Comment,
    /// It repeats the header.
    Header,
    /// It holds totals or means.
    Summary,
    /// It holds words in place of readings, as a boot banner does.
    Message,
    /// It is torn, has run into another line, or has a stray quote.
    Damaged,
}

impl LineReason {
    pub(super) const ALL: [Self; 6] =
        [Self::Preamble, Self::Comment, Self::Header, Self::Summary, Self::Message, Self::Damaged];
}

/// A column that gave no readings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ColumnLeftOut {
    /// Its name.
    pub column: String,
    /// Why.
    pub reason: ColumnReason,
}

/// Why a column gave no readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColumnReason {
    /// It holds dates or times of day.
    Stamps,
    /// Its numbers tell the time, or count the rows.
    Clock,
    /// It says which sensor each row is from.
    Sensor,
    /// It changes where time starts again: for another sensor, or after a reboot of the same one.
    PerhapsSensor,
    /// It says which rows are faults.
    Labels,
    /// It holds words.
    Text,
    /// It holds no number.
    Empty,
    /// It has too few readings.
    Rare,
    /// The model does not have it.
    NotInModel,
    /// Other columns were asked for.
    NotChosen,
}

impl Account {
    /// A sentence for each thing that the table's user may not expect.
    pub(crate) fn notes(&self) -> Vec<String> {
        const SHOWN: usize = 24;
        let mut notes = Vec::new();
        let unasked = self.columns_left_out.iter().filter(|it| {
            !matches!(
                it.reason,
                ColumnReason::NotChosen | ColumnReason::Stamps | ColumnReason::Labels
            )
        });
        for (reason, columns) in &unasked.sorted_by_key(|it| it.reason).chunk_by(|it| it.reason) {
            let mut names = columns.map(|it| format!("{:?}", excerpt(&it.column)));
            let shown = names.by_ref().take(SHOWN).join(", ");
            notes.push(match names.count() {
                0 => format!("{reason}: {shown}"),
                more => format!("{reason}: {shown} and {more} more"),
            });
        }
        notes.extend(self.lines_left_out.iter().map(LinesLeftOut::to_string));
        if self.reversed {
            notes.push(
                "the newest row comes first, so the rows are taken in reverse order, and counted \
                 from the oldest"
                    .into(),
            );
        }
        notes.extend(self.time_runs_backwards.map(|lines| format!("time runs backwards: {lines}")));
        notes.iter().map(|note| format!("{}: {note}", self.name)).collect()
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { count: 1, first_line } => write!(f, "1 line (line {first_line})"),
            Self { count, first_line } => {
                write!(f, "{count} lines (the first is line {first_line})")
            }
        }
    }
}

impl fmt::Display for LinesLeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.reason {
            LineReason::Preamble => "above the first row",
            LineReason::Comment => "as a comment",
            LineReason::Header => "as a repeat of the header",
            LineReason::Summary => "as a summary",
            LineReason::Message => "as a message, with no readings",
            LineReason::Damaged => "as damaged",
        };
        write!(f, "skipped {reason}: {}", self.lines)
    }
}

impl fmt::Display for ColumnReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stamps => "taken for time stamps",
            Self::Clock => "taken for a clock or a row counter",
            Self::Sensor => "taken for the names of sensors",
            Self::PerhapsSensor => "may name sensors, since it changes where time starts again",
            Self::Labels => "taken for labels",
            Self::Text => "left out as text",
            Self::Empty => "left out for holding no number",
            Self::Rare => "left out for having too few readings",
            Self::NotInModel => "left out for not being in the model",
            Self::NotChosen => "not chosen",
        })
    }
}
