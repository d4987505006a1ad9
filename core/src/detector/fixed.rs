//! The detector with its memory built in.

use super::envelope::Envelope;
use super::state::State;
use super::views::Filters;
use super::{BorrowedDetector, Config, MAX_VIEWS, Saved, Shape, Snapshot, Verdict, Views};
use crate::density::Bin;
use crate::model::Error;

/// The number of bins in the value's sketch, unless another is chosen.
pub const DEFAULT_BINS: usize = 16;

/// A detector for one channel, with room for `VIEWS` views and `BINS` bins: see [`Shape`].
///
/// The parameters only size the memory: every detector runs the code of [`BorrowedDetector`].
/// `FILTERS` is 1, or 0 to save their room and their code when the value is the only view.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Detector<
    const VIEWS: usize = MAX_VIEWS,
    const BINS: usize = DEFAULT_BINS,
    const FILTERS: usize = 1,
> {
    state: State,
    filters: [Filters; FILTERS],
    slots: [Envelope; VIEWS],
    bins: [Bin; BINS],
}

/// A detector in 1 KiB. It has the views from `VALUE` to `BIAS`, and no octaves.
pub type CompactDetector = Detector<9, 12>;

/// A detector in 256 bytes. It sees the value alone: spikes, dropouts, large steps, and readings
/// between two modes.
pub type SmallDetector = Detector<1, 5, 0>;

impl<const VIEWS: usize, const BINS: usize, const FILTERS: usize> Detector<VIEWS, BINS, FILTERS> {
    /// The room that such a detector has.
    pub const ROOM: Shape = {
        let room = Shape::new(VIEWS, BINS).expect("see Shape::new for the sizes that there are");
        assert!(FILTERS >= room.filters(), "views other than the value need the filters");
        room
    };

    /// No detector, until it is [`reset`](Self::reset).
    pub(super) const ZEROS: Self = Self {
        state: bytemuck::zeroed(),
        filters: [bytemuck::zeroed(); FILTERS],
        slots: [bytemuck::zeroed(); VIEWS],
        bins: [Bin::UNUSED; BINS],
    };

    /// An untrained detector. If the configuration has more views than there is room for, the first
    /// of them in the order of [`Views`](super::Views) are kept.
    pub const fn new(config: Config) -> Self {
        let (state, mut slots) = (State::new(config, Self::ROOM), [Envelope::NEW; VIEWS]);
        state.layout.clear(&mut slots);
        Self { state, filters: [Filters::NEW; FILTERS], slots, bins: [Bin::UNUSED; BINS] }
    }

    /// Judges a reading and learns from it, in bounded time.
    pub fn push(&mut self, reading: i32) -> Verdict {
        self.control().push(reading)
    }

    /// See [`BorrowedDetector::push_missing`].
    pub fn push_missing(&mut self) -> Verdict {
        self.control().push_missing()
    }

    /// See [`BorrowedDetector::accept`].
    pub fn accept(&mut self) -> Verdict {
        self.control().accept()
    }

    /// The way to pause, freeze or restart the detector.
    #[inline(always)]
    pub fn control(&mut self) -> BorrowedDetector<'_> {
        let has_filters = self.state.layout.shape().filters() > 0;
        BorrowedDetector {
            state: &mut self.state,
            filters: self.filters.first_mut().filter(|_| has_filters),
            slots: &mut self.slots,
            bins: &mut self.bins,
        }
    }

    /// What the detector has learned, to read out or to save.
    pub fn snapshot(&self) -> Snapshot<'_> {
        let has_filters = self.state.layout.shape().filters() > 0;
        Snapshot {
            state: &self.state,
            filters: self.filters.first().filter(|_| has_filters),
            slots: &self.slots,
            bins: &self.bins,
        }
    }

    /// Goes on from a saved detector, with its settings, as suits a model from a host. If that has
    /// more views than there is room for, nothing changes.
    pub fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        saved.load_into(self.room())
    }

    /// Goes on from what a saved detector has learned, but with this one's settings, as suits a
    /// new firmware. Returns the views that must be learned anew: see
    /// [`reconfigure`](BorrowedDetector::reconfigure). If that fails, the saved settings are in force.
    pub fn restore_keeping_settings(&mut self, saved: &Saved) -> Result<Views, Error> {
        let config = self.state.config;
        self.restore(saved)?;
        self.control().reconfigure(config)
    }

    /// Does what [`new`](Self::new) does, in place.
    pub(super) fn reset(&mut self, config: Config) {
        self.room().reset(&State::new(config, Self::ROOM));
    }

    /// All the memory, whatever part of it is in use.
    pub(super) fn room(&mut self) -> BorrowedDetector<'_> {
        let Self { state, filters, slots, bins } = self;
        BorrowedDetector { state, filters: filters.first_mut(), slots, bins }
    }
}

impl<const VIEWS: usize, const BINS: usize, const FILTERS: usize> Default
    for Detector<VIEWS, BINS, FILTERS>
{
    fn default() -> Self {
        Self::new(Config::DEFAULT)
    }
}

const _: () = assert!(size_of::<Detector>() <= 4096);
const _: () = assert!(size_of::<CompactDetector>() <= 1024 && size_of::<SmallDetector>() <= 256);
