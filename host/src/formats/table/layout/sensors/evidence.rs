//! What the first rows and the header say about whether a column names sensors.

use std::cmp::Reverse;

use itertools::Itertools;

use super::are_alike;
use crate::formats::table::cell::{unit, words};
use crate::formats::table::layout::head::Cut;
use crate::formats::table::syntax::names::ABSENT;
use crate::formats::table::syntax::prefix;
use crate::formats::table::{Column, Kind};

pub(crate) struct Evidence<'e> {
    pub(super) rows: Vec<&'e Cut>,
    pub(super) columns: &'e [Column],
    has_names: bool,
    pub(super) clock: Option<usize>,
    /// The column that the user has given as that of the sensors.
    pub(super) chosen: Option<usize>,
    /// The columns that may hold readings, and the only one if its name does not say of what.
    pub(super) values: Vec<usize>,
    pub(super) value: Option<usize>,
}

impl<'e> Evidence<'e> {
    pub(crate) fn new(
        rows: &'e [Cut],
        columns: &'e [Column],
        has_names: bool,
        clock: Option<usize>,
        chosen: Option<usize>,
    ) -> Self {
        let rows = rows.iter().collect();
        let mut this =
            Self { rows, columns, has_names, clock, chosen, values: Vec::new(), value: None };
        let is_value = |&column: &usize| {
            let own @ Column { name, kind, .. } = &columns[column];
            Some(column) != chosen
                && (own.may_hold_readings() && !(this.is_named(column) && this.has_ids(column))
                    || *kind == Kind::Text && words::names_value(name))
        };
        this.values = (0..columns.len()).filter(is_value).collect();
        let is_generic = |&it: &usize| !has_names || words::names_value(&columns[it].name);
        let numbers = this.numbers().collect_vec();
        let among = if numbers.is_empty() && has_names { &this.values } else { &numbers };
        this.value = among.iter().copied().filter(is_generic).exactly_one().ok();
        this
    }

    /// The columns that name sensors. Some show it only among the rows that the others leave together.
    pub(super) fn naming_columns(&self) -> Vec<usize> {
        let mut found = (0..self.columns.len()).filter(|&it| self.names_sensors(it)).collect_vec();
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
                recurs
                    && (is_explicit || !self.has_long_runs(column) && self.sorts_readings(column))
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
    }

