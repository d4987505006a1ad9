//! Detectors in files: their models and their pictures.

mod closeup;
mod model;
mod timeline;
mod trace;

pub use model::{from_model, to_model};
pub(crate) use timeline::Timeline;
