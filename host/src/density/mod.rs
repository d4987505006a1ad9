//! Density levels.
