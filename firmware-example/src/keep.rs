//! Keeps detectors in the board's flash, so that what they learned survives a reboot.

use embassy_futures::block_on;
use embedded_storage::nor_flash::NorFlashErrorKind;
use learnlet_core::detector::Detector;
use learnlet_core::flash::{self, Blocking, Store};
use learnlet_core::model;

use crate::board::Flash;

/// Why detectors could not be kept or brought back.
pub type Error = flash::Error<NorFlashErrorKind>;

/// A model of up to three detectors. It is never in RAM as a whole.
const MODEL_WORDS: usize = model::size_in_words(3 * <Detector>::ROOM.stored_words(), 0);
/// Hourly for ten years.
const SAVES: u32 = 10 * 8766;
const _: () = assert!(
    Store::<Blocking<Flash>>::range_for_life(MODEL_WORDS, SAVES, Flash::ENDURANCE) <= Flash::BYTES
);

fn store() -> Result<Store<Blocking<Flash>>, Error> {
    Store::new(Blocking(Flash), 0..Flash::BYTES as u32)
}

/// Saves the detectors. If the power fails meanwhile, the save before still stands.
#[inline(never)]
pub fn save(detectors: &[Detector]) -> Result<(), Error> {
    block_on(store()?.save_detectors(detectors))
}

/// Goes on from the last save, and returns whether there was one.
#[inline(never)]
pub fn restore(detectors: &mut [Detector]) -> Result<bool, Error> {
    let is_restored = block_on(store()?.load_detectors(detectors))?;
    if is_restored {
        detectors.iter_mut().for_each(|detector| detector.control().restart());
    }
    Ok(is_restored)
}
