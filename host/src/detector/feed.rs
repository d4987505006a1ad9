//! A monitor, and the signals of a table that feed it.

use super::{Channel, Error, Judgement, Monitor, Settings};
use crate::formats::table::{Row, Signals, Table};

/// A monitor with a channel for each signal of a table.
pub struct Feed {
    pub signals: Signals,
    pub monitor: Monitor,
    /// The settings for the channels of new signals. A trained monitor takes none.
    settings: Option<Settings>,
    keeps_score: bool,
}

impl Feed {
    /// Untrained channels for the `wanted` columns, or else for all that have readings.
    pub fn new(
        table: &mut Table,
        wanted: &[String],
        settings: Settings,
        keeps_score: bool,
    ) -> Result<Self, Error> {
        let (signals, monitor) = (Signals::new(table, wanted)?, Monitor::resume(Vec::new()));
        let mut feed = Self { signals, monitor, settings: Some(settings), keeps_score };
        feed.grow()?;
        Ok(feed)
    }

    /// Feeds a trained monitor from the `wanted` columns, or else from those of its channels' names.
    pub fn resume(
        table: &mut Table,
        wanted: &[String],
        mut monitor: Monitor,
        keeps_score: bool,
    ) -> Result<Self, Error> {
        let names = monitor.channels().iter().map(|channel| channel.label().name.clone());
        let signals = Signals::like(table, wanted, names.collect(), monitor.sets().collect())?;
        monitor.keep_score(keeps_score);
        Ok(Self { signals, monitor, settings: None, keeps_score })
    }

    /// Judges a row, and learns from it.
    #[inline(always)]
    pub fn push(&mut self, row: &Row) -> Result<Judgement, Error> {
        self.signals.read(row)?;
        if self.signals.sets().len() > self.monitor.sets().len() {
            self.grow()?;
        }
        Ok(self.monitor.push_sets(self.signals.present().iter().copied(), self.signals.values()))
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        let Some(settings) = &self.settings else { return Ok(()) };
        let known = self.monitor.sets().len();
        for set in &self.signals.sets()[known..] {
            let mut channels =
                settings.channels(self.signals.names().skip(set.start).take(set.len()))?;
            channels.iter_mut().for_each(|channel| channel.control().keep_score(self.keeps_score));
            self.monitor.add_set(channels);
        }
        Ok(())
    }

    /// The places of the channels that the latest row had cells for.
    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        self.signals.present().iter().flat_map(|&set| self.signals.sets()[set].clone())
    }

    /// The channels that have judged the latest row.
    pub fn judges(&self) -> impl Iterator<Item = &Channel> + Clone {
        self.present().map(|place| &self.monitor.channels()[place])
    }

    /// Fails if the table has had no number at all or, if it `needs_all`, none for some channel.
    pub fn finish(&self, table: &Table, needs_all: bool) -> Result<(), Error> {
        self.signals.finish(table)?;
        let named = || self.signals.names().zip(self.signals.counts());
        match named().find(|(_, (numbers, _))| *numbers == 0) {
            Some((column, _)) if needs_all || named().all(|(_, (numbers, _))| numbers == 0) => {
                Err(Error::NoNumbers { table: table.name().into(), column: column.into() })
            }
            _ => Ok(()),
        }
    }
}
