//! The body of a model that comes a record at a time.

use super::record::{Record, Stamp};
use crate::model::{self, Checksum, Error, HEADER_WORDS, Header, Kind};

/// Checks a model's header and checksum, and passes on the words of its body.
pub(super) struct BodyReader {
    expected: Kind,
    header: [u32; HEADER_WORDS],
    body_words: usize,
    words: usize,
    sum: Checksum,
}

impl BodyReader {
    pub fn new(expected: Kind, stamp: Stamp) -> Self {
        let (header, words) = ([0; HEADER_WORDS], stamp.words as usize);
        Self { expected, header, body_words: 0, words, sum: Checksum::new() }
    }

    /// Takes in the next record.
    pub fn read(
        &mut self,
        record: &Record,
        mut body: impl FnMut(u32) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for (place, word) in record.words() {
            if place + 1 == self.words && word != self.sum.clone().finish() {
                return Err(Error::Checksum);
            }
            self.sum.add(word);
            if let Some(slot) = self.header.get_mut(place) {
                *slot = word;
                if place + 1 == HEADER_WORDS {
                    self.check_header()?;
                }
            } else if place - HEADER_WORDS < self.body_words {
                body(word)?;
            }
        }
        Ok(())
    }

    fn check_header(&mut self) -> Result<(), Error> {
        let header = Header::read(&self.header)?;
        let (expected, found) = (self.expected, header.kind()?);
        self.body_words = header.body_words;
        match model::size_in_words(header.body_words, header.label_bytes) {
            _ if found != expected => Err(Error::WrongKind { expected, found }),
            words if words != self.words => Err(Error::Truncated),
            _ => Ok(()),
        }
    }
}
