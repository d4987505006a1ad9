//! Every noise-free oracle, for a target and a distribution that are known.

use std::convert::Infallible;
use std::marker::PhantomData;

use rand::distr::Distribution;
use rand::{Rng, RngExt};

use super::{
    Concept, Equivalence, Ex, ExStat, Finite, Membership, Oracle, Pac, Pos, PosStat, Stat,
};

/// The number of draws after which POS takes the target for empty.
const PATIENCE: usize = 1 << 24;

/// How often each oracle of a [`Teacher`] has been asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Unlabelled examples.
    pub ex: u64,
    /// Positive examples.
    pub pos: u64,
    /// Labelled examples.
    pub pac: u64,
    /// Membership queries.
    pub member: u64,
    /// Equivalence queries.
    pub equiv: u64,
    /// Statistical queries on labelled examples.
    pub stat: u64,
    /// Statistical queries on positive examples.
    pub pos_stat: u64,
    /// Statistical queries on unlabelled examples.
    pub ex_stat: u64,
}

/// Answers a learner's questions about a target, and counts them.
///
/// POS draws until it meets the target: for a rare one, give a distribution over the target alone.
/// EQUIV and the statistical queries need a [`Finite`] distribution. They are exact, and each
/// estimate is then moved at random within its tolerance, as the model allows.
#[derive(Clone, Debug)]
pub struct Teacher<X, C, D, R> {
    target: C,
    distribution: D,
    generator: R,
    counts: Counts,
    instance: PhantomData<fn() -> X>,
}

impl<X, C: Concept<X>, D: Distribution<X>, R: Rng> Teacher<X, C, D, R> {
    /// A teacher that has not been asked yet.
    pub fn new(target: C, distribution: D, generator: R) -> Self {
        Self { target, distribution, generator, counts: Counts::default(), instance: PhantomData }
    }
}

impl<X, C, D, R: Rng> Teacher<X, C, D, R> {
    /// The questions so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    fn blur(&mut self, probability: f64, tolerance: f64) -> f64 {
        (probability + tolerance * self.generator.random_range(-1.0..=1.0)).clamp(0.0, 1.0)
    }
}

impl<X, C, D, R> Oracle for Teacher<X, C, D, R> {
    type Instance = X;
}

impl<X, C, D: Distribution<X>, R: Rng> Ex for Teacher<X, C, D, R> {
    fn unlabelled(&mut self) -> X {
        self.counts.ex += 1;
        self.distribution.sample(&mut self.generator)
    }
}

impl<X, C: Concept<X, Label = bool>, D: Distribution<X>, R: Rng> Pos for Teacher<X, C, D, R> {
    fn positive(&mut self) -> Option<X> {
        self.counts.pos += 1;
        let draws = (&self.distribution).sample_iter(&mut self.generator);
        draws.take(PATIENCE).find(|instance| self.target.label(instance))
    }
}

impl<X, C: Concept<X>, D: Distribution<X>, R: Rng> Pac for Teacher<X, C, D, R> {
    type Label = C::Label;
    type Error = Infallible;

    fn example(&mut self) -> Result<(X, C::Label), Infallible> {
        self.counts.pac += 1;
        let instance = self.distribution.sample(&mut self.generator);
        let label = self.target.label(&instance);
        Ok((instance, label))
    }
}

impl<X, C: Concept<X>, D, R> Membership<X> for Teacher<X, C, D, R> {
    type Answer = C::Label;
    type Error = Infallible;

    fn query(&mut self, instance: &X) -> Result<C::Label, Infallible> {
        self.counts.member += 1;
        Ok(self.target.label(instance))
    }
}

impl<X, C, D, R, H, System: ?Sized> Equivalence<H, System> for Teacher<X, C, D, R>
where
    C: Concept<X, Label: PartialEq>,
    D: Finite<X>,
    H: Concept<X, Label = C::Label>,
{
    type Instance = X;
    type Error = Infallible;

    fn counterexample(&mut self, hypothesis: &H, _: &mut System) -> Result<Option<X>, Infallible> {
        self.counts.equiv += 1;
        let mut instances = self.distribution.weights().map(|(instance, _)| instance);
        Ok(instances.find(|instance| hypothesis.label(instance) != self.target.label(instance)))
    }
}

impl<X, C: Concept<X, Label = bool>, D: Finite<X>, R: Rng> Stat for Teacher<X, C, D, R> {
    fn estimate(&mut self, event: impl Fn(&X, bool) -> bool, tolerance: f64) -> f64 {
        self.counts.stat += 1;
        self.blur(self.distribution.probability(|x| event(x, self.target.label(x))), tolerance)
    }
}

impl<X, C: Concept<X, Label = bool>, D: Finite<X>, R: Rng> PosStat for Teacher<X, C, D, R> {
    fn estimate_positive(&mut self, event: impl Fn(&X) -> bool, tolerance: f64) -> f64 {
        self.counts.pos_stat += 1;
        let target = self.distribution.probability(|x| self.target.label(x));
        let both = self.distribution.probability(|x| self.target.label(x) && event(x));
        self.blur(if target > 0.0 { both / target } else { 0.0 }, tolerance)
    }
}

impl<X, C, D: Finite<X>, R: Rng> ExStat for Teacher<X, C, D, R> {
    fn estimate_unlabelled(&mut self, event: impl Fn(&X) -> bool, tolerance: f64) -> f64 {
        self.counts.ex_stat += 1;
        self.blur(self.distribution.probability(event), tolerance)
    }
}
