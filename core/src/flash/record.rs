//! A piece of a saved model. A model may be larger than a page of flash, and a record is not.
//!
//! A record starts at a multiple of the flash's write size, and is padded to one with 0xFF.
//!
//! | Words | Content |
//! |---|---|
//! | 1 | The bytes `LLFR` |
//! | 1 | The version, 2, in the low half; the number of the model's words in this record in the high half |
//! | 1 | The generation: greater than that of any record that was in the range |
//! | 1 | The length of the model, in words |
//! | 1 | The place in the model of this record's first word |
//! | 1 | CRC-32 of the five words before it. Later versions will keep this, and the first two fields. |
//! | any | The model's words |
//!
//! A copy that has been read back gets a seal, which is a record of no words. The model that is
//! loaded is the sealed, whole copy of the greatest generation. If there is none, a whole copy
//! without a seal will do.
//!
//! Records of version 1 are items of a sequential-storage 8 map. They rank below any sealed copy of
//! version 2. Record 0 was written last, so it counts as the seal.
//!
//! | Words | Content in version 1 |
//! |---|---|
//! | 1 | The bytes `LLFR` |
//! | 1 | The version, 1, in the low half; the record's index in the high half |
//! | 3 | The generation, the length of the model in words, and the model's own CRC |
//! | 54 | The model's words from 54 × index on, padded with zeros |
//! | 1 | CRC-32 of all the bytes before it |

use crate::model::{Error, checksum};

pub(super) const MAGIC: [u8; 4] = *b"LLFR";
const VERSION: u16 = 2;
pub(super) const HEADER_BYTES: u32 = 24;

/// A record of version 1 has a fixed length, and ends in a checksum of all of it.
pub(super) const VERSION_1_BYTES: u32 = 240;
pub(super) const VERSION_1_WORDS: u32 = 54;
const VERSION_1_HEADER_BYTES: u32 = 20;

/// Which copy of the model a record belongs to. A later save has a greater one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp {
    version: u16,
    pub generation: u32,
    /// The model's length.
    pub words: u32,
    /// In version 1, a save that was cut shares its generation with the next, and the model's
    /// checksum tells them apart.
    model: u32,
}

/// Copies are tried from the greatest rank down.
///
/// The last word of a write that was cut may read correctly on one day and not on the next. So
/// a copy without a seal must not displace one with. A seal can be as unsteady, though, and then
/// its copy may be the only one left: so it is still tried, last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub is_sealed: bool,
    pub stamp: Stamp,
}

/// What a header says: that `count` words of a copy follow, from word `first` on.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub stamp: Stamp,
    pub first: u32,
    pub count: u32,
}

impl Record {
    /// The header at the start of `bytes`, if there is one. That of version 1 has no checksum of
    /// its own, so its caller must check the whole record.
    ///
    /// Every later version keeps the header's length and checksum, so that a newer record is told
    /// from a torn one, and is refused rather than overwritten.
    #[inline(never)]
    pub(crate) fn read(bytes: &[u8]) -> Result<Option<Self>, Error> {
        let header = bytes.first_chunk().filter(|header| header.starts_with(&MAGIC));
        let Some(&header) = header else { return Ok(None) };
        let [covered @ .., sum]: [u32; 6] = bytemuck::must_cast::<[u8; 24], _>(header);
        let [_, tag, generation, words, last] = covered;
        let (version, number) = (tag as u16, tag >> 16);
        let stamp = |model| Stamp { version, generation, words, model };
        Ok(match version {
            1 => {
                let first = number * VERSION_1_WORDS;
                let count = words.saturating_sub(first).min(VERSION_1_WORDS);
                Some(Self { stamp: stamp(last), first, count })
            }
            _ if version == 0 || sum != checksum(&covered) => None,
            VERSION => Some(Self { stamp: stamp(0), first: last, count: number }),
            _ => return Err(Error::NewerVersion(version)),
        })
    }

    pub(crate) fn is_version_1(&self) -> bool {
        self.stamp.version == 1
    }

    /// How far its words are from its start, in bytes.
    pub(crate) fn payload_offset(&self) -> u32 {
        if self.is_version_1() { VERSION_1_HEADER_BYTES } else { HEADER_BYTES }
    }

    /// Its length, without padding.
    pub(crate) fn bytes(&self) -> u32 {
        if self.is_version_1() { VERSION_1_BYTES } else { HEADER_BYTES + 4 * self.count }
    }

    /// The rank of its copy, if it is the copy's first record or its seal. A seal is a record of no
    /// words. Version 1 has none, but wrote the first record last.
    pub(crate) fn rank(&self) -> Option<Rank> {
        let is_sealed = if self.is_version_1() { self.first == 0 } else { self.count == 0 };
        (is_sealed || self.first == 0).then_some(Rank { is_sealed, stamp: self.stamp })
    }
}

#[cfg(feature = "flash")]
impl Record {
    /// The header to write. `count` is below 2¹⁶.
    pub(crate) fn header(&self) -> [u32; 6] {
        let Self { stamp: Stamp { generation, words, .. }, first, count } = *self;
        let (magic, tag) = (u32::from_le_bytes(MAGIC), count << 16 | u32::from(VERSION));
        let sum = checksum(&[magic, tag, generation, words, first]);
        [magic, tag, generation, words, first, sum]
    }
}

#[cfg(feature = "flash")]
impl Stamp {
    pub(crate) fn new(generation: u32, words: u32) -> Self {
        Self { version: VERSION, generation, words, model: 0 }
    }
}
