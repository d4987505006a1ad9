//! The exact best convex polygon in the plane (the class of Hartigan's estimator).
//!
//! A convex polygon is a lower and an upper chain between its leftmost and its rightmost vertex.
//! Its mass and its area are both sums over the chains' edges, so each chain is a longest path
//! through edges in order of slope: O(n³) in all, for many leftmost vertices at once.

mod chains;
mod edges;
mod set;

use std::cell::Cell;

pub use set::Polygon;

use super::{Error, Goal, LevelSet, Points};
use crate::{OnProgress, Progress};
use edges::Plane;

/// The most distinct points that [`polygon`] takes. One core needs up to half a minute for them.
pub(crate) const MAX_POLYGON_POINTS: usize = 2000;

/// The convex polygon with the largest empirical excess mass. Its vertices are points of the
/// sample. Where points on a line gain most, it is a segment or a single point.
pub fn polygon(
    points: &Points,
    goal: Goal,
    on_progress: OnProgress,
) -> Result<LevelSet<Polygon>, Error> {
    let total = points.total();
    let target = goal.target(total)?;
    let plane = Plane::new(points)?;
    let passes = Cell::new(0);
    let (price, vertices, size) = target.solve(|price| {
        on_progress(Progress {
            unit: "levels",
            done: passes.replace(passes.get() + 1),
            total: None,
        });
        chains::best(&plane, price)
    });
    Ok(LevelSet {
        shape: plane.polygon(&vertices),
        level: goal.level(price, total),
        mass: size.mass as f64 / total as f64,
        measure: size.width,
    })
}
