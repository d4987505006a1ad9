//! Finite automata that run in place, from flash, without allocating.
//!
//! ```
//! use learnlet_core::automata::Symbol;
//! use learnlet_core::automata::acceptor::Acceptor;
//!
//! // A DFA with 2 inputs and 2 states, for an even number of input 1.
//! let even = Acceptor::from_body(&[0, 2, 2, /* state 0 */ 1, 0, 1, /* state 1 */ 0, 1, 0])?;
//! let mut scratch = [0; Acceptor::scratch_words(2)];
//! assert_eq!(even.accepts(&[Symbol(1), Symbol(0), Symbol(1)], &mut scratch), Ok(true));
//! # Ok::<(), learnlet_core::model::Error>(())
//! ```

mod afa;
mod body;
mod dfa;
mod lists;
mod nfa;

pub use afa::Afa;
pub use body::Class;
pub use dfa::Dfa;
pub use lists::Lists;
pub use nfa::Nfa;

use super::Symbol;
use crate::bits::words_for;
use crate::storage::Full;

/// An automaton of any of the four classes of Lutter (2019), Definition 4.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceptor<'a> {
    /// Deterministic.
    Dfa(Dfa<'a>),
    /// Nondeterministic: some run must accept.
    Nfa(Nfa<'a>),
    /// Universal: every run must accept. It is held as the NFA of its complement, which has the
    /// same transitions and the other states accepting.
    Ufa(Nfa<'a>),
    /// Alternating.
    Afa(Afa<'a>),
}

impl Acceptor<'_> {
    /// The scratch that [`accepts`](Self::accepts) needs for that many states. A DFA needs none.
    pub const fn scratch_words(states: usize) -> usize {
        2 * words_for(states)
    }

    /// Which of the four it is.
    pub fn class(&self) -> Class {
        match self {
            Self::Dfa(_) => Class::Dfa,
            Self::Nfa(_) => Class::Nfa,
            Self::Ufa(_) => Class::Ufa,
            Self::Afa(_) => Class::Afa,
        }
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        match self {
            Self::Dfa(dfa) => dfa.states,
            Self::Nfa(nfa) | Self::Ufa(nfa) => nfa.states,
            Self::Afa(afa) => afa.states,
        }
    }

    /// The size of the alphabet.
    pub fn inputs(&self) -> usize {
        match self {
            Self::Dfa(dfa) => dfa.inputs,
            Self::Nfa(nfa) | Self::Ufa(nfa) => nfa.inputs,
            Self::Afa(afa) => afa.inputs,
        }
    }

    /// Whether `word` is in the language. A word with a symbol outside the alphabet is not.
    pub fn accepts(&self, word: &[Symbol], scratch: &mut [u32]) -> Result<bool, Full> {
        let inputs = self.inputs();
        if word.iter().any(|symbol| symbol.index() >= inputs) {
            return Ok(false);
        }
        match self {
            Self::Dfa(dfa) => Ok(dfa.accepts(word)),
            Self::Nfa(nfa) => nfa.accepts(word, scratch),
            Self::Ufa(complement) => complement.accepts(word, scratch).map(|accepted| !accepted),
            Self::Afa(afa) => afa.accepts(word, scratch),
        }
    }
}

/// Two sets of states, to step between.
fn two_sets(scratch: &mut [u32], states: usize) -> Result<(&mut [u32], &mut [u32]), Full> {
    let (first, rest) = scratch.split_at_mut_checked(words_for(states)).ok_or(Full)?;
    Ok((first, rest.get_mut(..words_for(states)).ok_or(Full)?))
}

/// Which of an NFA's or AFA's lists is a transition's. List 0 says how the automaton starts.
#[inline]
fn list_of(state: usize, inputs: usize, symbol: Symbol) -> usize {
    if symbol.index() < inputs {
        // A checked product would be a library call on an M0, and the lookup is checked anyway.
        state.wrapping_mul(inputs).wrapping_add(symbol.index() + 1)
    } else {
        usize::MAX
    }
}
