//! Automata: system.
