//! Multiplicity automata as DOT and stored models, and formulas and decision trees as text.

pub mod dot;
pub mod stored;
pub mod text;
