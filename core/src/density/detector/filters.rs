//! The running statistics that every view but the value is read from.

use core::mem;

use bytemuck::{Pod, Zeroable};

use super::octaves::Octaves;
use super::{Config, Views};
use crate::density::Interval;

/// The longest time constant, as a power of two.
const MAX_TIME_LOG2: u8 = 24;
/// Wander is measured over about 2 to this power samples.
const WANDER_TIME_LOG2: u8 = 10;
/// Fine values stay within ±2^29, so that a difference of two, plus a remainder, fits in 32 bits.
const FINE_LIMIT: u32 = 1 << 29;

/// An exponential mean that carries its rounding error forward, so that it has no dead band.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Mean {
    value: i32,
    remainder: i32,
}

impl Mean {
    /// Takes in an input, given as its `deviation` from the mean.
    #[inline]
    fn push(&mut self, deviation: i32, time_log2: u8) {
        let owed = self.remainder.wrapping_add(deviation);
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
    /// [`push`](Self::push) as a call, where flash counts for more than time.
    #[inline(never)]
    fn sample(&mut self, input: i32, time_log2: u8) {
        self.push(input, time_log2);
    }

    #[inline(always)]
    fn push(&mut self, input: i32, time_log2: u8) {
        // Fine units nearly always allow the short product, which spares a Cortex-M0 a call.
        let size = input.unsigned_abs();
        let square =
            if size >> 16 == 0 { (size * size).into() } else { i64::from(size) * i64::from(size) };
        let mean: i64 = bytemuck::must_cast(self.0);
        self.0 =
            bytemuck::must_cast(mean.wrapping_add(square.wrapping_sub(mean) >> (time_log2 % 32)));
    }

    #[inline(never)]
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
    shift: u8,
    short_log2: u8,
    /// It grows with the age, so that a young long mean is about the mean of all there is.
    long_log2: u8,
    age_log2: u8,
    /// While this is not zero, the long mean stands still.
    holds_long: u32,
    /// Readings are clamped to this, so that a glitch weighs no more than a normal extreme.
    clamp: Interval,
    origin: i32,
    /// The latest reading in fine units, and the step to it.
    latest: i32,
    step: i32,
    short: Mean,
    long: Mean,
    dwell: i32,
    /// Counts down to one while the short statistics settle. Zero before the filters start.
    settling: u32,
    /// The hulls of the mean, the dwell and the residual, and the steps that the RMS is used to.
    watched: [Interval; 4],
    recent_steps: MeanSquare,
    /// The two parts of the wander, over all of training.
    steps: MeanSquare,
    residuals: MeanSquare,
}

impl Filters {
    pub const NEW: Self =
        Self { watched: [Interval::ALL; 4], ..bytemuck::must_cast([0u8; size_of::<Self>()]) };

    /// The first time, centres the fine unit on a level set, with room for the signal to grow.
    /// Returns whether it is the first time.
    pub fn start(&mut self, median: i32, width: Octaves, config: &Config) -> bool {
        let is_first = self.settling == 0;
        if is_first {
            self.shift = (14 - (width.0 >> 8)).clamp(0, 8) as u8;
            self.origin = median;
            self.short_log2 = config.short_log2.min(MAX_TIME_LOG2);
            self.settling = self.settling_time();
        }
        is_first
    }

    pub fn clamp(&self) -> Interval {
        self.clamp
    }

    /// Clamps readings to this from now on, or to as much of it as fine units reach.
    pub fn set_clamp(&mut self, wanted: Interval) {
        let reach = FINE_LIMIT.wrapping_shr(self.shift.into());
        let reach = Interval::point(self.origin).widened(reach, reach);
        self.clamp = reach.clamp(wanted);
    }

    /// Forgets the recent past. The long mean stays: a new one would be too noisy to judge.
    pub fn restart(&mut self) {
        self.dwell = 0;
        if self.settling != 0 {
            self.settling = self.settling_time();
        }
    }

    fn settling_time(&self) -> u32 {
        3u32.wrapping_shl(self.short_log2.into())
    }

