//! Keeps detectors in the board's flash, so that what they learned survives a reboot.

use embassy_futures::block_on;
use embedded_storage::nor_flash::NorFlashErrorKind;
use learnlet_core::density::Detector;
use learnlet_core::density::detector::Snapshot;
use learnlet_core::flash::{self, Blocking, Store};
use learnlet_core::model::{self, HEADER_WORDS, Kind};

use crate::board::Flash;

/// Why detectors could not be kept or brought back.
pub type Error = flash::Error<NorFlashErrorKind>;

/// A model of up to three detectors, which is on the stack only while it is saved or loaded.
const MODEL_WORDS: usize = model::size_in_words(3 * size_of::<Detector>() / 4, 0);
const _: () = assert!(Store::<Blocking<Flash>>::range_for(MODEL_WORDS) <= Flash::BYTES);

fn store() -> Result<Store<Blocking<Flash>>, Error> {
    Store::new(Blocking(Flash), 0..Flash::BYTES as u32)
}

/// Saves the detectors. If the power fails meanwhile, the save before still stands.
#[inline(never)]
pub fn save(detectors: &[Detector]) -> Result<(), Error> {
    let (mut buffer, mut end) = ([0; MODEL_WORDS], HEADER_WORDS);
    for detector in detectors {
        end += detector.snapshot().write(&mut buffer[end..])?;
    }
    block_on(store()?.save(model::seal(&mut buffer, Kind::Detector, end - HEADER_WORDS, 0)?))
}

/// Goes on from the last save, and returns whether there was one.
/// Flash that holds something else, as another program leaves it, is erased.
#[inline(never)]
pub fn restore(detectors: &mut [Detector]) -> Result<bool, Error> {
    let (mut buffer, mut store) = ([0; MODEL_WORDS], store()?);
    let model = match block_on(store.load(&mut buffer)) {
        Err(Error::Corrupted) => return block_on(store.erase()).map(|()| false),
        loaded => loaded?,
    };
    let Some(model) = model else { return Ok(false) };
    for (detector, saved) in detectors.iter_mut().zip(Snapshot::from_model(&model)?) {
        detector.restore(&saved)?;
        detector.control().restart();
    }
    Ok(true)
}
