//! Multiplicity automata as DOT and stored models, and formulas and decision trees as text.
//!
//! In DOT, the graph has the attributes `automaton=weighted` and `prime=P`. An edge shows `input /
//! weight`, a start arrow its weight, and a final state `name | weight`. A bare start arrow or
//! double circle means 1.

pub mod dot;
pub mod stored;
pub mod text;
