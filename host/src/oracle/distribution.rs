//! Distributions over assignments (section 2.4.2), and the errors that they define.

use rand::distr::{Bernoulli, Distribution};
use rand::{Rng, RngExt};

use super::{Concept, Error};
use crate::bits::BitSet;

/// A distribution whose instances can be listed, so that probabilities are exact. Over d
/// variables, the list has 2^d entries.
pub trait Finite<X> {
    /// Every instance, with a weight in proportion to its probability.
    fn weights(&self) -> impl Iterator<Item = (X, f64)>;

    /// The probability of `event`.
    fn probability(&self, event: impl Fn(&X) -> bool) -> f64 {
        let (inside, total) = self.weights().fold((0.0, 0.0), |(inside, total), (x, weight)| {
            (inside + weight * f64::from(event(&x)), total + weight)
        });
        inside / total
    }
}

/// Every assignment is equally likely.
#[derive(Clone, Debug)]
pub struct Uniform {
    variables: BitSet,
}

impl Uniform {
    /// The distribution over `variables` variables.
    pub fn new(variables: usize) -> Self {
        Self { variables: BitSet::full(variables) }
    }
}

impl Distribution<BitSet> for Uniform {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> BitSet {
        let mut assignment = self.variables.clone();
        assignment.words_mut().iter_mut().for_each(|word| *word &= generator.next_u32());
        assignment
    }
}

impl Finite<BitSet> for Uniform {
    fn weights(&self) -> impl Iterator<Item = (BitSet, f64)> {
        assignments(self.variables.count()).map(|assignment| (assignment, 1.0))
    }
}

/// The variables are independent, each with its own probability of being 1.
#[derive(Clone, Debug)]
pub struct Product {
    variables: Vec<Bernoulli>,
}

impl Product {
    /// Takes each variable's probability.
    pub fn new(probabilities: &[f64]) -> Result<Self, Error> {
        let coin = |&p: &f64| {
            let p = Error::unless((0.0..=1.0).contains(&p), "a probability", p, "from 0 to 1")?;
            Ok(Bernoulli::new(p).expect("the range is checked"))
        };
        Ok(Self { variables: probabilities.iter().map(coin).collect::<Result<_, _>>()? })
    }
}

impl Distribution<BitSet> for Product {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> BitSet {
        let mut assignment = BitSet::with_room(self.variables.len());
        for (variable, coin) in self.variables.iter().enumerate() {
            assignment.assign(variable, coin.sample(generator));
        }
        assignment
    }
}

impl Finite<BitSet> for Product {
    fn weights(&self) -> impl Iterator<Item = (BitSet, f64)> {
        assignments(self.variables.len()).map(|x| {
            let coins = self.variables.iter().enumerate();
            let weight =
                coins.map(|(i, coin)| if x.contains(i) { coin.p() } else { 1.0 - coin.p() });
            let weight = weight.product();
            (x, weight)
        })
    }
}

/// A distribution in which no instance is over q times as likely as another (Definition 3.1).
#[derive(Clone, Debug)]
pub struct QBounded<D, F> {
    uniform: D,
    q: f64,
    favour: F,
}

impl<D, F> QBounded<D, F> {
    /// Tilts a uniform distribution: an instance's weight runs from 1 to `q` as its `favour` runs
    /// from 0 to 1. If `uniform` covers only a target, the result is what POS draws from.
    pub fn new(uniform: D, q: f64, favour: F) -> Result<Self, Error> {
        let q = Error::unless((1.0..=1e6).contains(&q), "q", q, "from 1 to a million")?;
        Ok(Self { uniform, q, favour })
    }

    fn weight<X>(&self, instance: &X) -> f64
    where
        F: Fn(&X) -> f64,
    {
        // `max` also turns NaN into 1.
        (1.0 + (self.q - 1.0) * (self.favour)(instance)).max(1.0).min(self.q)
    }
}

impl<X, D: Distribution<X>, F: Fn(&X) -> f64> Distribution<X> for QBounded<D, F> {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> X {
        loop {
            let instance = self.uniform.sample(generator);
            if generator.random_bool(self.weight(&instance) / self.q) {
                return instance;
            }
        }
    }
}

impl<X, D: Finite<X>, F: Fn(&X) -> f64> Finite<X> for QBounded<D, F> {
    fn weights(&self) -> impl Iterator<Item = (X, f64)> {
        self.uniform.weights().map(|(instance, weight)| {
            let weight = weight * self.weight(&instance);
            (instance, weight)
        })
    }
}

/// Counts through all the assignments in binary.
fn assignments(variables: usize) -> impl Iterator<Item = BitSet> {
    std::iter::successors(Some(BitSet::with_room(variables)), move |last| {
        let carry = (0..variables).find(|&variable| !last.contains(variable))?;
        let mut next = last.clone();
        next ^= &BitSet::full(carry + 1);
        Some(next)
    })
}

/// How a hypothesis differs from a target, as probabilities (section 2.4.3).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disagreement {
    /// The probability of the target.
    pub target: f64,
    /// The probability of what only the hypothesis accepts.
    pub false_positives: f64,
    /// The probability of what only the target accepts.
    pub false_negatives: f64,
}

impl Disagreement {
    /// The exact probabilities, by listing the domain.
    pub fn between<X>(
        hypothesis: &impl Concept<X, Label = bool>,
        target: &impl Concept<X, Label = bool>,
        distribution: &impl Finite<X>,
    ) -> Self {
        Self {
            target: distribution.probability(|x| target.label(x)),
            false_positives: distribution.probability(|x| hypothesis.label(x) && !target.label(x)),
            false_negatives: distribution.probability(|x| !hypothesis.label(x) && target.label(x)),
        }
    }

    /// The probability of a wrong label.
    pub fn absolute_error(&self) -> f64 {
        self.false_positives + self.false_negatives
    }

    /// The absolute error as a share of the target, so that a small target is not free to miss.
    pub fn relative_error(&self) -> f64 {
        if self.absolute_error() == 0.0 { 0.0 } else { self.absolute_error() / self.target }
    }
}
