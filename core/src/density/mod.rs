//! Density level sets of readings, and the detector that is made of them.
//!
//! - [`scan`] finds the best k intervals in one pass, and [`level`] drives it exactly.
//! - A [`Sketch`] summarises a stream in a few bins; a [`Region`] is a learned set.
//! - A [`Detector`] learns a region for each of several views of a signal, and raises alarms.

pub mod detector;
pub mod level;
mod region;
pub mod scan;
mod sketch;

pub use detector::{Config, Detector, Verdict, Views};
pub use region::{Interval, Region};
pub use sketch::{Bin, Sketch};
