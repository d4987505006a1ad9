//! A model in flash survives a power cut at any moment.

use std::fs;

use crc::{CRC_32_ISO_HDLC, Crc};
use embassy_futures::block_on;
use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use learnlet_core::detector::{Config, Detector, Group, SmallDetector, Snapshot};
use learnlet_core::flash::{Blocking, Error, Store, recover};
use learnlet_core::model::{self, Kind, Model};
use learnlet_tests::{json, learnlet, root};

/// NOR flash whose power fails after a given number of bytes have been written or erased.
#[derive(Clone)]
struct Mock<const WORD: usize, const PAGE: usize> {
    bytes: Vec<u8>,
    power: usize,
}

impl<const WORD: usize, const PAGE: usize> Mock<WORD, PAGE> {
    fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, power: usize::MAX }
    }

    fn erased_for(words: u32) -> Self {
        Self::new(vec![0xFF; Store::<Blocking<Self>>::range_for(words as usize)])
    }

    /// The store, as a device finds it after a reset.
    fn boot(&mut self) -> Store<Blocking<&mut Self>> {
        let end = self.bytes.len() as u32;
        Store::new(Blocking(self), 0..end).unwrap()
    }

    fn save(&mut self, model: &[u32]) -> Result<(), Error<NorFlashErrorKind>> {
        block_on(self.boot().save(model))
    }

    fn load(&mut self) -> Option<Vec<u32>> {
        let mut buffer = [0; 4096];
        block_on(self.boot().load(&mut buffer)).unwrap().map(|model| words(&model))
    }

    /// Changes one byte. The one at which the power fails gets only some of its new bits.
    fn set(&mut self, at: usize, value: u8) -> Result<(), NorFlashErrorKind> {
        let Some(power) = self.power.checked_sub(1) else { return Err(NorFlashErrorKind::Other) };
        let reached = if power == 0 { (at as u8).wrapping_mul(0x9D) } else { 0xFF };
        (self.bytes[at], self.power) = (self.bytes[at] & !reached | value & reached, power);
        if power == 0 { Err(NorFlashErrorKind::Other) } else { Ok(()) }
    }
}

impl<const WORD: usize, const PAGE: usize> ErrorType for Mock<WORD, PAGE> {
    type Error = NorFlashErrorKind;
}

impl<const WORD: usize, const PAGE: usize> ReadNorFlash for Mock<WORD, PAGE> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl<const WORD: usize, const PAGE: usize> NorFlash for Mock<WORD, PAGE> {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to).unwrap();
        (from..to).try_for_each(|at| self.set(at as usize, 0xFF))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len()).unwrap();
        (offset as usize..)
            .zip(bytes)
            .try_for_each(|(at, byte)| self.set(at, self.bytes[at] & byte))
    }
}

fn words(model: &Model) -> Vec<u32> {
    model.write(&mut [0; 4096]).unwrap().to_vec()
}

/// A model of `length` words that shares none of its body with that of another `save`.
fn model(save: u32, length: u32) -> Vec<u32> {
    let body: Vec<_> =
        (0..length - 5).map(|at| (save << 16 | at).wrapping_mul(0x9E37_79B9)).collect();
    words(&Model { kind: Kind::Detector, body: &body, labels: &[] })
}

/// Saves until every page has been erased and used again, cutting each save at each of its bytes.
fn cut_everywhere<const WORD: usize, const PAGE: usize>(length: u32, saves: u32) {
    let mut flash = Mock::<WORD, PAGE>::erased_for(length);
    for save in 0..saves {
        let (old, new, next) = (flash.load(), model(save, length), model(save + 100, length));
        for power in 1.. {
            let mut cut = Mock { power, ..flash.clone() };
            if cut.save(&new).is_ok() {
                assert!(power > 4 * new.len());
                break;
            }
            cut.power = usize::MAX;
            let dumped = recover(&cut.bytes, &mut [0; 1024]).ok().map(<[u32]>::to_vec);
            for found in [dumped, cut.load()] {
                assert!(found == old || found.as_ref() == Some(&new), "save {save}, byte {power}");
            }
            assert_eq!(cut.save(&next), Ok(()), "save {save}, byte {power}");
            assert_eq!(cut.load().as_ref(), Some(&next), "save {save}, byte {power}");
        }
        flash.save(&new).unwrap();
        assert_eq!(flash.load(), Some(new));
    }
}

