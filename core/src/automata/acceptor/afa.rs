//! Alternating automata.

use core::mem;

use super::{Lists, list_of, two_sets};
use crate::automata::{StateId, Symbol};
use crate::bits;
use crate::storage::Full;

/// An AFA whose formulas are monotone DNFs: a formula is a list of monomials, by number, and a
/// monomial is a list of states. No monomial is false, and a monomial of no states is true.
///
/// It reads a word from its end. The states that accept a suffix then follow from those that accept
/// the next shorter one, so one bit a state is all that a run needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Afa<'a> {
    /// The size of the alphabet.
    pub inputs: usize,
    /// The number of states.
    pub states: usize,
    /// The set of accepting states.
    pub accepting: &'a [u32],
    /// The initial formula; then, state by state, the formula for each input.
    pub formulas: Lists<'a>,
    /// The monomials, which formulas share.
    pub monomials: Lists<'a>,
}

impl<'a> Afa<'a> {
    /// The initial formula.
    #[inline]
    pub fn initial(&self) -> &'a [u32] {
        self.formulas.get(0)
    }

    /// The formula that one input leads to.
    #[inline]
    pub fn transition(&self, state: StateId, symbol: Symbol) -> &'a [u32] {
        self.formulas.get(list_of(state.index(), self.inputs, symbol))
    }

    /// Makes `before` the states that accept a word behind `symbol`, given that those in `after`
    /// accept the word itself.
    #[inline]
    pub fn step_back(&self, after: &[u32], symbol: Symbol, before: &mut [u32]) {
        before.fill(0);
        for state in StateId::all(self.states) {
            bits::assign(before, state.index(), self.holds(self.transition(state, symbol), after));
        }
    }

    /// Whether the automaton accepts a word that just the states in `set` accept.
    #[inline]
    pub fn accepts_from(&self, set: &[u32]) -> bool {
        self.holds(self.initial(), set)
    }

    /// Whether `word` is in the language. `scratch` holds two sets of states.
    pub fn accepts(&self, word: &[Symbol], scratch: &mut [u32]) -> Result<bool, Full> {
        let (mut set, mut next) = two_sets(scratch, self.states)?;
        bits::copy(set, self.accepting);
        for &symbol in word.iter().rev() {
            self.step_back(set, symbol, next);
            mem::swap(&mut set, &mut next);
        }
        Ok(self.accepts_from(set))
    }

    #[inline]
    fn holds(&self, formula: &[u32], set: &[u32]) -> bool {
        formula.iter().any(|&monomial| {
            let states = self.monomials.get(monomial as usize);
            states.iter().all(|&state| bits::get(set, state as usize))
        })
    }
}
