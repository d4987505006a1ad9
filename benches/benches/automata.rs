//! Benchmarks: automata.

fn main() {}
