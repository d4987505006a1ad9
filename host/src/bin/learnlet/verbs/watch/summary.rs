//! What `watch` says at the end.

use std::fmt;

use itertools::Itertools;
use learnlet::detector::{HeldOut, Monitor, Normal, Units, shortest_training};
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
    /// The rate that was asked for.
    false_alarms: f64,
    /// The rate that holds with 95% confidence, if training took place.
    false_alarms_at_most: Option<f64>,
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
                untrained,
                units: label.units,
                views: channel.normals(),
            }
        });
        let held_out = monitor.held_out();
        Self {
            rows: feed.rows(),
            counts,
            skipped: feed.skipped().iter().sum(),
            false_alarms: monitor.false_alarms(),
            false_alarms_at_most: (held_out.rows > 0).then(|| held_out.rate_at_most()),
            held_out,
            columns: columns.collect(),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, counts: Counts { raised, rows_in_alarm }, .. } = self;
        writeln!(f, "Rows: {rows}. Alarms raised: {raised}. Rows in alarm: {rows_in_alarm}.")?;
        if self.skipped > 0 {
            let columns = self.columns.iter().filter(|column| column.skipped > 0);
            let columns = columns.map(|column| format!("{} in {}", column.skipped, column.name));
            writeln!(f, "Skipped cells without a number: {}.", columns.format(", "))?;
        }
        let untrained = self.columns.iter().filter(|column| column.untrained > 0).collect_vec();
        if !untrained.is_empty() {
            let names = untrained.iter().map(|column| column.name).format(", ");
            writeln!(
                f,
                "Training has not ended for {names}, so nothing there could alarm: see --train."
            )?;
        }
        let is_trained = untrained.len() < self.columns.len();
        let Some(rate) = self.false_alarms_at_most.filter(|_| is_trained) else { return Ok(()) };
        // An upper bound is rounded up, to two digits.
        let places = (1.0 - rate.log10().floor()).max(0.0);
        let shown = (rate * 10f64.powf(places)).ceil() / 10f64.powf(places);
        write!(f, "False-alarm rate on independent rows: at most {shown}, with 95% confidence.")?;
        if rate > self.false_alarms {
            write!(f, "\nTraining is too short to vouch for {}", self.false_alarms as f32)?;
            match shortest_training(self.false_alarms) {
                least if u64::from(least / 2) > self.held_out.rows => {
                    write!(f, ": that takes {least} rows or more.")?
                }
                _ => write!(f, " on this signal.")?,
            }
        }
        writeln!(f)
    }
}
