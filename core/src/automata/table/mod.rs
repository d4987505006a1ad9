//! The observation table of Lutter (2019), chapter 4, and L* over it at a fixed capacity.
//!
//! [`ObservationTable::close`] is the loop of Algorithm 3. A [`Closure`] says what "closed" means
//! and makes the automaton; [`Equality`] is the one for DFAs, and a host has the others.
//!
//! ```
//! use learnlet_core::automata::table::{Capacity, LStar};
//! use learnlet_core::automata::{Error, Symbol};
//!
//! const CAPACITY: Capacity = Capacity { inputs: 2, states: 4, columns: 4, length: 8 };
//! let mut memory = [0; CAPACITY.words()];
//! let mut system = |word: &[Symbol]| word.ends_with(&[Symbol(0), Symbol(1)]);
//!
//! let mut learner = LStar::new(&mut memory, CAPACITY)?;
//! learner.start(&mut system)?;
//! assert_eq!(learner.hypothesis().states, 1);
//! learner.refine(&mut system, &[Symbol(0), Symbol(1)])?;
//! assert_eq!(learner.hypothesis().states, 3);
//! # Ok::<(), Error>(())
//! ```

mod capacity;
mod cells;
mod closing;
mod equality;
mod lstar;
mod observations;
mod one_suffix;

pub use capacity::Capacity;
pub use closing::Closure;
pub use equality::Equality;
pub use lstar::LStar;
pub use observations::ObservationTable;
pub use one_suffix::OneSuffix;
