//! The core's streaming detector, over columns of real numbers.
//!
//! A [`Channel`] converts one column to the integers that a device would see, and a [`Monitor`]
//! joins several channels under one false-alarm rate.
//!
//! ```
//! use learnlet::detector::{Monitor, Settings};
//!
//! let mut monitor = Monitor::new(["volts"], &Settings::default())?;
//! for row in 0..2000 {
//!     let ripple = 0.01 * f64::from(row).sin();
//!     assert!(!monitor.push(&[3.3 + ripple]).alarm);
//! }
//! assert!(monitor.push(&[2.9]).raised);
//!
//! let alarm = monitor.channels()[0].alarm().unwrap();
//! assert!(alarm.to_string().starts_with("volts = 2.9: value is low, expected 3.28"));
//! # Ok::<(), learnlet::detector::Error>(())
//! ```

mod channel;
mod explain;
mod monitor;
mod settings;
mod units;

pub use channel::{Channel, Label};
pub use explain::{Alarm, Normal, Quantity};
pub use learnlet_core::density::detector::{Config, Learning, Shape, Views, shortest_training};
pub use monitor::{HeldOut, Judgement, Monitor};
pub use settings::{Error, Settings};
pub use units::Units;
