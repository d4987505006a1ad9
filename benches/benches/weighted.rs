//! Benchmarks: weighted.

fn main() {}
