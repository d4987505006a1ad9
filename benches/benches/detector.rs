//! Benchmarks: detector.

fn main() {}
