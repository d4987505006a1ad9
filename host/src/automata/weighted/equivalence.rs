//! Exact equivalence, with a word that shows a difference.

use rand::{Rng, RngExt};

use super::algebra::check_alike;
use super::automaton::weight;
use super::span::{self, Dense, Linear};
use super::{Automaton, Error, MAX_WORDS, Representation, Shape, Sparse};
use crate::automata::{self, Equivalence, Limit, Membership, Symbol, Word};
use crate::field::{Field, Vectorized};

/// How many random words an [`ExactOracle`] tries before it searches.
const PROBES: usize = 16;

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
struct Difference<A, B>(A, B);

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

/// The equivalence oracle that sees the target, and accepts only an equivalent hypothesis.
///
/// A few random words refute most hypotheses in quadratic time. Only if they do not, it searches
/// for a [`witness`]. It asks nothing of the system.
#[derive(Clone, Debug)]
pub struct ExactOracle<'a, R> {
    target: &'a Automaton,
    generator: R,
}

impl<'a, R: Rng> ExactOracle<'a, R> {
    /// The oracle for a target.
    pub fn new(target: &'a Automaton, generator: R) -> Self {
        Self { target, generator }
    }

    fn probe(&mut self) -> Word {
        let (inputs, shape) = (self.target.inputs(), self.target.shape());
        // Words of twice the length that can tell all states apart lie outside the learner's table.
        let enough = 2 * (self.target.width() + 1).ilog(inputs.max(2)) as usize + 4;
        let length = match shape {
            _ if inputs == 0 => 0,
            Shape::AnyLength => self.generator.random_range(0..=enough),
            Shape::FixedLength(length) => length,
        };
        (0..length).map(|_| Symbol(self.generator.random_range(0..inputs as u16))).collect()
    }
}

impl<H: Representation, M: Membership + ?Sized, R: Rng> Equivalence<H, M> for ExactOracle<'_, R> {
    type Instance = Word;
    type Error = automata::Error<M::Error>;

    /// A hypothesis over another field or alphabet is a contradiction.
    fn counterexample(&mut self, hypothesis: &H, _: &mut M) -> Result<Option<Word>, Self::Error> {
        let target = self.target;
        let mut probes = std::iter::repeat_with(|| self.probe()).take(PROBES);
        if let Some(word) = probes.find(|word| weight(hypothesis, word) != target.weight(word)) {
            return Ok(Some(word));
        }
        witness(hypothesis, target).map_err(|error| match error {
            Error::Mismatch(_) => automata::Error::Contradiction,
            _ => Limit { what: "words in a basis", limit: MAX_WORDS }.into(),
        })
    }
}
