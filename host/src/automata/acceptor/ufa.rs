//! Universal automata.

use super::Nfa;
use crate::automata::{StateId, Symbol};

/// A universal automaton: it accepts a word if every run does, so also if there is no run.
///
/// Make one with [`Nfa::complement`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ufa {
    pub(super) complement: Nfa,
}

impl Ufa {
    /// The NFA for all other words. It has the same states and transitions.
    pub fn complement(&self) -> &Nfa {
        &self.complement
    }

    /// Whether a run that ends in `state` accepts.
    pub fn is_accepting(&self, state: StateId) -> bool {
        !self.complement.is_accepting(state)
    }

    /// Whether `word` is in the language.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        super::any::accepts(super::any::View::Ufa(self.complement.view()), word)
    }
}
