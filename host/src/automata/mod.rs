//! Automata, and learning them from queries.

mod acceptor;
mod alphabet;
mod cache;
pub mod conformance;
mod counter;
mod driver;
mod growing;
pub mod system;
pub mod transducer;
pub mod weighted;

pub use crate::oracle::Equivalence;
pub use acceptor::{
    Acceptor, Afa, Class, Dfa, Formula, MAX_STATES, Nfa, NfaBuilder, Simulator, Ufa,
};
pub use alphabet::Alphabet;
pub use cache::Cache;
pub use counter::Counter;
pub use driver::{Round, Run, Statistics, learn, learn_observed};
pub use growing::Growing;
pub use learnlet_core::automata::{Cost, Error, Learner, Limit, Membership, StateId, Symbol};

/// A sequence of inputs.
pub type Word = Vec<Symbol>;
