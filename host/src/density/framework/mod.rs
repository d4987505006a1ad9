//! Learning density levels with a guarantee: the framework of Ben-David and Lindenbaum, as
//! Lutter 2019 extends it (sections 5.1, 5.3 and 5.4).
//!
//! ```
//! use learnlet::density::framework::{self, Closeness, Mixture, Part};
//! use learnlet::density::{self, Count, Goal, Reference, Resolution, Sample};
//!
//! let truth = Mixture::new([(1.0, Part::Gaussian { mean: 0.0, deviation: 1.0 })])?;
//! let sample = Sample::new(&truth.draw(5000, &mut learnlet::generator(1)), Resolution::EXACT)?;
//! let set = density::intervals(&sample, Goal::Level(0.2), Count::AtMost(1), Reference::Length)?;
//!
//! let wanted = Closeness::new(0.1, 0.05)?;
//! assert!(wanted.holds(&set.shape, 0.2, |level| truth.level_set(level), |x| x));
//! // Theorem 5.21 promises that only for far more samples.
//! assert!(framework::maximiser_bound(2, wanted, 0.05)? > 1e8);
//! # Ok::<(), density::Error>(())
//! ```

mod bounds;
mod closeness;
mod consistency;
mod mixture;

pub use bounds::{approximation_bound, consistent_bound, maximiser_bound};
pub use closeness::{Closeness, approximation_error, closeness_error};
pub use consistency::{consistent_intervals, inconsistency, is_consistent};
pub use mixture::{Mixture, Part};
