//! What a table's columns are, and finding them by name.

use itertools::Itertools;

use super::error::excerpt;
use super::head::Cut;
use super::number::Spelling;
use super::{Error, Problem, Table, words};

/// What a column holds, judged by its name and its first few cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Readings.
    Number,
    /// Dates, times of day, or numbers that the column's name marks as a clock or a row counter.
    Time,
    /// Anything else.
    Text,
    /// Only missing cells so far.
    Unknown,
}

impl Kind {
    pub(super) fn of(cell: &str) -> Self {
        match cell {
            _ if words::is_missing(cell) => Self::Unknown,
            _ if Spelling::of(cell).is_some() => Self::Number,
            _ if words::is_time(cell) => Self::Time,
            _ => Self::Text,
        }
    }
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// The header's name for it, or else `column 1`, `column 2`, …
    pub name: String,
    /// What it holds.
    pub kind: Kind,
}

impl Column {
    fn may_hold_readings(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Unknown)
    }
}

pub(super) fn describe(header: Option<&[String]>, rows: &[&Cut]) -> Vec<Column> {
    let width = match header {
        // A separator at the end of each line makes no column.
        Some(names) => {
            let named = names.iter().rposition(|name| !name.is_empty()).map_or(1, |last| last + 1);
            rows.iter().map(|row| row.used()).fold(named, usize::max).min(names.len())
        }
        None => rows.first().map_or(0, |row| row.width()),
    };
    let name = |index: usize| header.map(|names| names[index].as_str());
    let describe = |index: usize| {
        let count = |kind| rows.iter().filter(|row| row.kinds.get(index) == Some(&kind)).count();
        let commonest =
            [Kind::Text, Kind::Time, Kind::Number].into_iter().max_by_key(|&k| count(k));
        let name = name(index)
            .map(|name| name.strip_prefix('#').filter(|n| !n.is_empty()).unwrap_or(name));
        Column {
            name: name
                .filter(|name| !name.is_empty())
                .map_or_else(|| format!("column {}", index + 1), String::from),
            kind: commonest.filter(|&kind| count(kind) > 0).unwrap_or(Kind::Unknown),
        }
    };
    let mut columns: Vec<_> = (0..width).map(describe).collect();
    let is_clock = |&index: &usize| {
        let first = rows.first().and_then(|row| row.cells.get(index)).map_or("?", String::as_str);
        name(index).is_some_and(|name| words::names_time(name) || words::names_counter(name, first))
    };
    let mut clocks: Vec<_> = (0..width).filter(is_clock).collect();
    // A table has readings: if all its numbers are named like clocks, the last is a duration.
    let readings = columns.iter().positions(Column::may_hold_readings).collect_vec();
    if readings.iter().all(|index| clocks.binary_search(index).is_ok()) {
        clocks.retain(|index| Some(index) != readings.last());
    }
    clocks.into_iter().for_each(|index| columns[index].kind = Kind::Time);
    columns
}

impl Table<'_> {
    /// The column that labels the rows in time, if there is one.
    pub fn time_column(&self) -> Option<usize> {
        let clocks = || self.columns().iter().positions(|column| column.kind == Kind::Time);
        clocks().find(|&index| words::names_time(&self.columns()[index].name)).or(clocks().next())
    }

    /// The column of that name, in any letter case, or else at that position, counted from 1.
    pub fn find(&self, wanted: &str) -> Result<usize, Error> {
        let (columns, wanted) = (self.columns(), wanted.trim());
        let mut found = columns.iter().positions(|column| column.name == wanted).collect_vec();
        if found.is_empty() {
            let lower = wanted.to_lowercase();
            found.extend(columns.iter().positions(|column| column.name.to_lowercase() == lower));
        }
        match (&found[..], wanted.parse::<usize>()) {
            (&[index], _) => Ok(index),
            ([], Ok(position)) if (1..=columns.len()).contains(&position) => Ok(position - 1),
            ([], _) => {
                Err(self
                    .error(Problem::NoSuchColumn { wanted: wanted.into(), known: self.names() }))
            }
            _ => Err(self.error(Problem::AmbiguousColumn(wanted.into()))),
        }
    }

    /// The `wanted` columns; if there are none, every column that holds readings or may yet.
    pub fn select(&self, wanted: &[impl AsRef<str>]) -> Result<Vec<usize>, Error> {
        if !wanted.is_empty() {
            return wanted.iter().map(|name| self.find(name.as_ref())).collect();
        }
        let found = self.columns().iter().positions(Column::may_hold_readings).collect_vec();
        if found.is_empty() {
            Err(self.error(Problem::NoNumericColumn(self.names())))
        } else {
            Ok(found)
        }
    }

    fn names(&self) -> String {
        const SHOWN: usize = 24;
        let names =
            self.columns().iter().take(SHOWN).map(|column| format!("{:?}", excerpt(&column.name)));
        names.chain((self.columns().len() > SHOWN).then(|| "…".into())).join(", ")
    }
}
