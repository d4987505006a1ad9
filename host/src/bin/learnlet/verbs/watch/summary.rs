//! What `watch` says at the end.

use std::fmt;

use itertools::Itertools;
use learnlet::detector::{HeldOut, Monitor, Normal, Units};
use learnlet::formats::detector::Feed;
use serde::Serialize;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub raised: u64,
    pub rows_in_alarm: u64,
}

#[derive(Serialize)]
struct Column<'a> {
    name: &'a str,
    skipped: u64,
    /// The values that were beyond the range of a reading.
    clipped: u64,
    /// Whether the last row was in alarm.
    in_alarm: bool,
    /// The readings that training still lacks.
    untrained: u32,
    #[serde(flatten)]
    units: Units,
    views: Vec<Normal>,
}

#[derive(Serialize)]
pub struct Summary<'a> {
    rows: u64,
    #[serde(flatten)]
    counts: Counts,
    skipped: u64,
    /// The cap that was asked for.
    false_alarms: f64,
    held_out: HeldOut,
    columns: Vec<Column<'a>>,
}

impl<'a> Summary<'a> {
    pub fn new(monitor: &'a Monitor, feed: &Feed, counts: Counts) -> Self {
        let columns = monitor.channels().iter().zip(feed.skipped()).map(|(channel, &skipped)| {
            let (label, untrained) = (channel.label(), channel.snapshot().training_left());
            Column {
                name: &label.name,
                skipped,
                clipped: channel.clipped(),
                in_alarm: channel.latest().1.is_alarm(),
                untrained,
                units: label.units,
                views: channel.normals(),
            }
        });
        Self {
            rows: feed.rows(),
            counts,
            skipped: feed.skipped().iter().sum(),
            false_alarms: monitor.false_alarms(),
            held_out: monitor.held_out(),
            columns: columns.collect(),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, counts: Counts { raised, rows_in_alarm }, .. } = self;
        writeln!(f, "Rows: {rows}. Alarms raised: {raised}. Rows in alarm: {rows_in_alarm}.")?;
        let counted = |count: fn(&Column) -> u64| {
            move |column: &Column| {
                (count(column) > 0)
                    .then(|| format!("{} in {}", count(column), column.name.escape_debug()))
            }
        };
        let name = |column: &Column| column.name.escape_debug().to_string();
        self.list(f, "Still in alarm", |column| column.in_alarm.then(|| name(column)))?;
        self.list(f, "Skipped cells without a number", counted(|column| column.skipped))?;
        self.list(
            f,
            "Values clipped to the range of a reading (see --scale)",
            counted(|column| column.clipped),
        )?;
        self.list(f, "Training has not ended (see --train), so faults could pass in", |column| {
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

impl Summary<'_> {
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
