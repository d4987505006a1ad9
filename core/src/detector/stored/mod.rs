//! The stored form of a detector: a run of *parts*, each written field by field in whole words,
//! and checked when it is read. `docs/formats.md` lists them.
//!
//! No part is longer than [`LONGEST_PART`] words, so saving and loading need no more buffer.

mod fields;
mod load;
mod parts;
mod save;
mod version1;

pub(super) use fields::Fields;
pub use load::{Loader, Restorable, Saved};
pub use save::model_words;

/// The most words in one part, of either version.
const LONGEST_PART: usize = 30;