#[test]
fn a_cut_at_any_byte_leaves_the_old_model_or_the_new() {
    cut_everywhere::<4, 1024>(60, 7);
    cut_everywhere::<16, 512>(20, 5);
}

#[test]
fn the_advised_range_is_enough_for_any_number_of_saves() {
    for length in [6, 55, 109, 500, 1600] {
        let mut flash = Mock::<4, 1024>::erased_for(length);
        for save in 0..30 {
            flash.save(&model(save, length)).unwrap();
            assert_eq!(recover(&flash.bytes, &mut [0; 2048]).unwrap(), model(save, length));
        }
    }
}

#[test]
fn a_refused_save_keeps_the_old_model() {
    let mut flash = Mock::<4, 1024>::new(vec![0xFF; 3 * 1024]);
    flash.save(&model(0, 100)).unwrap();
    assert_eq!(flash.save(&model(1, 100)[..99]), Err(Error::Model(model::Error::Truncated)));
    assert_eq!(flash.save(&model(1, 1000)), Err(Error::Full));
    assert_eq!(flash.load(), Some(model(0, 100)));
}

#[test]
fn a_damaged_save_gives_way_to_the_one_before() {
    let mut flash = Mock::<4, 1024>::new(vec![0xFF; 4 * 1024]);
    flash.save(&model(0, 100)).unwrap();
    flash.save(&model(1, 100)).unwrap();
    flash.bytes[600] ^= 1;
    assert_eq!(flash.load(), Some(model(0, 100)));
    assert_eq!(recover(&flash.bytes, &mut [0; 100]).unwrap(), model(0, 100));
}

/// Three detectors after seven saves, as an emulated micro:bit left them.
const FIXTURE: &str = "tests/fixtures/v1/microbit.flash";

#[test]
fn the_first_releases_flash_opens_on_a_host_and_on_a_device() {
    assert_eq!(json(learnlet().args(["show", FIXTURE]))["columns"][2]["readings"], 4480);
    let words = Mock::<4, 1024>::new(fs::read(root().join(FIXTURE)).unwrap()).load().unwrap();
    let channels = Snapshot::from_model(&Model::from_words(&words).unwrap()).unwrap();
    assert_eq!(channels.map(|channel| channel.readings()).collect::<Vec<_>>(), [4480; 3]);
}

#[test]
fn detectors_are_loaded_and_saved_over_the_first_releases_flash_with_no_buffer() {
    let mut flash = Mock::<4, 1024>::new(fs::read(root().join(FIXTURE)).unwrap());
    let mut small = [(); 3].map(|()| SmallDetector::default());
    assert_eq!(
        block_on(flash.boot().load_detectors(&mut small)),
        Err(Error::Model(model::Error::NoRoom))
    );
    assert!(small.iter().all(|detector| detector.snapshot().readings() == 0));

    let mut group: Group<3> = Group::new(Config::DEFAULT);
    assert_eq!(block_on(flash.boot().load_detectors(&mut group.channels)), Ok(true));
    let words = |detectors: &[Detector]| {
        detectors.iter().flat_map(|it| it.snapshot().words()).collect::<Vec<_>>()
    };
    for save in 1..=10 {
        group.push([40, 4200, save]);
        block_on(flash.boot().save_detectors(&group.channels)).unwrap();
        let mut loaded: [Detector; 3] = Default::default();
        assert_eq!(block_on(flash.boot().load_detectors(&mut loaded)), Ok(true));
        assert_eq!(loaded[2].snapshot().readings(), 4480 + save as u32);
        assert_eq!(words(&loaded), words(&group.channels));
        assert_eq!(Model::from_words(&flash.load().unwrap()).unwrap().body, words(&loaded));
    }
}

#[test]
fn a_newer_record_is_refused_by_name() {
    let mut dump = fs::read(root().join(FIXTURE)).unwrap();
    let start = dump.windows(4).position(|bytes| bytes == b"LLFR").unwrap();
    let (covered, checksum) = dump[start..][..240].split_at_mut(236);
    covered[4] = 2;
    checksum.copy_from_slice(&Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(covered).to_le_bytes());
    let refusal = learnlet().args(["show", "-"]).write_stdin(dump).assert().code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("format version 2"));
}
