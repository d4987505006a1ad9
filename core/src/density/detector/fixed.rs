//! The detector with its memory built in.

use super::filters::Filters;
use super::state::{MAX_VIEWS, State};
use super::track::Track;
use super::{BorrowedDetector, Config, Shape, Snapshot, Verdict, Views};
use crate::density::Bin;
use crate::model::Error;

/// The number of bins for each view, unless another is chosen.
pub const DEFAULT_BINS: usize = 16;

/// A detector for one channel, with room for `VIEWS` views of `BINS` bins each.
///
/// The parameters only size the memory: every detector runs the code of [`BorrowedDetector`].
/// `FILTERS` is 1, or 0 to save their room when the value is the only view.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Detector<
    const VIEWS: usize = MAX_VIEWS,
    const BINS: usize = DEFAULT_BINS,
    const FILTERS: usize = 1,
> {
    state: State,
    filters: [Filters; FILTERS],
    tracks: [Track; VIEWS],
    bins: [[Bin; BINS]; VIEWS],
    choices: [u8; BINS],
}

/// A detector in 256 bytes. It sees the value alone: spikes, dropouts, large steps, and readings
/// between two modes.
pub type SmallDetector = Detector<1, 6, 0>;

impl<const VIEWS: usize, const BINS: usize, const FILTERS: usize> Detector<VIEWS, BINS, FILTERS> {
    const ROOM: Shape = {
        let room = Shape::new(VIEWS, BINS).expect("a detector has 1 to 6 views of 4 to 128 bins");
        assert!(FILTERS >= room.filters(), "views other than the value need the filters");
        room
    };

    /// An untrained detector. If the configuration has more than `VIEWS` views, the first of them
    /// in the order of [`Views`] are kept.
    pub const fn new(config: Config) -> Self {
        let state = State::new(config, Self::ROOM);
        let mut tracks = [Track::new(Views::empty()); VIEWS];
        state.lay_tracks(&mut tracks);
        let (filters, bins) = ([Filters::NEW; FILTERS], [[Bin::UNUSED; BINS]; VIEWS]);
        Self { state, filters, tracks, bins, choices: [0; BINS] }
    }

    /// Judges a reading and learns from it, in bounded time.
    #[inline]
    pub fn push(&mut self, reading: i32) -> Verdict {
        self.control().push(reading)
    }

    /// The way to pause, freeze or restart the detector.
    #[inline]
    pub fn control(&mut self) -> BorrowedDetector<'_> {
        let has_filters = self.state.shape.filters() > 0;
        BorrowedDetector {
            state: &mut self.state,
            filters: self.filters.first_mut().filter(|_| has_filters),
            tracks: &mut self.tracks,
            bins: self.bins.as_flattened_mut(),
            choices: &mut self.choices,
        }
    }

    /// What the detector has learned, to read out or to save.
    pub fn snapshot(&self) -> Snapshot<'_> {
        let shape = self.state.shape;
        Snapshot {
            state: &self.state,
            filters: self.filters.first().filter(|_| shape.filters() > 0),
            tracks: self.tracks.get(..shape.views()).unwrap_or_default(),
            bins: self.bins.as_flattened(),
            choices: &self.choices,
        }
    }

    /// Goes on from a saved detector, with its settings. That must have the same number of bins and
    /// no more views than there is room for, or nothing changes.
    pub fn restore(&mut self, saved: &Snapshot) -> Result<(), Error> {
        if saved.shape().views() > VIEWS || saved.shape().bins() != BINS {
            return Err(Error::NoRoom);
        }
        self.state.shape = saved.shape();
        self.tracks.iter_mut().for_each(|track| *track = Track::new(Views::empty()));
        self.control().copy_from(saved);
        Ok(())
    }
}

impl<const VIEWS: usize, const BINS: usize, const FILTERS: usize> Default
    for Detector<VIEWS, BINS, FILTERS>
{
    fn default() -> Self {
        Self::new(Config::DEFAULT)
    }
}

const _: () = assert!(size_of::<Detector>() <= 2048 && size_of::<SmallDetector>() <= 256);
