//! Reading a word, one symbol at a time.

use super::Representation;
use crate::automata::Symbol;
use crate::bits;
use crate::field::Field;
use crate::storage::Full;

/// An automaton part of the way through a word. A symbol outside the alphabet makes the weight 0.
#[derive(Debug)]
pub struct Runner<'a, A: ?Sized> {
    automaton: &'a A,
    layer: usize,
    state: &'a mut [u32],
    spare: &'a mut [u32],
    /// How many words of `state` are in use.
    words: usize,
}

impl<'a, A: Representation + ?Sized> Runner<'a, A> {
    /// Starts a word. `scratch` needs [`Representation::scratch_words`] words.
    pub fn new(automaton: &'a A, scratch: &'a mut [u32]) -> Result<Self, Full> {
        let scratch = scratch.get_mut(..automaton.scratch_words()).ok_or(Full)?;
        let (state, spare) = scratch.split_at_mut_checked(scratch.len() / 2).ok_or(Full)?;
        let mut runner = Self { automaton, layer: 0, state, spare, words: 0 };
        runner.reset();
        Ok(runner)
    }

    /// Starts another word.
    pub fn reset(&mut self) {
        let initial = self.automaton.initial();
        bits::copy(self.state, initial);
        (self.layer, self.words) = (0, initial.len());
    }

    /// Reads one symbol.
    #[inline]
    pub fn step(&mut self, symbol: Symbol) {
        let Some(next) = self.automaton.shape().next(self.layer) else {
            self.words = 0;
            return;
        };
        let matrix = self.automaton.transition(self.layer, symbol);
        let state = self.state.get(..self.words).unwrap_or_default();
        self.automaton.field().transform(state, matrix, self.spare);
        core::mem::swap(&mut self.state, &mut self.spare);
        (self.layer, self.words) = (next, matrix.width());
    }

    /// Reads some symbols.
    pub fn read(&mut self, symbols: &[Symbol]) {
        symbols.iter().for_each(|&symbol| self.step(symbol));
    }

    /// The weights of the current layer's states.
    pub fn state(&self) -> &[u32] {
        self.state.get(..self.words).unwrap_or_default()
    }

    /// The weight of what has been read.
    pub fn weight(&self) -> u32 {
        let at_end = self.layer == self.automaton.shape().last();
        if at_end { self.automaton.field().dot(self.state(), self.automaton.finals()) } else { 0 }
    }

    /// Whether what has been read is accepted: whether its weight is not zero.
    pub fn accepts(&self) -> bool {
        self.weight() != 0
    }

    /// Whether every state's weight is zero, so that nothing can be accepted any more. In a minimal
    /// automaton, an accepted word lies ahead for as long as this is false.
    pub fn is_dead(&self) -> bool {
        bits::is_zero(self.state())
    }
}
