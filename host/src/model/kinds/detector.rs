//! Detectors.

use std::fmt::{self, Display};

use itertools::Itertools;
use learnlet_core::detector::readings_in;
use serde::Serialize;

use crate::Error;
use crate::detector::{Learning, Monitor, Normal, Quantity, Seconds, Units};
use crate::escape::Escaped;
use crate::formats::table::Table;
use crate::model::Description;
use crate::model::check::Tally;
use crate::watch::{Options, watch_table};

#[derive(Serialize)]
struct Report<'a> {
    false_alarms: f64,
    threshold: Quantity,
    /// Whether it was merged from those of some units, and whether it lacks names and units.
    fleet: bool,
    in_counts: bool,
    columns: Vec<Column<'a>>,
}

#[derive(Serialize)]
struct Column<'a> {
    name: &'a str,
    readings: u64,
    /// The seconds between two readings.
    period: Option<f64>,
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
        let (readings, views) = (readings_in(detector.readings()), channel.normals());
        let partners = monitor.partners(place).map(|partner| &*partner.label().name).collect();
        Self {
            name: &label.name,
            readings,
            period: channel.period(),
            state,
            units: label.units,
            views,
            partners,
        }
    }
}

pub(crate) fn describe(saved: &Monitor) -> Description {
    let mut monitor = saved.clone();
    monitor.catch_up();
    let columns = (0..monitor.channels().len()).map(|place| Column::new(&monitor, place)).collect();
    let fleet = saved.is_fleet();
    let (false_alarms, threshold, in_counts) = (
        saved.false_alarms(),
        Quantity::rounded(saved.threshold().into(), 1e-4),
        saved.lacks_units(),
    );
    Description::of(&Report { false_alarms, threshold, fleet, in_counts, columns })
}

pub(in crate::model) fn check(
    saved: &Monitor,
    table: Table,
    tally: &mut Tally,
) -> Result<(), Error> {
    let mut monitor = saved.clone();
    monitor.deploy()?;
    saved.cautions().for_each(|caution| tally.note(caution));

    let options =
        Options { model: Some(monitor), scores: tally.wants_scores(), ..Options::default() };
    let observer = tally.observer;
    let report = watch_table(table, &options, |event| tally.tell(event), observer)?.report;
    if report.gaps > 0 {
        tally.note(format!("gaps in time: {}", report.gaps));
    }
    if report.skipped > 0 {
        tally.note(format!("skipped cells without a number: {}", report.skipped));
    }
    if let clipped @ 1.. = report.columns.iter().map(|column| column.clipped).sum::<u64>() {
        tally.note(format!("values beyond the range of the model's units, and clipped: {clipped}"));
    }
    let totals = &mut tally.totals;
    totals.input = Some(report.input);
    (totals.rows, totals.rejected, totals.episodes) =
        (report.rows, report.rows_in_alarm, Some(report.episodes));
    Ok(())
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.fleet { "A fleet's detector" } else { "A detector" };
        write!(
            f,
            "{kind} whose false alarms are capped at {}",
            Quantity::brief(self.false_alarms)
        )?;
        let period = self.columns.iter().filter_map(|column| column.period).reduce(f64::min);
        period.iter().try_for_each(|period| {
            write!(f, " of the rows, or one in {}", Seconds(period / self.false_alarms))
        })?;
        writeln!(f, ". Its threshold is {}.", self.threshold)?;
        if self.in_counts {
            writeln!(
                f,
                "It comes from a device, so it has no names, and its units are the device's counts."
            )?;
        }
        for Column {
            name,
            readings,
            period,
            state,
            units: Units { offset, scale },
            views,
            partners,
        } in &self.columns
        {
            write!(f, "{name}: {readings} readings")?;
            period.iter().try_for_each(|&period| write!(f, ", one every {}", Seconds(period)))?;
            writeln!(f, ", {state}")?;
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
                    partners.iter().map(|name| Escaped(name)).format(", ")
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
