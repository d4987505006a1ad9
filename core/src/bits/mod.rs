//! Rows of bits, packed into `u32` words.
//!
//! Bit `i` of a row is bit `i % 32` of word `i / 32`. A row is a plain slice, so the same functions
//! serve a model's body in flash, a device's fixed buffer and a host's `Vec`. Nothing here panics:
//! a row reads as zeros past its end, and a write past its end is dropped.
//!
//! ```
//! use learnlet_core::bits;
//!
//! let mut row = [0; bits::words_for(40)];
//! bits::set(&mut row, 3);
//! bits::set(&mut row, 35);
//! assert!(bits::is_subset(&[0b1000], &row));
//! assert!(bits::ones(&row).eq([3, 35]));
//! ```

mod combine;
mod compare;
mod ones;
mod row;
#[cfg(test)]
mod tests;

pub use combine::{and_assign, and_not_assign, copy, or_assign, xor_assign};
pub(crate) use compare::first_difference;
pub use compare::{count, count_common, dot, equal, intersects, is_subset, is_zero};
pub use ones::{Ones, first_one, ones};
pub use row::{WORD_BITS, assign, clear, fill_first, flip, get, row, row_mut, set, words_for};
