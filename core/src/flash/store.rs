//! Saving and loading a model, over sequential-storage's wear-levelled map.

use core::ops::Range;

use embedded_storage_async::nor_flash::NorFlash;
use sequential_storage::cache::{Cache, Uncached};
use sequential_storage::map::{MapConfig, MapStorage};

use super::body::BodyReader;
use super::record::{PAYLOAD_WORDS, Record, Stamp};
use crate::detector::{self, Detector, Loader};
use crate::model::{self, Kind, Model};

/// A key and a record.
const KEYED_BYTES: usize = size_of::<u32>() + size_of::<Record>();
/// The same, rounded up to the widest flash word.
const ITEM_BYTES: usize = KEYED_BYTES.next_multiple_of(32);

type Map<F> = MapStorage<u32, F, Cache<Uncached, Uncached, Uncached, u32>>;

/// Why a model cannot be saved or loaded. What was saved before is still there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error<E> {
    /// The driver failed.
    #[error("the flash failed")]
    Flash(E),
    /// The range is not at least two whole pages, or a page cannot hold a record.
    #[error("the flash range must be two or more whole pages, of at least 512 bytes")]
    Range,
    /// The range cannot hold the new model beside the old one.
    #[error("the flash range is too small for two copies of the model")]
    Full,
    /// The range holds something else, or is damaged beyond repair. Erase it.
    #[error("the flash range holds other data")]
    Corrupted,
    /// The model is not sound, or does not fit the buffer.
    #[error(transparent)]
    Model(#[from] model::Error),
}

impl<E> From<sequential_storage::Error<E>> for Error<E> {
    fn from(error: sequential_storage::Error<E>) -> Self {
        match error {
            sequential_storage::Error::Storage { value, .. } => Self::Flash(value),
            sequential_storage::Error::FullStorage => Self::Full,
            sequential_storage::Error::ItemTooBig => Self::Range,
            _ => Self::Corrupted,
        }
    }
}

/// One model in a range of flash. If the power fails during a save, the old model or the new one
/// comes back.
///
/// There are two slots. A save fills the one that does not hold the newest model, first record
/// last, and a slot counts only when all its records have one stamp.
pub struct Store<F: NorFlash> {
    map: Map<F>,
}

/// The two slots, as the upper half of a key.
const SLOTS: [u32; 2] = [0, 1 << 16];

impl<F: NorFlash> Store<F> {
    /// The length of the shortest range, in bytes, that can keep models of this many words: about
    /// 2.5 times their size, and two pages. A longer one wears more slowly.
    pub const fn range_for(words: usize) -> usize {
        let word = if F::WRITE_SIZE > F::READ_SIZE { F::WRITE_SIZE } else { F::READ_SIZE };
        let item = Map::<F>::item_overhead_size() as usize + KEYED_BYTES.next_multiple_of(word);
        // Both slots and the record that replaces one of theirs, and a page that is kept erased.
        let items = 2 * words.div_ceil(PAYLOAD_WORDS) + 1;
        match F::ERASE_SIZE.saturating_sub(2 * word) / item {
            0 => usize::MAX,
            items_a_page => (items.div_ceil(items_a_page) + 1).saturating_mul(F::ERASE_SIZE),
        }
    }

    /// Takes over a range of addresses that is erased, or that a `Store` has used.
    pub fn new(flash: F, range: Range<u32>) -> Result<Self, Error<F::Error>> {
        let config = (!range.is_empty()).then(|| MapConfig::try_new(range).ok()).flatten();
        Ok(Self { map: MapStorage::new(flash, config.ok_or(Error::Range)?, Cache::new_uncached()) })
    }

    /// Saves a whole model: header, body and checksum.
    pub async fn save(&mut self, model: &[u32]) -> Result<(), Error<F::Error>> {
        let Model { body, labels, .. } = Model::from_words(model)?;
        let words = model::size_in_words(body.len(), labels.len());
        self.save_words(|| model.iter().copied().take(words)).await
    }

    /// Saves detectors as one model, with no buffer for it.
    pub async fn save_detectors<const VIEWS: usize, const BINS: usize, const FILTERS: usize>(
        &mut self,
        detectors: &[Detector<VIEWS, BINS, FILTERS>],
    ) -> Result<(), Error<F::Error>> {
        self.save_words(|| detector::model_words(detectors.iter().map(Detector::snapshot))).await
    }

