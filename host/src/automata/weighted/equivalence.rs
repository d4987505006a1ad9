//! Exact equivalence, with a word that shows a difference.

use super::algebra::check_alike;
use super::span::{self, Dense, Linear};
use super::{Automaton, Error, Representation, Shape, Sparse};
use crate::automata::{Symbol, Word};
use crate::field::{Field, Vectorized};

/// The first of the shortest words to which two automata give different weights, or `None` if
/// they are equivalent. It takes time cubic in the dimension.
pub fn witness(a: &impl Representation, b: &impl Representation) -> Result<Option<Word>, Error> {
    check_alike(a, b)?;
    if a.shape() == b.shape() {
        return span::first_accepted(&Difference(Dense(a), Dense(b)));
    }
    let [a, b] = [Automaton::copy_of(a)?, Automaton::copy_of(b)?].map(|x| Sparse::flattening(&x));
    span::first_accepted(&Difference(a, b))
}

/// Two automata side by side, whose weights are subtracted.
pub(super) struct Difference<A, B>(pub A, pub B);

impl<A: Linear, B: Linear> Linear for Difference<A, B> {
    fn signature(&self) -> (Vectorized, usize, Shape) {
        self.0.signature()
    }

    fn words_in(&self, layer: usize) -> usize {
        self.0.words_in(layer) + self.1.words_in(layer)
    }

    fn start(&self) -> Vec<u32> {
        [self.0.start(), self.1.start()].concat()
    }

    fn step(&self, layer: usize, state: &[u32], symbol: Symbol, next: &mut [u32]) {
        let next_layer = self.signature().2.next(layer).unwrap_or(layer);
        let (a, b) = state.split_at(self.0.words_in(layer));
        let (next_a, next_b) = next.split_at_mut(self.0.words_in(next_layer));
        self.0.step(layer, a, symbol, next_a);
        self.1.step(layer, b, symbol, next_b);
    }

    fn finish(&self, state: &[u32]) -> u32 {
        let (field, _, shape) = self.signature();
        let (a, b) = state.split_at(self.0.words_in(shape.last()));
        field.sub(self.0.finish(a), self.1.finish(b))
    }
}
