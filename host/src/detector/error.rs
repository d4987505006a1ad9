//! Why a detector cannot be set up, fed or deployed.

use itertools::Itertools;
use learnlet_core::detector::{MAX_BINS, MAX_READINGS as MAX_ROWS, MIN_BINS, Views};

use super::settings::LOWEST_RATE;

/// Why a detector cannot be set up, fed or deployed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rate is no probability, or too low for a detector to count.
    #[error("the false-alarm rate must be at least {LOWEST_RATE:e} and below 1, not {0}")]
    Rate(f64),
    /// Text is no [`Span`](super::Span).
    #[error(
        "expected a number of rows, or a time such as 90s, 15min, 12h, 3d or 1month, not {0:?}"
    )]
    Span(String),
    /// Text is no [`FalseAlarms`](super::FalseAlarms).
    #[error("expected a share of the rows such as 0.001, or a rate such as 1/month, not {0:?}")]
    FalseAlarms(String),
    /// A length is beyond what a detector counts.
    #[error("{0} rows are too many: a detector counts up to {MAX_ROWS}")]
    TooLong(u64),
    /// A training has no length.
    #[error("training needs some rows")]
    NoTraining,
    /// A word is the name of no view.
    #[error("there is no view {0:?}; the views are {names}", names = Views::all().iter().map(Views::name).join(", "))]
    View(String),
    /// A time constant is not one that a detector can have.
    #[error("expected a power of two, up to 16777216, not {0}")]
    TimeConstant(u32),
    /// A row does not have a value for each channel.
    #[error("the row has {values} values, but must have {channels}")]
    RowLength {
        /// Its values.
        values: usize,
        /// The detector's channels.
        channels: usize,
    },
    /// The rows in a second are no positive number.
    #[error("the rate of the rows must be above zero, not {0}")]
    RowRate(f64),
    /// A setting is a time, but the log has none.
    #[error(
        "a setting is given as a time, but the log has no times in a known unit, and its rate is not given"
    )]
    NoRate,
    /// A threshold is not among the scores.
    #[error("the threshold must be above 0 and at most 1, not {0}")]
    Threshold(f32),
    /// The detector has no room for a threshold.
    #[error("a threshold needs more views than the value")]
    NoRoomForThreshold,
    /// Changing the settings would leave a view that can never be learned.
    #[error(
        "column {0:?} is frozen, so it cannot learn the views that other time constants, decimation or views need"
    )]
    Frozen(String),
    /// A fleet has no unit, or a watch no log.
    #[error("there is nothing to learn from")]
    NoUnits,
    /// A model's columns are not the fleet's.
    #[error("it has the columns {found}, but the models before it have {expected}")]
    OtherColumns {
        /// The names of its columns.
        found: String,
        /// The names of the fleet's.
        expected: String,
    },
    /// A model's views measure other things than the fleet's.
    #[error(
        "its column {0:?} has other time constants or another decimation than in the models before it"
    )]
    OtherTimeScales(String),
    /// Only some models of a fleet have names and units.
    #[error(
        "a model from a device has no names or units, so it cannot be merged with one that has"
    )]
    MixedUnits,
    /// The model that should give the names and units is of another device.
    #[error("it has {found} channels, but the model with the units has {expected}")]
    OtherChannels {
        /// Its channels.
        found: usize,
        /// Those of the model with the units.
        expected: usize,
    },
    /// A model from a device was given a log that is not in the device's counts.
    #[error(
        "the model comes from a device and has no units, and {0} does not seem to hold that device's counts"
    )]
    NotCounts(String),
    /// A number of rows is out of its range.
    #[error("the {setting} must be from 1 to {most}, not {value}")]
    Count {
        /// What it sets.
        setting: &'static str,
        /// The number that was given.
        value: u32,
        /// The largest that is allowed.
        most: u32,
    },
    /// A sketch cannot have that many bins.
    #[error("the sketch has {MIN_BINS} to {MAX_BINS} bins, not {0}")]
    Bins(usize),
    /// The conversion would lose every reading.
    #[error("the scale must be positive, and both it and the offset finite")]
    Units,
    /// A channel would pass every value.
    #[error(
        "column {column:?} is not trained: it has had {readings} readings, too few to judge any. Train on more rows, or without that column"
    )]
    Untrained {
        /// The channel's name.
        column: String,
        /// The readings that it has had.
        readings: u64,
    },
    /// Nothing was there to judge.
    #[error("{table}: there is no number in column {column:?}")]
    NoNumbers {
        /// The input.
        table: String,
        /// The column's name.
        column: String,
    },
}
