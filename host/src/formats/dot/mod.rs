//! Formats: dot.
