//! What it costs to save a detector of each preset to flash, and to load it. RAM stands in for
//! 16 pages of flash, so no time goes to waiting for it.

#![no_std]
#![no_main]

use defmt::unwrap;
use embassy_futures::block_on;
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use learnlet_core::detector::{Config, Detector, MAX_VIEWS};
use learnlet_core::flash::{Blocking, Store};
use learnlet_firmware::measure::{Costs, stack};
use learnlet_firmware::sensor::SimulatedPump;

learnlet_firmware::main!(main);

/// Enough for the smallest model to go round the range.
const SAVES: usize = 64;

struct Flash<'a>(&'a mut [u8]);

impl ErrorType for Flash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.0[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.0.len()
    }
}

impl NorFlash for Flash<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.0[from as usize..to as usize].fill(0xFF);
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.0[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

fn main() {
    measure::with_memory(|memory| {
        let cells = bytemuck::must_cast_slice_mut(memory);
        measure::<1, 5, 0>("small", cells);
        measure::<9, 12, 1>("compact", cells);
        measure::<MAX_VIEWS, 16, 1>("default", cells);
    });
}

#[inline(never)]
fn measure<const VIEWS: usize, const BINS: usize, const FILTERS: usize>(
    name: &str,
    cells: &mut [u8],
) {
    let mut detectors = [const { Detector::<VIEWS, BINS, FILTERS>::new(Config::DEFAULT) }];
    let (mut pump, range) = (SimulatedPump::new(), 0..cells.len() as u32);
    cells.fill(0xFF);
    let mut store = unwrap!(Store::new(Blocking(Flash(cells)), range));
    let (mut saving, mut loading, mut deepest) = (Costs::default(), Costs::default(), 0);
    for _ in 0..SAVES {
        for _ in 0..32 {
            detectors[0].push(pump.sample_healthy()[0]);
        }
        let save = || unwrap!(block_on(store.save_detectors(&detectors)));
        deepest = deepest.max(stack(|| saving.record(save)).1);
        let load = || defmt::assert!(unwrap!(block_on(store.load_detectors(&mut detectors))));
        deepest = deepest.max(stack(|| loading.record(load)).1);
    }
    let (bytes, save, load) =
        (4 * detectors[0].snapshot().stored_words(), saving.worst(), loading.worst());
    defmt::info!(
        "preset={=str} bytes={} save={} load={} stack={}",
        name,
        bytes,
        save,
        load,
        deepest
    );
}
