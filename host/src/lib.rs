//! Learn small, readable models of normal behaviour, which `learnlet-core` checks on a device.
//!
//! | Module | Learns |
//! |---|---|
//! | [`detector`] | The normal levels of signals as they stream, and raises alarms |
//! | [`density`] | Exact level sets, modes and whole densities of a sample |
//! | [`boolean`] | Clauses and DNFs from good examples |
//! | [`automata`] | Finite, weighted, Mealy and Moore automata from queries |
//!
//! Learners read no files and print nothing. They take their examples and answers from an
//! [`oracle`] or a slice, their randomness from a [`Generator`], and report to an [`OnProgress`].
//! [`formats`] reads and writes tables, graphs, pictures and models.

pub mod automata;
pub mod bits;
pub mod boolean;
mod confidence;
pub mod density;
pub mod detector;
pub mod field;
pub mod formats;
pub mod oracle;
mod progress;
mod random;

pub use progress::{OnProgress, Progress};
pub use random::{Generator, generator, generator_for};

/// Runs the examples in the README.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
