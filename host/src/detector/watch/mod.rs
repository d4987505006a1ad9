//! Learning a log as it streams, and reporting its alarms at once.
//!
//! ```
//! use learnlet::detector::watch::{Event, Options, watch};
//! use learnlet::formats::stream::Stream;
//!
//! let log = "volts=3.3\n".repeat(1100) + "volts=2.9\n";
//! let (log, mut alarms) = (Stream::live(std::io::Cursor::new(log), "supply"), Vec::new());
//! let on_event = |event: Event| {
//!     if let Event::Raised(raised) = event {
//!         alarms.push(raised.to_string());
//!     }
//!     Ok(())
//! };
//! let watched = watch(log, &Options::default(), on_event, &())?;
//! assert_eq!(alarms, ["row 1101: volts = 2.9: value is low, expected 3.3"]);
//! assert_eq!((watched.report.rows, watched.monitor.channels().len()), (1101, 1));
//! # Ok::<(), learnlet::detector::Error>(())
//! ```

mod event;
mod keep;
mod report;
mod run;

use std::io;
use std::path::PathBuf;

use super::{Error, Monitor, Settings};
use crate::Observer;
use crate::formats::stream::Stream;
use crate::formats::table;
pub use event::{Cleared, Event, Place, Raised};
pub use report::{Column, Report};

/// The most values that are held in memory to be written as [`readings`](Options::readings).
pub(super) const MAX_READINGS: usize = 1 << 26;

/// What to watch, how, and what to keep of it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The columns or sensors, by name or position. If there are none, all that have readings.
    pub columns: Vec<String>,
    /// How to read the log, in place of what would be inferred.
    pub table: table::Options,
    /// The settings of a new detector.
    pub settings: Settings,
    /// A detector to go on from, with its own settings and channels.
    pub model: Option<Monitor>,
    /// Whether to learn nothing after training.
    pub freeze: bool,
    /// Takes a fault that has lasted this many rows as the new normal. Zero means never.
    pub accept_after: Option<u32>,
    /// Whether alarms get a score, and each row an [`Event::Row`] with its own. That takes time.
    pub scores: bool,
    /// Where to save the detector.
    pub save: Option<PathBuf>,
    /// Where to draw the signals and their alarms, as SVG.
    pub plot: Option<PathBuf>,
    /// Where to write the values as the integers that a device would read, a row a line.
    pub readings: Option<PathBuf>,
}

/// What a watch has learned, and its report.
#[derive(Clone, Debug)]
pub struct Watched {
    /// The detector.
    pub monitor: Monitor,
    /// What happened.
    pub report: Report,
}

/// Judges and learns each row of a log, and hands each [`Event`] to `on_event` as it happens.
///
/// It runs until the log ends or the `observer` asks it to stop. The outputs in the `options` are
/// written however it ends, an error included, and the detector of a live log is also saved at
/// intervals. If `on_event` fails, a live log ends there; a file is first learned to its end.
pub fn watch(
    log: Stream,
    options: &Options,
    on_event: impl FnMut(Event) -> io::Result<()>,
    observer: &dyn Observer,
) -> Result<Watched, Error> {
    run::run(log, options, on_event, observer)
}
