//! Formats: detector.
