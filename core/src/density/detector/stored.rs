//! A detector as words: in memory that a caller owns, and in a model.
//!
//! The body of a detector model is one detector after another, each exactly as it lies in memory:
//! the state, the filters (unless the value is the only view), the tracks, their bins, and the
//! scan's choices. So a saved detector goes on bit for bit, even from the middle of a refit.

use bytemuck::{must_cast_slice, try_cast_slice, try_cast_slice_mut};

use super::filters::{Filters, FineUnit};
use super::state::State;
use super::track::Track;
use super::{BorrowedDetector, Config, Shape, Views};
use crate::density::{Bin, Interval, Region};
use crate::model::{Error, Kind, Model};

/// A read-only look at a detector, live or in a model.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot<'a> {
    pub(super) state: &'a State,
    pub(super) filters: Option<&'a Filters>,
    pub(super) tracks: &'a [Track],
    pub(super) bins: &'a [Bin],
    pub(super) choices: &'a [u8],
}

/// What one view has learned. The value is in readings and the dwell in a number of readings;
/// the others are in the [`FineUnit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Learned<'a> {
    /// Exactly one view.
    pub view: Views,
    /// Its value when it was last judged in full, as it is at every reading in alarm.
    pub latest: i32,
    /// An alarm starts when the view leaves this. Empty while the view has learned nothing.
    pub region: Region<'a>,
    /// An alarm lasts while the view is outside this, or between two intervals of the region.
    pub limits: Interval,
}

/// The shape in a detector's first word.
fn shape_of(words: &[u32]) -> Result<Shape, Error> {
    let [views, bins, ..] = words.first().ok_or(Error::Malformed)?.to_le_bytes();
    Shape::new(views.into(), bins.into()).ok_or(Error::Malformed)
}

impl<'a> Snapshot<'a> {
    /// The detector of each channel in a model, in order.
    pub fn from_model(model: &Model<'a>) -> Result<impl Iterator<Item = Self> + use<'a>, Error> {
        let body = model.body_of(Kind::Detector)?;
        let (_, mut rest) = Self::from_words(body)?;
        while !rest.is_empty() {
            (_, rest) = Self::from_words(rest)?;
        }
        let first = Self::from_words(body).ok();
        Ok(core::iter::successors(first, |(_, rest)| Self::from_words(rest).ok())
            .map(|(one, _)| one))
    }

    /// Reads the detector at the start of `words`, and returns the words after it too.
    pub fn from_words(mut words: &'a [u32]) -> Result<(Self, &'a [u32]), Error> {
        let shape = shape_of(words)?;
        let [state, filters, tracks, bins, choices] =
            shape.parts().map(|part| words.split_off(..part));
        let snapshot = (|| {
            Some(Self {
                state: try_cast_slice(state?).ok()?.first()?,
                filters: try_cast_slice(filters?).ok()?.first(),
                tracks: try_cast_slice(tracks?).ok()?,
                bins: try_cast_slice(bins?).ok()?,
                choices: must_cast_slice(choices?).get(..shape.bins())?,
            })
        })();
        Ok((snapshot.ok_or(Error::Malformed)?, words))
    }

    /// Writes the detector to the start of `buffer`, and returns the number of words that it took.
    pub fn write(&self, buffer: &mut [u32]) -> Result<usize, Error> {
        let words = buffer.get_mut(..self.shape().words()).ok_or(Error::NoRoom)?;
        words.fill(0);
        BorrowedDetector::split(words, self.shape()).ok_or(Error::NoRoom)?.copy_from(self);
        Ok(words.len())
    }

    /// The number of views and bins.
    pub fn shape(&self) -> Shape {
        self.state.shape
    }

    /// The settings in force.
    pub fn config(&self) -> &'a Config {
        &self.state.config
    }

    /// The number of readings so far, but for those during a pause. It stops at `u32::MAX`.
    pub fn readings(&self) -> u32 {
        self.state.readings()
    }

    /// Whether the next reading is still part of training.
    pub fn is_training(&self) -> bool {
        self.state.readings() < self.state.config.training
    }

    /// The unit of the means, the RMS and the residual.
    pub fn fine_unit(&self) -> FineUnit {
        self.filters.unwrap_or(&Filters::NEW).unit()
    }

    /// What each view has learned, the value first.
    pub fn views(&self) -> impl Iterator<Item = Learned<'a>> + use<'a> {
        self.tracks.iter().filter(|track| !track.view.is_empty()).map(|track| Learned {
            view: track.view,
            latest: track.latest,
            region: track.region(),
            limits: track.hull.widened(track.limit, track.limit),
        })
    }

    /// What one view has learned, if the detector has that view.
    pub fn view(&self, view: Views) -> Option<Learned<'a>> {
        self.views().find(|learned| learned.view == view)
    }
}

impl<'a> BorrowedDetector<'a> {
    /// Sets up a detector in `memory`, which needs [`Shape::words`] words. If the configuration
    /// has more views than `room`, the first of them in the order of [`Views`] are kept.
    pub fn create(memory: &'a mut [u32], config: Config, room: Shape) -> Result<Self, Error> {
        let state = State::new(config, room);
        memory.fill(0);
        let mut detector = Self::split(memory, state.shape).ok_or(Error::NoRoom)?;
        *detector.state = state;
        state.lay_tracks(detector.tracks);
        if let Some(filters) = &mut detector.filters {
            **filters = Filters::NEW;
        }
        Ok(detector)
    }

    /// Takes up the detector that [`create`](Self::create) or [`Snapshot::write`] left in `memory`.
    #[inline]
    pub fn open(memory: &'a mut [u32]) -> Result<Self, Error> {
        Self::split(memory, shape_of(memory)?).ok_or(Error::Malformed)
    }

    #[inline]
    fn split(mut words: &'a mut [u32], shape: Shape) -> Option<Self> {
        let [state, filters, tracks, bins, choices] = shape.parts();
        let mut next = |part| words.split_off_mut(..part);
        Some(Self {
            state: try_cast_slice_mut(next(state)?).ok()?.first_mut()?,
            filters: try_cast_slice_mut(next(filters)?).ok()?.first_mut(),
            tracks: try_cast_slice_mut(next(tracks)?).ok()?,
            bins: try_cast_slice_mut(next(bins)?).ok()?,
            choices: bytemuck::must_cast_slice_mut(next(choices)?).get_mut(..shape.bins())?,
        })
    }

    /// Both must have the same shape.
    pub(super) fn copy_from(&mut self, from: &Snapshot) {
        fn copy<'a, T: Copy + 'a>(
            to: impl IntoIterator<Item = &'a mut T>,
            from: impl IntoIterator<Item = &'a T>,
        ) {
            to.into_iter().zip(from).for_each(|(to, from)| *to = *from);
        }
        *self.state = *from.state;
        copy(self.filters.as_deref_mut(), from.filters);
        copy(&mut *self.tracks, from.tracks);
        copy(&mut *self.bins, from.bins);
        copy(&mut *self.choices, from.choices);
    }
}
