//! Learn small, readable models of normal behaviour, which `learnlet-core` checks on a device.
//!
//! Most programs need only the first rows of this table. The others are the parts that those are
//! made of, for a caller who wants to own the loop.
//!
//! | Module | Holds |
//! |---|---|
//! | [`learn`] | One call for each thing to learn: options in, a model and a report out |
//! | [`watch`](mod@watch) | One call that learns a log as it streams, and reports its alarms |
//! | [`detector`] | The streaming detector, for values that are already in hand |
//! | [`model`] | [`Model`], of any kind: open, save, describe, check, sample, compare, export |
//! | [`density`] | Exact level sets, modes and whole densities of a sample |
//! | [`boolean`] | Clauses and DNFs from good examples |
//! | [`automata`] | Finite, weighted, Mealy and Moore automata from queries |
//! | [`traces`] | Monitors and state machines from logged traces |
//! | [`formats`] | Tables, graphs, pictures and model files |
//! | [`oracle`], [`theory`] | The papers' oracles, targets and experiments |
//!
//! ```
//! use learnlet::learn::{self, automaton};
//! use learnlet::model::{Input, Rejection};
//!
//! let source = automaton::Source::Expression("(ab)*".into());
//! let learned = learn::automaton(source, &automaton::Options::default(), &())?;
//! assert_eq!(learned.report.states, 3);
//!
//! let mut rejections: Vec<Rejection> = Vec::new();
//! learned.model.check(Input::text("log", "abab\naab\n".as_bytes()), &mut rejections, &())?;
//! assert_eq!(rejections[0].to_string(), "line 2: step 2: a cannot come here; expected b");
//! # Ok::<(), learnlet::Error>(())
//! ```
//!
//! The library prints nothing. Long work reports to an [`Observer`] or an [`OnProgress`], and all
//! randomness comes from a seed or a [`Generator`].

#![warn(unreachable_pub)]

pub mod automata;
pub mod bits;
pub mod boolean;
mod choice;
mod confidence;
pub mod density;
pub mod detector;
mod error;
mod escape;
pub mod field;
pub mod formats;
mod growing;
pub mod learn;
pub mod model;
pub mod oracle;
mod progress;
mod random;
mod schedule;
#[cfg(feature = "serial")]
mod serial;
pub mod theory;
pub mod traces;
pub mod watch;

pub use choice::Choice;
pub use error::Error;
pub use model::Model;
pub use progress::{Note, Observer, OnProgress, Progress};
pub(crate) use random::generator_for;
pub use random::{Generator, generator};
pub use watch::watch;

/// Runs the examples in the README.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

/// Runs the example in the manual's page on the library.
#[cfg(doctest)]
#[doc = include_str!("../../docs/library.md")]
struct Manual;
