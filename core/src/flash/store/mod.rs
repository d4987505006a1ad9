//! Saving and loading a model.

mod blocking;
mod body;
mod error;
mod find;
mod ring;
mod save;
mod walk;

use core::ops::Range;

use embedded_storage_async::nor_flash::NorFlash;

pub use self::blocking::Blocking;
use self::body::BodyReader;
pub use self::error::Error;
use self::ring::Ring;
use super::Geometry;
use crate::detector::{self, Loader, Member, Restorable};
use crate::model::{self, Kind, Model};

/// One model in a range of flash.
///
/// If the power fails during a save, or its future is dropped, the old model or the new one comes
/// back. A save that returns `Ok` has been read back. A store remembers nothing between calls, so
/// it may be made anew for each.
pub struct Store<F: NorFlash> {
    ring: Ring<F>,
}

impl<F: NorFlash> Store<F> {
    const GEOMETRY: Option<Geometry> = Geometry::new(F::ERASE_SIZE, F::WRITE_SIZE, F::READ_SIZE);

    /// [`Geometry::range_for`] on this flash, or `usize::MAX` if a store cannot use it.
    pub const fn range_for(words: usize) -> usize {
        let Some(geometry) = Self::GEOMETRY else { return usize::MAX };
        geometry.range_for(words)
    }

    /// [`Geometry::range_for_life`] on this flash, or `usize::MAX` if a store cannot use it.
    pub const fn range_for_life(words: usize, saves: u32, endurance: u32) -> usize {
        let Some(geometry) = Self::GEOMETRY else { return usize::MAX };
        geometry.range_for_life(words, saves, endurance)
    }

    /// Takes over a range of addresses. Saves overwrite whatever else it holds.
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error<F::Error>> {
        Self::with_geometry(flash, range, Self::GEOMETRY.ok_or(Error::Range)?)
    }

    /// The same, for a flash whose sizes are known only at run time. They must be multiples of
    /// those that its driver declares.
    pub fn with_geometry(
        flash: F,
        range: Range<u32>,
        geometry: Geometry,
    ) -> Result<Self, Error<F::Error>> {
        Ok(Self { ring: Ring::new(flash, range, geometry).ok_or(Error::Range)? })
    }

    /// Saves a whole model: header, body and checksum.
    pub async fn save(&mut self, model: &[u32]) -> Result<(), Error<F::Error>> {
        let Model { body, labels, .. } = Model::from_words(model)?;
        let words = model::size_in_words(body.len(), labels.len());
        self.ring.save(words, || model.iter().copied()).await
    }

    /// Saves one or more detectors as one model, with no buffer for it.
    pub async fn save_detectors<D: Member + Sync>(
        &mut self,
        detectors: &[D],
    ) -> Result<(), Error<F::Error>> {
        // A model of no channels would displace the saved one, and could not be loaded.
        if detectors.is_empty() {
            return Err(model::Error::Malformed.into());
        }
        let snapshots = || detectors.iter().map(D::snapshot);
        let body = snapshots().fold(0, |sum: usize, it| sum.saturating_add(it.stored_words()));
        self.ring.save(model::size_in_words(body, 0), || detector::model_words(snapshots())).await
    }

    /// Restores detectors from the newest model, with no buffer for it, and returns whether there
    /// was one. If it is unsound or does not fit them, they stay as they are.
    ///
    /// The model is checked and then read again. Only if the flash fails between the two are the
    /// detectors left half loaded, with [`Error::ReadBack`]: then set them up anew.
    pub async fn load_detectors<D: Restorable + Send>(
        &mut self,
        detectors: &mut [D],
    ) -> Result<bool, Error<F::Error>> {
        let Some(stamp) = self.ring.contents().await?.to_load()? else { return Ok(false) };
        let mut loader = Loader::new(detectors);
        for _ in ["checking", "loading"] {
            let mut reader = BodyReader::new(Kind::Detector, stamp.words as usize);
            let mut outcome = Ok(());
            let mut push = |word| if reader.push(word)? { loader.push(word) } else { Ok(()) };
            let mut visit = |word| outcome = outcome.and_then(|()| push(word));
            if !self.ring.read_copy(stamp, &mut visit).await? {
                return Err(Error::ReadBack);
            }
            outcome.and_then(|()| loader.finish())?;
        }
        Ok(true)
    }

    /// Loads the newest model into `buffer`, or returns `None` if none has been saved.
    pub async fn load<'b>(
        &mut self,
        buffer: &'b mut [u32],
    ) -> Result<Option<Model<'b>>, Error<F::Error>> {
        let Some(stamp) = self.ring.contents().await?.to_load()? else { return Ok(None) };
        let words = buffer.get_mut(..stamp.words as usize).ok_or(model::Error::NoRoom)?;
        let mut slots = words.iter_mut();
        let mut fill = |word| _ = slots.next().map(|slot| *slot = word);
        if !self.ring.read_copy(stamp, &mut fill).await? {
            return Err(Error::ReadBack);
        }
        Ok(Some(Model::from_words(words)?))
    }

    /// Erases the whole range. If that is cut short, any of the models that it held may come back.
    pub async fn erase(&mut self) -> Result<(), Error<F::Error>> {
        for page in self.ring.lap(self.ring.range.start) {
            self.ring.erase(page).await.map_err(Error::Flash)?;
        }
        Ok(())
    }
}
