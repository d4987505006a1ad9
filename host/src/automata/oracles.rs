//! Equivalence oracles for acceptors.

use rand::distr::Distribution;
use rand::{Rng, RngExt};

use super::{Acceptor, Equivalence, LearnerError, MAX_STATES, Membership, Simulator, Symbol, Word};
use crate::oracle::{Accuracy, Trials};

/// The oracle that sees the target, and gives a shortest counterexample.
#[derive(Clone, Copy, Debug)]
pub struct Exact<'a> {
    /// What is being learned.
    pub target: &'a Acceptor,
    /// The most states that one comparison visits.
    pub limit: usize,
}

impl<'a> Exact<'a> {
    /// The oracle with the usual limit.
    pub fn new(target: &'a Acceptor) -> Self {
        Self { target, limit: MAX_STATES }
    }
}

impl<M: Membership + ?Sized> Equivalence<Acceptor, M> for Exact<'_> {
    type Instance = Word;
    type Error = LearnerError<M::Error>;

    fn counterexample(
        &mut self,
        hypothesis: &Acceptor,
        _: &mut M,
    ) -> Result<Option<Word>, Self::Error> {
        Ok(self.target.difference(hypothesis, self.limit)?)
    }
}

/// Random words: before each symbol the word ends with probability 1 / (`mean_length` + 1), and
/// the symbols are uniform. So lengths are geometric, and every word can come up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    /// The size of the alphabet.
    pub inputs: usize,
    /// The mean length.
    pub mean_length: u16,
}

impl Words {
    /// The usual mean length.
    pub(crate) const MEAN_LENGTH: u16 = 12;

    /// The words over that many `inputs`, with the usual mean length.
    pub fn new(inputs: usize) -> Self {
        Self { inputs, mean_length: Self::MEAN_LENGTH }
    }

    fn draw_into<R: Rng + ?Sized>(&self, word: &mut Word, generator: &mut R) {
        word.clear();
        // One draw decides both whether the word goes on and how: the last `inputs` values end it.
        let inputs = self.inputs.min(Symbol::MAX_COUNT) as u32;
        let going_on = inputs * u32::from(self.mean_length);
        let values =
            std::iter::repeat_with(|| generator.random_range(0..(going_on + inputs).max(1)));
        word.extend(
            values
                .take_while(|&value| value < going_on)
                .map(|value| Symbol((value % inputs) as u16)),
        );
    }
}

impl Distribution<Word> for Words {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> Word {
        let mut word = Word::new();
        self.draw_into(&mut word, generator);
        word
    }
}

/// The oracle that compares the hypothesis with the system on random [`Words`]. It can pass a
/// hypothesis that is wrong.
#[derive(Clone, Debug)]
pub struct Sampling<R> {
    words: Words,
    trials: Trials,
    generator: R,
}

impl<R: Rng> Sampling<R> {
    /// Tries each hypothesis on the same number of words.
    pub fn random(words: Words, tests: u64, generator: R) -> Self {
        Self { words, trials: Trials::fixed(tests), generator }
    }

    /// Simulates EQUIV as chapter 2 does, on more words each round: but with probability δ, the
    /// hypothesis that passes errs on less than ε of the words.
    pub fn pac(words: Words, accuracy: Accuracy, generator: R) -> Self {
        Self { words, trials: Trials::pac(accuracy), generator }
    }

    /// Draws the next round's words until one `differs`.
    pub(crate) fn find<E>(
        &mut self,
        mut differs: impl FnMut(&[Symbol]) -> Result<bool, E>,
    ) -> Result<Option<Word>, E> {
        let mut word = Word::new();
        self.trials.find(|| {
            self.words.draw_into(&mut word, &mut self.generator);
            Ok(differs(&word)?.then(|| word.clone()))
        })
    }
}

impl<R: Rng, M: Membership<Answer = bool> + ?Sized> Equivalence<Acceptor, M> for Sampling<R> {
    type Instance = Word;
    type Error = LearnerError<M::Error>;

    fn counterexample(
        &mut self,
        hypothesis: &Acceptor,
        system: &mut M,
    ) -> Result<Option<Word>, Self::Error> {
        let mut hypothesis = Simulator::new(hypothesis);
        self.find(|word| {
            Ok(system.query_once(word).map_err(LearnerError::System)? != hypothesis.accepts(word))
        })
    }
}
