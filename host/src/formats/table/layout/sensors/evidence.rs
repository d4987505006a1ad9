//! What the first rows and the header say about whether a column names sensors.

use itertools::Itertools;

use super::shares::Shares;
use super::take_turns;
use crate::formats::table::cell::number::Spelling;
use crate::formats::table::cell::stamp::DAY;
use crate::formats::table::cell::{quantity, unit, words};
use crate::formats::table::layout::clocks::{Clock, Face};
use crate::formats::table::layout::head::Cut;
use crate::formats::table::syntax::names::ABSENT;
use crate::formats::table::syntax::prefix;
use crate::formats::table::{Column, Kind};

/// How many columns of readings are compared with a column of ids.
const MOST_READINGS: usize = 16;
/// How many times calmer than the whole the readings of one sensor must be.
const CALMING: f64 = 2.0;
/// In fewer rows than this, they are often that much calmer by chance.
const LEAST_ROWS: usize = 32;

pub(crate) struct Evidence<'e> {
    pub(super) rows: Vec<&'e Cut>,
    pub(super) columns: &'e [Column],
    pub(super) has_names: bool,
    pub(super) clock: Option<&'e Clock>,
    /// The seconds from one row to the next, if the clock tells them.
    pub(super) period: Option<f64>,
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
        timed: Option<&'e (Clock, Option<f64>)>,
        chosen: Option<usize>,
    ) -> Self {
        let rows = rows.iter().collect();
        let (clock, period) = (timed.map(|it| &it.0), timed.and_then(|it| it.1));
        let mut this = Self {
            rows,
            columns,
            has_names,
            clock,
            period,
            chosen,
            values: Vec::new(),
            value: None,
        };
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

    /// Whether some readings move far less among the rows of one cell than from row to row.
    pub(super) fn sorts_readings(&self, column: usize) -> bool {
        // Another column of ids may put some rows between those of one sensor.
        self.shared_by(column).any(|it| (1..=8).any(|lag| it.calming(lag) > CALMING))
    }

    /// How much calmer some reading becomes if the rows are shared among the cells of a column. It
    /// is `None` unless they behave as sensors do that report whenever they like: they change
    /// often, each has readings of its own, and they do not just put a reading into classes.
    pub(super) fn interleaving(&self, column: usize) -> Option<f64> {
        let Column { name, kind, .. } = &self.columns[column];
        // The kinds of things in a numbered list behave alike.
        let is_log = self.clock.is_some_and(|it| it.face != Face::Rows) || name == prefix::SOURCE;
        let is_name =
            *kind == Kind::Text || *kind == Kind::Number && self.may_number_things(column);
        let is_fit = is_log && is_name && self.rows.len() >= LEAST_ROWS && self.recurs(column);
        if !is_fit || self.has_long_runs(column) {
            return None;
        }
        let mut readings = self.shared_by(column).collect_vec();
        if *kind == Kind::Number && !self.counts_off(column) {
            // A reading that rises or falls with the numbers shows them to be a quantity.
            readings.retain(Shares::are_unordered);
        }
        if readings.iter().any(Shares::are_bands) {
            return None;
        }
        // A number that never changes beside a word is only another spelling of it.
        let calmings = readings.iter().map(|it| it.calming(1)).filter(|it| it.is_finite());
        calmings.reduce(f64::max).filter(|&it| it > CALMING)
    }

    /// Whether a column has whole numbers where an id would stand, under a name such as `pump`.
    fn may_number_things(&self, column: usize) -> bool {
        let Column { name, unit, .. } = &self.columns[column];
        self.values.first() == Some(&column)
            && self.has_names
            && unit.is_empty()
            && !words::names_phase(name)
            && self.has_ids(column)
    }

    /// Whether a column has several readings before it, and more after it.
    pub(super) fn is_amid_readings(&self, column: usize) -> bool {
        self.numbers().filter(|&it| it < column).count() > 1 && self.numbers().any(|it| it > column)
    }

    /// Whether a column goes round the numbers from 0 or 1 up, and leaves none out.
    fn counts_off(&self, column: usize) -> bool {
        let numbers = self.cells(column).unique().map(|cell| cell.parse::<usize>().ok()).sorted();
        let starts = |first| numbers.clone().eq((first..first + numbers.len()).map(Some));
        // A relay goes round 0 and 1 too.
        let is_switch = numbers.len() == 2 && !self.is_called(column, words::names_index);
        (starts(1) || starts(0) && !is_switch) && self.takes_turns(column)
    }

    /// Whether a column's cells take a day or more to come round, as weekdays and shifts do.
    fn tells_calendar(&self, column: usize) -> bool {
        let round = |period| period * self.cells(column).unique().count() as f64;
        self.period.is_some_and(|period| round(period) >= DAY)
            && !self.has_long_runs(column)
            && self.has_own_times(&[])
    }

    /// The other columns' readings, as the cells of this one share them out.
    fn shared_by(&self, column: usize) -> impl Iterator<Item = Shares> {
        self.numbers().filter(move |&it| it != column).take(MOST_READINGS).map(move |other| {
            let value = |row: &Cut| match quantity(row.get(other).0)?.0 {
                Spelling::Plain(value) | Spelling::Only(_, value) => Some(value),
                Spelling::Either { point, .. } => Some(point),
            };
            Shares::new(self.rows.iter().filter_map(|row| Some((row.get(column).0, value(row)?))))
        })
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
        let is_log = self.value.is_some() && self.clock.is_some();
        // What stood in a time's place is no clock, as the `[1]` of a register is not.
        let Column { name, kind, .. } = &self.columns[column];
        let is_label = name == prefix::TIME && *kind == Kind::Number;
        is_label || self.is_called(column, words::names_sensor) || is_log && self.is_id(column)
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
        self.clock
            .is_some_and(|clock| self.count(&[among, &[clock.column]].concat()) == self.rows.len())
    }

    pub(super) fn is_kinds(&self, column: usize) -> bool {
        self.is_called(column, words::names_kind)
    }

    /// Whether a logger's prefix has a topic of MQTT or a name in quotes, and not a part of a program.
    pub(super) fn is_topics(&self, column: usize) -> bool {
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
        !self.is_named(column)
            && (self.is_called(column, words::names_remark)
                || self.tells_states(column)
                || self.tells_calendar(column))
    }

    fn tells_states(&self, column: usize) -> bool {
        let states =
            self.cells(column).filter(|it| words::is_state(it) || words::is_version(it)).count();
        // `ERR` may be one of many names that a device goes through, each with its value.
        let is_list =
            || self.value.is_some() && 2 * states < self.rows.len() && self.takes_turns(column);
        states > 0 && !is_list()
    }

    fn is_called(&self, column: usize, so: fn(&str) -> bool) -> bool {
        self.has_names && so(&self.columns[column].name)
    }

    /// Whether a column has only whole numbers, which may be hexadecimal or end in `.0`.
    pub(super) fn has_ids(&self, column: usize) -> bool {
        let digits = |cell: &'e str| {
            let whole = cell.strip_suffix(".0").or(cell.strip_suffix(",0"));
            cell.strip_prefix("0x").or(whole).unwrap_or(cell).bytes()
        };
        self.cells(column).flat_map(digits).all(|byte| byte.is_ascii_hexdigit())
    }

    pub(super) fn has_long_runs(&self, column: usize) -> bool {
        4 * self.cells(column).dedup().count() <= self.rows.len()
    }

    pub(super) fn recurs(&self, column: usize) -> bool {
        2 * self.cells(column).unique().count() <= self.cells(column).count()
    }

    /// Whether the rows go from one sensor to the next. A large fleet need not come round twice.
    pub(super) fn alternates(&self, column: usize) -> bool {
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

    pub(super) fn takes_turns(&self, column: usize) -> bool {
        take_turns(self.cells(column))
    }

    /// Whether rows often have the same time, and then nearly always different cells.
    fn shares_times(&self, column: usize) -> bool {
        let Some(&Clock { column: clock, .. }) = self.clock else { return false };
        let pairs = self.rows.iter().tuple_windows();
        let at_once = pairs.filter(|(a, b)| a.get(clock).0 == b.get(clock).0);
        let differing = at_once.clone().filter(|(a, b)| a.get(column).0 != b.get(column).0).count();
        8 * differing >= self.rows.len() && 10 * differing >= 9 * at_once.count()
    }

    /// Whether rows share their times, and no cell comes twice at one time.
    pub(super) fn tells_moments_apart(&self, column: usize) -> bool {
        self.shares_times(column) && self.has_own_times(&[column])
    }

    /// Whether some column has readings under several names. If none has, the columns tell the
    /// sensors apart already.
    pub(super) fn shares_values(&self, column: usize) -> bool {
        self.numbers().any(|value| {
            let with_reading = self.rows.iter().filter(|row| row.get(value).1 == Kind::Number);
            !with_reading.map(|row| row.get(column).0).all_equal()
        })
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = usize> {
        self.values.iter().copied().filter(|&it| self.columns[it].kind == Kind::Number)
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &'e str> + Clone {
        let cells = self.rows.iter().map(move |row| row.get(column).0);
        cells.filter(|cell| !cell.is_empty() && *cell != ABSENT)
    }
}
