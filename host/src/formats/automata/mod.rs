//! Formats: automata.
