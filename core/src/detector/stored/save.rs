//! Writing detectors, a word at a time.

use core::iter;

use super::parts::{self, Part, store_bin, store_layout};
use super::{Fields, LONGEST_PART};
use crate::detector::shape::Layout;
use crate::detector::{MAX_VIEWS, Shape, Snapshot, Views};
use crate::model::{self, Error, Kind};

impl Shape {
    /// A bound on the words in the stored form of a detector with this much room. It is exact for
    /// the default detector.
    pub const fn stored_words(self) -> usize {
        match self.views() {
            MAX_VIEWS => parts::words(Layout::new(Views::all(), self)),
            _ => self.words(),
        }
    }
}

impl<'a> Snapshot<'a> {
    /// The length of the stored form, in words.
    pub fn stored_words(&self) -> usize {
        parts::words(self.state.layout)
    }

    /// The stored form. A detector that is restored from it goes on bit for bit as this one would.
    pub fn words(&self) -> impl Iterator<Item = u32> + use<'a> {
        let (snapshot, mut next) = (*self, Some(Part::Layout));
        let (mut buffer, mut unread) = ([0; LONGEST_PART], 0..0);
        iter::from_fn(move || {
            if unread.is_empty() {
                let part = next?;
                buffer = [0; LONGEST_PART];
                snapshot.write_part(part, &mut Fields::writing(&mut buffer));
                (unread, next) = (0..part.words(), part.next(snapshot.state.layout));
            }
            buffer.get(unread.next()?).copied()
        })
    }

    /// Writes the stored form to the start of `buffer`, and returns the number of words that it took.
    pub fn write(&self, buffer: &mut [u32]) -> Result<usize, Error> {
        let buffer = buffer.get_mut(..self.stored_words()).ok_or(Error::NoRoom)?;
        buffer.iter_mut().zip(self.words()).for_each(|(slot, word)| *slot = word);
        Ok(buffer.len())
    }

    #[inline(never)]
    fn write_part(&self, part: Part, fields: &mut Fields) -> Option<()> {
        match part {
            Part::Layout => store_layout(&mut { self.state.layout }, fields),
            Part::State => { *self.state }.store(fields),
            Part::Alarm => { self.state.alarm }.store(fields),
            Part::Modes => { self.state.modes }.store(fields),
            Part::Filters => { *self.filters? }.store(fields),
            Part::Relation => { self.filters?.relation }.store(fields),
            Part::Cascade => { self.filters?.cascade }.store(fields),
            Part::Envelope(slot) => { *self.slots.get(usize::from(slot))? }.store(fields),
            Part::Octave(octave) => { *self.octave(octave)? }.store(fields),
            Part::Bin(bin) => store_bin(&mut { *self.bins.get(usize::from(bin))? }, fields),
        }
        Some(())
    }
}

/// The words of a whole model that holds these detectors, from its header to its checksum.
pub fn model_words<'a>(
    mut detectors: impl Iterator<Item = Snapshot<'a>> + Clone,
) -> impl Iterator<Item = u32> {
    let length =
        detectors.clone().fold(0, |sum: usize, detector| sum.wrapping_add(detector.stored_words()));
    // `flat_map` would hold two buffers, to be able to run backwards.
    let mut words = detectors.next().map(|detector| detector.words());
    let body = iter::from_fn(move || {
        loop {
            if let Some(word) = words.as_mut()?.next() {
                return Some(word);
            }
            words = detectors.next().map(|detector| detector.words());
        }
    });
    model::sealed(Kind::Detector, length, body)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detector::{Config, Detector};

    #[test]
    fn each_part_is_as_long_as_its_fields() {
        let detector: Detector = Detector::new(Config::DEFAULT);
        let snapshot = detector.snapshot();
        for part in iter::successors(Some(Part::Layout), |part| part.next(snapshot.state.layout)) {
            let mut words = [0; LONGEST_PART];
            let mut fields = Fields::writing(&mut words);
            snapshot.write_part(part, &mut fields);
            assert_eq!(fields.finish(), Some(part.words()), "{part:?}");
        }
    }
}
