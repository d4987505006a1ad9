//! The stored formats.

use learnlet_core::flash;
use learnlet_core::model::{self, Kind, Model};

probes! {
    fn model_open(bytes: &[u8], kind: Kind) {
        Model::from_bytes(bytes).ok()?.body_of(kind)
    }

    fn model_write(model: &Model, buffer: &mut [u32], body_words: usize, label_bytes: usize) {
        model.write(buffer).ok()?;
        model::seal(buffer, model.kind, body_words, label_bytes).ok()?.len()
    }

    fn flash_recover(dump: &[u8], buffer: &mut [u32]) {
        flash::recover(dump, buffer).ok()?.len()
    }
}
