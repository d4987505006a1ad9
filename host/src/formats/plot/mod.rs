//! Formats: plot.
