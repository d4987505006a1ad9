//! Models as constant data for firmware, in Rust or C99.
//!
//! The source holds the model without its labels, which become constants and comments: the numbers
//! of channels and symbols, the layout of a row, and the conversion to the device's integers.

mod c;
mod device;
mod names;
mod rust;

pub use device::{Error, Export, Footprint};
pub use names::Name;
