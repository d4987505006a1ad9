//! The signals in a log: one for each column of readings, and for each sensor that it names.

pub(super) mod pace;
mod roster;
mod sensor;
pub(super) mod timer;

use std::collections::BTreeSet;
use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::layout::clocks::Face;
use super::{
    Account, ColumnLeftOut, ColumnReason, Error, Kind, Layout, Lines, MAX_COLUMNS, Problem, Row,
    Table, columns,
};
use roster::Roster;
use sensor::Sensor;

/// Picks the readings and the time out of each row of a log, from the oldest row to the newest.
///
/// Signals that are sampled together make a *set*. A plain table has one, and a log with one sensor
/// a row has one for each sensor. More may begin as the log goes on: when a new sensor speaks, when
/// a column that had only words gets numbers, or when a counter stops behaving as one.
///
/// ```
/// use learnlet::formats::table::{Options, Signals, Table};
///
/// let log = "time,sensor,value\n12:00:00,temp,21.5\n12:00:01,hum,40\n12:00:30,temp,21.6\n";
/// let mut table = Table::new(log.as_bytes(), "log", &Options::default())?;
/// let mut signals = Signals::new(&mut table, &["temp"])?;
/// let mut temperatures = Vec::new();
/// while let Some(row) = table.next_row()? {
///     signals.read(&row)?;
///     if signals.present() == [0] {
///         temperatures.push((signals.seconds(), signals.values()[0]));
///     }
/// }
/// assert_eq!(temperatures, [(Some(43_200.0), 21.5), (Some(43_230.0), 21.6)]);
/// # Ok::<(), learnlet::formats::table::Error>(())
/// ```
pub struct Signals {
    roster: Roster,
    /// The columns that name a row's sensor.
    naming: Vec<usize>,
    /// The further columns that have turned out to do so.
    telling: BTreeSet<usize>,
    sensors: IndexMap<String, Sensor, FxBuildHasher>,
    /// The name and the place of the latest row's sensor.
    name: String,
    latest: usize,
    present: Vec<usize>,
    rows: u64,
    rate: Option<f64>,
    backwards: Option<Lines>,
}

impl Signals {
    /// The `wanted` columns or sensors, or else all that have readings.
    pub fn new(table: &mut Table, wanted: &[impl AsRef<str>]) -> Result<Self, Error> {
        let wanted = wanted.iter().map(|name| name.as_ref().trim().to_owned()).collect_vec();
        let naming = table.layout().sensors.columns.clone();
        let mut roster = Roster::open(table, &wanted);
        let first = match (naming.is_empty(), wanted.is_empty()) {
            (false, _) => Vec::new(),
            (true, false) if !table.layout().may_grow() => vec![table.select(&wanted)?],
            (true, _) => table.layout().together.clone(),
        };
        let mut sensor = Sensor::new(table.layout(), "");
        first.iter().for_each(|columns| sensor.attach(&mut roster, table.layout(), columns, None));
        Self::start(table, roster, naming, sensor)
    }

    /// The signals of these `names`, in these `sets`, and no others. `wanted` may say where each
    /// is. Signals that are named by their position take the columns of readings in order, and so
    /// do all in a table without a header.
    pub(crate) fn like(
        table: &mut Table,
        wanted: &[String],
        names: Vec<String>,
        sets: Vec<Range<usize>>,
    ) -> Result<Self, Error> {
        let layout = table.layout();
        let is_position = |(position, name): (usize, &String)| name.parse() == Ok(position + 1);
        let are_positions = wanted.is_empty() && names.iter().enumerate().all(is_position);
        let sought = if wanted.is_empty() { &names } else { wanted };
        let has_sensors = !layout.sensors.columns.is_empty();
        let are_unnamed = wanted.is_empty()
            && (!table.has_header() && !has_sensors
                || names.iter().all(|name| name.starts_with("column ")));
        let columns = match table.select(sought) {
            _ if are_positions => Some(table.select_beside(None, 1)?),
            Ok(_) if layout.sensors.is_first_unnamed => None,
            Ok(columns) => Some(columns),
            Err(error) if are_unnamed => Some(
                table
                    .select_beside(None, 1)
                    .ok()
                    .filter(|it| it.len() == names.len())
                    .ok_or(error)?,
            ),
            Err(_) if has_sensors || layout.may_grow() => None,
            Err(error) => return Err(error),
        };
        let count = columns.as_ref().map_or(sought.len(), Vec::len);
        if count != names.len() {
            return Err(table.error(Problem::Count { channels: names.len(), columns: count }));
        }
        let roster = Roster::closed(sought, names.clone(), sets);
        match columns {
            Some(columns) => Self::fixed(table, roster, &columns),
            None => Self::start(
                table,
                roster,
                table.layout().sensors.columns.clone(),
                Sensor::new(table.layout(), ""),
            ),
        }
    }

