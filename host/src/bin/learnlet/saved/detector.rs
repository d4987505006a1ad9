//! Saved detectors.

use std::fmt::{self, Display};

use anyhow::{Result, ensure};
use itertools::Itertools;
use learnlet::detector::{Channel, Learning, Monitor, Normal, Quantity, Units};
use learnlet::formats::detector::{self, Feed};
use learnlet::formats::model::ModelFile;
use serde::Serialize;

use super::{Description, Input, Saved, Tally};

pub fn open(stored: &ModelFile) -> Result<Box<dyn Saved>> {
    Ok(Box::new(detector::from_model(stored)?))
}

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
}

impl<'a> Column<'a> {
    fn new(channel: &'a Channel) -> Self {
        let (label, detector) = (channel.label(), channel.snapshot());
        let state = match detector.config().learning {
            _ if detector.is_training() => "in training",
            Learning::ON => "learning",
            _ => "frozen",
        };
        let (readings, views) = (detector.readings(), channel.normals());
        Self { name: &label.name, readings, state, units: label.units, views }
    }
}

impl Saved for Monitor {
    fn describe(&self) -> Result<Description> {
        let columns = self.channels().iter().map(Column::new).collect();
        Description::of(&Report { false_alarms: self.false_alarms(), columns })
    }

    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()> {
        let mut monitor = self.clone();
        monitor.deploy();
        let has_learned =
            |channel: &Channel| channel.normals().iter().any(|view| !view.region.is_empty());
        ensure!(
            monitor.channels().iter().any(has_learned),
            "the model has seen too few rows to judge any"
        );

        let mut table = input.table()?.pad_short_rows();
        let mut feed = Feed::matching(&table, &[], &monitor)?;
        loop {
            while let Some(row) = table.buffered_row()? {
                if monitor.push(feed.values(&row)?).alarm {
                    tally.reject(
                        row.line(),
                        monitor.channels().iter().filter_map(Channel::alarm).format("; "),
                    )?;
                } else {
                    tally.accept();
                }
            }
            tally.flush()?;
            if !table.wait()? {
                break;
            }
        }
        table.note().into_iter().for_each(|note| tally.note(note));
        if let skipped @ 1.. = feed.skipped().iter().sum::<u64>() {
            tally.note(format_args!("skipped cells without a number: {skipped}"));
        }
        Ok(feed.finish(&table)?)
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "A detector for a false-alarm rate of {}.", self.false_alarms as f32)?;
        for Column { name, readings, state, units: Units { offset, scale }, views } in &self.columns
        {
            writeln!(f, "{name}: {readings} readings, {state}")?;
            views.iter().try_for_each(|normal| writeln!(f, "  {:9} {normal}", normal.view))?;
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
