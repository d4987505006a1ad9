//! Weighing the evidence, to choose the columns that name sensors.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Evidence, are_alike};
use crate::formats::table::layout::head::Cut;
use crate::formats::table::syntax::names::ABSENT;
use crate::formats::table::syntax::prefix;
use crate::formats::table::{Column, Kind};

impl<'e> Evidence<'e> {
    /// The columns that name sensors. Some show it only among the rows that the others leave together.
    pub(super) fn naming_columns(&self) -> Vec<usize> {
        let mut found = (0..self.columns.len()).filter(|&it| self.names_sensors(it)).collect_vec();
        if self.count(&found) == 1 {
            found.extend(self.interleaved_column());
        }
        let signal = |row: &'e Cut| {
            let has_first_reading = self.numbers().next().map(|it| row.get(it).0 != ABSENT);
            (found.iter().map(|&it| row.get(it).0).collect_vec(), has_first_reading)
        };
        let first = self.rows.first().map(|row| signal(row));
        let alike =
            self.rows.iter().copied().filter(|row| Some(signal(row)) == first).collect_vec();
        if alike.len() < self.rows.len() {
            let among = Self { rows: alike, values: self.values.clone(), ..*self };
            let more = (0..self.columns.len()).filter(|&it| among.alternates(it));
            found.extend(
                more.filter(|&it| among.may_name(it) && !self.is_remark(it) && !self.is_units(it)),
            );
        }
        found
    }

    /// The column that best explains why the readings jump from row to row. A state of each sensor
    /// explains some of that too, but less than their names do.
    fn interleaved_column(&self) -> Option<usize> {
        let rated = (0..self.columns.len()).filter_map(|it| Some((self.interleaving(it)?, it)));
        let fit = rated.filter(|&(_, it)| self.may_name(it) && !self.is_units(it));
        let best =
            fit.max_by(|a, b| a.0.total_cmp(&b.0).then(self.merit(a.1).cmp(&self.merit(b.1))));
        best.map(|(_, column)| column)
    }

    fn names_sensors(&self, column: usize) -> bool {
        if self.is_units(column) {
            let differ = self.cells(column).tuple_windows().any(|(a, b)| !are_alike(a, b));
            return self.value.is_some()
                && differ
                && self.recurs(column)
                && self.takes_turns(column);
        }
        if !self.may_name(column) {
            return false;
        }
        let Column { name, kind, .. } = &self.columns[column];
        let (is_word, recurs) = (*kind == Kind::Text, self.recurs(column));
        match self.value {
            _ if self.is_topics(column) && recurs => true,
            _ if name == prefix::SOURCE => self.alternates(column) && self.shares_values(column),
            _ if self.alternates(column) => true,
            Some(_) if self.is_named(column) => recurs || is_word && name.to_lowercase() != "id",
            Some(_) if self.is_kinds(column) => recurs,
            Some(value) => {
                is_word
                    && recurs
                    && column + 1 == value
                    && self.cells(column).all(|cell| cell.starts_with(char::is_alphabetic))
            }
            // Beside named readings, a `source` may be a battery, and a `channel` a reading.
            None if is_word => self.is_named(column) && recurs && name.to_lowercase() != "source",
            None if self.is_named(column) && self.is_id(column) && !self.values.is_empty() => {
                let is_explicit = name.len() > 2 && name.to_lowercase().ends_with("id");
                // Among the readings of `vmstat`, `id` is the idle time.
                let is_placed = !self.has_long_runs(column) && !self.is_amid_readings(column);
                recurs && (is_explicit || is_placed && self.sorts_readings(column))
            }
            None => false,
        }
    }

    /// Whether a column's cells are of a kind that can name sensors.
    fn may_name(&self, column: usize) -> bool {
        let is_fit = match self.columns[column].kind {
            Kind::Text => true,
            Kind::Number => {
                self.has_ids(column) && (self.is_named(column) || self.behaves_as_ids(column))
            }
            Kind::Time | Kind::Unknown => false,
        };
        is_fit && Some(column) != self.value && !self.is_remark(column)
    }

    /// A reading can go round a few numbers too, and so do the milliseconds within each second. So
    /// the header or the clock must call for ids, and the readings must differ from one to the next.
    fn behaves_as_ids(&self, column: usize) -> bool {
        let is_called_for = self.values_need_names()
            || self.is_id(column)
            || self.has_names && self.tells_moments_apart(column);
        is_called_for && self.takes_turns(column) && self.sorts_readings(column)
            || self.interleaving(column).is_some()
    }

    /// As few of some naming columns as tell the same sensors apart, from left to right.
    pub(super) fn fewest_of(&self, found: &[usize]) -> Vec<usize> {
        // This one is kept even if it never changes, as it is while sensors come one after another.
        let is_first = |it: &usize| self.value.is_some() && self.is_marked(*it);
        let first = found.iter().copied().filter(is_first).max_by_key(|&it| self.merit(it));
        let by_count = |&it: &usize| Reverse((self.count(&[it]), self.merit(it)));
        let mut kept = Vec::from_iter(first);
        for column in found.iter().copied().sorted_by_cached_key(by_count) {
            if kept.is_empty() || self.count(&[&kept[..], &[column]].concat()) > self.count(&kept) {
                kept.push(column);
            }
        }
        kept.sort_unstable();
        kept
    }

    /// How good a name a column gives.
    pub(super) fn merit(&self, column: usize) -> impl Ord + use<> {
        let nearness = Reverse(self.value.map(|value| value.abs_diff(column)));
        let is_word = self.columns[column].kind == Kind::Text;
        (!self.is_units(column), is_word, self.is_named(column), nearness, Reverse(column))
    }
}
