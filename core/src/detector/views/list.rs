//! The views that there are, and the policy of each.

use bytemuck::{Pod, Zeroable};

use crate::detector::log2::Log2;
use crate::detector::margin::{Floor, Policy};

/// Ways to look at a signal. As a setting, the ones to learn; in a verdict, the ones that fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Views(u16);

bitflags::bitflags! {
    impl Views: u16 {
        /// The reading itself: spikes, dropouts, and values in the gap between two modes.
        const VALUE = 1;
        /// The short mean: small steps, and a state that is normal only in passing.
        const MEAN = 1 << 1;
        /// The long mean: slow ramps.
        const DRIFT = 1 << 2;
        /// The short-term RMS of the steps between readings: more noise or vibration, or less.
        const RMS = 1 << 3;
        /// The number of readings since the signal crossed its long mean, negative below it:
        /// a missing cycle.
        const DWELL = 1 << 4;
        /// The reading less the long mean: a value that is normal only at other times.
        const RESIDUAL = 1 << 5;
        /// The number of readings since the value last changed: a stuck sensor.
        const STUCK = 1 << 6;
        /// In a group, the reading less what the other channels predict for it.
        const MISFIT = 1 << 7;
        /// The short mean of the misfit: channels that have drifted apart.
        const BIAS = 1 << 8;
        /// At each octave, the error of a linear predictor: a wrong beat, a spike on a slope.
        const MISS = 1 << 9;
        /// The miss over the usual size of the latest misses: a jolt in a quiet stretch.
        const SURPRISE = 1 << 10;
        /// The mean size of about the last 8 misses: a burst of noise, or a lull.
        const UNREST = 1 << 11;
        /// The mean size of about the last 64 misses: more noise, less, or another rhythm.
        const NOISE = 1 << 12;
        /// The mean size of about the last 256 steps of an octave: vibration, by frequency.
        const BAND = 1 << 13;
        /// The samples of the slow octaves: a state that lasts too long.
        const LEVEL = 1 << 14;
        /// The number of readings in a row that were missing: a dead sensor.
        const MISSING = 1 << 15;
    }
}

/// Views that tend to see the same faults. A fault in another family is a different fault.
#[derive(Clone, Copy, Debug)]
pub(in crate::detector) enum Family {
    Value,
    Level,
    Jump,
    Noise,
    Stuck,
    Relation,
    Missing,
}

impl Family {
    pub const COUNT: usize = Self::Missing as usize + 1;
}

/// One view, with all that sets it apart from the others.
#[derive(Debug)]
pub(in crate::detector) struct View {
    pub bit: Views,
    pub family: Family,
    /// Its weight in the score. Views that seldom come near their fences weigh more.
    pub weight: u8,
    pub policy: Policy,
}

/// The names of the views, in the order of their bits.
const NAMES: [&str; 16] = [
    "value", "mean", "drift", "rms", "dwell", "residual", "stuck", "misfit", "bias", "miss",
    "surprise", "unrest", "noise", "band", "level", "missing",
];

impl Views {
    /// The views that exist once, at the rate of the readings.
    pub(in crate::detector) const PLAIN: Self = Self(Self::MISS.0 - 1);
    /// The views that exist at each of the fast octaves.
    pub(in crate::detector) const OCTAVE: Self = Self(Self::LEVEL.0 - Self::MISS.0);
    pub(in crate::detector) const RELATION: Self = Self::MISFIT.union(Self::BIAS);

    /// The name of the first of these views, in lower case.
    pub const fn name(self) -> &'static str {
        let first = self.0.trailing_zeros() as usize;
        if first < NAMES.len() { NAMES[first] } else { "none" }
    }

    /// The first of these views, if there is one.
    pub(in crate::detector) const fn first(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }
}

impl View {
    const fn new(bit: Views, family: Family, weight: i32, room: i32, floor: Floor) -> Self {
        let policy = Policy { room: Log2::percent(room), floor, ..Policy::USUAL };
        Self { bit, family, weight: weight as u8, policy }
    }
}

const fn steps(percent: i32) -> Floor {
    Floor::Steps(Log2::percent(percent))
}

