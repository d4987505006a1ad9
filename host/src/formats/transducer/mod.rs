//! Formats: transducer.
