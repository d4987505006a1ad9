//! Automata, and learning them from queries.

mod alphabet;
mod cache;
mod counter;
mod driver;
mod growing;
pub mod transducer;
pub mod weighted;

pub use alphabet::Alphabet;
pub use cache::Cache;
pub use counter::Counter;
pub use driver::{Equivalence, Round, Run, Statistics, learn, learn_observed};
pub use growing::Growing;
pub use learnlet_core::automata::{Cost, Error, Learner, Limit, Membership, StateId, Symbol};

/// A sequence of inputs.
pub type Word = Vec<Symbol>;
