//! Level sets as models, text and pictures.

mod model;
pub mod plot;

pub use model::{Levels, Set, units_for};

use crate::detector::Quantity;

/// A number for people, rounded to `digits` significant digits.
pub fn brief(value: f64, digits: usize) -> Quantity {
    Quantity(format!("{value:.0$e}", digits.saturating_sub(1)).parse().unwrap_or(value))
}
