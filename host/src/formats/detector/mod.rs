//! Detectors in files: their models and their pictures.

mod model;
mod timeline;

pub use model::{from_model, to_model};
pub(crate) use timeline::Timeline;
