//! A detector in words that its caller owns.

use bytemuck::{Pod, must_cast_slice, must_cast_slice_mut};

use super::envelope::Envelope;
use super::state::State;
use super::views::Filters;
use super::{BorrowedDetector, Config, Saved, Shape, Snapshot};
use crate::density::Bin;
use crate::model::Error;

const STATE: usize = size_of::<State>() / 4;
const FILTERS: usize = size_of::<Filters>() / 4;
const ENVELOPE: usize = size_of::<Envelope>() / 4;
const BIN: usize = size_of::<Bin>() / 4;

/// Takes `count` values of `WORDS` words each.
#[inline(always)]
fn take<'a, T: Pod, const WORDS: usize>(words: &mut &'a [u32], count: usize) -> Option<&'a [T]> {
    Some(must_cast_slice(words.split_off(..count * WORDS)?.as_chunks::<WORDS>().0))
}

#[inline(always)]
fn take_mut<'a, T: Pod, const WORDS: usize>(
    words: &mut &'a mut [u32],
    count: usize,
) -> Option<&'a mut [T]> {
    Some(must_cast_slice_mut(words.split_off_mut(..count * WORDS)?.as_chunks_mut::<WORDS>().0))
}

impl<'a> BorrowedDetector<'a> {
    /// Sets up a detector in `memory`, which needs [`Shape::words`] words. If the configuration
    /// has more views than `room`, the first of them in the order of [`Views`](super::Views) are kept.
    pub fn create(memory: &'a mut [u32], config: Config, room: Shape) -> Result<Self, Error> {
        let state = State::new(config, room);
        let mut detector = Self::divide(memory, |_| state.layout.shape()).ok_or(Error::NoRoom)?;
        detector.reset(&state);
        Ok(detector)
    }

    /// Sets up a saved detector in `memory`, which needs the words of [`Saved::shape`]. One that
    /// release 0.1.0 saved also fits in less, and then starts on fewer of the newer views.
    pub fn load(memory: &'a mut [u32], saved: &Saved) -> Result<Self, Error> {
        let shape = saved.shape_within(memory.len()).ok_or(Error::NoRoom)?;
        saved.load_into(BorrowedDetector::divide(memory, |_| shape).ok_or(Error::NoRoom)?)?;
        Self::open(memory)
    }

    /// Takes up the detector that [`create`](Self::create) or [`load`](Self::load) left in `memory`.
    #[inline]
    pub fn open(memory: &'a mut [u32]) -> Result<Self, Error> {
        Self::divide(memory, |state| state.layout.shape()).ok_or(Error::Malformed)
    }

    #[inline(always)]
    fn divide(mut memory: &'a mut [u32], shape: impl FnOnce(&State) -> Shape) -> Option<Self> {
        let state = take_mut::<State, STATE>(&mut memory, 1)?.first_mut()?;
        let shape = shape(state);
        Some(Self {
            state,
            filters: take_mut::<_, FILTERS>(&mut memory, shape.filters())?.first_mut(),
            slots: take_mut::<_, ENVELOPE>(&mut memory, shape.views())?,
            bins: take_mut::<_, BIN>(&mut memory, shape.bins())?,
        })
    }

    /// Makes this an untrained detector with the given state.
    #[inline(never)]
    pub(super) fn reset(&mut self, state: &State) {
        *self.state = *state;
        if let Some(filters) = &mut self.filters {
            **filters = Filters::NEW;
        }
        state.layout.clear(self.slots);
        self.bins.fill(Bin::UNUSED);
    }

    /// Forgets all that was learned, and trains anew with the same settings.
    pub fn forget(&mut self) {
        let mut state = State::new(self.state.config, self.state.layout.shape());
        state.keep_score(self.state.keeps_score());
        let threshold = self.snapshot().threshold();
        self.reset(&state);
        _ = self.set_threshold(threshold);
    }

    /// Lets go of the memory that is not in use, after a [`Loader`](super::Loader) has put a
    /// detector of fewer views here.
    pub fn shrink_to_fit(&mut self) {
        let shape = self.state.layout.shape();
        self.filters.take_if(|_| shape.filters() == 0);
        _ = self.slots.split_off_mut(shape.views()..);
    }

    /// The same detector, for a shorter time.
    #[inline]
    pub fn reborrow(&mut self) -> BorrowedDetector<'_> {
        let Self { state, filters, slots, bins } = self;
        BorrowedDetector { state, filters: filters.as_deref_mut(), slots, bins }
    }
}

impl<'a> Snapshot<'a> {
    /// Looks at the detector that a [`BorrowedDetector`] left in `memory`.
    pub fn open(mut memory: &'a [u32]) -> Result<Self, Error> {
        let snapshot = (|| {
            let state = take::<State, STATE>(&mut memory, 1)?.first()?;
            let shape = state.layout.shape();
            Some(Self {
                state,
                filters: take::<_, FILTERS>(&mut memory, shape.filters())?.first(),
                slots: take::<_, ENVELOPE>(&mut memory, shape.views())?,
                bins: take::<_, BIN>(&mut memory, shape.bins())?,
            })
        })();
        snapshot.ok_or(Error::Malformed)
    }
}
