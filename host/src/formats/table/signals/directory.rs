//! Which sensor each row is from.
//!
//! Sensors that come one after another look like one in a log's first lines. So a column may turn
//! out to name them much later, and all then get the names that they would have had from the start.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mark::{self, Habit, Mark};
use super::name::Name;
use super::roster::Roster;
use super::sensor::Sensor;
use crate::formats::table::layout::sensors::Candidate;
use crate::formats::table::{ColumnReason, Error, Kind, Layout, MAX_COLUMNS, Problem, Row};

/// How many sensors are looked through for a name that is spelled in another way.
const MOST_COMPARED: usize = 256;
/// How many candidates are tried, in every combination, as parts of an expected name.
const MOST_COMBINED: usize = 6;
/// In fewer rows than this, a column stays the same by chance.
const LEAST_ROWS: u64 = 8;
/// The seconds by which a clock goes back when summer time ends, and a zone's name may change.
const HOUR: f64 = 3600.0;
/// A clock that is set shows at least these seconds since 1970. One that starts at boot does not.
const SET_CLOCK: f64 = 1e9;

pub(super) struct Directory {
    entries: Vec<Entry>,
    places: FxHashMap<String, usize>,
    /// The columns that name a row's sensor, from left to right.
    naming: Vec<usize>,
    /// The columns that may yet do so, the likeliest first.
    candidates: Vec<Candidate>,
    /// The candidates that have changed where time started again, which a reboot would explain too.
    doubtful: FxHashSet<usize>,
    /// The name and the place of the latest row's sensor.
    name: String,
    latest: usize,
}

struct Entry {
    sensor: Sensor,
    /// What its rows have in the naming columns and the candidates.
    marks: Vec<Mark>,
    rows: u64,
    /// The time of its first row.
    start: Option<f64>,
}

/// Whether a row has a time that its sensor has had already.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Restart {
    No,
    /// Another sensor may have joined in, or a change of state may have been logged at once.
    SameMoment,
    /// Another sensor may have begun, or the same one may have been switched on again.
    Unexplained,
    OfAnotherSensor,
}

impl Directory {
    /// The sensors that a layout names. If it names none so far, all rows are the `only` one's.
    pub(super) fn new(layout: &Layout, only: Sensor) -> Self {
        let mut directory = Self::of_one(only);
        directory.naming.clone_from(&layout.sensors.columns);
        directory.candidates.clone_from(&layout.sensors.candidates);
        if !directory.naming.is_empty() {
            directory.entries.clear();
            directory.places.clear();
        }
        directory
    }

    /// Gives all rows to the `only` sensor, whatever they say.
    pub(super) fn of_one(only: Sensor) -> Self {
        Self {
            entries: vec![Entry::new(only)],
            places: FxHashMap::from_iter([(String::new(), 0)]),
            naming: Vec::new(),
            candidates: Vec::new(),
            doubtful: FxHashSet::default(),
            name: String::new(),
            latest: 0,
        }
    }

    /// The sensor of the next row.
    #[inline(always)]
    pub(super) fn find(&mut self, row: &Row, roster: &mut Roster) -> Result<&mut Sensor, Error> {
        if !self.naming.is_empty() || !self.candidates.is_empty() {
            if !self.entries.get(self.latest).is_some_and(|entry| entry.goes_on_with(row)) {
                self.identify(row, roster)?;
            }
            self.entries[self.latest].rows += 1;
        }
        Ok(&mut self.entries[self.latest].sensor)
    }

    #[inline(never)]
    fn identify(&mut self, row: &Row, roster: &mut Roster) -> Result<(), Error> {
        if !self.naming.is_empty() {
            self.turn_to(row, roster)?;
        }
        self.introduce(row, roster);
        while !self.entries[self.latest].marks.iter_mut().all(|it| it.is_in(row))
            && let Some(column) = self.weigh_changes(row)
        {
            self.promote(column, &row.context.layout, roster);
            self.turn_to(row, roster)?;
            self.introduce(row, roster);
        }
        Ok(())
    }

    /// Makes the sensor that the naming columns give the latest. The `row` may be its first.
    fn turn_to(&mut self, row: &Row, roster: &Roster) -> Result<(), Error> {
        self.name.clear();
        for part in self.naming.iter().map(|&it| mark::cell(row, it)).filter(|it| !it.is_empty()) {
            self.name.extend([if self.name.is_empty() { "" } else { " " }, part]);
        }
        let layout: &Layout = &row.context.layout;
        let is_alike = |&place: &usize| {
            let mut marks =
                self.entries[place].marks.iter().filter(|it| self.naming.contains(&it.column));
            marks.all(|it| {
                it.text.eq_ignore_ascii_case(mark::cell(row, it.column))
                    || !layout.sensors.columns.contains(&it.column) && it.fits(row)
            })
        };
        let known = self.places.get(&self.name).copied().or_else(|| {
            let others = 0..self.entries.len().min(MOST_COMPARED);
            (self.latest..self.entries.len()).take(1).chain(others).find(is_alike)
        });
        self.latest = match known {
            Some(place) => place,
            None if self.entries.len().max(roster.signals.len()) >= MAX_COLUMNS => {
                return Err(row.error(Problem::TooWide));
            }
            None => {
                self.entries.push(Entry::new(Sensor::new(layout)));
                self.places.insert(self.name.clone(), self.entries.len() - 1);
                self.entries.len() - 1
            }
        };
        Ok(())
    }

