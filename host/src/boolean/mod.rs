//! Boolean rules.
