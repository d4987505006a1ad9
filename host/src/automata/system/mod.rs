//! Real systems.

mod error;
mod memory;
mod session;
mod traits;
pub(crate) mod tree;

pub use error::Error;
pub use session::{Budget, Session};
pub use traits::{Entry, Journal, System};

/// The output of a system that says nothing in time.
pub const SILENCE: &str = "(silence)";
/// The length of the longest output, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 16;
