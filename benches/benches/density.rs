//! Benchmarks: density.

fn main() {}
