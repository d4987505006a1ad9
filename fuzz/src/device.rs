//! What a device runs on bytes that it cannot trust: readings, a stored detector, and its flash.

use crc::{CRC_32_ISO_HDLC, Crc};
use embassy_futures::block_on;
use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use learnlet_core::detector::{
    self, CompactDetector, Config, Detector, Group, Loader, Saved, SmallDetector, Views,
};
use learnlet_core::flash::{self, Blocking, Geometry, Store};
use learnlet_core::model::{Kind, Model};

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn model_of(detectors: &[Detector]) -> Vec<u32> {
    detector::model_words(detectors.iter().map(Detector::snapshot)).collect()
}

/// Any settings, readings and controls. Whatever state they lead to must load as it was saved.
pub fn readings(bytes: &[u8]) -> Option<()> {
    let (&[training, decimation, debounce, low, high, short, long, memory, accept], steps) =
        bytes.split_first_chunk()?;
    let config = Config {
        training: training.into(),
        decimation: (decimation % 4).into(),
        debounce: (debounce % 4).into(),
        views: Views::from_bits_truncate(!u16::from_le_bytes([low, high])),
        short_log2: short % 32,
        long_log2: long % 32,
        memory_log2: memory % 32,
        accept_after: accept.into(),
        ..Config::DEFAULT
    };
    let (mut group, mut small) = (Group::<2>::new(config), SmallDetector::new(config));
    group.channels[0].control().keep_score(true);
    for &[action, first, second] in steps.as_chunks().0 {
        match action {
            0 => group.accept(),
            1 => group.channels[0].control().restart(),
            2 => group.channels[1].control().finish_training(),
            3 => _ = (group.push([None, Some(first.into())]), small.push_missing()),
            // Readings of every size, up to the ends of their range.
            _ => {
                let scaled = |byte: u8| i32::from(byte as i8).saturating_mul(1 << (action % 27));
                group.push([first, second].map(scaled));
                small.push(scaled(first));
            }
        }
    }
    let (saved, mut loaded) = (model_of(&group.channels), <[Detector; 2]>::default());
    let model = Model::from_words(&saved).expect("a saved model opens");
    for (detector, saved) in loaded.iter_mut().zip(Saved::from_model(&model).expect("it is sound"))
    {
        detector.restore(&saved).expect("it fits");
    }
    assert_eq!(model_of(&loaded), saved);
    Some(())
}

/// A detector model whose checksum is ignored, decoded a word at a time and then run.
pub fn decoder(bytes: &[u8]) -> Option<()> {
    let words = words(bytes);
    let body = words.get(4..)?.get(..*words.get(2)? as usize)?;
    if let Ok((saved, _)) = Saved::from_words(body) {
        let mut compact = CompactDetector::default();
        if compact.restore(&saved).is_ok() {
            compact.push(i32::MIN);
        }
    }
    let mut group = Group::<3>::new(Config::DEFAULT);
    let mut loader = Loader::new(&mut group.channels);
    let mut load = || {
        body.iter().try_for_each(|&word| loader.push(word))?;
        loader.finish()
    };
    load().ok()?;
    load().expect("a body that has been checked loads");
    for row in 0..100 {
        group.push([row * 37 % 101, i32::MAX - row % 2, -row]);
    }
    Some(())
}

struct Flash(Vec<u8>);

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.0[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 128;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to).expect("whole pages are erased");
        self.0[from as usize..to as usize].fill(0xFF);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let cells = &mut self.0[offset as usize..][..bytes.len()];
        assert!(cells.iter().all(|&cell| cell == 0xFF), "only erased flash is written");
        cells.copy_from_slice(bytes);
        Ok(())
    }
}

/// Flash that holds anything. A save must give the new model, or fail and leave the old one.
pub fn store(bytes: &[u8]) -> Option<()> {
    let mut image = bytes.to_vec();
    image.resize(bytes.len().next_multiple_of(1024).max(2048), 0xFF);
    // Each header of version 2 gets its right checksum, so that the checks behind that are reached.
    for at in 0..image.len() - 24 {
        if image[at..].starts_with(b"LLFR\x02\0") {
            let sum = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&image[at..at + 20]);
            image[at + 20..at + 24].copy_from_slice(&sum.to_le_bytes());
        }
    }
    let mut buffer = vec![0; image.len() / 4];
    let is_found = flash::recover(&image, &mut buffer).is_ok();
    let new = Model { kind: Kind::Rules, body: &[7; 40], labels: &[] };
    for (page, write) in [(1024, 8), (1024, 1), (128, 4)] {
        let (range, geometry) = (0..image.len() as u32, Geometry::new(page, write, 1)?);
        let mut store =
            Store::with_geometry(Blocking(Flash(image.clone())), range, geometry).ok()?;
        let mut load = |store: &mut Store<_>| {
            block_on(store.load(&mut buffer)).ok().flatten().map(|model| model.body.to_vec())
        };
        let old = load(&mut store);
        _ = block_on(store.load_detectors(&mut <[Detector; 3]>::default()));
        let is_saved = block_on(store.save(new.write(&mut [0; 45]).ok()?)).is_ok();
        assert_eq!(load(&mut store), if is_saved { Some(new.body.to_vec()) } else { old });
    }
    is_found.then_some(())
}
