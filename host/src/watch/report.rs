//! What a watch says at its end.

use std::fmt;

use itertools::Itertools;
use learnlet_core::detector::readings_in;
use serde::Serialize;
use statrs::distribution::{DiscreteCDF, Poisson};

use super::feed::Feed;
use super::{Ending, Episode, Evaluation, Options};
use crate::detector::DAY;
use crate::detector::{FalseAlarms, HeldOut, Normal, Quantity, Seconds, Units};
use crate::escape::Escaped;
use crate::formats::table::{Account, ColumnLeftOut, ColumnReason, Table};

/// A rate counts as shown if a signal with that rate would have raised more alarms with this chance.
const CONFIDENCE: f64 = 0.95;
/// The views measure other things once the period of the rows has changed by this factor.
const OTHER_PERIOD: f64 = 1.25;

/// What is counted as the rows come.
#[derive(Default)]
pub(super) struct Totals {
    pub rows_judged: u64,
    pub raised: u64,
    pub rows_in_alarm: u64,
    pub gaps: u64,
    pub seconds_judged: Option<f64>,
    pub episodes: Vec<Episode>,
    pub earlier_inputs: Vec<Account>,
}

/// What a watch has seen. It prints as text and serialises as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The rows of the log.
    pub rows: u64,
    /// Those of them that came after training.
    pub rows_judged: u64,
    /// The alarms that were raised, over all columns.
    pub raised: u64,
    /// The rows on which some column was in alarm.
    pub rows_in_alarm: u64,
    /// The cells that held no number, over all columns.
    pub skipped: u64,
    /// The cap on the share of normal rows in alarm.
    pub false_alarms: f64,
    /// The seconds in which at most one false alarm was asked for, if the cap was given as a rate.
    pub false_alarm_every: Option<f64>,
    /// The score from which a row is in alarm.
    pub threshold: f32,
    /// The time that the rows after training cover, if their rate is known.
    pub seconds_judged: Option<f64>,
    /// The gaps in time.
    pub gaps: u64,
    /// The episodes, in the order in which they ended. Of those that were cleared, at most 10,000.
    pub episodes: Vec<Episode>,
    /// How the alarms compare with the labels, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evaluation: Option<Evaluation>,
    /// What the second half of training has shown.
    pub held_out: HeldOut,
    /// The columns that were watched.
    pub columns: Vec<Column>,
    /// How the log was read, and what was left out of it. As text, this goes to the observer.
    pub input: Account,
    /// The same for each log before the last, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_inputs: Vec<Account>,
}

/// One column or sensor, at the end of a watch.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its name.
    pub name: String,
    /// Its cells that held a number.
    pub readings: u64,
    /// Those that held none.
    pub skipped: u64,
    /// The values that were beyond the range of a reading.
    pub clipped: u64,
    /// Whether its last row was in alarm.
    pub in_alarm: bool,
    /// The readings that its training still lacks.
    pub untrained: u64,
    /// The seconds between its rows, if that is known.
    pub period: Option<f64>,
    /// The conversion to a device's integers.
    #[serde(flatten)]
    pub units: Units,
    /// What each view has learned.
    pub views: Vec<Normal>,
}

impl Report {
    /// The report on the sets of channels that are `kept`. The others are listed as left out.
    pub(super) fn new(
        feed: &Feed,
        table: &Table,
        kept: &[bool],
        totals: Totals,
        evaluation: Option<Evaluation>,
        options: &Options,
    ) -> Self {
        let Totals {
            rows_judged,
            raised,
            rows_in_alarm,
            gaps,
            seconds_judged,
            episodes,
            earlier_inputs,
        } = totals;
        let (signals, monitor) = (&feed.signals, &feed.judge.monitor);
        let places = monitor
            .sets()
            .enumerate()
            .flat_map(|(set, places)| places.map(move |place| (set, place)));
        let (mut input, mut columns) = (signals.account(table), Vec::new());
        for ((channel, (readings, skipped)), (set, place)) in
            monitor.channels().iter().zip(feed.counts()).zip(places)
        {
            let name = channel.label().name.clone();
            if !kept[set] {
                input
                    .columns_left_out
                    .push(ColumnLeftOut { column: name, reason: ColumnReason::Rare });
                continue;
            }
            columns.push(Column {
                name,
                readings,
                skipped,
                clipped: channel.clipped(),
                in_alarm: feed.judge.monitor_of(set).channels()[place].latest().1.is_alarm(),
                untrained: readings_in(channel.snapshot().training_left()),
                period: channel.period(),
                units: channel.label().units,
                views: channel.normals(),
            });
        }
        Self {
            rows: feed.judge.rows,
            rows_judged,
            raised,
            rows_in_alarm,
            skipped: columns.iter().map(|column| column.skipped).sum(),
            false_alarms: monitor.false_alarms(),
            false_alarm_every: match options.changes.false_alarms {
                Some(FalseAlarms::Every(time)) => Some(time.as_secs_f64()),
                _ => None,
            },
            threshold: monitor.threshold(),
            seconds_judged,
            gaps,
            episodes,
            evaluation,
            earlier_inputs,
            held_out: monitor.held_out(),
            columns,
            input,
        }
    }