const W_VALUE: i32 = 10;
const W_MEAN: i32 = 5;
const W_DRIFT: i32 = 2;
const W_RMS: i32 = 5;
const W_DWELL: i32 = 5;
const W_RES: i32 = 6;
const W_STUCK: i32 = 40;
const W_MISFIT: i32 = 20;
const W_BIAS: i32 = 20;
const W_MISS: i32 = 20;
const W_SURPRISE: i32 = 20;
const W_UNREST: i32 = 10;
const W_NOISE: i32 = 10;
const W_BAND: i32 = 2;
const W_LEVEL: i32 = 5;
const R_VALUE: i32 = 140;
const R_MEAN: i32 = 60;
const R_DRIFT: i32 = 66;
const R_RMS: i32 = 235;
const R_DWELL: i32 = 336;
const R_RES: i32 = 140;
const R_STUCK: i32 = 300;
const R_MISFIT: i32 = 100;
const R_BIAS: i32 = 100;
const R_MISS: i32 = 100;
const R_SURPRISE: i32 = 150;
const R_UNREST: i32 = 45;
const R_NOISE: i32 = 100;
const R_BAND: i32 = 100;
const R_LEVEL: i32 = 100;
const F_UNREST: i32 = 16384;
const F_NOISE: i32 = 4096;
const F_SURPRISE: i32 = 2048;
const F_MEAN: i32 = 25;

// The numbers are the weight, and the room in percent of the usual margin.
pub(in crate::detector) const VALUE: View = {
    let mut view = View::new(Views::VALUE, Family::Value, W_VALUE, R_VALUE, steps(100));
    view.policy.settles = false;
    view
};
pub(in crate::detector) const MEAN: View =
    View::new(Views::MEAN, Family::Level, W_MEAN, R_MEAN, steps(F_MEAN));
pub(in crate::detector) const DRIFT: View = {
    let mut view = View::new(Views::DRIFT, Family::Level, W_DRIFT, R_DRIFT, steps(12));
    view.policy.is_baseline = true;
    view
};
pub(in crate::detector) const RMS: View =
    View::new(Views::RMS, Family::Noise, W_RMS, R_RMS, steps(50));
pub(in crate::detector) const DWELL: View =
    View::new(Views::DWELL, Family::Level, W_DWELL, R_DWELL, Floor::Fixed(4));
pub(in crate::detector) const RESIDUAL: View =
    View::new(Views::RESIDUAL, Family::Level, W_RES, R_RES, steps(100));
pub(in crate::detector) const STUCK: View =
    View::new(Views::STUCK, Family::Stuck, W_STUCK, R_STUCK, Floor::Fixed(8));
pub(in crate::detector) const MISFIT: View =
    View::new(Views::MISFIT, Family::Relation, W_MISFIT, R_MISFIT, steps(100));
pub(in crate::detector) const BIAS: View =
    View::new(Views::BIAS, Family::Relation, W_BIAS, R_BIAS, steps(25));
pub(in crate::detector) const MISS: View =
    View::new(Views::MISS, Family::Jump, W_MISS, R_MISS, steps(100));
pub(in crate::detector) const SURPRISE: View = View::new(
    Views::SURPRISE,
    Family::Jump,
    W_SURPRISE,
    R_SURPRISE,
    Floor::Fixed(F_SURPRISE as u16),
);
pub(in crate::detector) const UNREST: View =
    View::new(Views::UNREST, Family::Noise, W_UNREST, R_UNREST, Floor::Fixed(F_UNREST as u16));
pub(in crate::detector) const NOISE: View =
    View::new(Views::NOISE, Family::Noise, W_NOISE, R_NOISE, Floor::Fixed(F_NOISE as u16));
pub(in crate::detector) const BAND: View =
    View::new(Views::BAND, Family::Noise, W_BAND, R_BAND, Floor::Fixed(F_NOISE as u16));
pub(in crate::detector) const LEVEL: View =
    View::new(Views::LEVEL, Family::Level, W_LEVEL, R_LEVEL, steps(100));
