//! Packed assignments and rows.
