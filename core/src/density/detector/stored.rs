//! A detector as words: in memory that a caller owns, and in a model.
//!
//! The body of a detector model is one detector after another, each exactly as it lies in memory:
//! the state, the filters (unless the value is the only view), the tracks, their bins, and the
//! scan's choices. So a saved detector goes on bit for bit, even from the middle of a refit.

use core::hint::black_box;
use core::slice;

use bytemuck::{Pod, must_cast_slice, must_cast_slice_mut};

use super::filters::{Filters, FineUnit};
use super::state::State;
use super::track::Track;
use super::{BorrowedDetector, Config, Shape, Views};
use crate::density::{Bin, Region};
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
}

/// The shape in a detector's first word.
fn shape_of(words: &[u32]) -> Result<Shape, Error> {
    let [views, bins, ..] = words.first().ok_or(Error::Malformed)?.to_le_bytes();
    Shape::new(views.into(), bins.into()).ok_or(Error::Malformed)
}

/// The words of each channel in a model's body.
fn channels<'a>(model: &Model<'a>) -> Result<impl Iterator<Item = &'a [u32]> + use<'a>, Error> {
    #[inline(never)]
    fn take<'a>(rest: &mut &'a [u32]) -> Option<&'a [u32]> {
        rest.split_off(..shape_of(rest).ok()?.words())
    }
    let mut body = model.body_of(Kind::Detector)?;
    let mut rest = body;
    while take(&mut rest).map(|_| !rest.is_empty()).ok_or(Error::Malformed)? {}
    Ok(core::iter::from_fn(move || take(&mut body)))
}

const STATE: usize = size_of::<State>() / 4;
const FILTERS: usize = size_of::<Filters>() / 4;
const TRACK: usize = size_of::<Track>() / 4;
const BIN: usize = size_of::<Bin>() / 4;

/// Takes `count` values of `WORDS` words each. Casting the words directly would divide by their
/// size, which on a Cortex-M0 links a routine.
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

/// Fills `to` with the bytes of `from`, and then with zeros. This is rare work, so it is a small
/// loop, which the compiler must not recognise: its `memcpy` and `memset` take 800 bytes of flash.
#[inline(never)]
fn fill(to: &mut [u8], from: &[u8]) {
    let mut from = from.iter();
    to.iter_mut().for_each(|byte| *byte = black_box(from.next().copied().unwrap_or(0)));
}

impl<'a> Snapshot<'a> {
    /// The detector of each channel in a model, in order.
    pub fn from_model(model: &Model<'a>) -> Result<impl Iterator<Item = Self> + use<'a>, Error> {
        Ok(channels(model)?.filter_map(|words| Some(Self::from_words(words).ok()?.0)))
    }

    /// Reads the detector at the start of `words`, and returns the words after it too.
    pub fn from_words(mut words: &'a [u32]) -> Result<(Self, &'a [u32]), Error> {
        let shape = shape_of(words)?;
        let snapshot = (|| {
            Some(Self {
                state: take::<_, STATE>(&mut words, 1)?.first()?,
                filters: take::<_, FILTERS>(&mut words, shape.filters())?.first(),
                tracks: take::<_, TRACK>(&mut words, shape.views())?,
                bins: take::<_, BIN>(&mut words, shape.views() * shape.bins())?,
                choices: take::<_, 1>(&mut words, shape.bins().div_ceil(4))?.get(..shape.bins())?,
            })
        })();
        Ok((snapshot.ok_or(Error::Malformed)?, words))
    }

    /// Writes the detector to the start of `buffer`, and returns the number of words that it took.
    pub fn write(&self, buffer: &mut [u32]) -> Result<usize, Error> {
        let mut rest = buffer.get_mut(..self.shape().words()).ok_or(Error::NoRoom)?;
        let length = rest.len();
        for (&words, part) in self.shape().parts().iter().zip(&self.parts()) {
            fill(must_cast_slice_mut(rest.split_off_mut(..words).unwrap_or_default()), part);
        }
        Ok(length)
    }

    /// The bytes of each of [`Shape::parts`].
    fn parts(&self) -> [&'a [u8]; 5] {
        let (state, filters) = (slice::from_ref(self.state), self.filters.map(slice::from_ref));
        let (tracks, bins) = (must_cast_slice(self.tracks), must_cast_slice(self.bins));
        [
            must_cast_slice(state),
            must_cast_slice(filters.unwrap_or_default()),
            tracks,
            bins,
            self.choices,
        ]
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
        self.training_left() > 0
    }

    /// The number of readings that training still lacks.
    pub fn training_left(&self) -> u32 {
        self.state.config.training.saturating_sub(self.readings())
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
        let memory = memory.get_mut(..state.shape.words()).ok_or(Error::NoRoom)?;
        fill(must_cast_slice_mut(memory), bytemuck::bytes_of(&state));
        let mut detector = Self::open(memory)?;
        state.lay_tracks(detector.tracks);
        if let Some(filters) = &mut detector.filters {
            fill(bytemuck::bytes_of_mut(*filters), bytemuck::bytes_of(&Filters::NEW));
        }
        Ok(detector)
    }

    /// Copies the channel with this index from a model to `memory`, for [`open`](Self::open).
    /// Returns whether there is such a channel. Unless there is, the memory is unchanged.
    pub fn copy_channel(model: &Model, channel: usize, memory: &mut [u32]) -> Result<bool, Error> {
        let Some(saved) = channels(model)?.nth(channel) else { return Ok(false) };
        let memory = memory.get_mut(..saved.len()).ok_or(Error::NoRoom)?;
        fill(must_cast_slice_mut(memory), must_cast_slice(saved));
        Ok(true)
    }

    /// Takes up the detector that [`create`](Self::create) or [`Snapshot::write`] left in `memory`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn open(mut memory: &'a mut [u32]) -> Result<Self, Error> {
        let (shape, words) = (shape_of(memory)?, &mut memory);
        let detector = (|| {
            Some(Self {
                state: take_mut::<_, STATE>(words, 1)?.first_mut()?,
                filters: take_mut::<_, FILTERS>(words, shape.filters())?.first_mut(),
                tracks: take_mut::<_, TRACK>(words, shape.views())?,
                bins: take_mut::<_, BIN>(words, shape.views() * shape.bins())?,
                choices: take_mut::<_, 1>(words, shape.bins().div_ceil(4))?
                    .get_mut(..shape.bins())?,
            })
        })();
        detector.ok_or(Error::Malformed)
    }

    /// Both must have the same number of bins. Any further tracks are left as they are.
    pub(super) fn copy_from(&mut self, from: &Snapshot) {
        let filters = self.filters.as_deref_mut().map(slice::from_mut).unwrap_or_default();
        let tracks = self.tracks.get_mut(..from.tracks.len()).unwrap_or_default();
        let parts: [&mut [u8]; 5] = [
            bytemuck::bytes_of_mut(self.state),
            must_cast_slice_mut(filters),
            must_cast_slice_mut(tracks),
            must_cast_slice_mut(self.bins),
            self.choices,
        ];
        parts.into_iter().zip(from.parts()).for_each(|(to, from)| fill(to, from));
    }
}
