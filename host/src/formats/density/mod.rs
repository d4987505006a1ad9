//! Formats: density.
