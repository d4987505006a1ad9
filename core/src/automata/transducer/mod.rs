//! Mealy and Moore machines, run in place.
//!
//! The body of a model is:
//!
//! | Words | Content |
//! |---|---|
//! | 1 | The number of inputs, k |
//! | 1 | The number of outputs |
//! | 1 | A Moore machine's first output, or [`MEALY`] |
//! | k a state | For each input, the next state in the high half and the output in the low |
//!
//! The start is state 0. A Moore machine's transition holds the output of the state that it enters.
//!
//! ```
//! use learnlet_core::automata::Symbol;
//! use learnlet_core::automata::transducer::{MEALY, Runner};
//!
//! // One input, which is answered with 0 and 1 in turn.
//! let mut toggle = Runner::from_body(&[1, 2, MEALY, 1 << 16, 1])?;
//! assert_eq!(toggle.step(Symbol(0)), Some(Symbol(0)));
//! assert!(toggle.check(Symbol(0), Symbol(0)).is_err());
//! # Ok::<(), learnlet_core::model::Error>(())
//! ```

mod runner;

pub use runner::{Deviation, MAX_STATES, MEALY, Runner};
