//! A detector that learns how a signal normally behaves and raises alarms, in integers and bounded
//! work.
//!
//! ```text
//! reading ─► views ─► one envelope for each ─► severities ─► alarm ─► verdict
//! ```
//!
//! ```
//! use learnlet_core::detector::{Config, Detector, Views};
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
//!
//! | Part | Modules |
//! |---|---|
//! | Views turn readings into streams of integers | `views`, `gap` |
//! | An envelope is one view's level set, with its evidence | `envelope`, `margin`; `modes` and `records` for the value |
//! | The alarm owns episodes, reports and what may be learned | `alarm`; `score` ranks readings, and `threshold` cuts that rank |
//! | The schedule decides what runs on which reading | `schedule`; `pass` and `value` follow it |
//! | A group relates channels to one another | `group` |
//! | Settings, in readings or in time | `config`, `count`, `timing`; `settings` changes them |
//! | Many units share one detector | `fleet` |
//! | The stored form | `stored` |

mod alarm;
mod blank;
mod borrowed;
mod config;
mod control;
mod count;
mod envelope;
mod fixed;
mod fleet;
mod gap;
mod group;
mod log2;
mod margin;
mod memory;
mod modes;
mod pass;
mod records;
mod schedule;
mod score;
mod settings;
mod shape;
mod snapshot;
mod state;
mod stored;
mod threshold;
mod timing;
mod value;
mod views;

pub use alarm::Verdict;
pub use blank::Blank;
pub use borrowed::BorrowedDetector;
pub use config::{Config, Learning};
pub use count::{MAX_READINGS, count_of, readings_in};
pub use fixed::{CompactDetector, DEFAULT_BINS, Detector, SmallDetector};
pub use fleet::Conversion;
pub use group::{Group, MAX_CHANNELS, Member, moments_for, push_row};
pub use modes::MAX_INTERVALS;
pub use shape::{MAX_BINS, MAX_VIEWS, MIN_BINS, Shape};
pub use snapshot::{Learned, Snapshot};
pub use stored::{Loader, Restorable, Saved, model_words};
pub use threshold::{DEFAULT_THRESHOLD, Threshold};
pub use timing::{Rate, Timing};
pub use views::{FineUnit, LOG_ONE, SURPRISE_ONE, Views};