    /// Lets the time of some readings pass.
    #[inline]
    pub fn settle(&mut self, readings: u16) {
        if self.settling > 1 {
            self.settling = self.settling.saturating_sub(readings.into()).max(1);
        }
    }

    /// Whether the filters have started, and the short statistics have settled since.
    pub fn is_settled(&self) -> bool {
        self.settling == 1
    }

    pub fn unit(&self) -> FineUnit {
        FineUnit { origin: self.origin, gain_log2: self.shift.cast_signed() }
    }

    /// How much further the signal strays from its long mean than independent readings with the
    /// same steps would: the root of the von Neumann ratio, inverted. Zero for white noise.
    pub fn wander(&self) -> Octaves {
        self.residuals.root() - self.steps.root() + Octaves::whole(1).times(8)
    }

    /// Stops the long mean, or lets it go on.
    #[inline]
    pub fn hold_long(&mut self, holds: bool) {
        self.holds_long = holds.into();
    }

    /// Makes [`push`](Self::push) look out for this view leaving this hull.
    #[inline(never)]
    pub fn watch(&mut self, view: Views, hull: Interval) {
        match view {
            Views::MEAN => self.watched[0] = hull,
            Views::DWELL => self.watched[1] = hull,
            Views::RESIDUAL => self.watched[2] = hull,
            Views::RMS => {
                let step = hull.high.wrapping_mul(2);
                self.watched[3] = Interval { low: step.wrapping_neg(), high: step };
            }
            _ => {}
        }
    }

    /// Lengthens the long mean as the `readings` of training allow, and samples the wander.
    pub fn train(&mut self, readings: u32, config: &Config) {
        if readings.wrapping_shr(self.age_log2.into()) > 1 {
            self.age_log2 = self.age_log2.wrapping_add(1);
            self.long_log2 = self.age_log2.min(config.long_log2).min(MAX_TIME_LOG2);
        }
        let time_log2 = self.age_log2.min(WANDER_TIME_LOG2);
        self.residuals.sample(self.latest.wrapping_sub(self.long.value), time_log2);
        self.steps.sample(self.step, time_log2);
    }

    /// Takes in a reading. Returns whether the views that move fast are all within their hulls.
    #[inline(never)]
    pub fn push(&mut self, reading: i32) -> bool {
        let fine =
            self.clamp.nearest(reading).wrapping_sub(self.origin).wrapping_shl(self.shift.into());
        self.step = fine.wrapping_sub(mem::replace(&mut self.latest, fine));
        self.short.push(fine.wrapping_sub(self.short.value), self.short_log2);
        self.recent_steps.push(self.step, self.short_log2);

        let residual = self.latest.wrapping_sub(self.long.value);
        if self.holds_long == 0 {
            self.long.push(residual, self.long_log2);
        }
        // A reading on the long mean is on neither side, or a constant would dwell for ever.
        let side = residual >> 31 | 1;
        self.dwell = match residual {
            0 => 0,
            _ if self.dwell ^ side < 0 => side,
            _ => self.dwell.wrapping_add(side),
        };
        let [mean, dwell, residual, step] = &self.watched;
        residual.contains(self.residual())
            && step.contains(self.step)
            && dwell.contains(self.dwell)
            && mean.contains(self.short.value)
    }

    #[inline]
    fn residual(&self) -> i32 {
        self.latest.wrapping_sub(self.long.value)
    }

    /// The value of a view with this `hull`. The RMS is within 7% of the true root.
    #[inline]
    pub fn show(&self, view: Views, hull: Interval) -> i32 {
        // Single bits are tested one by one: a `match` would compile to a slow count of zeros.
        match () {
            () if view.intersects(Views::MEAN) => self.short.value,
            // Against a constant there is no margin, and the long mean would take ages to get back.
            () if view.intersects(Views::DRIFT) && hull == Interval::point(self.short.value) => {
                hull.low
            }
            () if view.intersects(Views::DRIFT) => self.long.value,
            () if view.intersects(Views::RMS) => self.recent_steps.root().power().cast_signed(),
            () if view.intersects(Views::DWELL) => self.dwell,
            () => self.residual(),
        }
    }
}
