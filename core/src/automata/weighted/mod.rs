//! Multiplicity automata over Z_p (Bergadano, Catalano and Varricchio 1996).
//!
//! Such an automaton gives each word a weight: its initial vector, times a matrix for each symbol,
//! times its final vector. As a language it **accepts the words whose weight is not zero**.
//! A [`Stored`] one runs in place, and a [`HankelLearner`] learns one from queries.
//!
//! ```
//! use learnlet_core::automata::weighted::{HankelLearner, Layer, Representation};
//! use learnlet_core::automata::{Learner, Symbol};
//! use learnlet_core::field::Zp;
//! type Words = heapless::Vec<u32, 32>;
//!
//! // The word as a binary number, modulo 101. A DFA would need 101 states.
//! let mut system = |word: &[Symbol]| word.iter().fold(0, |n, bit| (2 * n + u32::from(bit.0)) % 101);
//!
//! let layer = Layer::new(Zp::<101>, Words::new(), Words::new());
//! let query = heapless::Vec::<Symbol, 8>::new();
//! let mut learner = HankelLearner::any_length(2, layer, Words::new(), query);
//! learner.refine(&mut system, &[1, 1].map(Symbol))?;
//!
//! let hypothesis = learner.hypothesis();
//! assert_eq!(hypothesis.dimension(), 2);
//! assert_eq!(hypothesis.weight_in(&[Symbol(1); 7], &mut [0; 4]), Ok(127 % 101));
//! # Ok::<(), learnlet_core::automata::Error>(())
//! ```

mod asker;
mod hypothesis;
mod layer;
mod learner;
mod representation;
mod runner;
mod shape;
mod stored;

pub use hypothesis::Hypothesis;
pub use layer::Layer;
pub use learner::HankelLearner;
pub use representation::Representation;
pub use runner::Runner;
pub use shape::Shape;
pub use stored::Stored;
