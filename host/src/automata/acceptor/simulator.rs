//! A known automaton as a system to learn.

use std::convert::Infallible;

use super::any::{self, View};
use super::subsets::{Direction, Subsets};
use super::{Acceptor, MAX_STATES};
use crate::automata::{Membership, Symbol};

/// Runs an automaton on many words. It remembers the steps that it has taken between sets of
/// states, in bounded memory, so most inputs cost one lookup whatever the class.
#[derive(Clone, Debug)]
pub struct Simulator<'a> {
    automaton: View<'a>,
    /// A DFA needs none.
    subsets: Option<Subsets<'a>>,
}

impl<'a> Simulator<'a> {
    /// A simulator that has taken no step yet.
    pub fn new(automaton: &'a Acceptor) -> Self {
        let automaton = automaton.view();
        let subsets = match automaton {
            View::Dfa(_) => None,
            View::Afa(_) => Some(Subsets::new(automaton, Direction::Backwards)),
            _ => Some(Subsets::new(automaton, Direction::Forwards)),
        };
        Self { automaton, subsets }
    }

    /// Whether `word` is in the language.
    #[inline]
    pub fn accepts(&mut self, word: &[Symbol]) -> bool {
        if let View::Dfa(dfa) = &self.automaton {
            return dfa.accepts(word);
        }
        let Some(subsets) = &mut self.subsets else { return any::accepts(self.automaton, word) };
        let end = match self.automaton {
            View::Afa(_) => subsets.run(word.iter().rev(), MAX_STATES),
            _ => subsets.run(word.iter(), MAX_STATES),
        };
        if let Some(state) = end {
            return subsets.is_accepting(state);
        }
        // Sets that are this many seldom come back, so remembering them is not worth it.
        self.subsets.take_if(|subsets| subsets.check(MAX_STATES).is_err());
        any::accepts(self.automaton, word)
    }
}

impl Membership for Simulator<'_> {
    type Answer = bool;
    type Error = Infallible;

    #[inline]
    fn query(&mut self, word: &[Symbol]) -> Result<bool, Infallible> {
        Ok(self.accepts(word))
    }
}
