//! Linear algebra over Z_p, for any prime below 2³¹, without division.
//!
//! A scalar is a `u32` below the prime. A vector is a slice of words: one scalar a word, or 32 over
//! GF(2), lowest bit first, with zeros after the last. The [`Field`] is a [`Zp`] if it is known at
//! compile time, and a [`Prime`] otherwise.
//!
//! ```
//! use learnlet_core::field::{Field, Matrix, Zp};
//! type Words = heapless::Vec<u32, 16>;
//!
//! let field = Zp::<7>;
//! assert_eq!(field.mul(3, field.inverse(3)), 1);
//!
//! let turn = Matrix::from_fn(field, Words::new(), 2, 2, |row, column| [[0, 6], [1, 0]][row][column])?;
//! let twice = turn.product(turn.view(), Words::new())?;
//! assert_eq!(twice.row(0), [6, 0]);
//! assert_eq!(turn.kronecker(turn.view(), Words::new())?.rows(), 4);
//! # Ok::<(), learnlet_core::field::Error>(())
//! ```

mod arithmetic;
mod echelon;
pub mod kernel;
mod matrix;
mod prime;
#[cfg(test)]
mod tests;
mod view;

pub use arithmetic::{Field, Gf2, Zp};
pub use echelon::Echelon;
pub use matrix::Matrix;
pub use prime::Prime;
pub use view::MatrixView;

use crate::storage::Full;

/// Why a field or a matrix cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The modulus is no prime, or too large.
    #[error("{0} is not a prime below 2^31")]
    NotAPrime(u32),
    /// The left factor has more or fewer columns than the right one has rows.
    #[error("the shapes of the matrices do not fit")]
    Shape,
    /// The storage cannot hold the result.
    #[error(transparent)]
    Full(#[from] Full),
}
