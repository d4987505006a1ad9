//! The rows of one sensor: which of their columns are signals, and which may yet become one.

use itertools::Itertools;

use super::name::Name;
use super::pace::Pace;
use super::roster::Roster;
use super::timer::Stamps;
use crate::formats::table::cell::quantity;
use crate::formats::table::layout::clocks::{Clock, Face, Proof};
use crate::formats::table::layout::survey::SETTLED;
use crate::formats::table::{Cell, ColumnLeftOut, ColumnReason, Error, Kind, Layout, Row};

/// A column that feeds a signal.
struct Tap {
    column: usize,
    signal: usize,
    unit: String,
}

/// A column that feeds none so far.
struct Waiting {
    column: usize,
    /// Its cells so far.
    cells: u64,
    test: Test,
}

/// What makes a waiting column a signal.
enum Test {
    /// It has this many numbers in a row; the second is how many it has had.
    Numbers(usize, usize),
    /// It stops behaving as a counter.
    Pace(Pace),
}

pub(super) struct Sensor {
    pub name: Name,
    /// Whether a row may lack some columns.
    is_sparse: bool,
    /// The taps, by the set that they feed.
    parts: Vec<(usize, Vec<Tap>)>,
    waiting: Vec<Waiting>,
    refused: Vec<(usize, ColumnReason)>,
    /// The number of the table's columns that it has sorted into those three.
    width: usize,
    clock: Option<Clock>,
    pub stamps: Stamps,
    /// The latest number of the clock.
    count: f64,
}

impl Sensor {
    pub(crate) fn new(layout: &Layout) -> Self {
        let is_month_first = match layout.clock {
            Some(Clock { face: Face::Stamps { is_month_first, .. }, .. }) => is_month_first,
            _ => None,
        };
        let mut sensor = Self {
            name: Name::default(),
            is_sparse: layout.may_grow(),
            parts: Vec::new(),
            waiting: Vec::new(),
            refused: Vec::new(),
            width: 0,
            clock: layout.clock.clone(),
            stamps: Stamps::new(is_month_first),
            count: f64::NAN,
        };
        sensor.widen(layout);
        sensor
    }

    /// Gives the sensor and its signals another name.
    pub(crate) fn rename(&mut self, name: Name, layout: &Layout, roster: &mut Roster) {
        for tap in self.parts.iter().flat_map(|(_, taps)| taps) {
            roster.rename(tap.signal, name.of_signal(layout, tap.column));
        }
        self.name = name;
    }

    /// Lets the table's new columns wait.
    fn widen(&mut self, layout: &Layout) {
        for (index, column) in layout.columns.iter().enumerate().skip(self.width) {
            let counter = layout.counters.iter().find(|counter| counter.column == index);
            let test = match (column.kind, counter) {
                (_, Some(counter)) if counter.proof != Proof::Certain => {
                    Test::Pace(Pace::new(counter.proof))
                }
                (Kind::Time, _) => continue,
                _ if layout.labels == Some(index) || layout.sensors.holds_names(index) => continue,
                (Kind::Text, _) if layout.sensors.value != Some(index) => Test::Numbers(SETTLED, 0),
                _ => Test::Numbers(1, 0),
            };
            self.waiting.push(Waiting { column: index, cells: 0, test });
        }
        self.width = layout.columns.len();
    }

    /// Makes one set of signals of these columns. The `row` that has woken them shows their units.
    pub(crate) fn attach(
        &mut self,
        roster: &mut Roster,
        layout: &Layout,
        columns: &[usize],
        row: Option<&Row>,
    ) {
        let mut starts_set = true;
        for &column in columns {
            let own = row.and_then(|row| quantity(row.text(column))).map(|(_, unit)| unit);
            let unit = own.filter(|unit| !unit.is_empty()).unwrap_or(&layout.columns[column].unit);
            match roster.admit(self.name.of_signal(layout, column), &self.name, column, starts_set)
            {
                Ok(signal) => {
                    starts_set = false;
                    self.tap(roster, column, signal, unit.into());
                }
                Err(reason) => {
                    self.stop_waiting(column);
                    self.refused.push((column, reason));
                }
            }
        }
    }

    /// Reads the numbers that name this sensor as signals too, if a model has them as such. It does
    /// if the sensors came one after another, because a number then looks like a steady reading.
    pub(crate) fn attach_awaited_ids(&mut self, row: &Row, roster: &mut Roster) {
        let layout = &row.context.layout;
        for &column in &layout.sensors.columns {
            if roster.awaits(&self.name.of_signal(layout, column)) {
                self.attach(roster, layout, &[column], Some(row));
            }
        }
    }

    /// Feeds a signal from a column.
    pub(crate) fn tap(&mut self, roster: &mut Roster, column: usize, signal: usize, unit: String) {
        let cells = self.stop_waiting(column);
        roster.claim(signal);
        let listed = &mut roster.signals[signal];
        (listed.cells, listed.skipped) = (cells, cells);
        let (set, tap) = (listed.set, Tap { column, signal, unit });
        match self.parts.iter_mut().find(|(own, _)| *own == set) {
            Some((_, taps)) => taps.push(tap),
            None => self.parts.push((set, vec![tap])),
        }
    }

    /// Returns how many cells the column has had while it waited.
    fn stop_waiting(&mut self, column: usize) -> u64 {
        let place = self.waiting.iter().rposition(|waiting| waiting.column == column);
        place.map_or(0, |place| self.waiting.remove(place).cells)
    }