    /// Whether some readings move far less among the rows of one cell than from row to row.
    fn sorts_readings(&self, column: usize) -> bool {
        self.numbers().filter(|&it| it != column).any(|other| {
            let value = |row: &Cut| row.get(other).0.replace(',', ".").parse::<f64>().ok();
            let pairs = self.rows.iter().filter_map(|row| Some((row.get(column).0, value(row)?)));
            let all = [pairs.clone().map(|(_, value)| value).collect_vec()];
            let own = pairs
                .into_group_map()
                .into_iter()
                .sorted_by_key(|it| it.0)
                .map(|it| it.1)
                .collect_vec();
            // Another column of ids may put some rows between those of one sensor.
            (1..=8).any(|lag| mean_step(&all, 1) > 2.0 * mean_step(&own, lag))
        })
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

    /// The number of sensors that some columns tell apart.
    pub(super) fn count(&self, among: &[usize]) -> usize {
        let name = |row: &&'e Cut| among.iter().map(|&it| row.get(it).0).collect_vec();
        self.rows.iter().map(name).unique().count()
    }

    pub(super) fn values_need_names(&self) -> bool {
        self.value.is_some() && self.has_names
    }

    /// Whether a column shows that it names sensors even while it stays the same.
    pub(super) fn is_marked(&self, column: usize) -> bool {
        self.is_named(column) || self.is_kinds(column) || self.is_topics(column)
    }

    pub(super) fn is_named(&self, column: usize) -> bool {
        self.is_called(column, words::names_sensor) || self.value.is_some() && self.is_id(column)
    }

    pub(super) fn is_id(&self, column: usize) -> bool {
        self.is_called(column, words::names_id) && !self.is_called(column, words::names_remark)
    }

    /// Whether a column has whole numbers that last for many rows, where an id would stand.
    pub(super) fn has_steady_ids(&self, column: usize) -> bool {
        let leads = || self.clock.is_some() && self.values.first() == Some(&column);
        self.columns[column].kind == Kind::Number
            && (self.is_id(column) || self.is_named(column) || leads())
            && self.has_ids(column)
            && self.has_long_runs(column)
            && self.values.iter().any(|&it| it != column)
    }

    /// Whether no two rows have the same time, and the same cells in some columns.
    pub(super) fn has_own_times(&self, among: &[usize]) -> bool {
        self.clock.is_some_and(|clock| self.count(&[among, &[clock]].concat()) == self.rows.len())
    }

    fn is_kinds(&self, column: usize) -> bool {
        self.is_called(column, words::names_kind)
    }

    /// Whether a logger's prefix has a topic of MQTT or a name in quotes, and not a part of a program.
    fn is_topics(&self, column: usize) -> bool {
        let is_topic = |cell: &str| {
            let is_path = cell.contains('/') && !cell.contains([' ', '.']);
            cell.starts_with(char::is_alphabetic) && is_path || cell.starts_with('\'')
        };
        self.columns[column].name == prefix::SOURCE && self.cells(column).all(is_topic)
    }

    pub(super) fn is_units(&self, column: usize) -> bool {
        // `A` and `V` are units, but they more often name channels.
        let is_letter =
            |cell: &str| matches!(cell.as_bytes(), [byte] if byte.is_ascii_alphabetic());
        self.columns[column].kind == Kind::Text
            && (self.is_called(column, words::names_unit) && !self.is_id(column)
                || self.cells(column).all(|cell| !is_letter(cell) && unit::is_known(cell)))
    }

    /// Whether a column says something of a reading, but not whose it is.
    pub(super) fn is_remark(&self, column: usize) -> bool {
        let tells_state = |cell| words::is_state(cell) || words::is_version(cell);
        !self.is_named(column)
            && (self.is_called(column, words::names_remark) || self.cells(column).any(tells_state))
    }

    fn is_called(&self, column: usize, so: fn(&str) -> bool) -> bool {
        self.has_names && so(&self.columns[column].name)
    }

    fn has_ids(&self, column: usize) -> bool {
        let digits = |cell: &'e str| cell.strip_prefix("0x").unwrap_or(cell).bytes();
        self.cells(column).flat_map(digits).all(|byte| byte.is_ascii_hexdigit())
    }

    fn has_long_runs(&self, column: usize) -> bool {
        4 * self.cells(column).dedup().count() <= self.rows.len()
    }

    fn recurs(&self, column: usize) -> bool {
        2 * self.cells(column).unique().count() <= self.cells(column).count()
    }

    /// Whether the rows go from one sensor to the next. A large fleet need not come round twice.
    fn alternates(&self, column: usize) -> bool {
        let is_fleet = || self.is_named(column) && self.columns[column].name.to_lowercase() != "id";
        !self.cells(column).all_equal()
            && match self.recurs(column) {
                true if self.takes_turns(column) => true,
                // Noisy readings under a coarse clock differ from row to row too.
                true if self.columns[column].kind == Kind::Number => {
                    self.tells_moments_apart(column)
                }
                true => self.shares_times(column),
                false => is_fleet() && self.tells_moments_apart(column),
            }
    }

    /// Whether each cell is nearly always followed by one and the same other cell.
    fn takes_turns(&self, column: usize) -> bool {
        let pairs = self.cells(column).tuple_windows::<(_, _)>().filter(|(a, b)| a != b).counts();
        let usual =
            pairs.into_iter().map(|((first, _), count)| (first, count)).into_grouping_map().max();
        5 * usual.values().sum::<usize>() >= 4 * self.cells(column).count().saturating_sub(1)
    }

    /// Whether rows often have the same time, and then nearly always different cells.
    fn shares_times(&self, column: usize) -> bool {
        let Some(clock) = self.clock else { return false };
        let pairs = self.rows.iter().tuple_windows();
        let at_once = pairs.filter(|(a, b)| a.get(clock).0 == b.get(clock).0);
        let differing = at_once.clone().filter(|(a, b)| a.get(column).0 != b.get(column).0).count();
        8 * differing >= self.rows.len() && 10 * differing >= 9 * at_once.count()
    }

    /// Whether rows share their times, and no cell comes twice at one time.
    fn tells_moments_apart(&self, column: usize) -> bool {
        self.shares_times(column) && self.has_own_times(&[column])
    }

    /// Whether some column has readings under several names. If none has, the columns tell the
    /// sensors apart already.
    fn shares_values(&self, column: usize) -> bool {
        self.numbers().any(|value| {
            let with_reading = self.rows.iter().filter(|row| row.get(value).1 == Kind::Number);
            !with_reading.map(|row| row.get(column).0).all_equal()
        })
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        self.values.iter().copied().filter(|&it| self.columns[it].kind == Kind::Number)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'e str> + Clone {
        let cells = self.rows.iter().map(move |row| row.get(column).0);
        cells.filter(|cell| !cell.is_empty() && *cell != ABSENT)
    }
}

/// The mean distance between values that are `lag` apart in some series. It is NaN if there are none.
fn mean_step(series: &[Vec<f64>], lag: usize) -> f64 {
    let pairs = series.iter().flat_map(|values| values.iter().zip(values.iter().skip(lag)));
    pairs.clone().map(|(a, b)| (a - b).abs()).sum::<f64>() / pairs.count() as f64
}
