//! The `watch` verb.

mod output;
mod summary;
mod tuning;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use learnlet::Progress;
use learnlet::detector::{Channel, Monitor};
use learnlet::formats::detector::{self, Feed, Timeline};
use learnlet::formats::file;
use learnlet::formats::model::ModelFile;
use learnlet::formats::table::Table;

use crate::console::Console;
use crate::options::{Plot, Save, TableFormat};
use output::Output;
use summary::Summary;
use tuning::Tuning;

/// The most readings that `--readings` holds in memory.
const MAX_READINGS: usize = 1 << 26;

/// Learn each numeric column of a log as it streams, and report alarms at once
///
/// The detector is the one that runs on a microcontroller. Nothing alarms during training, and no
/// row's result depends on a later row. A fault is reported once, and stays in alarm while it lasts.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  learnlet watch examples/pump.csv --plot pump.svg --save pump.model"
)]
pub struct Args {
    /// A table; `-` is standard input, which may be a live pipe
    file: PathBuf,
    /// Watch this column, by name or position [default: all that hold numbers]
    #[arg(long, value_name = "C")]
    column: Vec<String>,
    /// Learn nothing after training
    #[arg(long)]
    freeze: bool,
    /// Take a fault that has lasted N rows as the new normal [default: never]
    #[arg(long, value_name = "N")]
    accept_after: Option<u32>,
    /// Print `row,score,alarm,raised` for every row, as CSV
    #[arg(long)]
    scores: bool,
    /// Go on from a saved detector, with its settings
    #[arg(long, value_name = "MODEL", conflicts_with = "Tuning")]
    model: Option<PathBuf>,
    #[command(flatten)]
    save: Save,
    #[command(flatten)]
    plot: Plot,
    /// Write the columns as the integers that a device would read, a row a line, for a replay
    #[arg(long, value_name = "FILE")]
    readings: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    format: TableFormat,
}

/// A watch in progress.
struct Watch<'a> {
    monitor: Monitor,
    feed: Feed,
    output: Output,
    timeline: Option<Timeline>,
    values: Option<Vec<f64>>,
    console: &'a Console,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    ensure!(!(args.scores && console.json), "--scores prints CSV, so it cannot go with --json");
    let saved = args.model.as_deref().map(|path| -> Result<_> {
        detector::from_model(&ModelFile::read(path)?).with_context(|| file::name(path))
    });
    let saved = saved.transpose()?;
    let mut table = args.format.open(&args.file)?.pad_short_rows();
    let (feed, mut monitor) = match saved {
        Some(monitor) => (Feed::matching(&table, &args.column, &monitor)?, monitor),
        None => {
            let feed = Feed::new(&table, &args.column)?;
            let monitor = Monitor::new(feed.names(&table), &args.tuning.settings(args.freeze))?;
            (feed, monitor)
        }
    };
    if args.freeze {
        monitor.freeze();
    }
    monitor.keep_score(args.scores || console.json);
    if let Some(rows) = args.accept_after {
        monitor.set_accept_after(rows);
    }

    let mut watch = Watch {
        monitor,
        feed,
        output: Output::start(console, args.scores)?,
        timeline: args.plot.plot.is_some().then(Timeline::default),
        values: args.readings.is_some().then(Vec::new),
        console,
    };
    let keeps_something = args.save.save.is_some() || args.plot.plot.is_some();
    watch.follow(&mut table, keeps_something)?;

    let Watch { monitor, feed, output, timeline, values, .. } = watch;
    feed.finish(&table)?;
    table.note().into_iter().for_each(|note| console.note(note));
    args.save.write(&learnlet::Model::Detector(monitor.clone()))?;
    args.plot.write(|| Ok(timeline.unwrap_or_default().to_svg(&monitor)?))?;
    if let (Some(path), Some(values)) = (&args.readings, values) {
        file::replace(path, as_readings(&values, &monitor))?;
    }
    let summary = Summary::new(&monitor, &feed, output.counts());
    Ok(output.finish(&summary, console)?)
}

/// The values as lines of a device's readings, between commas. A missing one is empty.
fn as_readings(values: &[f64], monitor: &Monitor) -> String {
    let cell = |(value, channel): (&f64, &Channel)| match value.is_nan() {
        true => String::new(),
        false => channel.label().units.reading(*value).to_string(),
    };
    let rows = values.chunks(monitor.channels().len());
    rows.map(|row| row.iter().zip(monitor.channels()).map(cell).join(",") + "\n").collect()
}

impl Watch<'_> {
    /// Judges rows until the input ends. A live pipe has no end, so where there is something to
    /// keep, Ctrl-C stands for one.
    fn follow(&mut self, table: &mut Table, keeps_something: bool) -> Result<()> {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        if keeps_something {
            ctrlc::set_handler(|| {
                if INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(2);
                }
                eprintln!(
                    "Stopping with the next row. Another Ctrl-C stops at once, and saves nothing."
                );
            })?;
        }
        loop {
            while let Some(row) = table.buffered_row()? {
                let values = self.feed.values(&row)?;
                let judgement = self.monitor.push(values);
                if let Some(kept) = &mut self.values {
                    ensure!(
                        kept.len() < MAX_READINGS,
                        "--readings takes at most {MAX_READINGS} values"
                    );
                    kept.extend(values);
                }
                let time = || self.feed.time(&row);
                self.output.row(self.feed.rows(), judgement, time, &self.monitor)?;
                if let Some(timeline) = &mut self.timeline {
                    timeline.push(&self.monitor, time());
                }
            }
            self.output.flush()?;
            if self.output.is_silent() {
                self.console.progress(Progress {
                    unit: "rows",
                    done: self.feed.rows(),
                    total: None,
                });
            }
            if INTERRUPTED.load(Ordering::Relaxed) || !table.wait()? {
                return Ok(());
            }
        }
    }
}
