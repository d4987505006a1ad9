//! The detector that each budget of RAM holds.

use learnlet_core::detector::{DEFAULT_BINS, MAX_VIEWS, MIN_BINS, Shape};

pub const BUDGETS: [usize; 8] = [128, 256, 512, 1024, 2048, 4096, 8192, 16384];

/// The most views that leave the sketch twelve bins, with as many bins as then fit, up to 16.
pub fn shape_for(budget: usize) -> Option<Shape> {
    let widest = |views| {
        let shapes = (MIN_BINS..=DEFAULT_BINS).filter_map(|bins| Shape::new(views, bins));
        shapes.take_while(|shape| 4 * shape.words() <= budget).last()
    };
    (1..=MAX_VIEWS).rev().filter_map(widest).find(|shape| shape.bins() >= 12 || shape.views() == 1)
}
