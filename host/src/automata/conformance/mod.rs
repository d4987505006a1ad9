//! Automata: conformance.
