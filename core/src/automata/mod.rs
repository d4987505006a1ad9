//! Automata: running them, and learning them from queries at a fixed capacity.
//!
//! A [`Learner`] asks a system that implements [`Membership`] about words of [`Symbol`]s.

pub mod acceptor;
mod ids;
mod query;
pub mod table;
pub mod transducer;
pub mod weighted;

pub use ids::{StateId, Symbol};
pub use query::{Cost, Counted, Error, Learner, Limit, Membership};
