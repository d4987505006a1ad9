//! Mealy and Moore machines.
