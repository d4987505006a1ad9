//! The detector's settings and sizes.

use learnlet_core::detector::{self, Learning, Shape, Views};
use learnlet_core::model;

use crate::boundary::output;
use crate::status::{Status, status};

/// The reading itself: spikes, dropouts, and values in the gap between two modes.
pub const LEARNLET_VIEW_VALUE: u16 = 1;
/// The short mean: small steps.
pub const LEARNLET_VIEW_MEAN: u16 = 2;
/// The long mean: slow ramps.
pub const LEARNLET_VIEW_DRIFT: u16 = 4;
/// The short-term RMS: more noise or less.
pub const LEARNLET_VIEW_RMS: u16 = 8;
/// The time since the signal crossed its long mean: a missing cycle.
pub const LEARNLET_VIEW_DWELL: u16 = 16;
/// The reading less the long mean: a value that is normal only at other times.
pub const LEARNLET_VIEW_RESIDUAL: u16 = 32;
/// The time since the value last changed: a stuck sensor.
pub const LEARNLET_VIEW_STUCK: u16 = 64;
/// In a group, the reading less what the other channels predict for it.
pub const LEARNLET_VIEW_MISFIT: u16 = 128;
/// The short mean of the misfit: channels that have drifted apart.
pub const LEARNLET_VIEW_BIAS: u16 = 256;
/// At each octave, the error of a linear predictor: a wrong beat, a spike on a slope.
pub const LEARNLET_VIEW_MISS: u16 = 512;
/// The miss over the usual size of the latest misses: a jolt in a quiet stretch.
pub const LEARNLET_VIEW_SURPRISE: u16 = 1024;
/// The mean size of about the last 8 misses: a burst of noise, or a lull.
pub const LEARNLET_VIEW_UNREST: u16 = 2048;
/// The mean size of about the last 64 misses: more noise, less, or another rhythm.
pub const LEARNLET_VIEW_NOISE: u16 = 4096;
/// The mean size of about the last 256 steps of an octave: vibration, by frequency.
pub const LEARNLET_VIEW_BAND: u16 = 8192;
/// The samples of the slow octaves: a state that lasts too long.
pub const LEARNLET_VIEW_LEVEL: u16 = 16384;
/// The number of readings in a row that were missing: a dead sensor.
pub const LEARNLET_VIEW_MISSING: u16 = 32768;
/// The views that need no octaves. They fit in room for 9 views, which with 12 bins is 1 KiB.
pub const LEARNLET_COMPACT_VIEWS: u16 = 33279;

/// The room for every view at every octave, which the default configuration needs. The views up to
/// LEARNLET_VIEW_BIAS take one place each, and those from MISS to LEVEL take 44 together.
pub const LEARNLET_MAX_VIEWS: usize = 53;
/// The fewest bins in the sketch of the value.
pub const LEARNLET_MIN_BINS: usize = 4;
/// The bins that `learnlet watch` uses.
pub const LEARNLET_DEFAULT_BINS: usize = 16;
/// The most bins.
pub const LEARNLET_MAX_BINS: usize = 128;
/// The most intervals in a view's region.
pub const LEARNLET_MAX_INTERVALS: usize = 4;

pub const LEARNLET_STATE_WORDS: usize = 35;
pub const LEARNLET_FILTER_WORDS: usize = 59;
pub const LEARNLET_VIEW_WORDS: usize = 14;
pub const LEARNLET_BIN_WORDS: usize = 3;
pub const LEARNLET_ENVELOPE_WORDS: usize = 5;

// cbindgen can copy only literals, so the compiler holds each to the core's value.
const _: () = {
    let views = [
        (LEARNLET_VIEW_VALUE, Views::VALUE),
        (LEARNLET_VIEW_MEAN, Views::MEAN),
        (LEARNLET_VIEW_DRIFT, Views::DRIFT),
        (LEARNLET_VIEW_RMS, Views::RMS),
        (LEARNLET_VIEW_DWELL, Views::DWELL),
        (LEARNLET_VIEW_RESIDUAL, Views::RESIDUAL),
        (LEARNLET_VIEW_STUCK, Views::STUCK),
        (LEARNLET_VIEW_MISFIT, Views::MISFIT),
        (LEARNLET_VIEW_BIAS, Views::BIAS),
        (LEARNLET_VIEW_MISS, Views::MISS),
        (LEARNLET_VIEW_SURPRISE, Views::SURPRISE),
        (LEARNLET_VIEW_UNREST, Views::UNREST),
        (LEARNLET_VIEW_NOISE, Views::NOISE),
        (LEARNLET_VIEW_BAND, Views::BAND),
        (LEARNLET_VIEW_LEVEL, Views::LEVEL),
        (LEARNLET_VIEW_MISSING, Views::MISSING),
    ];
    let mut each = 0;
    while each < views.len() {
        assert!(views[each].0 == views[each].1.bits());
        each += 1;
    }
    assert!(LEARNLET_COMPACT_VIEWS == (LEARNLET_VIEW_MISS - 1) | LEARNLET_VIEW_MISSING);
    assert!(LEARNLET_MAX_VIEWS == detector::MAX_VIEWS && LEARNLET_MIN_BINS == detector::MIN_BINS);
    assert!(LEARNLET_DEFAULT_BINS == detector::DEFAULT_BINS);
    assert!(LEARNLET_MAX_BINS == detector::MAX_BINS);
    assert!(LEARNLET_MAX_INTERVALS == detector::MAX_INTERVALS);
    assert!(LEARNLET_ENVELOPE_WORDS == model::size_in_words(0, 0));

    each = 0;
    while let Some(shape) =
        Shape::new(1 + each % LEARNLET_MAX_VIEWS, LEARNLET_MIN_BINS + each / LEARNLET_MAX_VIEWS)
    {
        let (views, bins) = (shape.views(), shape.bins());
        let fixed = LEARNLET_STATE_WORDS + if views > 1 { LEARNLET_FILTER_WORDS } else { 0 };
        let words = fixed + views * LEARNLET_VIEW_WORDS + bins * LEARNLET_BIN_WORDS;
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
    /// At most one reading in this many of a stationary signal should be in alarm. Detectors that
    /// share an alarm share its rate: multiply by their number.
    pub false_alarm_one_in: u32,
    /// An episode is cleared after this many calm readings. Reports are at least this far apart,
    /// unless the alarm grows fourfold.
    pub hold_off: u32,
    /// A fault that has lasted this long is accepted as the new normal. Zero means never.
    pub accept_after: u32,
    /// Only one reading in this many is judged and learned.
    pub decimation: u16,
    /// An alarm needs this many abnormal judged readings in a row.
    pub debounce: u8,
    /// The LEARNLET_VIEW bits of the views that may fire.
    pub views: u16,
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

impl From<Config> for detector::Config {
    fn from(config: Config) -> Self {
        Self {
            training: config.training,
            false_alarm_one_in: config.false_alarm_one_in,
            hold_off: config.hold_off,
            accept_after: config.accept_after,
            decimation: config.decimation.into(),
            debounce: config.debounce.into(),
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
    let usual = detector::Config::DEFAULT;
    status(|| {
        unsafe { output(config) }?.write(Config {
            training: usual.training,
            false_alarm_one_in: usual.false_alarm_one_in,
            hold_off: usual.hold_off,
            accept_after: usual.accept_after,
            decimation: usual.decimation as u16,
            debounce: usual.debounce as u8,
            views: usual.views.bits(),
            short_log2: usual.short_log2,
            long_log2: usual.long_log2,
            memory_log2: usual.memory_log2,
            frozen: usual.learning != Learning::ON,
        });
        Ok(())
    })
}
