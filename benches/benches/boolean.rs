//! Benchmarks: boolean.

fn main() {}
