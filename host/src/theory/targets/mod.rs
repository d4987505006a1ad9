//! What the experiments learn: the random AFAs and the languages of Lutter (2019), chapter 4, and
//! the [`weighted`] targets of Bergadano, Catalano and Varricchio (1996).

mod families;
mod non_residual;
mod random;
pub mod weighted;

pub use families::{a_n, b_n, c_n};
pub use non_residual::NonResidual;
pub use random::{rat1, rat2};