    /// Puts a row's readings into the roster, and lists their sets. Returns whether its time is
    /// before that of this sensor's last row.
    #[inline(always)]
    pub(crate) fn read(
        &mut self,
        row: &Row,
        roster: &mut Roster,
        present: &mut Vec<usize>,
    ) -> Result<bool, Error> {
        let runs_backwards = self.clock.is_some() && self.read_clock(row)?;
        if !self.waiting.is_empty() || self.is_sparse {
            self.wake(row, roster)?;
        }
        for (set, taps) in &self.parts {
            if self.is_sparse && !taps.iter().any(|tap| row.has(tap.column)) {
                continue;
            }
            present.push(*set);
            if taps.len() < roster.sets[*set].len() {
                roster.values[roster.sets[*set].clone()].fill(f64::NAN);
            }
            for tap in taps {
                let signal = &mut roster.signals[tap.signal];
                signal.cells += 1;
                roster.values[tap.signal] = match row.cell_in(tap.column, || &tap.unit)? {
                    Cell::Number(value) => value,
                    Cell::Missing | Cell::Text => {
                        signal.skipped += 1;
                        f64::NAN
                    }
                };
            }
        }
        Ok(runs_backwards)
    }

    #[inline]
    fn read_clock(&mut self, row: &Row) -> Result<bool, Error> {
        let Some(Clock { column, face, .. }) = &self.clock else { return Ok(false) };
        if let Face::Stamps { parts, .. } = face {
            return Ok(self.stamps.push(parts, |part| row.text(part)));
        }
        let Cell::Number(count) = row.cell(*column)? else { return Ok(false) };
        Ok(count < std::mem::replace(&mut self.count, count) && *face != Face::Rows)
    }

    /// Makes signals of the waiting columns that pass their test with this row.
    #[inline]
    fn wake(&mut self, row: &Row, roster: &mut Roster) -> Result<(), Error> {
        let layout = &row.context.layout;
        if self.width < layout.columns.len() {
            self.widen(layout);
        }
        let (mut woken, clock) = (Vec::new(), self.clock.as_ref().map(|clock| clock.column));
        for Waiting { column, cells, test } in
            self.waiting.iter_mut().filter(|it| row.has(it.column))
        {
            let passes = match test {
                Test::Pace(pace) if clock == Some(*column) => !pace.push(self.count),
                Test::Pace(pace) => {
                    matches!(row.cell(*column)?, Cell::Number(value) if !pace.push(value))
                }
                Test::Numbers(needed, run) => {
                    let text = row.text(*column);
                    if !text.is_empty() {
                        let is_word = text.starts_with(char::is_alphabetic);
                        *run = if is_word || quantity(text).is_none() { 0 } else { *run + 1 };
                    }
                    run >= needed
                }
            };
            if passes { woken.push(*column) } else { *cells += 1 }
        }
        if !woken.is_empty() {
            self.attach_woken(woken, row, roster);
        }
        Ok(())
    }

    #[cold]
    fn attach_woken(&mut self, woken: Vec<usize>, row: &Row, roster: &mut Roster) {
        let layout = &row.context.layout;
        self.clock.take_if(|clock| woken.contains(&clock.column));
        let group = |column: &usize| {
            layout.together.iter().position(|group| group.binary_search(column).is_ok())
        };
        for (_, columns) in &woken.into_iter().sorted_by_cached_key(group).chunk_by(group) {
            self.attach(roster, layout, &columns.collect_vec(), Some(row));
        }
    }

    /// Whether the table's clock has not turned out to be a reading.
    pub(crate) fn has_clock(&self) -> bool {
        self.clock.is_some()
    }

    #[inline]
    pub(crate) fn seconds(&self) -> Option<f64> {
        match self.clock.as_ref()?.face {
            Face::Stamps { .. } => self.stamps.seconds(),
            Face::Numbers(unit) => Some(unit? * self.count).filter(|seconds| !seconds.is_nan()),
            Face::Rows => None,
        }
    }

    /// The time of the latest row, in the clock's own unit.
    pub(crate) fn time(&self) -> Option<f64> {
        match self.clock.as_ref()?.face {
            Face::Stamps { .. } => self.stamps.seconds(),
            _ => Some(self.count).filter(|count| !count.is_nan()),
        }
    }

    /// What [`time`](Self::time) would be if this `row` came next.
    pub(crate) fn time_of(&self, row: &Row) -> Option<f64> {
        let Clock { column, face, .. } = self.clock.as_ref()?;
        if let Face::Stamps { parts, .. } = face {
            let mut stamps = self.stamps.clone();
            stamps.push(parts, |part| row.text(part));
            return stamps.seconds();
        }
        let Ok(Cell::Number(count)) = row.cell(*column) else { return None };
        Some(count)
    }

    pub(crate) fn tapped(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().flat_map(|(_, taps)| taps).map(|tap| tap.column)
    }

    pub(crate) fn refusal(&self, column: usize) -> Option<ColumnReason> {
        self.refused.iter().find(|(own, _)| *own == column).map(|(_, reason)| *reason)
    }

    /// The columns that give this sensor no signal, though they give one to another.
    pub(crate) fn left_out(
        &self,
        layout: &Layout,
        is_tapped: impl Fn(usize) -> bool,
    ) -> Vec<ColumnLeftOut> {
        let spoken =
            self.waiting.iter().filter(|waiting| waiting.cells > 0 && !self.name.is_empty());
        let columns = spoken
            .map(|waiting| (waiting.column, ColumnReason::Empty))
            .chain(self.refused.iter().copied());
        let own = |(column, reason)| ColumnLeftOut {
            column: self.name.of_signal(layout, column),
            reason,
        };
        columns.filter(|&(column, _)| is_tapped(column)).map(own).collect()
    }
}
