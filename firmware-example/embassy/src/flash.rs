//! A simulated serial flash that is as slow as a real one. If the program's argument names a file,
//! the flash lives there, and so outlasts the run.

use embassy_futures::yield_now;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::signal::Signal;
use embedded_storage::nor_flash::NorFlashErrorKind;
use embedded_storage_async::nor_flash::{ErrorType, NorFlash, ReadNorFlash};
use learnlet_firmware::host::{self, Input, Output};
use static_cell::ConstStaticCell;

/// In ticks of 2.5 ms, as long as common serial flash takes at worst.
const TICKS_TO_ERASE: u32 = 160;
const TICKS_TO_WRITE: u32 = 2;

static TICK: Signal<CriticalSectionRawMutex, ()> = Signal::new();

/// Lets time pass.
pub fn tick() {
    TICK.signal(());
}

pub struct Flash(&'static mut [u8; Self::BYTES]);

impl Flash {
    pub const BYTES: usize = 8 * Self::ERASE_SIZE;

    pub fn open() -> Self {
        static CELLS: ConstStaticCell<[u8; Flash::BYTES]> = ConstStaticCell::new([0; _]);
        let cells = CELLS.take();
        cells.fill(0xFF);
        if let Some(mut file) = host::with_argument(Input::try_open) {
            file.read(cells);
        }
        Self(cells)
    }

    fn cells(&mut self, offset: u32, length: usize) -> Result<&mut [u8], NorFlashErrorKind> {
        self.0
            .get_mut(offset as usize..offset as usize + length)
            .ok_or(NorFlashErrorKind::OutOfBounds)
    }

    async fn finish(&self, ticks: u32) -> Result<(), NorFlashErrorKind> {
        for _ in 0..ticks {
            TICK.wait().await;
        }
        host::with_argument(|path| (!path.is_empty()).then(|| Output::create(path).write(self.0)));
        Ok(())
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    async fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        yield_now().await;
        bytes.copy_from_slice(self.cells(offset, bytes.len())?);
        Ok(())
    }

    fn capacity(&self) -> usize {
        Self::BYTES
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 4096;

    async fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        self.cells(from, (to - from) as usize)?.fill(0xFF);
        self.finish(TICKS_TO_ERASE).await
    }

    async fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        self.cells(offset, bytes.len())?
            .iter_mut()
            .zip(bytes)
            .for_each(|(cell, byte)| *cell &= byte);
        self.finish(TICKS_TO_WRITE).await
    }
}
