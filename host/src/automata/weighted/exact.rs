//! The equivalence oracle that sees the target.

use rand::{Rng, RngExt};

use super::algebra::check_alike;
use super::automaton::weight;
use super::equivalence::Difference;
use super::span::{Dense, Linear};
use super::{Automaton, MAX_WORDS, Representation, Shape, witness};
use crate::automata::{Equivalence, LearnerError, Limit, Membership, Symbol, Word};
use crate::field::Field;

/// How many random words are tried first.
const PROBES: usize = 8;
/// A sketch loses a difference, at each symbol, with a probability of about 2 to the minus this.
const SKETCH_BITS: u32 = 12;
/// Up to this width a search costs no more than a sketch.
const NARROW: usize = 32;

/// The equivalence oracle that sees the target, and accepts only an equivalent hypothesis.
///
/// The search for a [`witness`] takes cubic time, so it comes last. Nearly every wrong hypothesis
/// is refuted before, in quadratic time: by a random word, or by a random mixture of all words.
/// The oracle asks nothing of the system.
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

    /// The fixed length, or twice the one that can tell all states apart, and a little more.
    fn reach(&self) -> usize {
        match self.target.shape() {
            Shape::AnyLength => {
                2 * (self.target.width() + 1).ilog(self.target.inputs().max(2)) as usize + 4
            }
            Shape::FixedLength(length) => length,
        }
    }

    fn by_probing(&mut self, hypothesis: &impl Representation) -> Option<Word> {
        let (target, reach) = (self.target, self.reach());
        let inputs = Some(target.inputs() as u16).filter(|&inputs| inputs > 0)?;
        let shortest = if target.shape() == Shape::AnyLength { 0 } else { reach };
        let mut probes = (0..PROBES).map(|_| -> Word {
            let length = self.generator.random_range(shortest..=reach);
            (0..length).map(|_| Symbol(self.generator.random_range(0..inputs))).collect()
        });
        probes.find(|word| weight(hypothesis, word) != target.weight(word))
    }

    /// Follows, for each length, a sketch: a few random sums of the state vectors of all the words.
    /// If a sum's two weights differ, so do those of one of its words.
    fn by_sketching(&mut self, hypothesis: &impl Representation) -> Option<Word> {
        let (field, shape) = (self.target.field(), self.target.shape());
        if self.target.width() <= NARROW || hypothesis.shape() != shape {
            return None;
        }
        let (both, prime) =
            (Difference(Dense(hypothesis), Dense(self.target)), field.prime().get());
        let mut sketches = vec![vec![both.start()]];
        for length in 0..=2 * self.reach() {
            let (layer, sketch) = (shape.layer_after(length), &sketches[length]);
            if layer == shape.last() && sketch.iter().any(|sum| both.finish(sum) != 0) {
                return trace_back(hypothesis, self.target, &sketches[..length]);
            }
            let mut image = vec![0; both.words_in(shape.next(layer)?)];
            let mut sums = vec![image.clone(); SKETCH_BITS.div_ceil(prime.ilog2()) as usize];
            for (vector, symbol) in itertools::iproduct!(sketch, Symbol::all(self.target.inputs()))
            {
                both.step(layer, vector, symbol, &mut image);
                for sum in &mut sums {
                    field.add_scaled(sum, self.generator.random_range(0..prime), &image);
                }
            }
            sketches.push(sums);
        }
        None
    }
}

/// Spells a word backwards, with one symbol for each sketch: one that keeps the difference in it.
fn trace_back(
    hypothesis: &impl Representation,
    target: &Automaton,
    sketches: &[Vec<Vec<u32>>],
) -> Option<Word> {
    let (field, mut word) = (target.field(), Word::new());
    let mut futures = [hypothesis.finals().to_vec(), target.finals().to_vec()];
    for (length, sketch) in sketches.iter().enumerate().rev() {
        let layer = target.shape().layer_after(length);
        let (symbol, earlier) = Symbol::all(target.inputs()).find_map(|symbol| {
            let ours = step_back(hypothesis, layer, symbol, &futures[0]);
            let theirs = step_back(target, layer, symbol, &futures[1]);
            let differs =
                |sum: &Vec<u32>| field.dot(sum, &ours) != field.dot(&sum[ours.len()..], &theirs);
            sketch.iter().any(differs).then_some((symbol, [ours, theirs]))
        })?;
        word.push(symbol);
        futures = earlier;
    }
    word.reverse();
    Some(word)
}

/// The weight that each state of a layer gives to `symbol` and then the word behind `future`.
fn step_back(
    automaton: &impl Representation,
    layer: usize,
    symbol: Symbol,
    future: &[u32],
) -> Vec<u32> {
    let field = automaton.field();
    let mut weights = vec![0; field.words(automaton.states_in(layer))];
    for (state, row) in automaton.transition(layer, symbol).iter().enumerate() {
        field.set_entry(&mut weights, state, field.dot(row, future));
    }
    weights
}

impl<H: Representation, M: Membership + ?Sized, R: Rng> Equivalence<H, M> for ExactOracle<'_, R> {
    type Instance = Word;
    type Error = LearnerError<M::Error>;

    /// A hypothesis over another field or alphabet is a contradiction.
    fn counterexample(&mut self, hypothesis: &H, _: &mut M) -> Result<Option<Word>, Self::Error> {
        check_alike(hypothesis, self.target).map_err(|_| LearnerError::Contradiction)?;
        if let Some(word) = self.by_probing(hypothesis).or_else(|| self.by_sketching(hypothesis)) {
            return Ok(Some(word));
        }
        Ok(witness(hypothesis, self.target)
            .map_err(|_| Limit::fixed("words in a basis", MAX_WORDS))?)
    }
}
