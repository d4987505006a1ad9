//! The part of a detector whose size is fixed, and the shape of the rest.

use core::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use super::alarm::Alarm;
use super::filters::Filters;
use super::octaves::Octaves;
use super::pace::Pace;
use super::refit::Refit;
use super::track::Track;
use super::{Config, Views};
use crate::density::Bin;

/// The number of views that there are.
pub const MAX_VIEWS: usize = Views::all().bits().count_ones() as usize;
/// The fewest bins for a view.
pub const MIN_BINS: usize = 4;
/// The most bins for a view.
pub const MAX_BINS: usize = 128;

/// How many views a detector learns, and in how many bins each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Shape {
    views: u8,
    bins: u8,
}

impl Shape {
    /// `None` unless there are 1 to [`MAX_VIEWS`] views of [`MIN_BINS`] to [`MAX_BINS`] bins.
    pub const fn new(views: usize, bins: usize) -> Option<Self> {
        match (views, bins) {
            (1..=MAX_VIEWS, MIN_BINS..=MAX_BINS) => {
                Some(Self { views: views as u8, bins: bins as u8 })
            }
            _ => None,
        }
    }

    /// The number of views.
    pub const fn views(self) -> usize {
        self.views as usize
    }

    /// The number of bins for each view.
    pub const fn bins(self) -> usize {
        self.bins as usize
    }

    /// The size of such a detector, in RAM and in a model, in 32-bit words.
    pub const fn words(self) -> usize {
        let [state, filters, tracks, bins, choices] = self.parts();
        state + filters + tracks + bins + choices
    }

    /// The words of the state, the filters, the tracks, the bins and the scan's choices.
    pub(super) const fn parts(self) -> [usize; 5] {
        [
            size_of::<State>() / 4,
            size_of::<Filters>() / 4 * self.filters(),
            size_of::<Track>() / 4 * self.views(),
            size_of::<Bin>() / 4 * self.views() * self.bins(),
            self.bins().div_ceil(4),
        ]
    }

    /// The value alone needs no filters.
    pub(super) const fn filters(self) -> usize {
        (self.views > 1) as usize
    }
}

/// Small fields come first: a Cortex-M0 reaches a byte in one instruction only within 32 of them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct State {
    pub shape: Shape,
    pub paused: u8,
    /// Not zero until the end of training has been dealt with.
    pub in_training: u8,
    /// The views that learn from the next reading.
    pub learners: Views,
    /// The views whose regions are out of date.
    pub stale: Views,
    /// The track whose turn it is to learn, and how far that has got.
    pub turn: u8,
    pub stage: u8,
    /// See [`Evidence::caution`](super::margins::Evidence::caution); in quarters of an octave.
    pub caution: u8,
    /// The longest jump that the value has made out of its level set, in eighths of an octave.
    /// A gap that it never jumped is no gap between modes: it was passed through, unsampled.
    pub leap: u8,
    /// A leaky count of the strays since training: values far from the value's region.
    pub strays: u8,
    /// Not zero if the value has shown a long tail, in which a stray is no surprise.
    pub has_long_tail: u8,
    pub alarm: Alarm,
    pub pace: Pace,
    pub config: Config,
    /// Readings that were not paused over. It saturates.
    pub readings: u32,
    /// The reading at which `caution` last changed.
    pub cautioned_at: u32,
    pub refit: Refit,
}

impl State {
    /// Keeps the value and as many of the other configured views as `room` has room for.
    pub const fn new(mut config: Config, room: Shape) -> Self {
        let mut others = config.views.intersection(Views::all()).difference(Views::VALUE).bits();
        while others.count_ones() >= room.views as u32 && others != 0 {
            others &= !(0x80 >> others.leading_zeros());
        }
        config.views =
            config.views.intersection(Views::from_bits_retain(others).union(Views::VALUE));
        let shape = Shape { views: others.count_ones() as u8 + 1, bins: room.bins };
        let mut state =
            Self { shape, config, in_training: 1, ..bytemuck::must_cast([0u8; size_of::<Self>()]) };
        state.choose_learners();
        state
    }

    /// Sets up a track for each view. The value has one even if it may not fire.
    pub const fn lay_tracks(&self, mut tracks: &mut [Track]) {
        let mut views = self.config.views.union(Views::VALUE).bits();
        while let [track, later @ ..] = tracks {
            *track = Track::new(Views::from_bits_retain(views & views.wrapping_neg()));
            (tracks, views) = (later, views & views.wrapping_sub(1));
        }
    }

    /// Brings every region up to date with what training has shown, once.
    pub fn end_training(&mut self) {
        if self.in_training != 0 {
            (self.in_training, self.stale) = (0, Views::all());
            self.choose_learners();
        }
    }

    /// The readings so far, with those that are not yet accounted for.
    pub fn readings(&self) -> u32 {
        self.readings.saturating_add(if self.paused == 0 { self.pace.waited.into() } else { 0 })
    }

    #[inline]
    pub const fn is_frozen(&self) -> bool {
        self.config.learning.is_frozen()
    }

    /// Notes a jump of the value.
    #[inline(never)]
    pub fn note_leap(&mut self, length: u32) {
        self.leap = self.leap.max((Octaves::of(length).0 >> 5) as u8);
    }

    /// The widths of the gaps that part two modes: 3/16 of the body or more, and no more than a leap.
    /// Training suspects more gaps, so that whatever falls into them is news and closes them.
    pub fn holes(&self) -> RangeInclusive<u32> {
        let (sixteenths, slack) = if self.in_training == 0 { (3, 2) } else { (2, 10) };
        let widest = Octaves((i32::from(self.leap) + slack) << 5).power();
        self.refit.body.width() / 16 * sixteenths..=widest
    }

    /// Whether training is past its first half.
    pub const fn is_mature(&self) -> bool {
        self.readings > self.config.training / 2
    }

    #[inline(never)]
    pub const fn choose_learners(&mut self) {
        // The long mean is no baseline until it has forgotten how it started.
        let has_baseline =
            self.is_mature() || self.readings.wrapping_shr(self.config.long_log2 as u32) > 1;
        self.learners = match self.in_training != 0 {
            _ if self.paused != 0 => Views::empty(),
            true if has_baseline => Views::all(),
            false if self.is_frozen() => Views::empty(),
            _ => Views::all().difference(Views::DRIFT),
        };
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use crate::density::{Config, Detector, Views};

    /// Every other counter wraps, and the sketches fade, several times within these readings.
    #[test]
    fn it_is_as_sharp_after_the_count_of_readings_has_run_out() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut noise = || (0..4).map(|_| rng.random_range(-100..=100)).sum::<i32>();
        let mut detector: Detector = Detector::new(Config::DEFAULT);
        (0..2000).for_each(|_| _ = detector.push(noise()));
        detector.control().state.readings = u32::MAX - 1000;

        assert!((0..2_000_000).filter(|_| detector.push(noise()).is_alarm()).count() < 2000);
        assert_eq!(detector.snapshot().readings(), u32::MAX);
        assert!(detector.push(600).reasons.contains(Views::VALUE));
        assert!((0..50).any(|_| detector.push(noise() + 200).reasons.contains(Views::MEAN)));
    }
}
