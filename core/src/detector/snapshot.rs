//! Reading out what a detector has learned.

use core::slice;

use super::envelope::Envelope;
use super::shape::{OCTAVE_SLOTS, OCTAVE_VIEWS, Place};
use super::state::{Flags, Mode, State};
use super::views::{Filters, Octave};
use super::{Config, DEFAULT_THRESHOLD, FineUnit, Shape, Verdict, Views};
use crate::density::{Bin, Interval, Region};

/// A read-only look at a detector.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot<'a> {
    pub(super) state: &'a State,
    pub(super) filters: Option<&'a Filters>,
    pub(super) slots: &'a [Envelope],
    pub(super) bins: &'a [Bin],
}

/// What one view has learned.
///
/// | Views | Unit |
/// |---|---|
/// | `VALUE` | The reading |
/// | `DWELL`, `STUCK` | A number of readings |
/// | `MEAN`, `DRIFT`, `LEVEL` | The [`FineUnit`], from its origin |
/// | `RMS`, `RESIDUAL`, `MISS`, `MISFIT`, `BIAS` | The [`FineUnit`], from zero |
/// | `UNREST`, `NOISE`, `BAND` | A logarithm: see [`LOG_ONE`](super::LOG_ONE) |
/// | `SURPRISE` | A ratio: see [`SURPRISE_ONE`](super::SURPRISE_ONE) |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Learned<'a> {
    /// Exactly one view.
    pub view: Views,
    /// Each sample of the view is the mean of 2 to this power judged readings.
    pub octave: u8,
    /// Its latest value.
    pub latest: i32,
    /// Its usual value: the mean of what it has learned.
    pub usual: i32,
    /// The view is abnormal outside this. It is empty while the view *waits*: it has not seen
    /// enough to know its range.
    pub region: Region<'a>,
    /// From the lowest value that it has learned to the highest, if there is any.
    pub seen: Option<Interval>,
}

impl<'a> Snapshot<'a> {
    /// The room that the detector uses.
    pub fn shape(&self) -> Shape {
        self.state.layout.shape()
    }

    /// The settings in force.
    pub fn config(&self) -> &'a Config {
        &self.state.config
    }

    /// The number of readings so far, but for those during a pause, as [a count](super::count_of).
    pub fn readings(&self) -> u32 {
        self.state.readings
    }

    /// Whether the next reading is still part of training: the first, or that after an acceptance.
    pub fn is_training(&self) -> bool {
        self.state.is_training()
    }

    /// Whether the next reading is still part of the first training, in which nothing alarms.
    pub fn is_in_first_training(&self) -> bool {
        self.state.is_silent()
    }

    /// The number of readings that training still lacks, as [a count](super::count_of).
    pub fn training_left(&self) -> u32 {
        self.state.training_left
    }

    /// Whether an episode has begun and has not been cleared.
    pub fn is_in_episode(&self) -> bool {
        match self.filters.map(|filters| filters.threshold).filter(|it| !it.is_default()) {
            Some(threshold) => threshold.is_open(),
            None => self.state.alarm.is_in_episode(),
        }
    }

    /// The number of readings in a row that are missing now, and the most that may be.
    pub fn missing(&self) -> (u16, u16) {
        (self.state.gap.length, self.state.gap.limit())
    }

    /// The places in its group of the channels that this one is predicted from.
    pub fn partners(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.filters.into_iter().flat_map(|filters| filters.relation.partners())
    }

    /// The unit of most views.
    pub fn fine_unit(&self) -> FineUnit {
        self.state.unit()
    }

    /// The smallest step of an octave's samples, in the fine unit. The views that are logarithms add
    /// it to their sizes.
    pub fn resolution(&self, octave: u8) -> u32 {
        self.state.resolution_at(octave)
    }

    /// What each view has learned at each of its octaves, the value first. A channel that is
    /// related to no other has no `MISFIT` and no `BIAS`.
    pub fn views(&self) -> impl Iterator<Item = Learned<'a>> + use<'a> {
        let (snapshot, is_related) = (*self, self.partners().next().is_some());
        let in_use = (self.config().views | Views::VALUE)
            - if is_related { Views::empty() } else { Views::RELATION };
        let places = self.state.layout.places().filter(move |place| in_use.intersects(place.view));
        places.filter_map(move |place| snapshot.learned(place))
    }

    /// What one view has learned, at its fastest octave, if the detector has that view.
    pub fn view(&self, view: Views) -> Option<Learned<'a>> {
        self.views().find(|learned| learned.view == view)
    }

    /// The score from which a reading is in alarm.
    pub fn threshold(&self) -> u32 {
        self.filters.map_or(DEFAULT_THRESHOLD, |filters| filters.threshold.score())
    }

    /// What a `verdict` on the latest reading would have been at the default threshold, but for
    /// whether it is `cleared`. A [`Threshold`](super::Threshold) turns that into one at any other.
    pub fn at_default_threshold(&self, verdict: Verdict) -> Verdict {
        let raised = self.state.flags.contains(Flags::JUDGED) && self.state.alarm.has_just_raised();
        Verdict { raised, score: verdict.score, ..self.state.alarm.verdict() }
    }

    /// Whether this was [merged](super::BorrowedDetector::merge) from the detectors of some units.
    pub fn is_fleet(&self) -> bool {
        self.state.mode.contains(Mode::FLEET)
    }

    /// The view that was nearest to its fence, or furthest beyond it, at its latest sample. It is
    /// known only while the detector keeps score.
    pub fn nearest_view(&self) -> Option<Learned<'a>> {
        let (layout, slot) = (self.state.layout, self.state.layout.nearest(self.slots));
        self.learned(layout.places().find(|place| place.slot == slot)?)
    }

    /// The envelope of the same view and octave as a place in another detector.
    pub(super) fn envelope(&self, like: Place) -> Option<&'a Envelope> {
        let mut places = self.state.layout.places();
        self.slots
            .get(places.find(|place| (place.view, place.octave) == (like.view, like.octave))?.slot)
    }

    pub(super) fn octave(&self, octave: u8) -> Option<&'a Octave> {
        let slots = self.slots.get(self.state.layout.octave_slot(octave) + OCTAVE_VIEWS..)?;
        Some(bytemuck::must_cast_ref(slots.first_chunk::<{ OCTAVE_SLOTS - OCTAVE_VIEWS }>()?))
    }

    fn learned(&self, Place { view, octave, slot }: Place) -> Option<Learned<'a>> {
        let (state, envelope) = (self.state, self.slots.get(slot)?);
        let fence = if envelope.is_waiting() { &[] } else { slice::from_ref(&envelope.fence) };
        let (mut region, mut seen, mut usual) = (Region(fence), envelope.seen(), envelope.centre);
        let latest = match view {
            Views::VALUE => {
                region = if state.flags.contains(Flags::JUDGES_VALUE) {
                    state.modes.region()
                } else {
                    Region(&[])
                };
                seen = seen.map(|seen| state.unit().readings(seen));
                usual = state.unit().readings(Interval::point(usual)).high;
                state.latest
            }
            Views::LEVEL => self.filters?.cascade.latest(octave),
            _ if Views::OCTAVE.contains(view) => {
                self.octave(octave)?.show(view, state.resolution_at(octave))
            }
            _ => self.filters?.show(view),
        };
        Some(Learned { view, octave, latest, usual, region, seen })
    }
}
