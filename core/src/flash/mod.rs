//! Keeping a model in NOR flash, so that learning survives a reboot or a power cut.
//!
//! A `Store`, behind the `flash` feature, saves and loads over any `embedded-storage` driver.
//! [`recover`] finds the same model in a dump of that flash, whatever its page and word sizes.
//!
//! The range is a ring of pages. Each save writes a new *copy* of the model as one *record* to a
//! page, reads it back, and adds a *seal*. Three rules make that safe at any cut:
//!
//! - A page that holds part of the newest copy is never erased, and loading writes nothing.
//! - A page is never taken for erased, since one whose erasure was cut may only look so. A save
//!   erases each page that it opens.
//! - Only checksums say what is valid, so whatever a cut leaves behind is passed over.

mod dump;
mod geometry;
mod record;
#[cfg(feature = "flash")]
mod store;

pub use dump::recover;
pub use geometry::Geometry;
#[cfg(feature = "flash")]
pub use store::{Blocking, Error, Store};
