//! The `watch` verb.

mod outlet;
mod output;
mod tuning;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use learnlet::detector::watch::{Options, watch};
use learnlet::formats::file;
use learnlet::formats::stream::Stream;
use learnlet::{Error, Model, Observer};

use crate::console::Console;
use crate::options::{Plot, Save, TableFormat, check_outputs};
use output::Output;
use tuning::Tuning;

/// Learn each numeric column of a log as it streams, and report alarms at once
///
/// The detector is the one that runs on a microcontroller. Nothing alarms during training, and no
/// row's result depends on a later row. A fault is reported once, and stays in alarm while it lasts.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  learnlet watch examples/pump.csv --plot pump.svg --save pump.model"
)]
pub struct Args {
    /// A table or a log, also as gzip or WAV; `-` is standard input, which may be a live pipe
    #[arg(required_unless_present = "serial")]
    file: Option<PathBuf>,
    /// Read the board on this serial port, instead of a file
    #[arg(long, value_name = "PORT", conflicts_with = "file")]
    serial: Option<String>,
    /// The speed of the serial port
    #[arg(long, value_name = "N", default_value_t = 115_200, conflicts_with = "file")]
    baud: u32,
    /// How long a serial port that has gone is waited for
    #[arg(long, value_name = "SECONDS", default_value_t = 10, conflicts_with = "file")]
    reconnect: u64,
    /// Watch this column or sensor, by name or position [default: all that hold numbers]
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

pub fn run(args: Args, console: &Console) -> Result<()> {
    ensure!(!(args.scores && console.json), "--scores prints CSV, so it cannot go with --json");
    // Only the model may take the place of the one that it goes on from.
    check_outputs(&args.file, &[&args.save.save, &args.plot.plot, &args.readings])?;
    check_outputs(&args.model, &[&args.plot.plot, &args.readings])?;
    let model = match args
        .model
        .as_ref()
        .map(|path| Ok::<_, Error>((path, Model::open(path)?)))
        .transpose()?
    {
        Some((_, Model::Detector(monitor))) => Some(monitor),
        Some((path, other)) => {
            bail!("{}: the model is {}, not a detector", file::name(path), other.kind())
        }
        None => None,
    };
    let log = args.open()?;
    let options = Options {
        columns: args.column,
        table: args.format.options(),
        settings: args.tuning.settings(),
        model,
        freeze: args.freeze,
        accept_after: args.accept_after,
        scores: args.scores || console.json,
        save: args.save.save,
        plot: args.plot.plot,
        readings: args.readings,
    };
    let (mut output, is_live) = (Output::new(console, args.scores), log.is_live());
    match watch(log, &options, |event| output.print(event), console) {
        Ok(watched) => {
            if console.should_stop() && !is_live {
                console.note("stopped by a signal, before the end of the file");
            }
            Ok(output.finish(&watched.report)?)
        }
        Err(error) => {
            // The error says more than a failure to print could.
            let _ = output.abandon(&error.to_string());
            Err(Error::from(error).into())
        }
    }
}

impl Args {
    fn open(&self) -> Result<Stream> {
        match (&self.file, &self.serial) {
            (Some(path), _) => Ok(Stream::open(path)?),
            #[cfg(feature = "serial")]
            (_, Some(port)) => {
                Ok(Stream::serial(port, self.baud, std::time::Duration::from_secs(self.reconnect))?)
            }
            _ => bail!("this build has no serial ports; build it with the feature `serial`"),
        }
    }
}
