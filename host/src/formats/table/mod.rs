//! Formats: table.
