//! A good ellipsoid in any dimension (the class of Nolan's estimator), by a heuristic search.
//!
//! The exact search takes about n^(d(d + 3)/2) steps. This one starts from the spread of many
//! neighbourhoods, lets the most promising climb the gradient of a smoothed excess mass, and
//! ends with exchanges of the points on the boundary. For each centre and form that it tries,
//! the size is chosen exactly.

mod enclose;
mod fit;
mod search;
mod set;

use rand::Rng;

pub use set::{Axis, Ellipsoid};

use super::goal::Target;
use super::{Error, Goal, LevelSet, Points, Shape};
use crate::OnProgress;

/// The most coordinates that [`ellipsoid`] takes.
pub const MAX_DIMENSION: usize = 64;

/// Searches for the ellipsoid with the largest empirical excess mass; `None` if none was found to
/// have any. For a mass it searches for the smallest one that holds it, and estimates the level
/// from the points near its boundary. The search is a heuristic: a better ellipsoid may exist.
pub fn ellipsoid(
    points: &Points,
    goal: Goal,
    generator: &mut impl Rng,
    on_progress: OnProgress,
) -> Result<LevelSet<Option<Ellipsoid>>, Error> {
    let (total, dimension) = (points.total(), points.dimension());
    let holds = dimension <= MAX_DIMENSION;
    Error::unless(holds, "the number of an ellipsoid's columns", "at most 64", dimension as f64)?;
    let problem = fit::Problem { points, target: goal.target(total)? };
    let best = search::best(&problem, goal, generator, on_progress)?;
    let (price, shape) = match problem.target {
        Target::Price(price) => (price, (best.score >= 0.0).then_some(best.ellipsoid)),
        Target::Mass(_) => (problem.price_at_boundary(&best), Some(best.ellipsoid)),
    };
    let inside = points.iter().zip(points.masses()).filter(|(point, _)| shape.contains(point));
    Ok(LevelSet {
        level: goal.level(price, total),
        mass: inside.map(|(_, mass)| mass).sum::<u64>() as f64 / total as f64,
        measure: shape.volume(),
        shape,
    })
}
