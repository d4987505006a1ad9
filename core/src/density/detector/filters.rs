//! The running statistics that every view but the value is read from.

use bytemuck::{Pod, Zeroable};

use super::octaves::Octaves;
use super::{Config, Views};
use crate::density::Interval;

/// The longest time constant, as a power of two.
const MAX_TIME_LOG2: u8 = 24;
/// Wander is measured over about 2 to this power readings.
const WANDER_TIME_LOG2: u8 = 12;
/// Fine values stay within ±2^29, so that a difference of two, plus a remainder, fits in 32 bits.
const GUARD_BITS: u8 = 2;

/// An exponential mean that carries its rounding error forward, so that it has no dead band.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Mean {
    value: i32,
    remainder: i32,
}

impl Mean {
    #[inline]
    fn push(&mut self, input: i32, time_log2: u8) {
        let owed = self.remainder.wrapping_add(input.wrapping_sub(self.value));
        let step = owed.wrapping_shr(time_log2.into());
        self.value = self.value.wrapping_add(step);
        self.remainder = owed.wrapping_sub(step.wrapping_shl(time_log2.into()));
    }
}

/// An exponential mean of squares, below 2^60. Two words, low first, keep the alignment at 4.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
struct MeanSquare([u32; 2]);

impl MeanSquare {
    fn push(&mut self, input: i32, time_log2: u8) {
        let (mean, input): (i64, _) = (bytemuck::must_cast(self.0), i64::from(input));
        let step = (input * input).wrapping_sub(mean) >> (time_log2 % 32);
        self.0 = bytemuck::must_cast(mean.wrapping_add(step));
    }

    fn root(self) -> Octaves {
        let [low, high] = self.0;
        let (top, dropped) = if high == 0 { (low, 0) } else { (high << 4 | low >> 28, 28) };
        (Octaves::of(top) + Octaves::whole(dropped)).times(8)
    }
}

/// The unit of the means, the RMS and the residual: a mean of small counts needs fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct FineUnit {
    /// The reading at which the short and the long mean are zero.
    pub origin: i32,
    /// A step of one in the readings is 2 to this power in fine units.
    pub gain_log2: i8,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Filters {
    /// Readings are clamped to this, so that a glitch weighs no more than a normal extreme.
    pub clamp: Interval,
    origin: i32,
    /// The latest reading, in fine units.
    latest: i32,
    short: Mean,
    long: Mean,
    about_short: MeanSquare,
    about_long: MeanSquare,
    about_latest: MeanSquare,
    dwell: i32,
    /// The number of readings until the short statistics mean something again.
    settling: u32,
    shift: u8,
    short_log2: u8,
    /// It grows with the readings, so that a young long mean is about the mean of all there is.
    long_log2: u8,
    wander_log2: u8,
}

impl Filters {
    pub const ZERO: Self = bytemuck::must_cast([0u8; size_of::<Self>()]);

    /// Centres the fine unit on the first level set, and leaves the signal room to grow.
    pub fn start(&mut self, median: i32, config: &Config) {
        let width_log2 = Octaves::of(self.clamp.width()).0 >> 8;
        self.shift = (18 - width_log2).clamp(0, 10) as u8;
        self.origin = median;
        self.short_log2 = config.short_log2.min(MAX_TIME_LOG2);
        self.restart();
    }

    /// Forgets the recent past. The long mean stays: a new one would be too noisy to judge.
    pub fn restart(&mut self) {
        self.dwell = 0;
        self.settling = 3u32.wrapping_shl(self.short_log2.into());
    }

    pub fn is_settled(&self) -> bool {
        self.settling == 0
    }

    pub fn unit(&self) -> FineUnit {
        FineUnit {
            origin: self.origin,
            gain_log2: self.shift.wrapping_sub(GUARD_BITS).cast_signed(),
        }
    }

    /// How much further the signal strays from its long mean than independent readings with the
    /// same steps would: the root of the von Neumann ratio, inverted. Zero for white noise.
    pub fn wander(&self) -> Octaves {
        self.about_long.root() - self.about_latest.root() + Octaves::whole(1).times(8)
    }

    /// Lengthens the time constants that have seen enough readings for that.
    pub fn age(&mut self, readings: u32, config: &Config) {
        let age_log2 = (Octaves::of(readings).0 >> 8) as u8;
        self.long_log2 = age_log2.min(config.long_log2).min(MAX_TIME_LOG2);
        self.wander_log2 = age_log2.min(WANDER_TIME_LOG2);
    }

    /// Takes in a reading. Wander is measured only in `training`; the long mean can be held.
    #[inline]
    pub fn push(&mut self, reading: i32, training: bool, hold_long: bool) {
        let limit = i32::MAX.wrapping_shr(self.shift.into());
        let offset = self.clamp.nearest(reading).saturating_sub(self.origin);
        let fine = offset.min(limit).max(!limit).wrapping_shl(self.shift.into()) >> GUARD_BITS;
        let residual = fine.wrapping_sub(self.long.value);
        if training {
            self.about_long.push(residual, self.wander_log2);
            self.about_latest.push(fine.wrapping_sub(self.latest), self.wander_log2);
        }
        self.latest = fine;
        self.about_short.push(fine.wrapping_sub(self.short.value), self.short_log2);
        self.short.push(fine, self.short_log2);
        if !hold_long {
            self.long.push(fine, self.long_log2);
        }
        self.settling = self.settling.saturating_sub(1);

        // A reading on the long mean counts for neither side, or a constant would dwell for ever.
        let side = residual.signum();
        let crossed = self.dwell.wrapping_mul(side) < 0;
        self.dwell = if crossed { 0 } else { self.dwell }.saturating_add(side);
    }

    /// The value of one view. The RMS is within 7% of the true root.
    #[inline]
    pub fn show(&self, view: Views) -> i32 {
        match view {
            Views::MEAN => self.short.value,
            Views::DRIFT => self.long.value,
            Views::RMS => self.about_short.root().power().cast_signed(),
            Views::DWELL => self.dwell,
            _ => self.latest.wrapping_sub(self.long.value),
        }
    }
}
