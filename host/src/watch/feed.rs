//! A judge, and the signals of the tables that feed it.

use super::judge::Judge;
use super::silence::{Moment, Silences};
use crate::Error;
use crate::detector::{self, Judgement, Monitor};
use crate::formats::table::{Row, Signals, Table};

/// A log that has shown no time in this many rows has none.
const UNTIMED_ROWS: u64 = 64;

/// A judge with a channel for each signal of a table.
pub(crate) struct Feed {
    pub signals: Signals,
    pub judge: Judge,
    silences: Silences,
    /// The revision of the signals that the judge has channels for.
    revision: u64,
    /// Each signal's numbers, and its cells without one, in earlier tables.
    earlier: Vec<(u64, u64)>,
}

impl Feed {
    /// Feeds the `wanted` columns, or else those that the judge knows, or else all that have readings.
    pub(crate) fn new(
        table: &mut Table,
        wanted: &[String],
        mut judge: Judge,
    ) -> Result<Self, Error> {
        judge.log = table.name().into();
        let mut signals = match judge.known() {
            Some(known) => signals_of(known, table, wanted)?,
            None => Signals::new(table, wanted)?,
        };
        signals.expect(judge.lengths.keys());
        let (silences, earlier) = Default::default();
        let mut feed = Self { signals, judge, silences, revision: 0, earlier };
        feed.grow()?;
        Ok(feed)
    }

    /// Goes on with another recording of the same signals.
    pub(crate) fn turn_to(&mut self, table: &mut Table, wanted: &[String]) -> Result<(), Error> {
        self.earlier = self.counts().collect();
        self.signals = signals_of(&self.judge.monitor, table, wanted)?;
        self.silences = Silences::default();
        self.judge.start_recording(table.name());
        Ok(())
    }

    /// Judges a row, and learns from it.
    #[inline(always)]
    pub(crate) fn push(&mut self, row: &Row) -> Result<Judgement, Error> {
        self.signals.read(row)?;
        let (rows, seconds) = (self.signals.rows(), self.signals.seconds());
        self.judge.was_changed = rows == 1;
        if self.signals.revision() != self.revision {
            self.grow()?;
        }
        if self.judge.sets() > 1 {
            let missed = self.silences.push(self.signals.present(), Moment { row: rows, seconds });
            missed.into_iter().for_each(|set| self.signals.miss(set));
        }
        if rows == UNTIMED_ROWS && seconds.is_none() {
            self.require_rate()?;
        }
        self.judge.push(self.signals.present(), self.signals.values(), seconds)
    }

    /// Gives the signals that have just begun their channels, and the others their present names.
    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        self.revision = self.signals.revision();
        self.judge.rename(self.signals.names())?;
        let new = self.signals.sets().iter().skip(self.judge.sets());
        self.judge.add_sets(new.map(|set| self.signals.names().skip(set.start).take(set.len())))
    }

    fn require_rate(&self) -> Result<(), Error> {
        let lacks_rate = self.judge.lacks_rate(self.counts().map(|(readings, _)| readings > 0));
        if lacks_rate { Err(detector::Error::NoRate.into()) } else { Ok(()) }
    }

    /// For each signal, the cells that held a number and those that did not, in all tables.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        let earlier = self.earlier.iter().copied().chain(std::iter::repeat((0, 0)));
        self.signals.counts().zip(earlier).map(|(now, before)| (now.0 + before.0, now.1 + before.1))
    }

    /// The seconds of the log that the latest row stands for. Each set spans the whole log.
    #[inline]
    pub(crate) fn share_of_time(&self) -> Option<f64> {
        let channels = self.judge.monitor.channels();
        let period = |&set: &usize| channels[self.signals.sets()[set].start].period();
        let sum = self.signals.present().iter().try_fold(0.0, |sum, set| Some(sum + period(set)?));
        Some(sum? / self.judge.sets() as f64)
    }

    /// The place of each channel that has judged the latest row, and its monitor.
    #[inline]
    pub(crate) fn judges(&self) -> impl Iterator<Item = (usize, &Monitor)> + Clone {
        self.judge.channels_of(self.signals.present())
    }

    /// Fails if the table has had no number at all or, if it `needs_all`, none for some channel.
    pub(crate) fn finish(&self, table: &Table, needs_all: bool) -> Result<(), Error> {
        self.signals.finish(table)?;
        let named = || self.signals.names().zip(self.signals.counts());
        match named().find(|(_, (numbers, _))| *numbers == 0) {
            Some((column, _)) if needs_all || named().all(|(_, (numbers, _))| numbers == 0) => {
                Err(detector::Error::NoNumbers {
                    table: table.name().into(),
                    column: column.into(),
                }
                .into())
            }
            _ => self.require_rate(),
        }
    }
}

/// The signals for a monitor's channels: the `wanted` columns, or else those of their names.
fn signals_of(monitor: &Monitor, table: &mut Table, wanted: &[String]) -> Result<Signals, Error> {
    let names = monitor.channels().iter().map(|channel| channel.label().name.clone());
    Ok(Signals::like(table, wanted, names.collect(), monitor.sets().collect())?)
}
