//! The detector's settings and sizes.

use learnlet_core::density::detector::{self, Learning, Shape};
use learnlet_core::density::{self, Views};
use learnlet_core::model;

use crate::boundary::output;
use crate::status::{Status, status};

/// The reading itself: spikes, dropouts, and values in the gap between two modes.
pub const LEARNLET_VIEW_VALUE: u8 = 1;
/// The short mean: small steps.
pub const LEARNLET_VIEW_MEAN: u8 = 2;
/// The long mean, as it was in training: slow ramps.
pub const LEARNLET_VIEW_DRIFT: u8 = 4;
/// The short-term RMS: more noise or less.
pub const LEARNLET_VIEW_RMS: u8 = 8;
/// The time since the signal crossed its long mean: a stuck sensor, or a missing cycle.
pub const LEARNLET_VIEW_DWELL: u8 = 16;
/// The reading less the long mean: a value that is normal only at other times.
pub const LEARNLET_VIEW_RESIDUAL: u8 = 32;

/// The number of views that there are, which the default configuration all uses.
pub const LEARNLET_MAX_VIEWS: usize = 6;
/// The fewest bins for a view.
pub const LEARNLET_MIN_BINS: usize = 4;
/// The bins for a view that `learnlet watch` uses.
pub const LEARNLET_DEFAULT_BINS: usize = 16;
/// The most bins for a view.
pub const LEARNLET_MAX_BINS: usize = 128;
/// The most intervals in a view's region.
pub const LEARNLET_MAX_INTERVALS: usize = 4;

pub const LEARNLET_STATE_WORDS: usize = 29;
pub const LEARNLET_FILTER_WORDS: usize = 27;
pub const LEARNLET_VIEW_WORDS: usize = 15;
pub const LEARNLET_BIN_WORDS: usize = 3;
pub const LEARNLET_ENVELOPE_WORDS: usize = 5;

// cbindgen can copy only literals, so the compiler holds each to the core's value.
const _: () = {
    assert!(LEARNLET_VIEW_VALUE == Views::VALUE.bits() && LEARNLET_VIEW_MEAN == Views::MEAN.bits());
    assert!(LEARNLET_VIEW_DRIFT == Views::DRIFT.bits() && LEARNLET_VIEW_RMS == Views::RMS.bits());
    assert!(LEARNLET_VIEW_DWELL == Views::DWELL.bits());
    assert!(LEARNLET_VIEW_RESIDUAL == Views::RESIDUAL.bits());
    assert!(LEARNLET_MAX_VIEWS == detector::MAX_VIEWS && LEARNLET_MIN_BINS == detector::MIN_BINS);
    assert!(LEARNLET_DEFAULT_BINS == detector::DEFAULT_BINS);
    assert!(LEARNLET_MAX_BINS == detector::MAX_BINS);
    assert!(LEARNLET_MAX_INTERVALS == detector::MAX_INTERVALS);
    assert!(LEARNLET_ENVELOPE_WORDS == model::size_in_words(0, 0));

    let mut each = 0;
    while let Some(shape) =
        Shape::new(1 + each % LEARNLET_MAX_VIEWS, LEARNLET_MIN_BINS + each / LEARNLET_MAX_VIEWS)
    {
        let (views, bins) = (shape.views(), shape.bins());
        let fixed = LEARNLET_STATE_WORDS + if views > 1 { LEARNLET_FILTER_WORDS } else { 0 };
        let words =
            fixed + views * (LEARNLET_VIEW_WORDS + LEARNLET_BIN_WORDS * bins) + bins.div_ceil(4);
        assert!(words == shape.words(), "LEARNLET_DETECTOR_WORDS is out of date");
        each += 1;
    }
};

/// The detector's settings. Every value is valid; one past its range acts as the limit.
/// Times are in readings.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Config {
    /// The length of training, in which nothing alarms.
    pub training: u32,
    /// At most one normal reading in this many should be in alarm. Detectors that share an alarm
    /// share its rate: multiply by their number.
    pub false_alarm_one_in: u32,
    /// After a report, no other is raised for this long, unless the alarm grows fourfold.
    pub hold_off: u32,
    /// Only one reading in this many is judged and learned.
    pub decimation: u16,
    /// An alarm needs this many abnormal judged readings in a row.
    pub debounce: u8,
    /// The LEARNLET_VIEW bits of the views that may fire.
    pub views: u8,
    /// The time constant of the short mean and the RMS is 2 to this power, up to 24.
    pub short_log2: u8,
    /// The time constant of the long mean is 2 to this power, up to 24.
    pub long_log2: u8,
    /// About 2 to this power judged readings are remembered, up to 24.
    pub memory_log2: u8,
    /// Whether nothing is learned after training.
    pub frozen: bool,
}

pub(crate) fn learning(frozen: bool) -> Learning {
    if frozen { Learning::FROZEN } else { Learning::ON }
}

impl From<Config> for density::Config {
    fn from(config: Config) -> Self {
        Self {
            training: config.training,
            false_alarm_one_in: config.false_alarm_one_in,
            hold_off: config.hold_off,
            decimation: config.decimation,
            debounce: config.debounce,
            views: Views::from_bits_truncate(config.views),
            short_log2: config.short_log2,
            long_log2: config.long_log2,
            memory_log2: config.memory_log2,
            learning: learning(config.frozen),
        }
    }
}

/// Fills in the settings that `learnlet watch` uses by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_default_config(config: *mut Config) -> Status {
    let usual = density::Config::DEFAULT;
    status(|| {
        unsafe { output(config) }?.write(Config {
            training: usual.training,
            false_alarm_one_in: usual.false_alarm_one_in,
            hold_off: usual.hold_off,
            decimation: usual.decimation,
            debounce: usual.debounce,
            views: usual.views.bits(),
            short_log2: usual.short_log2,
            long_log2: usual.long_log2,
            memory_log2: usual.memory_log2,
            frozen: usual.learning != Learning::ON,
        });
        Ok(())
    })
}
