//! Nondeterministic automata.

use core::mem;

use super::{Lists, list_of, two_sets};
use crate::automata::{StateId, Symbol};
use crate::bits;
use crate::storage::Full;

/// An NFA without empty transitions. It runs on sets of states, which are rows of [`bits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nfa<'a> {
    /// The size of the alphabet.
    pub inputs: usize,
    /// The number of states.
    pub states: usize,
    /// The set of accepting states.
    pub accepting: &'a [u32],
    /// The initial states; then, state by state, the successors on each input.
    pub transitions: Lists<'a>,
}

impl<'a> Nfa<'a> {
    /// The initial states.
    #[inline]
    pub fn initial(&self) -> &'a [StateId] {
        bytemuck::must_cast_slice(self.transitions.get(0))
    }

    /// The states that one input may lead to.
    #[inline]
    pub fn successors(&self, state: StateId, symbol: Symbol) -> &'a [StateId] {
        bytemuck::must_cast_slice(self.transitions.get(list_of(state.index(), self.inputs, symbol)))
    }

    /// Makes `set` the initial states.
    pub fn start(&self, set: &mut [u32]) {
        set.fill(0);
        self.initial().iter().for_each(|state| bits::set(set, state.index()));
    }

    /// Makes `after` the states that `symbol` leads to from those in `before`.
    #[inline]
    pub fn step(&self, before: &[u32], symbol: Symbol, after: &mut [u32]) {
        after.fill(0);
        for state in bits::ones(before) {
            let successors = self.successors(StateId::at(state), symbol);
            successors.iter().for_each(|state| bits::set(after, state.index()));
        }
    }

    /// Whether a word that ends in `set` is accepted.
    #[inline]
    pub fn accepts_in(&self, set: &[u32]) -> bool {
        bits::intersects(set, self.accepting)
    }

    /// Whether `word` is in the language. `scratch` holds two sets of states.
    pub fn accepts(&self, word: &[Symbol], scratch: &mut [u32]) -> Result<bool, Full> {
        let (mut set, mut next) = two_sets(scratch, self.states)?;
        self.start(set);
        for &symbol in word {
            self.step(set, symbol, next);
            mem::swap(&mut set, &mut next);
        }
        Ok(self.accepts_in(set))
    }
}
