//! Learn small, readable models of normal behaviour.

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
