//! A known automaton as a system to learn.

use std::convert::Infallible;

use super::any::{self, View};
use super::subsets::{Direction, Subsets};
use super::{Acceptor, MAX_STATES};
use crate::automata::{Membership, StateId, Symbol};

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
        let inputs = self.automaton.inputs();
        let remembered = match (&self.automaton, &mut self.subsets) {
            (View::Dfa(dfa), _) => Some(dfa.accepts(word)),
            (View::Afa(_), Some(subsets)) => run(subsets, inputs, word.iter().rev()),
            (_, subsets) => subsets.as_mut().and_then(|subsets| run(subsets, inputs, word.iter())),
        };
        remembered.unwrap_or_else(|| {
            // Sets that are this many seldom come back, so remembering them is not worth it.
            self.subsets.take_if(|subsets| subsets.check(MAX_STATES).is_err());
            any::accepts(self.automaton, word)
        })
    }
}

/// The verdict, unless the word leaves the alphabet or the memory is full.
#[inline]
fn run<'w>(
    subsets: &mut Subsets<'_>,
    inputs: usize,
    word: impl Iterator<Item = &'w Symbol>,
) -> Option<bool> {
    let (mut state, mut known) = (StateId::START, subsets.len());
    for &symbol in word {
        state = (symbol.index() < inputs).then(|| subsets.next(state, symbol))?;
        if state.index() == known {
            subsets.check(MAX_STATES).ok()?;
            known += 1;
        }
    }
    Some(subsets.is_accepting(state))
}

impl Membership for Simulator<'_> {
    type Answer = bool;
    type Error = Infallible;

    #[inline]
    fn query(&mut self, word: &[Symbol]) -> Result<bool, Infallible> {
        Ok(self.accepts(word))
    }
}
