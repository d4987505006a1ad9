//! Keeping a model in NOR flash, so that learning survives a reboot or a power cut.
//!
//! A `Store`, behind the `flash` feature, saves and loads over any `embedded-storage` driver.
//! [`recover`] finds the same model in a dump of that flash, whatever its page and word sizes.

#[cfg(feature = "flash")]
mod blocking;
#[cfg(feature = "flash")]
mod body;
mod record;
#[cfg(feature = "flash")]
mod store;

#[cfg(feature = "flash")]
pub use blocking::Blocking;
pub use record::recover;
#[cfg(feature = "flash")]
pub use store::{Error, Store};
