//! A piece of a saved model. A model may be larger than a page of flash, and a record is not.

use bytemuck::{Pod, Zeroable};

use crate::model::{Error, checksum};

const MAGIC: u32 = u32::from_le_bytes(*b"LLFR");
const VERSION: u16 = 1;
/// With its header, and sequential-storage's, a record takes 252 bytes: four to a page of 1 KiB.
pub(super) const PAYLOAD_WORDS: usize = 54;

/// Which save a record belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stamp {
    /// One more than that of the last save that was completed.
    pub generation: u32,
    /// The model's length.
    pub words: u32,
    /// The model's own checksum, which tells a save from an earlier attempt that was cut short.
    pub model: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    magic: u32,
    version: u16,
    index: u16,
    pub stamp: Stamp,
    payload: [u32; PAYLOAD_WORDS],
    checksum: u32,
}

impl Record {
    /// The record with this index, which holds the next of `words`.
    #[cfg(feature = "flash")]
    pub fn new(words: &mut dyn Iterator<Item = u32>, stamp: Stamp, index: u16) -> Self {
        let mut record = Self { magic: MAGIC, version: VERSION, index, stamp, ..Self::zeroed() };
        record.payload.iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        Self { checksum: record.expected_checksum(), ..record }
    }

    /// Each word of the model that this record holds, with its place in the model.
    pub fn words(&self) -> impl Iterator<Item = (usize, u32)> {
        let places = usize::from(self.index) * PAYLOAD_WORDS..self.stamp.words as usize;
        places.zip(self.payload.iter().copied())
    }

    /// The record at the start of `bytes`, if a sound one is there.
    ///
    /// Every version keeps this one's size and checksum, so that a newer record is told from
    /// a torn one, and is refused rather than overwritten.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>, Error> {
        let whole = bytes.get(..size_of::<Self>()).filter(|b| b.starts_with(&MAGIC.to_le_bytes()));
        let record = whole.and_then(|bytes| bytemuck::try_pod_read_unaligned::<Self>(bytes).ok());
        match record.filter(|record| record.checksum == record.expected_checksum()) {
            Some(Self { version, .. }) if version > VERSION => Err(Error::NewerVersion(version)),
            record => Ok(record),
        }
    }

    /// Puts the payload in its place in the model.
    pub fn copy_to(&self, model: &mut [u32]) {
        for (place, word) in self.words() {
            if let Some(slot) = model.get_mut(place) {
                *slot = word;
            }
        }
    }

    fn expected_checksum(&self) -> u32 {
        let [covered @ .., _]: &[u32; size_of::<Self>() / 4] = bytemuck::must_cast_ref(self);
        checksum(covered)
    }
}

/// Finds the newest whole model in a dump of flash, and copies it to `buffer`.
pub fn recover<'b>(dump: &[u8], buffer: &'b mut [u32]) -> Result<&'b [u32], Error> {
    // A device has two slots, but pages that await erasure hold older saves too. The bound keeps
    // the time linear in the size of any file.
    const ATTEMPTS: usize = 8;
    let records = || (0..dump.len()).filter_map(|at| Record::read(dump.get(at..)?).transpose());
    let mut ceiling = None;
    for _ in 0..ATTEMPTS {
        let mut newest = None;
        for record in records() {
            let Record { index, stamp, .. } = record?;
            if index == 0 && ceiling.is_none_or(|ceiling| stamp < ceiling) {
                newest = newest.max(Some(stamp));
            }
        }
        let Some(stamp) = newest else { break };
        let model = buffer.get_mut(..stamp.words as usize).ok_or(Error::NoRoom)?;
        records().flatten().filter(|r| r.stamp == stamp).for_each(|record| record.copy_to(model));
        if model
            .split_last()
            .is_some_and(|(&last, rest)| last == stamp.model && last == checksum(rest))
        {
            return buffer.get(..stamp.words as usize).ok_or(Error::NoRoom);
        }
        ceiling = newest;
    }
    Err(if ceiling.is_some() { Error::Checksum } else { Error::NotAModel })
}
