//! Detectors.

use std::fmt::{self, Display};

use itertools::Itertools;
use serde::Serialize;

use crate::Error;
use crate::detector::{Channel, Feed, Learning, Monitor, Normal, Quantity, Units};
use crate::formats::table::Table;
use crate::model::Description;
use crate::model::check::Tally;

#[derive(Serialize)]
struct Report<'a> {
    false_alarms: f64,
    columns: Vec<Column<'a>>,
}

#[derive(Serialize)]
struct Column<'a> {
    name: &'a str,
    readings: u32,
    state: &'static str,
    #[serde(flatten)]
    units: Units,
    views: Vec<Normal>,
    /// The columns that this one is predicted from.
    partners: Vec<&'a str>,
}

impl<'a> Column<'a> {
    fn new(monitor: &'a Monitor, place: usize) -> Self {
        let channel = &monitor.channels()[place];
        let (label, detector) = (channel.label(), channel.snapshot());
        let state = match detector.config().learning {
            _ if detector.is_training() => "in training",
            Learning::ON => "learning",
            _ => "frozen",
        };
        let (readings, views) = (detector.readings(), channel.normals());
        let partners = monitor.partners(place).map(|partner| &*partner.label().name).collect();
        Self { name: &label.name, readings, state, units: label.units, views, partners }
    }
}

pub(crate) fn describe(saved: &Monitor) -> Description {
    let mut monitor = saved.clone();
    monitor.catch_up();
    let columns = (0..monitor.channels().len()).map(|place| Column::new(&monitor, place)).collect();
    Description::of(&Report { false_alarms: saved.false_alarms(), columns })
}

pub(in crate::model) fn check(
    saved: &Monitor,
    mut table: Table,
    tally: &mut Tally,
) -> Result<(), Error> {
    let mut monitor = saved.clone();
    monitor.deploy()?;
    saved.cautions().for_each(|caution| tally.note(caution));

    let mut feed = Feed::resume(&mut table, &[], monitor, false)?;
    loop {
        while let Some(row) = table.buffered_row()? {
            if feed.push(&row)?.alarm {
                tally.reject(row.line(), feed.judges().filter_map(Channel::alarm).format("; "))?;
            } else {
                tally.accept();
            }
        }
        tally.flush()?;
        if !table.wait()? {
            break;
        }
    }
    tally.account(feed.signals.account(&table));
    if let skipped @ 1.. = feed.signals.counts().map(|(_, skipped)| skipped).sum::<u64>() {
        tally.note(format!("skipped cells without a number: {skipped}"));
    }
    if let clipped @ 1.. = feed.monitor.channels().iter().map(Channel::clipped).sum::<u64>() {
        tally.note(format!("values beyond the range of the model's units, and clipped: {clipped}"));
    }
    // A rejection says more than that a column had no number, which may well be its cause.
    if tally.has_rejected() { Ok(()) } else { Ok(feed.finish(&table, true)?) }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "A detector whose false alarms are capped at {}.", self.false_alarms as f32)?;
        for Column { name, readings, state, units: Units { offset, scale }, views, partners } in
            &self.columns
        {
            writeln!(f, "{name}: {readings} readings, {state}")?;
            // A view that waits has no region to print. The value shows what it has seen meanwhile.
            let (waiting, judged): (Vec<_>, Vec<_>) =
                views.iter().partition(|normal| normal.is_waiting());
            for normal in views.first().filter(|value| value.is_waiting()).into_iter().chain(judged)
            {
                writeln!(f, "  {:12} {normal}", normal.name())?;
            }
            if !waiting.is_empty() {
                writeln!(f, "  Waiting: {}.", waiting.into_iter().map(Normal::name).format(", "))?;
            }
            if !partners.is_empty() {
                writeln!(
                    f,
                    "  It is predicted from {}.",
                    partners.iter().map(|name| name.escape_debug()).format(", ")
                )?;
            }
            writeln!(
                f,
                "  A device reads round((value - {}) × {}).",
                Quantity(*offset),
                Quantity(*scale)
            )?;
        }
        Ok(())
    }
}
