//! A watch whose caller brings the rows.

use super::episode::{Ending, Episode, OpenEpisodes};
use super::feed::Feed;
use super::judge::{Judge, Lengths};
use super::picture::Timeline;
use super::{Options, Place};
use crate::detector::{self, Judgement, Monitor};
use crate::formats::table::{self, Table};
use crate::{Error, Observer};

/// Judges rows as [`watch`](super::watch) does, but a row or a table at a time, and keeps the episodes.
///
/// ```
/// use learnlet::watch::{Options, Watcher};
///
/// let mut watcher = Watcher::new(&Options { columns: vec!["volts".into()], ..Options::default() })?;
/// for row in 0..2000 {
///     watcher.push(&[if row == 1500 { 2.9 } else { 3.3 }])?;
/// }
/// assert_eq!(watcher.episodes()[0].to_string(), "volts was in alarm on row 1501 only");
/// # Ok::<(), learnlet::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Watcher {
    judge: Judge,
    columns: Vec<String>,
    /// Each set of channels. All are sampled in a row that is pushed.
    sets: Vec<usize>,
    open: OpenEpisodes,
    ended: Vec<Episode>,
}

impl Watcher {
    /// A watcher that has seen no row. It writes none of the outputs in the `options`.
    pub fn new(options: &Options) -> Result<Self, Error> {
        options.check()?;
        let (judge, columns) = (Judge::new(options, &Lengths::default())?, options.columns.clone());
        Ok(Self {
            judge,
            columns,
            sets: Vec::new(),
            open: OpenEpisodes::default(),
            ended: Vec::new(),
        })
    }

    /// The names of the values in a row. Before the first row they are the options' columns, or
    /// else these `proposed` ones.
    pub fn names(&mut self, proposed: &[String]) -> Vec<&str> {
        if self.judge.known().is_none() && self.columns.is_empty() {
            self.columns = proposed.to_vec();
        }
        match self.judge.known() {
            Some(known) => known.channels().iter().map(|it| it.label().name.as_str()).collect(),
            None => self.columns.iter().map(String::as_str).collect(),
        }
    }

    /// Judges a row, with a value for each channel, and learns from it. NaN is a missing value.
    #[inline]
    pub fn push(&mut self, values: &[f64]) -> Result<Judgement, Error> {
        if self.sets.is_empty() || values.len() != self.judge.monitor.channels().len() {
            self.prepare(values.len())?;
        }
        let judgement = self.judge.push(&self.sets, values, None)?;
        if judgement.alarm || judgement.cleared {
            let place =
                Place { row: self.judge.rows, line: self.judge.rows, time: None, log: None };
            self.open.follow(&self.judge, &self.sets, place, &mut |_| (), |it| self.ended.push(it));
        }
        Ok(judgement)
    }

    /// Makes the channels for rows of this many values, unless there are some.
    #[cold]
    fn prepare(&mut self, values: usize) -> Result<(), Error> {
        let by_position = Vec::from_iter((0..values).map(table::unnamed_column));
        let names = Vec::from_iter(self.names(&by_position).into_iter().map(String::from));
        if names.len() != values || values == 0 {
            return Err(detector::Error::RowLength { values, channels: names.len().max(1) }.into());
        }
        let sets = self.judge.known().map_or(vec![0..values; 1], |known| known.sets().collect());
        let new = sets.into_iter().skip(self.judge.sets());
        self.judge.add_sets(new.map(|set| &names[set]))?;
        if self.judge.lacks_rate(std::iter::repeat(true)) {
            return Err(detector::Error::NoRate.into());
        }
        self.sets = (0..self.judge.sets()).collect();
        Ok(())
    }

    /// Judges the rest of a table, which goes on from the latest row, and hands on each judgement.
    /// It ends early if the `observer` asks for that. After an error the watcher is as it was.
    pub fn read(
        &mut self,
        table: &mut Table,
        mut each: impl FnMut(Judgement),
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let (mut feed, mut open, mut ended) = (self.feed(table)?, self.open.clone(), Vec::new());
        while !observer.should_stop()
            && let Some(row) = table.next_row()?
        {
            let judgement = feed.push(&row)?;
            if judgement.alarm || judgement.cleared {
                let (time, sets) = (feed.signals.time(&row), feed.signals.present());
                let place = Place { row: feed.judge.rows, line: row.line(), time, log: None };
                open.follow(&feed.judge, sets, place, &mut |_| (), |it| ended.push(it));
            }
            each(judgement);
        }
        // A later table may well have no number, if a sensor has died.
        if self.judge.rows == 0 {
            feed.finish(table, !self.columns.is_empty())?;
        }
        feed.signals.account(table).notes().into_iter().for_each(|note| observer.note(note.into()));
        (self.judge, self.open, self.sets) = (feed.judge, open, Vec::new());
        self.ended.append(&mut ended);
        Ok(())
    }

    /// Draws a table's signals, and the alarms that [reading](Self::read) it would raise, as SVG.
    pub fn plot(&self, table: &mut Table, observer: &dyn Observer) -> Result<String, Error> {
        let (mut feed, mut timeline) = (self.feed(table)?, Timeline::default());
        while !observer.should_stop()
            && let Some(row) = table.next_row()?
        {
            let judgement = feed.push(&row)?;
            timeline.push(&feed, feed.signals.time(&row), judgement);
        }
        Ok(timeline.to_svg(&feed.judge.monitor)?)
    }

    fn feed(&self, table: &mut Table) -> Result<Feed, Error> {
        if table.has_header() || self.columns.is_empty() {
            return Feed::new(table, &self.columns, self.judge.clone());
        }
        // A table without names has its values in the order of a row's.
        let mut named = self.without_episodes();
        named.prepare(self.columns.len())?;
        Feed::new(table, &[], named.judge)
    }

    /// A copy that judges as this one does, but has none of its episodes.
    pub fn without_episodes(&self) -> Self {
        let (judge, columns, sets) = (self.judge.clone(), self.columns.clone(), self.sets.clone());
        Self { judge, columns, sets, open: OpenEpisodes::default(), ended: Vec::new() }
    }

    /// The episodes so far: those that have ended, and then the open ones.
    pub fn episodes(&self) -> Vec<Episode> {
        self.ended
            .iter()
            .cloned()
            .chain(self.open.clone().close(&self.judge, Ending::Open))
            .collect()
    }

    /// Accepts the present state of every channel that is in an episode as normal.
    pub fn accept(&mut self) {
        self.ended.extend(std::mem::take(&mut self.open).close(&self.judge, Ending::Accepted));
        self.judge.monitor.accept();
    }

    /// The detector. It has no channel before the first row, unless it came from a model.
    pub fn monitor(&self) -> &Monitor {
        &self.judge.monitor
    }
}
