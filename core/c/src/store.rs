//! The flash store, over three callbacks.

use core::ffi::{c_int, c_void};

use embassy_futures::block_on;
use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};
use learnlet_core::flash::{Blocking, Geometry, Store};
use learnlet_core::model::{self, Model};

use crate::boundary::{array, input, memory, output};
use crate::detector::{Checked, Detector};
use crate::status::*;

const UNUSABLE: Failure = Failure(LEARNLET_ERROR_ARGUMENT);
const NOTHING_SAVED: Failure = Failure(LEARNLET_ERROR_NOT_A_MODEL);

/// A range of NOR flash that keeps one model, whenever the power fails. It may be const. Whatever
/// else the range holds is overwritten.
///
/// Each callback finishes its work before it returns, and gives 0 for success. Its `bytes` are in
/// RAM and aligned to 4.
#[repr(C)]
pub struct Flash {
    /// Reads up to 128 bytes. On flash with ECC, it should fail where a word cannot be corrected.
    pub read: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            address: u32,
            bytes: *mut c_void,
            length: usize,
        ) -> c_int,
    >,
    /// Writes up to 256 bytes of erased flash. If `write_bytes` is a power of two, they do not cross
    /// a multiple of 256.
    pub write: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            address: u32,
            bytes: *const c_void,
            length: usize,
        ) -> c_int,
    >,
    /// Sets every byte of the page that starts at `address` to 0xFF.
    pub erase: Option<unsafe extern "C" fn(context: *mut c_void, address: u32) -> c_int>,
    /// Passed to the callbacks.
    pub context: *mut c_void,
    /// The address of the range's first page, as the callbacks count.
    pub start: u32,
    /// The bytes in the range: two or more whole pages.
    pub length: u32,
    /// The bytes that one erasure clears: 128 or more.
    pub page_bytes: u32,
    /// The address and length of each write are multiples of this: 1 to 256.
    pub write_bytes: u32,
    /// The same for each read: up to 64, or 0 if any will do.
    pub read_bytes: u32,
}

impl Flash {
    fn geometry(&self) -> Result<Geometry, Failure> {
        let (page, write, read) = (self.page_bytes, self.write_bytes, self.read_bytes.max(1));
        Geometry::new(page as usize, write as usize, read as usize).ok_or(UNUSABLE)
    }
}

/// The callbacks as a driver. Its own sizes are never used, since the store is given a geometry.
struct Driver<'a>(&'a Flash);

fn outcome(code: Option<c_int>) -> Result<(), NorFlashErrorKind> {
    if code == Some(0) { Ok(()) } else { Err(NorFlashErrorKind::Other) }
}

impl ErrorType for Driver<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let (start, length) = (bytes.as_mut_ptr().cast(), bytes.len());
        outcome(self.0.read.map(|read| unsafe { read(self.0.context, address, start, length) }))
    }

    fn capacity(&self) -> usize {
        usize::MAX
    }
}

impl NorFlash for Driver<'_> {
    const WRITE_SIZE: usize = 1;
    const ERASE_SIZE: usize = 1;

    /// The store erases a page at a time.
    fn erase(&mut self, page: u32, _: u32) -> Result<(), Self::Error> {
        outcome(self.0.erase.map(|erase| unsafe { erase(self.0.context, page) }))
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let (start, length) = (bytes.as_ptr().cast(), bytes.len());
        outcome(self.0.write.map(|write| unsafe { write(self.0.context, address, start, length) }))
    }
}

#[inline(always)]
unsafe fn store<'a>(flash: *const Flash) -> Result<Store<Blocking<Driver<'a>>>, Failure> {
    let flash = unsafe { input(flash) }?;
    if flash.read.is_none() || flash.write.is_none() || flash.erase.is_none() {
        return Err(Failure(LEARNLET_ERROR_POINTER));
    }
    let range = flash.start..flash.start.checked_add(flash.length).ok_or(UNUSABLE)?;
    Ok(Store::with_geometry(Blocking(Driver(flash)), range, flash.geometry()?)?)
}

/// Gives the least `length` in which a model of `model_words` words can be saved `saves` times, if a
/// page bears `endurance` erasures. Only the three sizes of `flash` are read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_store_length_for(
    flash: *const Flash,
    model_words: usize,
    saves: u32,
    endurance: u32,
    length: *mut u32,
) -> Status {
    status(|| unsafe {
        let bytes = input(flash)?.geometry()?.range_for_life(model_words, saves, endurance);
        let bytes = u32::try_from(bytes).ok().filter(|&bytes| bytes < u32::MAX);
        output(length)?.write(bytes.ok_or(Failure(LEARNLET_ERROR_NO_ROOM))?);
        Ok(())
    })
}

/// Saves an array of detectors as one model, with no buffer for it, and reads it back. Nothing may
/// be pushed to them meanwhile. If this fails or is cut short, the old model or the new one stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_store_save_detectors(
    flash: *const Flash,
    detectors: *const Detector,
    channels: usize,
) -> Status {
    status(|| unsafe {
        Ok(block_on(store(flash)?.save_detectors(Checked::all(detectors, channels)?))?)
    })
}

/// Goes on from the newest model, with its settings, in an array of detectors that have been set up
/// with room for its views. Call learnlet_detector_restart on each next. If nothing has been saved,
/// this gives LEARNLET_ERROR_NOT_A_MODEL. After LEARNLET_ERROR_FLASH, set the detectors up anew.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_store_load_detectors(
    flash: *const Flash,
    detectors: *mut Detector,
    channels: usize,
) -> Status {
    status(|| unsafe {
        let detectors = Checked::all_mut(detectors, channels)?;
        let is_loaded = block_on(store(flash)?.load_detectors(detectors))?;
        detectors.iter_mut().for_each(|handle| handle.detector().shrink_to_fit());
        is_loaded.then_some(()).ok_or(NOTHING_SAVED)
    })
}

/// Saves a whole model of any kind, such as learnlet_detector_save writes, and reads it back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_store_save(
    flash: *const Flash,
    model: *const u32,
    model_words: usize,
) -> Status {
    status(|| unsafe { Ok(block_on(store(flash)?.save(array(model, model_words)?))?) })
}

/// Copies the newest model to `buffer`, and gives its length in `written`. If nothing has been
/// saved, this gives LEARNLET_ERROR_NOT_A_MODEL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_store_load(
    flash: *const Flash,
    buffer: *mut u32,
    buffer_words: usize,
    written: *mut usize,
) -> Status {
    status(|| unsafe {
        let (buffer, written) = (memory(buffer, buffer_words, 0)?, output(written)?);
        let Model { body, labels, .. } =
            block_on(store(flash)?.load(buffer))?.ok_or(NOTHING_SAVED)?;
        written.write(model::size_in_words(body.len(), labels.len()));
        Ok(())
    })
}

/// Erases the whole range, so that nothing has been saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_store_erase(flash: *const Flash) -> Status {
    status(|| unsafe { Ok(block_on(store(flash)?.erase())?) })
}