    /// Feeds each signal of a roster from its own of these `columns`, whichever sensor a row is from.
    fn fixed(table: &mut Table, mut roster: Roster, columns: &[usize]) -> Result<Self, Error> {
        let mut sensor = Sensor::new(table.layout(), "");
        for (signal, &column) in columns.iter().enumerate() {
            sensor.tap(&mut roster, column, signal, table.columns()[column].unit.clone());
        }
        Self::start(table, roster, Vec::new(), sensor)
    }

    fn start(
        table: &mut Table,
        roster: Roster,
        naming: Vec<usize>,
        sensor: Sensor,
    ) -> Result<Self, Error> {
        table.put_oldest_first()?;
        let sensors = naming.is_empty().then_some((String::new(), sensor)).into_iter().collect();
        let (name, present, rate) = (
            String::new(),
            Vec::new(),
            table.layout().rate.filter(|_| table.time_column().is_none()),
        );
        Ok(Self {
            roster,
            naming,
            telling: BTreeSet::new(),
            sensors,
            name,
            latest: 0,
            present,
            rows: 0,
            rate,
            backwards: None,
        })
    }

    /// Takes the next row.
    #[inline(always)]
    pub fn read(&mut self, row: &Row) -> Result<(), Error> {
        if !self.naming.is_empty() {
            self.find_sensor(row)?;
        }
        self.rows += 1;
        self.present.clear();
        if self.sensors[self.latest].read(row, &mut self.roster, &mut self.present)? {
            Lines::add(&mut self.backwards, row.line(), 1);
        }
        Ok(())
    }

    #[inline(never)]
    fn find_sensor(&mut self, row: &Row) -> Result<(), Error> {
        self.name.clear();
        for part in self.naming.iter().map(|&column| row.text(column)).filter(|it| !it.is_empty()) {
            self.name.extend([if self.name.is_empty() { "" } else { " " }, part]);
        }
        self.turn_to_name(row)?;
        let telling = self.sensors[self.latest].tell_apart(row);
        if !telling.is_empty() {
            self.name.extend(telling.iter().flat_map(|&column| [" ", row.text(column)]));
            self.telling.extend(telling);
            self.turn_to_name(row)?;
        }
        Ok(())
    }

    /// Makes the sensor of the present name the latest. The `row` may be its first.
    fn turn_to_name(&mut self, row: &Row) -> Result<(), Error> {
        let layout: &Layout = &row.context.layout;
        let in_another_case =
            || self.sensors.keys().take(256).position(|name| name.eq_ignore_ascii_case(&self.name));
        self.latest = match self.sensors.get_index_of(&self.name).or_else(in_another_case) {
            Some(known) => known,
            None if self.sensors.len().max(self.roster.signals.len()) >= MAX_COLUMNS => {
                return Err(row.error(Problem::TooWide));
            }
            None => {
                let is_unnamed = layout.sensors.is_first_unnamed && self.sensors.is_empty();
                let sensor =
                    Sensor::new(layout, &self.name).with_name_shown(!is_unnamed, &self.naming);
                self.sensors.insert_full(self.name.clone(), sensor).0
            }
        };
        Ok(())
    }

    /// Adds a set that the latest row lacks, with all its readings missing.
    pub(crate) fn miss(&mut self, set: usize) {
        self.roster.values[self.roster.sets[set].clone()].fill(f64::NAN);
        self.present.push(set);
    }

