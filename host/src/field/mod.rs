//! Linear algebra over Z_p, on the widest vector registers that the processor has.
//!
//! ```
//! use learnlet::field::{self, Matrix, Vectorized};
//!
//! let field = Vectorized::new(251)?;
//! let table = Matrix::from_fn(field, Default::default(), 40, 40, |i, j| (i * j + 1) as u32)?;
//! assert_eq!(field::rank(&table), 2);
//! assert_eq!(field::product(&table, &table)?.get(0, 0), 40);
//! # Ok::<(), field::Error>(())
//! ```

mod blocks;
mod product;
mod rank;
#[cfg(test)]
mod tests;
mod vectorized;

pub use learnlet_core::field::{Error, Field, MatrixView, Prime};
pub use product::product;
pub use rank::rank;
pub use vectorized::Vectorized;

use crate::growing::Growing;

/// A matrix of any size.
pub type Matrix = learnlet_core::field::Matrix<Vectorized, Growing<u32>>;

/// An incremental basis of any size.
pub type Echelon = learnlet_core::field::Echelon<Vectorized, Growing<u32>>;
