//! Settings in seconds and days, for readings that come at a known rate.

use core::time::Duration;

use super::{Config, count_of};

/// How fast readings come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    readings: u32,
    period: Duration,
}

impl Rate {
    /// This many readings a second.
    pub const fn hertz(readings: u32) -> Self {
        Self { readings, period: Duration::from_secs(1) }
    }

    /// One reading in each period.
    pub const fn every(period: Duration) -> Self {
        Self { readings: 1, period }
    }

    /// The readings in a span of time, rounded up, as [a count](count_of).
    pub const fn count(self, span: Duration) -> u32 {
        let (all, period) = (span.as_nanos() * self.readings as u128, self.period.as_nanos());
        let readings = all.div_ceil(if period == 0 { 1 } else { period });
        count_of(if readings > u64::MAX as u128 { u64::MAX } else { readings as u64 })
    }
}

/// The settings of a [`Config`] that are times. Each that is `None` stays at its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    /// The length of training.
    pub training: Option<Duration>,
    /// A stationary signal should raise at most one false alarm in this time.
    pub false_alarm_every: Option<Duration>,
    /// An episode is cleared after this long a calm.
    pub hold_off: Option<Duration>,
    /// A fault that has lasted this long is accepted as the new normal.
    pub accept_after: Option<Duration>,
}

impl Timing {
    /// Every setting at its default.
    pub const DEFAULT: Self =
        Self { training: None, false_alarm_every: None, hold_off: None, accept_after: None };
}

impl Config {
    /// The settings for readings that come at this rate. Call it in a `const`, since it divides in
    /// 128 bits.
    ///
    /// ```
    /// use core::time::Duration;
    /// use learnlet_core::detector::{Config, Rate, Timing, readings_in};
    ///
    /// const VIBRATION: Config = Config::at(Rate::hertz(48_000), Timing {
    ///     training: Some(Duration::from_mins(10)),
    ///     false_alarm_every: Some(Duration::from_hours(30 * 24)),
    ///     hold_off: Some(Duration::from_secs(5)),
    ///     ..Timing::DEFAULT
    /// });
    /// assert_eq!((VIBRATION.training, VIBRATION.hold_off), (28_800_000, 240_000));
    /// assert_eq!(readings_in(VIBRATION.false_alarm_one_in), 124_416_000_000);
    /// ```
    pub const fn at(rate: Rate, timing: Timing) -> Self {
        const fn count(rate: Rate, span: Option<Duration>, default: u32) -> u32 {
            match span {
                Some(span) => rate.count(span),
                None => default,
            }
        }
        let Self { training, false_alarm_one_in, hold_off, accept_after, .. } = Self::DEFAULT;
        Self {
            training: count(rate, timing.training, training),
            false_alarm_one_in: count(rate, timing.false_alarm_every, false_alarm_one_in),
            hold_off: count(rate, timing.hold_off, hold_off),
            accept_after: count(rate, timing.accept_after, accept_after),
            ..Self::DEFAULT
        }
    }
}
