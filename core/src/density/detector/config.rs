//! The detector's settings.

use bytemuck::{Pod, Zeroable};

/// Ways to look at a signal. As a setting, the ones to learn; in a verdict, the ones that fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Views(u8);

bitflags::bitflags! {
    impl Views: u8 {
        /// The reading itself: spikes, dropouts, and values in the gap between two modes.
        const VALUE = 1;
        /// The short mean: small steps, and a state that is normal only in passing.
        const MEAN = 1 << 1;
        /// The long mean, which is learned in training and never after: slow ramps.
        const DRIFT = 1 << 2;
        /// The short-term RMS of the steps between readings: more noise or vibration, or less.
        const RMS = 1 << 3;
        /// The number of readings since the signal crossed its long mean, negative below it:
        /// a stuck sensor, or a missing cycle.
        const DWELL = 1 << 4;
        /// The reading less the long mean: a value that is normal only at other times.
        const RESIDUAL = 1 << 5;
    }
}

impl Views {
    /// The name of the first of these views, in lower case.
    pub const fn name(self) -> &'static str {
        match self.0.trailing_zeros() {
            0 => "value",
            1 => "mean",
            2 => "drift",
            3 => "rms",
            4 => "dwell",
            5 => "residual",
            _ => "none",
        }
    }
}

/// The detector's settings. Every value is valid; one past its stated range acts as the limit.
///
/// All times are in readings. For vibration at 10 kHz, for instance:
///
/// ```
/// use learnlet_core::density::Config;
///
/// const VIBRATION: Config = Config {
///     training: 600_000, // a minute
///     hold_off: 50_000,
///     short_log2: 8,     // 26 ms
///     long_log2: 17,     // 13 s
///     decimation: 15,
///     ..Config::DEFAULT
/// };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Config {
    /// The length of training, in which nothing alarms. It needs a few hundred readings.
    pub training: u32,
    /// At most one normal reading in this many should be in alarm. Detectors that share an alarm
    /// share its rate: multiply by their number.
    pub false_alarm_one_in: u32,
    /// After a report, no other is raised for this long, unless the alarm grows fourfold.
    pub hold_off: u32,
    /// Only one reading in this many is judged and learned; means and RMS take in all.
    pub decimation: u16,
    /// An alarm needs this many abnormal judged readings in a row.
    pub debounce: u8,
    /// The views that may fire.
    pub views: Views,
    /// The time constant of the short mean and the RMS is 2 to this power. At most 24.
    pub short_log2: u8,
    /// The time constant of the long mean is 2 to this power. At most 24.
    pub long_log2: u8,
    /// About 2 to this power judged readings are remembered, and always enough for the false-alarm
    /// rate. At most 24.
    pub memory_log2: u8,
    /// What happens after training.
    pub learning: Learning,
}

impl Config {
    /// Settings that suit most signals with up to a few readings a second.
    pub const DEFAULT: Self = Self {
        training: 1000,
        false_alarm_one_in: 1000,
        hold_off: 128,
        decimation: 1,
        debounce: 1,
        views: Views::all(),
        short_log2: 4,
        long_log2: 8,
        memory_log2: 16,
        learning: Learning::ON,
    };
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
    /// It learns, so what keeps happening becomes normal. Only drift is judged against training.
    pub const ON: Self = Self(0);
    /// It learns nothing after training. Its margins are wider, since they must hold for good.
    pub const FROZEN: Self = Self(1);

    pub(super) const fn is_frozen(self) -> bool {
        self.0 != Self::ON.0
    }
}
