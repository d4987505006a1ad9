//! NOR flash that fails as real flash does, and panics if it is misused.

use embassy_futures::block_on;
use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use learnlet_core::flash::{Blocking, Error, Store, recover};
use learnlet_core::model::Model;
use rand::RngExt;

pub type Outcome<T> = Result<T, Error<NorFlashErrorKind>>;
const FAILED: Result<(), NorFlashErrorKind> = Err(NorFlashErrorKind::Other);

/// How a word reads after the power failed while it was being written or erased.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tear {
    /// Each bit had changed with this probability.
    Bits(f64),
    /// As flash with ECC does, the read fails.
    Unreadable,
    /// It is right after some resets, and wrong after others.
    Unsteady,
}

pub const TEARS: [Tear; 8] = [
    Tear::Bits(0.0),
    Tear::Bits(0.001),
    Tear::Bits(0.3),
    Tear::Bits(0.6),
    Tear::Bits(0.9),
    Tear::Bits(1.0),
    Tear::Unreadable,
    Tear::Unsteady,
];

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Erased,
    Written,
    TornInWriting,
    TornInErasing,
}

#[derive(Clone)]
pub struct Mock<const WORD: usize, const PAGE: usize, const READ: usize = 1> {
    pub bytes: Vec<u8>,
    words: Vec<Word>,
    /// The power fails in the step after this many. A step writes a word or erases a page.
    pub power: usize,
    pub steps: usize,
    is_off: bool,
    pub tear: Tear,
    is_unsteady_now: bool,
    /// The erasures of each page.
    pub wear: Vec<u32>,
    /// A page on which a bit of each word stays set.
    pub worn_out: Option<usize>,
    /// The reads that fail, counted from the last reset.
    pub glitches: std::ops::Range<usize>,
    pub reads: usize,
    pub generator: learnlet::Generator,
}

impl<const WORD: usize, const PAGE: usize, const READ: usize> Mock<WORD, PAGE, READ> {
    pub fn new(bytes: Vec<u8>) -> Self {
        let state = |word: &[u8]| if word == [0xFF; WORD] { Word::Erased } else { Word::Written };
        Self {
            words: bytes.chunks(WORD).map(state).collect(),
            wear: vec![0; bytes.len() / PAGE],
            bytes,
            power: usize::MAX,
            steps: 0,
            is_off: false,
            tear: Tear::Bits(0.5),
            is_unsteady_now: false,
            worn_out: None,
            glitches: 0..0,
            reads: 0,
            generator: learnlet::generator(1),
        }
    }

    pub fn erased(pages: usize) -> Self {
        Self::new(vec![0xFF; pages * PAGE])
    }

    /// The least range for this many saves, on pages that bear this many erasures.
    pub fn for_life(words: u32, saves: u32, endurance: u32) -> Self {
        Self::erased(Store::<Blocking<Self>>::range_for_life(words as _, saves, endurance) / PAGE)
    }

    /// The store, as a device finds it after a reset.
    pub fn boot(&mut self) -> Store<Blocking<&mut Self>> {
        (self.is_off, self.is_unsteady_now, self.reads) = (false, self.generator.random(), 0);
        let end = self.bytes.len() as u32;
        Store::new(Blocking(self), 0..end).unwrap()
    }

    pub fn save(&mut self, model: &[u32]) -> Outcome<()> {
        let before = self.wear.clone();
        let outcome = block_on(self.boot().save(model));
        assert!(self.wear.iter().zip(before).all(|(now, before)| now - before <= 1));
        self.power = usize::MAX;
        outcome
    }

    /// Loading changes nothing, so there is no recovery that a cut could hit.
    pub fn load(&mut self) -> Outcome<Option<Vec<u32>>> {
        let (steps, mut buffer) = (self.steps, vec![0; self.bytes.len() / 4]);
        let loaded = block_on(self.boot().load(&mut buffer))?.map(|model| words(&model));
        assert_eq!(self.steps, steps);
        Ok(loaded)
    }

    /// What a host finds in a dump.
    pub fn dumped(&self) -> Option<Vec<u32>> {
        let mut buffer = vec![0; self.bytes.len() / 4];
        Some(words(&Model::from_words(recover(&self.bytes, &mut buffer).ok()?).unwrap()))
    }

    /// Takes a step in which these bytes change, and tears them if the power fails in it.
    fn step(
        &mut self,
        start: usize,
        values: &[u8],
        [done, torn]: [Word; 2],
    ) -> Result<(), NorFlashErrorKind> {
        if self.is_off {
            return FAILED;
        }
        self.steps += 1;
        (self.is_off, self.power) = (self.power == 0, self.power.wrapping_sub(1));
        for (byte, value) in self.bytes[start..].iter_mut().zip(values) {
            let reached = match self.tear {
                Tear::Bits(share) if self.is_off => (0..8)
                    .fold(0, |bits, _| bits << 1 | u8::from(self.generator.random_bool(share))),
                _ => 0xFF,
            };
            *byte = *byte & !reached | value & reached;
        }
        self.words[start / WORD..][..values.len() / WORD].fill(if self.is_off {
            torn
        } else {
            done
        });
        if self.is_off { FAILED } else { Ok(()) }
    }
}

pub fn words(model: &Model) -> Vec<u32> {
    model.write(&mut vec![0; model.body.len() + 5]).unwrap().to_vec()
}

impl<const WORD: usize, const PAGE: usize, const READ: usize> ErrorType for Mock<WORD, PAGE, READ> {
    type Error = NorFlashErrorKind;
}

impl<const WORD: usize, const PAGE: usize, const READ: usize> ReadNorFlash
    for Mock<WORD, PAGE, READ>
{
    const READ_SIZE: usize = READ;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        nor_flash::check_read(self, offset, bytes.len()).unwrap();
        self.reads += 1;
        if self.is_off || self.glitches.contains(&(self.reads - 1)) {
            return FAILED;
        }
        for (at, byte) in (offset as usize..).zip(bytes) {
            let is_torn =
                matches!(self.words[at / WORD], Word::TornInWriting | Word::TornInErasing);
            *byte = match self.tear {
                Tear::Unreadable if is_torn => return FAILED,
                Tear::Unsteady if is_torn && self.is_unsteady_now => self.bytes[at] ^ 0x10,
                _ => self.bytes[at],
            };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl<const WORD: usize, const PAGE: usize, const READ: usize> NorFlash for Mock<WORD, PAGE, READ> {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to).unwrap();
        (from as usize..to as usize).step_by(PAGE).try_for_each(|page| {
            self.wear[page / PAGE] += u32::from(!self.is_off);
            self.step(page, &vec![0xFF; PAGE], [Word::Erased, Word::TornInErasing])
        })
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len()).unwrap();
        assert!(256 % WORD != 0 || offset as usize % 256 + bytes.len() <= 256);
        for (at, word) in (offset as usize..).step_by(WORD).zip(bytes.as_chunks::<WORD>().0) {
            match self.words[at / WORD] {
                _ if self.is_off => return FAILED,
                Word::Erased => {}
                // No store can tell such a word from an erased one, but the flash may refuse it.
                Word::TornInWriting if self.bytes[at..at + WORD] == [0xFF; WORD] => return FAILED,
                Word::TornInWriting if self.tear == Tear::Unsteady => return FAILED,
                _ => panic!("{at} is written, but has not been erased"),
            }
            let mut word = *word;
            word[0] |= u8::from(self.worn_out == Some(at / PAGE));
            self.step(at, &word, [Word::Written, Word::TornInWriting])?;
        }
        Ok(())
    }
}
