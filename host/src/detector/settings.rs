//! What a monitor can be told.

use learnlet_core::detector::{Config, DEFAULT_BINS, MAX_BINS, MAX_VIEWS, MIN_BINS, Shape};

use super::Units;

/// The lowest false-alarm rate that can be asked for.
const LOWEST_RATE: f64 = 1e-9;

/// Why a monitor cannot be set up or deployed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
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
}

/// The settings of a [`Monitor`](super::Monitor).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The settings of each channel's detector, but for its false-alarm rate.
    pub config: Config,
    /// A cap on the share of stationary rows on which any channel is in alarm.
    pub false_alarms: f64,
    /// The number of bins in the sketch of the value.
    pub bins: usize,
    /// The conversion to readings. By default each channel chooses its own from what it has seen.
    pub units: Option<Units>,
}

impl Default for Settings {
    fn default() -> Self {
        let config = Config::DEFAULT;
        let false_alarms = f64::from(config.false_alarm_one_in).recip();
        Self { config, false_alarms, bins: DEFAULT_BINS, units: None }
    }
}

impl Settings {
    /// The configuration and the room for each of `channels` detectors, which share the rate.
    pub(super) fn for_each_of(&self, channels: usize) -> Result<(Config, Shape), Error> {
        if !(LOWEST_RATE..1.0).contains(&self.false_alarms) {
            return Err(Error::Rate(self.false_alarms));
        }
        let is_sound =
            |Units { offset, scale }| offset.is_finite() && scale.is_finite() && scale > 0.0;
        if !self.units.is_none_or(is_sound) {
            return Err(Error::Units);
        }
        // A cap only ever widens the margins, so one above the default acts as that.
        let cap = self.false_alarms.min(Self::default().false_alarms);
        let false_alarm_one_in = (channels as f64 / cap).round() as u32;
        let room = Shape::new(MAX_VIEWS, self.bins).ok_or(Error::Bins(self.bins))?;
        Ok((Config { false_alarm_one_in, ..self.config }, room))
    }
}
