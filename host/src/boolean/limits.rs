//! The most that the learners take on.

/// The largest number of variables.
pub const MAX_VARIABLES: usize = 4096;
/// The largest width of a clause, and the largest number of terms.
pub const MAX_WIDTH: usize = 32;
/// The largest number of patterns that a search may have to try.
pub(crate) const MAX_PATTERNS: f64 = 5e9;
/// The largest number of clauses.
pub(crate) const MAX_CLAUSES: usize = 8_000_000;
