//! The flash store, over a driver that may return anything.

use core::hint::black_box;
use core::ops::Range;

use embassy_futures::block_on;
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use learnlet_core::detector::Detector;
use learnlet_core::flash::{Blocking, Geometry, Store};

struct Opaque;

fn anything<T>(arguments: T) -> Result<(), NorFlashErrorKind> {
    black_box(arguments);
    black_box(Ok(()))
}

impl ErrorType for Opaque {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Opaque {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        anything((offset, bytes))
    }

    fn capacity(&self) -> usize {
        black_box(0)
    }
}

impl NorFlash for Opaque {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        anything((from, to))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        anything((offset, bytes))
    }
}

probes! {
    fn store_detectors(range: Range<u32>, detectors: &mut [Detector]) {
        let mut store = Store::new(Blocking(Opaque), range).ok()?;
        (block_on(store.save_detectors(detectors)), block_on(store.load_detectors(detectors)))
    }

    fn store_words(range: Range<u32>, model: &mut [u32]) {
        let mut store = Store::new(Blocking(Opaque), range).ok()?;
        (block_on(store.save(model)), block_on(store.load(model)).is_ok())
    }

    fn store_any_geometry(range: Range<u32>, sizes: [usize; 3], model: &mut [u32], saves: u32) {
        let geometry = Geometry::new(sizes[0], sizes[1], sizes[2])?;
        black_box(geometry.range_for(model.len()));
        black_box(geometry.range_for_life(model.len(), saves, black_box(1)));
        let mut store = Store::with_geometry(Blocking(Opaque), range, geometry).ok()?;
        (block_on(store.save(model)), block_on(store.load(model)).is_ok(), block_on(store.erase()))
    }
}