    /// Names the latest sensor if this `row` is its first. If a model or a user knows it under a
    /// longer name, the candidates that make up that name need not show themselves by changing.
    fn introduce(&mut self, row: &Row, roster: &mut Roster) {
        let (entry, layout) = (&mut self.entries[self.latest], &row.context.layout);
        if entry.rows > 0 {
            return;
        }
        let candidates = self.candidates.iter().map(|it| it.column).collect_vec();
        let mark = |&column: &usize| match layout.sensors.columns.contains(&column) {
            true => Mark::new(column, mark::cell(row, column)),
            false => Mark::new(column, mark::telling_cell(row, column)),
        };
        entry.marks = self.naming.iter().chain(&candidates).map(mark).collect();
        entry.start = entry.sensor.time_of(row);
        entry.sensor.rename(entry.name(&self.naming), layout, roster);

        let is_expected = |more: &Vec<usize>| {
            let naming = self.naming.iter().chain(more).copied().sorted().collect_vec();
            entry.name(&naming).is_expected(layout, roster)
        };
        let mut combinations = candidates.into_iter().take(MOST_COMBINED).powerset();
        for column in combinations.find(is_expected).into_iter().flatten() {
            self.promote(column, layout, roster);
        }
        self.entries[self.latest].sensor.attach_awaited_ids(row, roster);
    }

    /// The candidate that shows a `row` to be another sensor's than the latest, if one does.
    /// Otherwise, it drops those that vary too much to name sensors.
    fn weigh_changes(&mut self, row: &Row) -> Option<usize> {
        let entry = &mut self.entries[self.latest];
        let changed = self.candidates.iter().filter_map(|&candidate| {
            let is_changed = |it: &Mark| it.column == candidate.column && !it.fits(row);
            Some((candidate, entry.marks.iter().position(is_changed)?))
        });
        let changed = changed.collect_vec();
        let restart = if changed.is_empty() { Restart::No } else { entry.restart(row) };
        let is_news = |place: usize| !entry.marks[place].strays_as_before(row);
        let telling = changed.iter().find(|(candidate, place)| {
            !candidate.needs_proof || restart == Restart::OfAnotherSensor && is_news(*place)
        });
        if let Some((candidate, _)) = telling {
            return Some(candidate.column);
        }
        let mut varying = Vec::new();
        for (Candidate { column, .. }, place) in changed {
            if restart == Restart::Unexplained {
                self.doubtful.insert(column);
            }
            match entry.marks[place].count_stray(row, entry.rows, restart == Restart::SameMoment) {
                Habit::Steady => {}
                Habit::TakesTurns if row.columns()[column].kind == Kind::Text => {
                    return Some(column);
                }
                Habit::TakesTurns | Habit::Varies => varying.push(column),
            }
        }
        for column in varying {
            self.candidates.retain(|it| it.column != column);
            self.entries.iter_mut().for_each(|entry| entry.marks.retain(|it| it.column != column));
        }
        None
    }

    /// Makes a candidate a naming column, and renames the sensors.
    fn promote(&mut self, column: usize, layout: &Layout, roster: &mut Roster) {
        self.candidates.retain(|it| it.column != column);
        self.naming.insert(self.naming.partition_point(|&it| it < column), column);
        self.places.clear();
        for (place, entry) in self.entries.iter_mut().enumerate() {
            let name = entry.name(&self.naming);
            self.places.insert(name.to_string(), place);
            entry.sensor.rename(name, layout, roster);
        }
    }

    /// The sensor of the latest row.
    #[inline]
    pub(super) fn latest(&self) -> Option<&Sensor> {
        Some(&self.entries.get(self.latest)?.sensor)
    }

    pub(super) fn sensors(&self) -> impl Iterator<Item = &Sensor> + Clone {
        self.entries.iter().map(|entry| &entry.sensor)
    }

    /// What a column has had to do with the names of sensors, if anything.
    pub(super) fn role(&self, column: usize) -> Option<ColumnReason> {
        let names = self.naming.contains(&column).then_some(ColumnReason::Sensor);
        names.or(self.doubtful.contains(&column).then_some(ColumnReason::PerhapsSensor))
    }
}

impl Entry {
    fn new(sensor: Sensor) -> Self {
        Self { sensor, marks: Vec::new(), rows: 0, start: None }
    }

    /// Whether a `row` has just the marks that this sensor's earlier rows have shown.
    fn goes_on_with(&self, row: &Row) -> bool {
        self.rows > 0 && self.marks.iter().all(|it| it.is_exactly_in(row))
    }

    fn name(&self, naming: &[usize]) -> Name {
        let mark = |&column: &usize| self.marks.iter().find(|it| it.column == column);
        naming.iter().filter_map(mark).map(|it| it.text.as_str()).collect()
    }

    fn restart(&self, row: &Row) -> Restart {
        let (Some(start), Some(end), Some(now), LEAST_ROWS..) =
            (self.start, self.sensor.time(), self.sensor.time_of(row), self.rows)
        else {
            return Restart::No;
        };
        let sensors = &row.context.layout.sensors;
        if now == end && sensors.has_fine_clock {
            return Restart::SameMoment;
        }
        let (span, is_dated) = (end - start, self.sensor.seconds() >= Some(SET_CLOCK));
        let least = if is_dated { HOUR.min(span / 2.0) } else { span / 2.0 };
        let step = span / self.rows as f64;
        let ends_summer_time = is_dated && (end + step - now - HOUR).abs() <= step;
        if span <= 0.0 || end - now <= least || ends_summer_time {
            Restart::No
        } else if sensors.values_need_names || is_dated && now >= start - span {
            Restart::OfAnotherSensor
        } else {
            Restart::Unexplained
        }
    }
}