    /// `model` gives the words from the start, each time that it is called.
    async fn save_words<I: Iterator<Item = u32>>(
        &mut self,
        model: impl Fn() -> I,
    ) -> Result<(), Error<F::Error>> {
        let (slot, generation) = match self.newest().await? {
            Some((slot, stamp)) => (slot ^ SLOTS[1], stamp.generation.saturating_add(1)),
            None => (SLOTS[0], 0),
        };
        let stamp = stamp_of(&model, generation);
        let records = stamp.words.div_ceil(PAYLOAD_WORDS as u32);
        let records = u16::try_from(records).map_err(|_| Error::Full)?;
        let mut words = None;
        for index in (1..records).chain([0]) {
            if index <= 1 {
                wind(&mut words, &model, index);
            }
            let Some(words) = &mut words else { break };
            let record = Record::new(words, stamp, index);
            let (key, bytes) = (slot | u32::from(index), bytemuck::bytes_of(&record));
            self.map.store_item(&mut [0; ITEM_BYTES], &key, &bytes).await?;
        }
        Ok(())
    }

    /// Restores detectors from the newest model, with no buffer for it, and returns whether there
    /// was one. If it is unsound or does not fit them, they stay as they are.
    pub async fn load_detectors<const VIEWS: usize, const BINS: usize, const FILTERS: usize>(
        &mut self,
        detectors: &mut [Detector<VIEWS, BINS, FILTERS>],
    ) -> Result<bool, Error<F::Error>> {
        let Some((slot, stamp)) = self.newest().await? else { return Ok(false) };
        let mut loader = Loader::new(detectors);
        for _ in ["checking", "loading"] {
            let (mut reader, mut outcome) = (BodyReader::new(Kind::Detector, stamp), Ok(()));
            let mut read = |record: &Record| {
                outcome = outcome.and_then(|()| reader.read(record, |word| loader.push(word)));
            };
            let is_whole = self.visit(slot, stamp, &mut read).await?;
            outcome.and(if is_whole { loader.finish() } else { Err(model::Error::Truncated) })?;
        }
        Ok(true)
    }

    /// Loads the newest model into `buffer`, or returns `None` if none has been saved.
    pub async fn load<'b>(
        &mut self,
        buffer: &'b mut [u32],
    ) -> Result<Option<Model<'b>>, Error<F::Error>> {
        let Some((slot, stamp)) = self.newest().await? else { return Ok(None) };
        let words = buffer.get_mut(..stamp.words as usize).ok_or(model::Error::NoRoom)?;
        self.visit(slot, stamp, &mut |record| record.copy_to(words)).await?;
        Ok(Some(Model::from_words(words)?))
    }

    /// Erases the whole range.
    pub async fn erase(&mut self) -> Result<(), Error<F::Error>> {
        Ok(self.map.erase_all().await?)
    }

    /// The slot and stamp of the newest save that is whole.
    async fn newest(&mut self) -> Result<Option<(u32, Stamp)>, Error<F::Error>> {
        let mut newest: Option<(u32, Stamp)> = None;
        for slot in SLOTS {
            if let Some(Record { stamp, .. }) = self.fetch(slot).await?
                && newest.is_none_or(|(_, newest)| newest < stamp)
                && self.visit(slot, stamp, &mut |_| ()).await?
            {
                newest = Some((slot, stamp));
            }
        }
        Ok(newest)
    }

    /// Goes through the records of one save, and returns whether they are all there.
    async fn visit(
        &mut self,
        slot: u32,
        stamp: Stamp,
        visit: &mut (dyn FnMut(&Record) + Send),
    ) -> Result<bool, Error<F::Error>> {
        for index in 0..stamp.words.div_ceil(PAYLOAD_WORDS as u32) {
            match self.fetch(slot | index).await? {
                Some(record) if record.stamp == stamp => visit(&record),
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    async fn fetch(&mut self, key: u32) -> Result<Option<Record>, Error<F::Error>> {
        let mut item = [0; ITEM_BYTES];
        let bytes: Option<&[u8]> = self.map.fetch_item(&mut item, &key).await?;
        Ok(Record::read(bytes.unwrap_or_default())?)
    }
}

// These two are apart so that their copies of the iterator are off the stack while flash is written.

#[inline(never)]
fn stamp_of<I: Iterator<Item = u32>>(model: &impl Fn() -> I, generation: u32) -> Stamp {
    let mut stamp = Stamp { generation, words: 0, model: 0 };
    for word in model() {
        (stamp.words, stamp.model) = (stamp.words.saturating_add(1), word);
    }
    stamp
}

/// Sets `words` to the model's words from the record with this index on.
#[inline(never)]
fn wind<I: Iterator<Item = u32>>(words: &mut Option<I>, model: &impl Fn() -> I, index: u16) {
    words.insert(model()).take(usize::from(index) * PAYLOAD_WORDS).for_each(drop);
}
