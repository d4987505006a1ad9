//! Detectors in files: their models, the logs that feed them, and their pictures.

mod feed;
mod model;
mod timeline;

pub use feed::{Error, Feed};
pub use model::{from_model, to_model};
pub use timeline::Timeline;
