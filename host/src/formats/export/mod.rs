//! Formats: export.
