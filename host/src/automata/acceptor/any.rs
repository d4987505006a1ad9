//! An automaton of any class.

pub(super) use learnlet_core::automata::acceptor::Acceptor as View;
use smallvec::{SmallVec, smallvec};

use super::{Afa, Class, Dfa, Nfa, Ufa};
use crate::automata::Symbol;

/// A DFA, NFA, UFA or AFA.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Acceptor {
    /// Deterministic.
    Dfa(Dfa),
    /// Nondeterministic.
    Nfa(Nfa),
    /// Universal.
    Ufa(Ufa),
    /// Alternating.
    Afa(Afa),
}

impl Acceptor {
    /// The core's runner for this automaton.
    #[inline]
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Dfa(dfa) => View::Dfa(dfa.view()),
            Self::Nfa(nfa) => View::Nfa(nfa.view()),
            Self::Ufa(ufa) => View::Ufa(ufa.complement().view()),
            Self::Afa(afa) => View::Afa(afa.view()),
        }
    }

    /// Which of the four it is.
    pub fn class(&self) -> Class {
        self.view().class()
    }

    /// The size of the alphabet.
    pub fn inputs(&self) -> usize {
        self.view().inputs()
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.view().states()
    }

    /// Whether `word` is in the language. For many words, a [`Simulator`](super::Simulator) is faster.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        accepts(self.view(), word)
    }
}

pub(super) fn accepts(automaton: View<'_>, word: &[Symbol]) -> bool {
    let sets =
        if let View::Dfa(_) = automaton { 0 } else { View::scratch_words(automaton.states()) };
    let mut scratch: SmallVec<[u32; 16]> = smallvec![0; sets];
    automaton.accepts(word, &mut scratch).expect("the scratch has the size that was asked for")
}

impl From<View<'_>> for Acceptor {
    fn from(view: View<'_>) -> Self {
        match view {
            View::Dfa(dfa) => Self::Dfa(dfa.into()),
            View::Nfa(nfa) => Self::Nfa(nfa.into()),
            View::Ufa(complement) => Self::Ufa(Nfa::from(complement).complement()),
            View::Afa(afa) => Self::Afa(afa.into()),
        }
    }
}

impl From<Dfa> for Acceptor {
    fn from(dfa: Dfa) -> Self {
        Self::Dfa(dfa)
    }
}

impl From<Nfa> for Acceptor {
    fn from(nfa: Nfa) -> Self {
        Self::Nfa(nfa)
    }
}

impl From<Ufa> for Acceptor {
    fn from(ufa: Ufa) -> Self {
        Self::Ufa(ufa)
    }
}

impl From<Afa> for Acceptor {
    fn from(afa: Afa) -> Self {
        Self::Afa(afa)
    }
}
