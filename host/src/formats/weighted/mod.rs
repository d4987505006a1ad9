//! Formats: weighted.
