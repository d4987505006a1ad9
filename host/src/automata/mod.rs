//! Automata.

pub mod transducer;
pub mod weighted;
