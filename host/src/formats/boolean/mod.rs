//! Formats: boolean.
