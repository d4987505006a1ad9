//! Density level sets.

pub mod level;
mod region;
pub mod scan;

pub use region::{Interval, Region};
