//! The nRF51's own flash, as an `embedded-storage` driver.

use embedded_storage::nor_flash::{self, ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use nrf51_pac::nvmc::config::WEN_A as Mode;

use super::chip;

/// Where `memory/microbit.x` ends the program.
const START: usize = 208 * 1024;

/// The flash after the program. The processor stalls while it is written or erased.
pub struct Flash;

impl Flash {
    /// Its length.
    pub const BYTES: usize = 256 * 1024 - START;
    /// The erasures that a page bears, by the nRF51822's product specification.
    pub const ENDURANCE: u32 = 20_000;

    /// What it holds.
    pub fn contents(&self) -> &[u8] {
        // SAFETY: the flash is mapped at these addresses.
        unsafe { core::slice::from_raw_parts(START as *const u8, Self::BYTES) }
    }

    /// Does each step with the controller in `mode`, and waits for it to finish.
    fn each<T>(mode: Mode, steps: impl Iterator<Item = T>, step: impl Fn(T)) {
        let controller = chip().NVMC;
        controller.config.write(|w| w.wen().variant(mode));
        for item in steps {
            step(item);
            while controller.ready.read().ready().is_busy() {}
        }
        controller.config.write(|w| w.wen().ren());
    }
}

impl ErrorType for Flash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        nor_flash::check_read(self, offset, bytes.len())?;
        bytes.copy_from_slice(&self.contents()[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        Self::BYTES
    }
}

impl NorFlash for Flash {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = 1024;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        nor_flash::check_erase(self, from, to)?;
        Self::each(Mode::EEN, (from..to).step_by(Self::ERASE_SIZE), |page| {
            // SAFETY: the page is in this part of the flash, which holds no code.
            chip().NVMC.erasepage().write(|w| unsafe { w.bits(START as u32 + page) });
        });
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        nor_flash::check_write(self, offset, bytes.len())?;
        let words = (START + offset as usize..).step_by(4).zip(bytes.as_chunks().0);
        Self::each(Mode::WEN, words, |(address, &word)| {
            // SAFETY: the address is aligned and in this part of the flash, as checked above.
            unsafe { (address as *mut u32).write_volatile(u32::from_le_bytes(word)) }
        });
        Ok(())
    }
}
