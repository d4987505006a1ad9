//! Why a detector cannot be set up, fed or deployed.

use std::io;

use learnlet_core::detector::{MAX_BINS, MIN_BINS};

use super::settings::LOWEST_RATE;
use super::watch::MAX_READINGS;
use crate::formats::{self, file, table};

/// Why a detector cannot be set up, fed or deployed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The rate is no probability, or too low for a detector's 32 bits.
    #[error("the false-alarm rate must be at least {LOWEST_RATE:e} and below 1, not {0}")]
    Rate(f64),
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
        readings: u32,
    },
    /// Nothing was there to judge.
    #[error("{table}: there is no number in column {column:?}")]
    NoNumbers {
        /// The input.
        table: String,
        /// The column's name.
        column: String,
    },
    /// The log is too long to be written as a device's readings.
    #[error("at most {MAX_READINGS} values can be written as readings")]
    TooManyReadings,
    /// The log cannot be read, or an output cannot be written.
    #[error(transparent)]
    Format(#[from] formats::Error),
    /// The caller's handler of events failed.
    #[error(transparent)]
    Output(io::Error),
}

impl From<table::Error> for Error {
    fn from(error: table::Error) -> Self {
        Self::Format(error.into())
    }
}

impl From<file::Error> for Error {
    fn from(error: file::Error) -> Self {
        Self::Format(error.into())
    }
}
