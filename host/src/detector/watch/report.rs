//! What a watch says at its end.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::detector::{Feed, HeldOut, Normal, Units};
use crate::formats::table::{Account, ColumnLeftOut, ColumnReason, Table};

/// What a watch has seen. It prints as text and serialises as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The rows that were judged.
    pub rows: u64,
    /// The alarms that were raised, over all columns.
    pub raised: u64,
    /// The rows on which some column was in alarm.
    pub rows_in_alarm: u64,
    /// The cells that held no number, over all columns.
    pub skipped: u64,
    /// The cap on the share of normal rows in alarm.
    pub false_alarms: f64,
    /// What the second half of training has shown.
    pub held_out: HeldOut,
    /// The columns that were watched.
    pub columns: Vec<Column>,
    /// How the log was read, and what was left out of it. As text, this goes to the observer.
    pub input: Account,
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
    pub untrained: u32,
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
        raised: u64,
        rows_in_alarm: u64,
    ) -> Self {
        let Feed { signals, monitor, .. } = feed;
        let are_kept =
            monitor.sets().zip(kept).flat_map(|(set, &is_kept)| set.map(move |_| is_kept));
        let (mut input, mut columns) = (signals.account(table), Vec::new());
        for ((channel, (readings, skipped)), is_kept) in
            monitor.channels().iter().zip(signals.counts()).zip(are_kept)
        {
            let name = channel.label().name.clone();
            if !is_kept {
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
                in_alarm: channel.latest().1.is_alarm(),
                untrained: channel.snapshot().training_left(),
                units: channel.label().units,
                views: channel.normals(),
            });
        }
        Self {
            rows: signals.rows(),
            raised,
            rows_in_alarm,
            skipped: columns.iter().map(|column| column.skipped).sum(),
            false_alarms: monitor.false_alarms(),
            held_out: monitor.held_out(),
            columns,
            input,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, raised, rows_in_alarm, .. } = self;
        writeln!(f, "Rows: {rows}. Alarms raised: {raised}. Rows in alarm: {rows_in_alarm}.")?;
        let counted = |count: fn(&Column) -> u64| {
            move |column: &Column| {
                (count(column) > 0)
                    .then(|| format!("{} in {}", count(column), column.name.escape_debug()))
            }
        };
        let name = |column: &Column| column.name.escape_debug().to_string();
        self.list(f, "Still in alarm", |column| column.in_alarm.then(|| name(column)))?;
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
