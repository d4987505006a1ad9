//! Answering multiplicity queries from a known automaton.

use std::convert::Infallible;

use rustc_hash::FxHashMap;

use super::span::{Dense, Linear};
use super::{Automaton, MAX_WORDS, Representation};
use crate::automata::{Cost, Membership, Symbol};
use crate::field::Field;

/// An automaton as a system to be learned. It counts every query.
///
/// It remembers the state vector of each prefix, and of each suffix read backwards, so that an
/// entry of the Hankel matrix costs one scalar product.
#[derive(Clone, Debug)]
pub(crate) struct Simulator {
    prefixes: Memory,
    suffixes: Memory,
    cost: Cost,
}

impl Simulator {
    /// The system that answers with the weights of `target`.
    pub(crate) fn new(target: &Automaton) -> Self {
        let (prefixes, suffixes) = (Memory::new(target.clone()), Memory::new(target.reversed()));
        Self { prefixes, suffixes, cost: Cost::default() }
    }
}

impl Membership for Simulator {
    type Answer = u32;
    type Error = Infallible;

    fn query(&mut self, word: &[Symbol]) -> Result<u32, Infallible> {
        self.cost = self.cost + Cost { queries: 1, symbols: word.len() as u64 };
        Ok(self.prefixes.automaton.weight(word))
    }

    fn query_split(&mut self, word: &[Symbol], cut: usize) -> Result<u32, Infallible> {
        let (field, shape) = (self.prefixes.automaton.field(), self.prefixes.automaton.shape());
        let Some((prefix, suffix)) =
            word.split_at_checked(cut).filter(|_| shape.allows(word.len()))
        else {
            return self.query(word);
        };
        self.cost = self.cost + Cost { queries: 1, symbols: word.len() as u64 };
        Ok(field.dot(self.prefixes.state(prefix, false), self.suffixes.state(suffix, true)))
    }

    fn cost(&self) -> Cost {
        self.cost
    }
}

/// The state vectors that words lead to.
#[derive(Clone, Debug)]
struct Memory {
    automaton: Automaton,
    /// Words as bytes, which hash and compare many at a time, with their places in `states`.
    places: FxHashMap<Box<[u8]>, usize>,
    states: Vec<Vec<u32>>,
    words: usize,
}

impl Memory {
    fn new(automaton: Automaton) -> Self {
        Self { automaton, places: FxHashMap::default(), states: Vec::new(), words: 0 }
    }

    #[inline]
    fn state(&mut self, word: &[Symbol], backwards: bool) -> &[u32] {
        let place = self.place(word).unwrap_or_else(|| self.remember(word, backwards));
        &self.states[place]
    }

    #[inline]
    fn place(&self, word: &[Symbol]) -> Option<usize> {
        self.places.get(bytemuck::cast_slice::<_, u8>(word)).copied()
    }

    fn remember(&mut self, word: &[Symbol], backwards: bool) -> usize {
        let (automaton, shape) = (Dense(&self.automaton), self.automaton.shape());
        let shorter = if backwards { word.split_first() } else { word.split_last() };
        let (mut state, read) = match shorter.and_then(|(_, shorter)| self.place(shorter)) {
            Some(place) => (self.states[place].clone(), word.len() - 1),
            None => (automaton.start(), 0),
        };
        let mut next = Vec::new();
        for count in read..word.len() {
            let symbol = word[if backwards { word.len() - 1 - count } else { count }];
            next.resize(automaton.words_in(shape.layer_after(count + 1)), 0);
            automaton.step(shape.layer_after(count), &state, symbol, &mut next);
            (state, next) = (next, state);
        }
        if self.words > MAX_WORDS / 2 {
            (self.places, self.states, self.words) = Default::default();
        }
        self.words += state.len() + word.len() / 2;
        self.places.insert(bytemuck::cast_slice(word).into(), self.states.len());
        self.states.push(state);
        self.states.len() - 1
    }
}
