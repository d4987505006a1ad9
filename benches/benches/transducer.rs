//! Benchmarks: transducer.

fn main() {}
