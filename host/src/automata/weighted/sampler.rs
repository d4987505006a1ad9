//! Drawing accepted words.

use learnlet_core::bits;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::span::{self, Dense, Linear};
use super::{Automaton, Error, Representation, Shape};
use crate::automata::{Symbol, Word};

/// Draws accepted words: a random walk that avoids dead ends, and then the shortest way to a weight
/// other than zero. The words are not equally likely.
#[derive(Clone, Debug)]
pub struct Sampler {
    /// Minimal, so that every state vector but zero leads to an accepted word.
    automaton: Automaton,
    initial: Vec<u32>,
}

impl Sampler {
    /// A sampler for an automaton, or `None` if it accepts nothing.
    pub fn new(automaton: &Automaton) -> Result<Option<Self>, Error> {
        let automaton = automaton.minimized()?;
        Ok((automaton.dimension() > 0)
            .then(|| Self { initial: automaton.initial.clone(), automaton }))
    }

    /// Draws a word.
    pub fn draw(&mut self, generator: &mut impl Rng) -> Result<Word, Error> {
        let (automaton, shape) = (Dense(&self.automaton), self.automaton.shape());
        let steps = match shape {
            Shape::AnyLength => generator.random_range(0..=2 * self.automaton.dimension() + 8),
            Shape::FixedLength(length) => length,
        };
        let mut symbols: Word = Symbol::all(self.automaton.inputs()).collect();
        let (mut word, mut state) = (Word::new(), self.initial.clone());
        while word.len() < steps {
            let mut next = vec![0; automaton.words_in(shape.layer_after(word.len() + 1))];
            symbols.shuffle(generator);
            let lives = |symbol: &&Symbol| {
                automaton.step(shape.layer_after(word.len()), &state, **symbol, &mut next);
                !bits::is_zero(&next)
            };
            let Some(&symbol) = symbols.iter().find(lives) else { break };
            word.push(symbol);
            state = next;
        }
        if shape == Shape::AnyLength {
            self.automaton.initial = state;
            word.extend(span::first_accepted(&Dense(&self.automaton))?.unwrap_or_default());
        }
        Ok(word)
    }
}
