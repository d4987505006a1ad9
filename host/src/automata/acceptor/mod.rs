//! DFAs, NFAs, UFAs and AFAs that own their tables, and what can be computed from them.

mod afa;
mod antichain;
mod any;
mod canonical;
mod convert;
mod dfa;
mod difference;
mod formula;

mod masks;

mod nfa;
mod residual;
mod sampler;
mod simulator;
mod subsets;
mod ufa;

pub use afa::Afa;
pub use any::Acceptor;
pub use dfa::Dfa;
pub use formula::Formula;
pub use learnlet_core::automata::acceptor::Class;

pub use nfa::{Nfa, NfaBuilder};
pub use sampler::Sampler;
pub use simulator::Simulator;
pub use ufa::Ufa;

/// The usual limit on the states that a conversion builds or a search visits.
pub const MAX_STATES: usize = 200_000;
