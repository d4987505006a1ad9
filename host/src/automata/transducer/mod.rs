//! Mealy and Moore machines.

mod difference;
mod lsharp;
mod machine;
mod named;

pub use difference::Exact;
pub use lsharp::LSharp;
pub use machine::{Machine, Transition};
pub use named::Transducer;
