//! The detector's settings.

use bytemuck::{Pod, Zeroable};

use super::{Views, count_of, readings_in};

/// The detector's settings. Every value is valid; one past its stated range acts as the limit.
///
/// All times are in readings, and [`count_of`] gives those of over four thousand million.
/// [`Config::at`] takes them in seconds or days. For vibration at 10 kHz, for instance:
///
/// ```
/// use learnlet_core::detector::Config;
///
/// const VIBRATION: Config = Config {
///     training: 600_000, // a minute
///     hold_off: 50_000,  // five seconds
///     ..Config::DEFAULT
/// };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Config {
    /// The length of training, in which nothing alarms. It needs a few hundred readings.
    pub training: u32,
    /// At most one reading in this many of a stationary signal should be in alarm. Above 1,000,
    /// every margin widens with it. It is a cap: most signals alarm far less.
    pub false_alarm_one_in: u32,
    /// An episode is cleared after this many calm readings. Reports are at least this far apart,
    /// unless the alarm grows fourfold, or a reading lies far beyond all before it.
    pub hold_off: u32,
    /// A fault that has lasted this long is [accepted](super::BorrowedDetector::accept) as the
    /// new normal. Zero means never.
    pub accept_after: u32,
    /// Only one reading in this many is judged and learned; the means and the RMS take in all.
    /// At most 65,535.
    pub decimation: u32,
    /// An alarm needs this many abnormal judged readings in a row. At most 255.
    pub debounce: u16,
    /// The views that may fire.
    pub views: Views,
    /// The time constant of the short mean and the RMS is 2 to this power. At most 24.
    pub short_log2: u8,
    /// The time constant of the long mean is 2 to this power. At most 24.
    pub long_log2: u8,
    /// What has not been seen for about 2 to this power judged readings is forgotten. From 24 on,
    /// nothing is.
    pub memory_log2: u8,
    /// What happens after training.
    pub learning: Learning,
}

/// The longest time constant, as a power of two.
pub(super) const MAX_TIME_LOG2: u8 = 24;

impl Config {
    /// Settings that suit most signals, whatever their rate.
    pub const DEFAULT: Self = Self {
        training: 1000,
        false_alarm_one_in: 1000,
        hold_off: 128,
        accept_after: 0,
        decimation: 1,
        debounce: 1,
        views: Views::all(),
        short_log2: 4,
        long_log2: 8,
        memory_log2: MAX_TIME_LOG2,
        learning: Learning::ON,
    };

    /// These settings for each of several channels, which share the false-alarm rate.
    #[must_use]
    pub const fn shared_by(self, channels: usize) -> Self {
        let one_in = readings_in(self.false_alarm_one_in).saturating_mul(channels as u64);
        Self { false_alarm_one_in: count_of(one_in), ..self }
    }

    /// The readings that each judged one stands for.
    #[inline(always)]
    pub(super) fn stride(&self) -> u32 {
        self.decimation.clamp(1, u16::MAX.into())
    }

    /// `memory_log2`, if anything is ever forgotten.
    pub(super) fn forgets_after_log2(&self) -> Option<u8> {
        Some(self.memory_log2).filter(|&memory| memory < MAX_TIME_LOG2)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Whether a trained detector learns from what it judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Learning(u8);

impl Learning {
    /// It goes on learning from normal readings, so that its margins narrow and slower views
    /// come into use. It never learns from a lasting fault.
    pub const ON: Self = Self(0);
    /// It learns nothing after training. Training gives it wider margins, which must hold for good.
    pub const FROZEN: Self = Self(1);

    pub(super) const fn is_frozen(self) -> bool {
        self.0 != Self::ON.0
    }
}
