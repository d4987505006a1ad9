//! Acceptors as state diagrams.
//!
//! Accepting states have a double border. Several arrows with one input are a choice, except under
//! `automaton=ufa`, where all are taken. An arrow into a point takes all the arrows that leave it.
//! The attribute `inputs` lists the alphabet, where the arrows do not show all of it in order.
//!
//! ```
//! use learnlet::automata::Class;
//! use learnlet::formats::automata::dot;
//! use learnlet::formats::dot::Graph;
//!
//! let text = "digraph { __start -> p; q [shape=doublecircle]; p -> {p q} [label=a] }";
//! let (automaton, alphabet) = dot::read(&Graph::parse(text)?, None)?;
//! assert_eq!(automaton.class(), Class::Nfa);
//! assert!(dot::write(&automaton, &alphabet).to_string().contains("s0 -> s1"));
//! # Ok::<(), learnlet::formats::dot::Error>(())
//! ```

mod reader;
mod writer;

pub use reader::read;
pub use writer::write;

/// The most states times inputs that a diagram may have.
pub(crate) const MAX_TRANSITIONS: usize = 10_000_000;
