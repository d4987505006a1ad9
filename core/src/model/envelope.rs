//! The header and checksum around every model.

use super::checksum::{Checksum, checksum};
use super::{Error, Kind};

/// The newest version of the format. Each [`Kind`] is written in the oldest version that can hold it.
pub const VERSION: u16 = 2;
/// The number of words before the body.
pub const HEADER_WORDS: usize = 4;

const MAGIC: u32 = u32::from_le_bytes(*b"LLET");

const _: () = assert!(cfg!(target_endian = "little"), "models are read in place, as little-endian");

/// A model whose header and checksum are sound. Each kind validates its own body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model<'a> {
    /// What the body holds.
    pub kind: Kind,
    /// What the core runs.
    pub body: &'a [u32],
    /// Names and units for a host. Empty in a model that a device wrote.
    pub labels: &'a [u8],
}

/// The length of a whole model, in words.
pub const fn size_in_words(body_words: usize, label_bytes: usize) -> usize {
    body_words.saturating_add(label_bytes.div_ceil(4) + HEADER_WORDS + 1)
}

/// The version of the format that the model at the start of `words` was written in.
pub fn version(words: &[u32]) -> Result<u16, Error> {
    Header::read(words).map(|header| header.version)
}

impl<'a> Model<'a> {
    /// Opens the model at the start of `bytes`, which must be aligned to 4.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let whole_words = bytes.get(..bytes.len() & !3).unwrap_or_default();
        Self::from_words(bytemuck::try_cast_slice(whole_words).map_err(|_| Error::Misaligned)?)
    }

    /// Opens the model at the start of `words`. What follows it, such as erased flash, is ignored.
    pub fn from_words(words: &'a [u32]) -> Result<Self, Error> {
        let header @ Header { body_words, label_bytes, .. } = Header::read(words)?;
        let whole = words.get(..size_in_words(body_words, label_bytes));
        let (&stored, covered) = whole.and_then(<[u32]>::split_last).ok_or(Error::Truncated)?;
        if stored != checksum(covered) {
            return Err(Error::Checksum);
        }
        let content = covered.get(HEADER_WORDS..).unwrap_or_default();
        let (body, labels) = content.split_at_checked(body_words).ok_or(Error::Truncated)?;
        Ok(Self {
            kind: header.kind()?,
            body,
            labels: bytemuck::must_cast_slice(labels).get(..label_bytes).unwrap_or_default(),
        })
    }

    /// The body, if the model is of the `expected` kind.
    pub fn body_of(&self, expected: Kind) -> Result<&'a [u32], Error> {
        let found = self.kind;
        if found == expected { Ok(self.body) } else { Err(Error::WrongKind { expected, found }) }
    }

    /// Writes the model to the start of `buffer`, and returns the part that it fills.
    pub fn write<'b>(&self, buffer: &'b mut [u32]) -> Result<&'b [u32], Error> {
        let labels = self
            .labels
            .chunks(4)
            .map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
        let content = self.body.iter().copied().chain(labels);
        buffer.iter_mut().skip(HEADER_WORDS).zip(content).for_each(|(slot, word)| *slot = word);
        seal(buffer, self.kind, self.body.len(), self.labels.len())
    }
}

/// Completes a model whose body and labels already stand in `buffer`, from [`HEADER_WORDS`] on,
/// so that a device needs no second copy. Returns the part of the buffer that the model fills.
pub fn seal(
    buffer: &mut [u32],
    kind: Kind,
    body_words: usize,
    label_bytes: usize,
) -> Result<&[u32], Error> {
    let length = |length: usize| u32::try_from(length).map_err(|_| Error::NoRoom);
    let header = header(kind, length(body_words)?, length(label_bytes)?);
    let whole = buffer.get_mut(..size_in_words(body_words, label_bytes)).ok_or(Error::NoRoom)?;
    let (last, covered) = whole.split_last_mut().ok_or(Error::NoRoom)?;
    *covered.first_chunk_mut().ok_or(Error::NoRoom)? = header;
    *last = checksum(covered);
    Ok(whole)
}

/// The words of a whole model without labels, from a body of `body_words` words that comes a word
/// at a time.
pub fn sealed(
    kind: Kind,
    body_words: usize,
    body: impl Iterator<Item = u32>,
) -> impl Iterator<Item = u32> {
    let (mut covered, mut sum) =
        (header(kind, body_words as u32, 0).into_iter().chain(body), Some(Checksum::new()));
    core::iter::from_fn(move || match covered.next() {
        Some(word) => {
            sum.as_mut()?.add(word);
            Some(word)
        }
        None => sum.take().map(Checksum::finish),
    })
}

fn header(kind: Kind, body_words: u32, label_bytes: u32) -> [u32; HEADER_WORDS] {
    [MAGIC, (kind as u32) << 16 | u32::from(kind.version()), body_words, label_bytes]
}

/// What a model's first words say.
pub(crate) struct Header {
    version: u16,
    kind: u16,
    pub body_words: usize,
    pub label_bytes: usize,
}

impl Header {
    pub(crate) fn read(words: &[u32]) -> Result<Self, Error> {
        let &[MAGIC, tag, body_words, label_bytes, ..] = words else {
            let begun = words.first() == Some(&MAGIC);
            return Err(if begun { Error::Truncated } else { Error::NotAModel });
        };
        let (version, kind) = (tag as u16, (tag >> 16) as u16);
        if version > VERSION {
            return Err(Error::NewerVersion(version));
        }
        Ok(Self {
            version,
            kind,
            body_words: body_words as usize,
            label_bytes: label_bytes as usize,
        })
    }

    pub(crate) fn kind(&self) -> Result<Kind, Error> {
        Kind::from_number(self.kind).ok_or(Error::UnknownKind(self.kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODEL: Model = Model { kind: Kind::Levels, body: &[1, u32::MAX, 3], labels: b"volts" };

    fn written() -> Vec<u32> {
        MODEL.write(&mut [0xAAAA_AAAA; 16]).unwrap().to_vec()
    }

    #[test]
    fn a_model_opens_with_erased_flash_behind_it() {
        let mut words = written();
        words.extend([u32::MAX; 5]);
        assert_eq!(Model::from_words(&words), Ok(MODEL));
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_refused() {
        let words = written();
        for bit in 0..32 * words.len() {
            let mut damaged = words.clone();
            damaged[bit / 32] ^= 1 << (bit % 32);
            assert!(Model::from_words(&damaged).is_err(), "bit {bit}");
        }
        let bytes: &[u8] = bytemuck::cast_slice(&words);
        for length in 4..bytes.len() {
            assert_eq!(Model::from_bytes(&bytes[..length]), Err(Error::Truncated));
        }
    }

    #[test]
    fn a_newer_version_is_named() {
        let mut words = written();
        words[1] += u32::from(VERSION);
        assert_eq!(Model::from_words(&words), Err(Error::NewerVersion(VERSION + 1)));
    }

    #[test]
    fn a_short_buffer_is_refused() {
        assert_eq!(MODEL.write(&mut [0; 9]), Err(Error::NoRoom));
    }
}