    /// A sentence for each thing about the input that its user may not expect.
    pub(super) fn notes(&self, options: &Options) -> Vec<String> {
        let mut notes =
            self.earlier_inputs.iter().chain([&self.input]).flat_map(Account::notes).collect_vec();
        let Some(model) = options.model.as_ref().or(options.fleet.as_ref()) else { return notes };
        if model.lacks_units() {
            notes.push("the model comes from a device and has no units, so the log is taken as that device's counts".into());
        }
        let periods = model
            .channels()
            .iter()
            .zip(&self.columns)
            .filter_map(|(then, now)| then.period().zip(now.period));
        if let Some((then, now)) =
            periods.into_iter().find(|(then, now)| (then / now).max(now / then) > OTHER_PERIOD)
        {
            let (name, then, now) = (&self.input.name, Seconds(then), Seconds(now));
            notes.push(format!(
                "{name}: it has a row every {now}, but the model has learned from one every {then}"
            ));
        }
        notes
    }

    /// Whether the rows were shared among sensors, and most of those were never judged.
    pub(super) fn has_short_sensors(&self) -> bool {
        let untrained = self.columns.iter().filter(|column| column.untrained > 0).count();
        self.input.columns_left_out.iter().any(|it| it.reason == ColumnReason::Sensor)
            && untrained > 1
            && 2 * untrained > self.columns.len()
    }

    /// Says how often alarms came, and what that shows of the rate that was asked for.
    fn write_rate(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (alarms, seconds) = match &self.evaluation {
            Some(evaluation) => (evaluation.outcome.false_alarms, evaluation.healthy_seconds),
            None => (self.raised, self.seconds_judged),
        };
        if let Some(seconds) = seconds.filter(|_| self.evaluation.is_none()) {
            let a_day = Quantity::brief(alarms as f64 * DAY / seconds);
            writeln!(
                f,
                "The rows after training cover {}, so that is {a_day} alarms a day.",
                Seconds(seconds)
            )?;
        }
        let Some(every) = self.false_alarm_every else { return Ok(()) };
        let (allowed, rate) =
            (seconds.unwrap_or(0.0) / every, format!("one in {}", Seconds(every)));
        let chance_of_as_few = Poisson::new(allowed).map_or(1.0, |count| count.cdf(alarms));
        let least = -(1.0 - CONFIDENCE).ln();
        if chance_of_as_few <= 1.0 - CONFIDENCE {
            writeln!(
                f,
                "The log shows, with 95% confidence, that false alarms are rarer than {rate}."
            )
        } else if allowed >= least && alarms as f64 > allowed {
            writeln!(
                f,
                "That is more than {rate}. Either they are faults, or the signal is not stationary."
            )
        } else {
            let needed = Seconds(least * every);
            writeln!(
                f,
                "The log is too short to show that false alarms are rarer than {rate}: that takes {needed} after training with none."
            )
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, raised, rows_in_alarm, .. } = self;
        writeln!(f, "Rows: {rows}. Alarms raised: {raised}. Rows in alarm: {rows_in_alarm}.")?;
        if self.evaluation.is_none() {
            self.write_rate(f)?;
        }
        if !self.earlier_inputs.is_empty() && self.rows_judged == 0 {
            writeln!(f, "All {} logs were training.", self.earlier_inputs.len() + 1)?;
        }
        for episode in self.episodes.iter().filter(|it| it.ending == Ending::Open) {
            writeln!(f, "Not cleared: {episode}.")?;
        }
        if self.gaps > 0 {
            writeln!(f, "Gaps in time: {}.", self.gaps)?;
        }
        let counted = |count: fn(&Column) -> u64| {
            move |column: &Column| {
                (count(column) > 0)
                    .then(|| format!("{} in {}", count(column), Escaped(&column.name)))
            }
        };
        let name = |column: &Column| Escaped(&column.name).to_string();
        self.list(f, "No reading came for", |column| (column.readings == 0).then(|| name(column)))?;
        self.list(f, "Skipped cells without a number", counted(|column| column.skipped))?;
        self.list(f, "Values clipped to the range of a reading", counted(|column| column.clipped))?;
        self.list(f, "Training has not ended, so faults could pass in", |column| {
            (column.untrained > 0).then(|| name(column))
        })?;
        if let HeldOut { rows: rows @ 1.., alarms } = self.held_out {
            writeln!(
                f,
                "In the second half of training, {alarms} of {rows} rows would have alarmed."
            )?;
        }
        self.list(f, "Views that have not seen enough to know their range, and wait", |column| {
            let waiting = column.views.iter().filter(|normal| normal.is_waiting()).collect_vec();
            let value =
                if waiting.first()?.view == "value" { ", the value among them" } else { "" };
            let (count, all) = (waiting.len(), column.views.len());
            (column.untrained == 0).then(|| format!("{count} of {all} in {}{value}", name(column)))
        })?;
        self.evaluation.iter().try_for_each(|evaluation| {
            write!(f, "{evaluation}")?;
            self.write_rate(f)
        })
    }
}

impl Report {
    /// Writes a sentence with what `item` says of each column, unless it says nothing of any.
    fn list(
        &self,
        f: &mut fmt::Formatter<'_>,
        start: &str,
        item: impl Fn(&Column) -> Option<String>,
    ) -> fmt::Result {
        match self.columns.iter().filter_map(item).join("; ") {
            items if items.is_empty() => Ok(()),
            items => writeln!(f, "{start}: {items}."),
        }
    }
}
