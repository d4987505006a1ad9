//! Exact equivalence, with a shortest counterexample.

use super::subsets::{Direction, Subsets};
use super::{Acceptor, Dfa, antichain};
use crate::automata::product::{self, Classes, Step};
use crate::automata::{Limit, StateId, Symbol, Word};

impl Acceptor {
    /// A shortest word that just one of two automata accepts, or `None` if they are equivalent.
    ///
    /// Two DFAs are always decided. For the others the problem is PSPACE-complete, and what is easy
    /// one way may explode another. So three searches take turns, on budgets that grow up to `limit`
    /// states: forwards, backwards, and forwards on antichains. An AFA is only read backwards.
    ///
    /// # Panics
    /// If the alphabets differ in size.
    pub fn difference(&self, other: &Self, limit: usize) -> Result<Option<Word>, Limit> {
        let inputs = self.inputs();
        assert_eq!(inputs, other.inputs(), "the automata have one alphabet");
        if let (Self::Dfa(left), Self::Dfa(right)) = (self, other) {
            return search(&mut &*left, &mut &*right, inputs, limit);
        }
        let backwards = |automaton| Subsets::new(automaton, Direction::Backwards);
        let (mut left, mut right) = (backwards(self.view()), backwards(other.view()));
        let mut backwards = |budget| {
            let found = search(&mut left, &mut right, inputs, budget)?;
            Ok(found.map(|word| word.into_iter().rev().collect()))
        };
        if [self, other].iter().any(|automaton| matches!(automaton, Self::Afa(_))) {
            return backwards(limit);
        }
        let (mut left, mut right) = (Forwards::new(self), Forwards::new(other));
        escalate(256 + 4 * (self.states() + other.states()), limit, |budget| {
            search(&mut left, &mut right, inputs, budget)
                .or_else(|_| backwards(budget))
                .or_else(|limit| antichain::difference(self, other, budget).ok_or(limit))
        })
    }
}

/// Tries with four times the budget until it is enough, or is the limit.
pub(super) fn escalate<T>(
    mut budget: usize,
    limit: usize,
    mut attempt: impl FnMut(usize) -> Result<T, Limit>,
) -> Result<T, Limit> {
    loop {
        match attempt(budget.min(limit)) {
            Err(_) if budget < limit => budget = budget.saturating_mul(4),
            result => return result,
        }
    }
}

/// A DFA, which may be built as it is walked.
trait Walk {
    fn step(&mut self, state: StateId, symbol: Symbol, limit: usize) -> Result<StateId, Limit>;
    fn accepts_in(&self, state: StateId) -> bool;
}

impl Walk for &Dfa {
    #[inline]
    fn step(&mut self, state: StateId, symbol: Symbol, _: usize) -> Result<StateId, Limit> {
        Ok(self.next(state, symbol))
    }

    #[inline]
    fn accepts_in(&self, state: StateId) -> bool {
        self.is_accepting(state)
    }
}

impl Walk for Subsets<'_> {
    #[inline]
    fn step(&mut self, state: StateId, symbol: Symbol, limit: usize) -> Result<StateId, Limit> {
        let next = self.next(state, symbol);
        self.check(limit).map(|()| next)
    }

    #[inline]
    fn accepts_in(&self, state: StateId) -> bool {
        self.is_accepting(state)
    }
}

/// A DFA as it is, or another automaton through its sets of states.
enum Forwards<'a> {
    Dfa(&'a Dfa),
    Subsets(Box<Subsets<'a>>),
}

impl<'a> Forwards<'a> {
    fn new(automaton: &'a Acceptor) -> Self {
        match automaton {
            Acceptor::Dfa(dfa) => Self::Dfa(dfa),
            _ => Self::Subsets(Subsets::new(automaton.view(), Direction::Forwards).into()),
        }
    }
}

impl Walk for Forwards<'_> {
    fn step(&mut self, state: StateId, symbol: Symbol, limit: usize) -> Result<StateId, Limit> {
        match self {
            Self::Dfa(dfa) => dfa.step(state, symbol, limit),
            Self::Subsets(subsets) => subsets.step(state, symbol, limit),
        }
    }

    fn accepts_in(&self, state: StateId) -> bool {
        match self {
            Self::Dfa(dfa) => dfa.accepts_in(state),
            Self::Subsets(subsets) => subsets.accepts_in(state),
        }
    }
}

/// The first of the shortest words that just one of the two accepts.
fn search<W: Walk>(
    left: &mut W,
    right: &mut W,
    inputs: usize,
    limit: usize,
) -> Result<Option<Word>, Limit> {
    if left.accepts_in(StateId::START) != right.accepts_in(StateId::START) {
        return Ok(Some(Word::new()));
    }
    let mut classes = Classes::of_starts();
    let found = product::search(inputs, 1, |from, symbol| {
        let pair = (left.step(from.0, symbol, limit)?, right.step(from.1, symbol, limit)?);
        Ok(if !classes.unite(pair) {
            Step::Known
        } else if left.accepts_in(pair.0) == right.accepts_in(pair.1) {
            Step::New(pair)
        } else {
            Step::Differs
        })
    });
    Ok(found?.pop())
}
