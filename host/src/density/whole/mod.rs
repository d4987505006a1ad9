//! The whole density, rebuilt from its levels: ApproxRange and ApproxDist (Lutter 2019,
//! Algorithms 5 and 6).
//!
//! Algorithm 6 stacks level sets until their integral is near 1. This departs from it in five ways.
//!
//! - It starts at a typical level of the sample, because the printed start depends on the units.
//! - It keeps the levels that it has learned, because their allowed errors add up to the same in
//!   any order.
//! - It also stops when the sample has nothing to add, because the stack never captures mass on a
//!   single point.
//! - Unless the number of intervals is given, it drops pieces that chance would explain.
//! - By default it takes coarser steps, because finer ones help only with the huge samples that the
//!   proof needs.
//!
//! ```
//! use learnlet::density::framework::{Mixture, Part};
//! use learnlet::density::whole::{self, IntervalLearner, Options};
//! use learnlet::density::{Count, Resolution, Sample};
//!
//! let truth = Mixture::new([(1.0, Part::Triangular { low: 0.0, peak: 1.0, high: 4.0 })])?;
//! let sample = Sample::new(&truth.draw(2000, &mut learnlet::generator(1)), Resolution::EXACT)?;
//! let mut learner = IntervalLearner::new(sample, Count::AtMost(1))?;
//! let found = whole::approximate(&mut learner, &Options::default(), &|_| ())?;
//! assert!(truth.distance(found.pieces()) < 0.1);
//! assert!(!found.guaranteed());
//! # Ok::<(), learnlet::density::Error>(())
//! ```

mod ladder;
mod learner;
mod staircase;

pub use ladder::{Options, approximate, approximate_range};
pub(crate) use learner::ClusterLearner;
pub use learner::{
    EllipsoidLearner, FromOracle, IntervalLearner, Learned, LevelLearner, Maximiser, Request,
};
pub use staircase::Staircase;
