//! The targets of Lutter (2019), chapter 4: random AFAs, and languages that prove a point.

mod families;
mod non_residual;
mod random;

pub use families::{a_n, b_n, c_n};
pub use non_residual::NonResidual;
pub use random::{rat1, rat2};
