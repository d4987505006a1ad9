//! A table's columns, and finding them by name.

use itertools::Itertools;
use serde::Serialize;

use super::error::excerpt;
use super::{ColumnLeftOut, ColumnReason, Error, Kind, Layout, Problem, Table};

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// The table's name for it, or else `column 1`, `column 2`, …
    pub name: String,
    /// What it holds.
    pub kind: Kind,
    /// The unit after its numbers or under its name. It may be empty.
    pub unit: String,
}

impl Column {
    pub(super) fn may_hold_readings(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Unknown)
    }
}

/// The name of a column that has none of its own. Columns are counted from 0.
pub(crate) fn unnamed(index: usize) -> String {
    format!("column {}", index + 1)
}

impl Layout {
    /// What to say of a column that gave no readings.
    pub(super) fn left_out(&self, index: usize, were_others_chosen: bool) -> ColumnLeftOut {
        let reason = match self.columns[index].kind {
            _ if self.labels == Some(index) => ColumnReason::Labels,
            _ if were_others_chosen => ColumnReason::NotChosen,
            Kind::Time if self.counters.iter().any(|it| it.column == index) => ColumnReason::Clock,
            Kind::Time => ColumnReason::Stamps,
            Kind::Text => ColumnReason::Text,
            Kind::Number | Kind::Unknown => ColumnReason::Empty,
        };
        ColumnLeftOut { column: self.columns[index].name.clone(), reason }
    }
}

/// The column of that name, in any letter case, or else at that position, counted from 1.
pub(super) fn find(columns: &[Column], wanted: &str) -> Result<usize, Problem> {
    let wanted = wanted.trim();
    let mut found = columns.iter().positions(|column| column.name == wanted).collect_vec();
    if found.is_empty() {
        let plain = |name: &str| name.to_lowercase().replace('\u{A0}', " ");
        let wanted = plain(wanted);
        found.extend(columns.iter().positions(|column| plain(&column.name) == wanted));
    }
    match (&found[..], wanted.parse::<usize>()) {
        (&[index], _) => Ok(index),
        ([], Ok(position)) if (1..=columns.len()).contains(&position) => Ok(position - 1),
        ([], _) => Err(Problem::NoSuchColumn { wanted: wanted.into(), known: names(columns) }),
        _ => Err(Problem::AmbiguousColumn(wanted.into())),
    }
}

pub(crate) fn names(columns: &[Column]) -> String {
    listed(columns.iter().map(|column| column.name.as_str()))
}

/// The first of some names, for a message.
pub(super) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let shown = names.by_ref().take(24).map(|name| format!("{:?}", excerpt(name))).join(", ");
    if names.next().is_some() { shown + ", …" } else { shown }
}

impl Table<'_> {
    /// The columns, from left to right. A log of named values gains one for each new name.
    pub fn columns(&self) -> &[Column] {
        &self.layout().columns
    }

    /// The column that labels the rows in time, if there is one.
    pub fn time_column(&self) -> Option<usize> {
        self.layout().clock.as_ref().map(|clock| clock.column)
    }

    /// The column that [says which rows are faults](super::Options::labels), if there is one.
    pub(crate) fn labels_column(&self) -> Option<usize> {
        self.layout().labels
    }

    /// The column of that name, in any letter case, or else at that position, counted from 1.
    pub fn find(&self, wanted: &str) -> Result<usize, Error> {
        find(self.columns(), wanted).map_err(|problem| self.error(problem))
    }

    /// The `wanted` columns; if there are none, every column that holds readings or may yet.
    pub fn select(&self, wanted: &[impl AsRef<str>]) -> Result<Vec<usize>, Error> {
        if !wanted.is_empty() {
            return wanted.iter().map(|name| self.find(name.as_ref())).collect();
        }
        self.select_beside(None, 1)
    }

    /// The `wanted` columns, or `None` if only the later rows can show where those signals are.
    pub(super) fn columns_unless_sensors(
        &self,
        wanted: &[String],
    ) -> Result<Option<Vec<usize>>, Error> {
        match self.select(wanted) {
            Err(_) if self.layout().may_have_sensors(wanted) || self.layout().may_grow() => {
                Ok(None)
            }
            selected => selected.map(Some),
        }
    }

    /// The same for the `names` in a model. Those that are positions take the columns of readings
    /// in order, and so do all in a table without a header.
    pub(super) fn columns_like(&self, names: &[String]) -> Result<Option<Vec<usize>>, Error> {
        let in_order = self.select_beside(None, 1);
        let has_as_many = in_order.as_ref().is_ok_and(|it| it.len() == names.len());
        let is_id = |name: &String| {
            name.parse::<u64>().is_ok() && self.columns().iter().all(|it| it.name != *name)
        };
        // A sensor may be called `2`, and is not the second column then.
        let are_ids = self.layout().may_have_sensors(names) && names.iter().all(is_id);
        let are_positions = names.iter().zip(1..).all(|(name, at)| name.parse() == Ok(at));
        let are_unnamed = !self.has_header() && self.layout().sensors.columns.is_empty()
            || names.iter().all(|name| name.starts_with("column "));
        // Columns that share a name are told apart by their order.
        let are_same =
            |found: &Vec<usize>| found.iter().map(|&it| &self.columns()[it].name).eq(names);
        match self.select(names) {
            Err(_) if in_order.as_ref().is_ok_and(are_same) => in_order.map(Some),
            _ if are_positions && (has_as_many || !are_ids) => in_order.map(Some),
            _ if are_ids => Ok(None),
            Err(_) if are_unnamed && has_as_many => in_order.map(Some),
            Err(error) if are_unnamed && !self.layout().may_have_sensors(names) => Err(error),
            _ => self.columns_unless_sensors(names),
        }
    }

    /// The columns for the `names` in a model, if every row has them all. The others are left out.
    pub(crate) fn keep_columns_like(
        &mut self,
        names: &[String],
    ) -> Result<Option<Vec<usize>>, Error> {
        let layout = self.layout();
        let is_plain = |columns: &Vec<usize>| columns.len() == names.len() && !layout.may_grow();
        let Some(kept) = self.columns_like(names)?.filter(is_plain) else { return Ok(None) };
        let left_out = |index: usize| match layout.left_out(index, false) {
            it if layout.columns[index].kind == Kind::Number => {
                ColumnLeftOut { reason: ColumnReason::NotInModel, ..it }
            }
            it => it,
        };
        let others = (0..layout.columns.len()).filter(|index| !kept.contains(index));
        self.leave_out(others.map(left_out).collect());
        Ok(Some(kept))
    }

    /// Every column that holds readings or may yet, but for an `other` such as their weights. If
    /// that leaves fewer than are `needed`, columns that count up make up the number, as the ages
    /// in a census do.
    pub(crate) fn select_beside(
        &self,
        other: Option<usize>,
        needed: usize,
    ) -> Result<Vec<usize>, Error> {
        let readings = self.columns().iter().positions(Column::may_hold_readings);
        let mut found = readings.filter(|&index| Some(index) != other).collect_vec();
        let counters = self.layout().counters.iter().rev().map(|counter| counter.column);
        found.extend(
            counters.filter(|&index| Some(index) != other).take(needed.saturating_sub(found.len())),
        );
        found.sort_unstable();
        if found.is_empty() {
            return Err(self.error(Problem::NoNumericColumn(names(self.columns()))));
        }
        Ok(found)
    }
}
