//! Automata, and learning them from queries.

mod acceptor;
mod alphabet;
mod cache;
pub mod conformance;
mod counter;
mod driver;
mod error;
mod lists;
mod minimize;
mod oracles;
mod product;
pub mod system;
pub mod table;

pub mod transducer;
pub mod weighted;

pub use crate::growing::{Growing, Heap};
pub use crate::oracle::Equivalence;
pub use acceptor::{
    Acceptor, Afa, Class, Dfa, Formula, MAX_STATES, Nfa, NfaBuilder, Sampler, Simulator, Ufa,
};
pub use alphabet::Alphabet;
pub use cache::Cache;
pub use counter::Counter;
pub use driver::{Round, Run, Statistics, learn, learn_observed};
pub use error::Error;
pub use learnlet_core::automata::{
    Cost, Counted, Error as LearnerError, Learner, Limit, Membership, StateId, Symbol,
};
pub use oracles::{Exact, Sampling, Words};

/// A sequence of inputs.
pub type Word = Vec<Symbol>;
