//! The stored form of a model, which host and device share.
//!
//! A model is a run of little-endian 32-bit words, so that a device uses it in place, in flash:
//!
//! | Words | Content |
//! |---|---|
//! | 1 | The bytes `LLET` |
//! | 1 | The format's version in the low half, the [`Kind`] in the high half |
//! | 1 | The length of the body, in words |
//! | 1 | The length of the labels, in bytes |
//! | any | The body: what the core runs. Each kind documents its own |
//! | any | The labels, padded with zeros: names and units, which only a host reads |
//! | 1 | CRC-32 (ISO-HDLC) of all the bytes before it |
//!
//! The labels are encoded by postcard, and a model from a device or from `export` has none.
//! Whatever follows the checksum, such as erased flash, is ignored.
//!
//! ```
//! use learnlet_core::model::{self, Kind, Model};
//!
//! let mut words = [0; model::size_in_words(2, 0)];
//! Model { kind: Kind::Rules, body: &[7, 9], labels: &[] }.write(&mut words)?;
//! assert_eq!(Model::from_words(&words)?.body_of(Kind::Rules)?, [7, 9]);
//! # Ok::<(), model::Error>(())
//! ```

mod checksum;
mod envelope;
mod error;
mod kind;

#[cfg(feature = "flash")]
pub(crate) use checksum::Checksum;
pub(crate) use checksum::checksum;
#[cfg(feature = "flash")]
pub(crate) use envelope::Header;
pub use envelope::{HEADER_WORDS, Model, VERSION, seal, sealed, size_in_words, version};
pub use error::Error;
pub use kind::Kind;
