//! A detector that learns a signal's normal levels and raises alarms, in integers and bounded work.
//!
//! It looks at the signal through several [`Views`], keeps a [`Sketch`](super::Sketch) of each,
//! and fits a level set to each sketch. A reading alarms when a view leaves its set by a margin.
//!
//! ```
//! use learnlet_core::density::{Config, Detector, Views};
//!
//! let mut detector: Detector = Detector::new(Config::DEFAULT);
//! // A heater's current: off or on, with some noise.
//! let current = |row: i32| (row / 50 % 2) * 900 + row * 7 % 11;
//! assert!((0..3000).all(|row| !detector.push(current(row)).is_alarm()));
//!
//! let half_on = detector.push(450);
//! assert!(half_on.raised && half_on.reasons.contains(Views::VALUE));
//!
//! let value = detector.snapshot().view(Views::VALUE).unwrap();
//! assert_eq!(value.region.intervals().len(), 2);
//! ```

mod alarm;
mod borrowed;
mod bounds;
mod config;
mod filters;
mod fixed;
mod learning;
mod margins;
mod octaves;
mod pace;
mod refit;
mod state;
mod stored;
mod track;
mod training;

pub use alarm::Verdict;
pub use borrowed::BorrowedDetector;
pub use bounds::shortest_training;
pub use config::{Config, Learning, Views};
pub use filters::FineUnit;
pub use fixed::{DEFAULT_BINS, Detector, SmallDetector};
pub use state::{MAX_BINS, MAX_VIEWS, MIN_BINS, Shape};
pub use stored::{Learned, Snapshot};
pub use track::MAX_INTERVALS;
