//! The signals in a log: one for each column of readings, and for each sensor that it names.

mod directory;
mod mark;
mod name;
pub(super) mod pace;
mod roster;
mod sensor;
pub(super) mod timer;

use std::ops::Range;

use itertools::Itertools;

use super::layout::clocks::Face;
use super::{Account, ColumnLeftOut, Error, Kind, Lines, Problem, Row, Table, columns};
use directory::Directory;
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
    directory: Directory,
    present: Vec<usize>,
    rows: u64,
    rate: Option<f64>,
    backwards: Option<Lines>,
}

impl Signals {
    /// The `wanted` columns or sensors, or else all that have readings.
    pub fn new(table: &mut Table, wanted: &[impl AsRef<str>]) -> Result<Self, Error> {
        let wanted = wanted.iter().map(|name| name.as_ref().trim().to_owned()).collect_vec();
        let (mut roster, layout) = (Roster::open(table, &wanted), table.layout());
        let first = match table.select(&wanted) {
            _ if !layout.sensors.columns.is_empty() => Vec::new(),
            Err(_) if !wanted.is_empty() && layout.may_have_sensors(&wanted) => Vec::new(),
            selected if !wanted.is_empty() && !layout.may_grow() => vec![selected?],
            _ => layout.together.clone(),
        };
        let mut sensor = Sensor::new(layout);
        first.iter().for_each(|columns| sensor.attach(&mut roster, layout, columns, None));
        let directory = Directory::new(layout, sensor);
        Self::start(table, roster, directory)
    }

    /// The signals of these `names`, in these `sets`, and no others. `wanted` may say where each is.
    pub(crate) fn like(
        table: &mut Table,
        wanted: &[String],
        names: Vec<String>,
        sets: Vec<Range<usize>>,
    ) -> Result<Self, Error> {
        let sought = if wanted.is_empty() { &names } else { wanted };
        let columns = match wanted {
            [] => table.columns_like(&names)?,
            _ => table.columns_unless_sensors(wanted)?,
        };
        let count = columns.as_ref().map_or(sought.len(), Vec::len);
        if count != names.len() {
            return Err(table.error(Problem::Count { channels: names.len(), columns: count }));
        }
        let roster = Roster::closed(sought, names.clone(), sets);
        match columns {
            Some(columns) => Self::fixed(table, roster, &columns),
            None => {
                let directory = Directory::new(table.layout(), Sensor::new(table.layout()));
                Self::start(table, roster, directory)
            }
        }
    }

    /// Feeds each signal of a roster from its own of these `columns`, whichever sensor a row is from.
    fn fixed(table: &mut Table, mut roster: Roster, columns: &[usize]) -> Result<Self, Error> {
        let mut sensor = Sensor::new(table.layout());
        for (signal, &column) in columns.iter().enumerate() {
            sensor.tap(&mut roster, column, signal, table.columns()[column].unit.clone());
        }
        Self::start(table, roster, Directory::of_one(sensor))
    }

    fn start(table: &mut Table, roster: Roster, directory: Directory) -> Result<Self, Error> {
        table.put_oldest_first()?;
        let rate = table.layout().rate.filter(|_| table.time_column().is_none());
        Ok(Self { roster, directory, present: Vec::new(), rows: 0, rate, backwards: None })
    }

    /// Lets signals have these `names` from their first row, if the log would give them those later.
    pub(crate) fn expect<'n>(&mut self, names: impl Iterator<Item = &'n String>) {
        self.roster.expected.extend(names.map(|name| name.to_lowercase()));
    }

    /// Takes the next row.
    #[inline(always)]
    pub fn read(&mut self, row: &Row) -> Result<(), Error> {
        let sensor = self.directory.find(row, &mut self.roster)?;
        self.rows += 1;
        self.present.clear();
        if sensor.read(row, &mut self.roster, &mut self.present)? {
            Lines::add(&mut self.backwards, row.line(), 1);
        }
        Ok(())
    }

    /// Adds a set that the latest row lacks, with all its readings missing.
    pub(crate) fn miss(&mut self, set: usize) {
        self.roster.values[self.roster.sets[set].clone()].fill(f64::NAN);
        self.present.push(set);
    }

    /// A number that changes whenever a signal begins or is renamed.
    #[inline]
    pub(crate) fn revision(&self) -> u64 {
        self.roster.revision
    }

    /// The name of each signal so far. It grows if a further column turns out to name sensors.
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
        let sensor = self.directory.latest()?;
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
            None => self.directory.latest()?.seconds(),
        }
    }

    /// For each signal, the cells that held a number and those that did not.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        self.roster.signals.iter().map(|signal| (signal.cells - signal.skipped, signal.skipped))
    }

    /// Fails if the table had no readings, or none of a sensor that was asked for.
    pub(crate) fn finish(&self, table: &Table) -> Result<(), Error> {
        let sensors = self.directory.sensors().map(|it| &it.name).filter(|name| !name.is_empty());
        let sensors = sensors.map(ToString::to_string).collect_vec();
        let known = || {
            let columns = table.columns().iter().map(|column| &column.name);
            columns::listed(sensors.iter().chain(columns).map(String::as_str))
        };
        match self.roster.unmet() {
            _ if self.rows == 0 => Err(table.error(Problem::Empty)),
            Some(wanted) if table.find(wanted).is_ok() || sensors.iter().any(|it| it == wanted) => {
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
        let sensors = self.directory.sensors();
        sensors.clone().flat_map(Sensor::tapped).for_each(|column| is_tapped[column] = true);
        let is_listed = |column: usize| !is_tapped[column] || self.directory.role(column).is_some();
        let whole = layout.columns.iter().enumerate().filter(|&(index, _)| is_listed(index)).map(
            |(index, column)| {
                let refusal = sensors.clone().find_map(|sensor| sensor.refusal(index));
                match self.directory.role(index).or(refusal.filter(|_| column.kind != Kind::Time)) {
                    Some(reason) => ColumnLeftOut { column: column.name.clone(), reason },
                    None => layout.left_out(index, false),
                }
            },
        );
        let of_sensors =
            sensors.clone().flat_map(|sensor| sensor.left_out(layout, |column| is_tapped[column]));
        whole.chain(of_sensors).collect()
    }

    /// The table's account, with what the signals have shown.
    pub fn account(&self, table: &Table) -> Account {
        let mut account = table.account();
        account.columns_left_out.splice(..0, self.columns_left_out(table));
        account.time_runs_backwards =
            self.backwards.filter(|_| self.directory.sensors().all(Sensor::has_clock));
        account
    }
}
