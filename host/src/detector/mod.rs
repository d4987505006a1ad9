//! The streaming detector over columns of real numbers.
