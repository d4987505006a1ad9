//! Multiplicity automata.