    /// The name of each signal so far.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.roster.signals.iter().map(|signal| signal.name.as_str())
    }

    /// The signals in each set.
    pub fn sets(&self) -> &[Range<usize>] {
        &self.roster.sets
    }

    /// The sets that the latest row has readings for.
    pub fn present(&self) -> &[usize] {
        &self.present
    }

    /// The latest reading of each signal. It is NaN if the cell held no number.
    pub fn values(&self) -> &[f64] {
        &self.roster.values
    }

    /// The number of rows so far.
    pub(crate) fn rows(&self) -> u64 {
        self.rows
    }

    /// The time of the latest `row`, as it is written.
    pub fn time<'s>(&'s self, row: &Row<'s>) -> Option<&'s str> {
        let sensor = self.sensors.get_index(self.latest)?.1;
        let text = match row.context.layout.clock.as_ref().filter(|_| sensor.has_clock())? {
            super::layout::clocks::Clock { face: Face::Stamps { .. }, .. } => sensor.stamps.text(),
            clock => row.text(clock.column),
        };
        Some(text.trim()).filter(|text| !text.is_empty())
    }

    /// The time of the latest row in seconds, if the clock's unit or a WAV file's rate is known.
    /// The origin is the clock's own: 1970 for dates, the first midnight for times of day.
    #[inline]
    pub fn seconds(&self) -> Option<f64> {
        match self.rate {
            Some(rate) => Some(self.rows.checked_sub(1)? as f64 / rate),
            None => self.sensors.get_index(self.latest)?.1.seconds(),
        }
    }

    /// For each signal, the cells that held a number and those that did not.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.roster.signals.iter().map(|signal| (signal.cells - signal.skipped, signal.skipped))
    }

    /// Fails if the table had no readings, or none of a sensor that was asked for.
    pub(crate) fn finish(&self, table: &Table) -> Result<(), Error> {
        let known = || {
            let sensors = self.sensors.keys().map(String::as_str).filter(|name| !name.is_empty());
            columns::listed(sensors.chain(table.columns().iter().map(|column| &*column.name)))
        };
        match self.roster.unmet() {
            _ if self.rows == 0 => Err(table.error(Problem::Empty)),
            Some(wanted) if table.find(wanted).is_ok() || self.sensors.contains_key(wanted) => {
                Err(table.error(Problem::NoNumbers(wanted.into())))
            }
            Some(wanted) => {
                Err(table.error(Problem::NoSuchColumn { wanted: wanted.into(), known: known() }))
            }
            None if self.roster.signals.is_empty() => {
                Err(table.error(Problem::NoNumericColumn(columns::names(table.columns()))))
            }
            None => Ok(()),
        }
    }

    pub(super) fn columns_left_out(&self, table: &Table) -> Vec<ColumnLeftOut> {
        let layout = table.layout();
        let mut is_tapped = vec![false; layout.columns.len()];
        self.sensors.values().flat_map(Sensor::tapped).for_each(|column| is_tapped[column] = true);
        let whole = layout.columns.iter().enumerate().filter(|&(index, _)| !is_tapped[index]).map(
            |(index, column)| {
                let refusal = self.sensors.values().find_map(|sensor| sensor.refusal(index));
                match refusal.filter(|_| column.kind != Kind::Time) {
                    _ if self.naming.contains(&index) || self.telling.contains(&index) => {
                        ColumnLeftOut { column: column.name.clone(), reason: ColumnReason::Sensor }
                    }
                    Some(reason) => ColumnLeftOut { column: column.name.clone(), reason },
                    None => layout.left_out(index, false),
                }
            },
        );
        let of_sensors = self
            .sensors
            .values()
            .flat_map(|sensor| sensor.left_out(layout, |column| is_tapped[column]));
        whole.chain(of_sensors).collect()
    }

    /// The table's account, with what the signals have shown.
    pub fn account(&self, table: &Table) -> Account {
        let mut account = table.account();
        account.columns_left_out.splice(..0, self.columns_left_out(table));
        account.time_runs_backwards =
            self.backwards.filter(|_| self.sensors.values().all(Sensor::has_clock));
        account
    }
}
