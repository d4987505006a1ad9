//! Oracles whose labels may be wrong, and the simulations that lead to and from them.

use std::convert::Infallible;

use rand::{Rng, RngExt};

use super::{Accuracy, Cn, Concept, Cpcn, Error, Ex, Oracle, Pac, PosEx, Stat};

/// The probability that a label is wrong: at least 0, and below ½.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct NoiseRate(f64);

impl NoiseRate {
    /// Checks the range.
    pub fn new(rate: f64) -> Result<Self, Error> {
        let in_range = (0.0..0.5).contains(&rate);
        Error::unless(in_range, "the noise rate", rate, "at least 0 and below 0.5").map(Self)
    }
}

/// A noise rate that is a function of the instance, with a few values.
#[derive(Clone, Debug)]
pub struct Partition<F>(pub F);

/// CN or CPCN: a PAC oracle whose labels are flipped at a [`NoiseRate`], or by a [`Partition`].
#[derive(Clone, Debug)]
pub struct Noisy<P, N, R> {
    examples: P,
    noise: N,
    bound: NoiseRate,
    generator: R,
}

impl<P: Pac<Label = bool, Error = Infallible>, N, R: Rng> Noisy<P, N, R> {
    /// The learner is told only `bound`, which also caps every rate of `noise`.
    pub fn new(examples: P, noise: N, bound: NoiseRate, generator: R) -> Self {
        Self { examples, noise, bound, generator }
    }

    fn draw(&mut self, rate: impl Fn(&N, &P::Instance) -> NoiseRate) -> (P::Instance, bool) {
        let Ok((instance, label)) = self.examples.example();
        let flipped = self.generator.random_bool(rate(&self.noise, &instance).0.min(self.bound.0));
        (instance, label != flipped)
    }
}

impl<P: Oracle, N, R> Oracle for Noisy<P, N, R> {
    type Instance = P::Instance;
}

impl<P: Pac<Label = bool, Error = Infallible>, R: Rng> Cpcn for Noisy<P, NoiseRate, R> {
    fn noisy_example(&mut self) -> (P::Instance, bool) {
        self.draw(|&rate, _| rate)
    }

    fn noise_bound(&self) -> f64 {
        self.bound.0
    }
}

impl<P: Pac<Label = bool, Error = Infallible>, R: Rng> Cn for Noisy<P, NoiseRate, R> {}

impl<P, F, R> Cpcn for Noisy<P, Partition<F>, R>
where
    P: Pac<Label = bool, Error = Infallible>,
    F: Fn(&P::Instance) -> NoiseRate,
    R: Rng,
{
    fn noisy_example(&mut self) -> (P::Instance, bool) {
        self.draw(|Partition(rate), instance| rate(instance))
    }

    fn noise_bound(&self) -> f64 {
        self.bound.0
    }
}

/// CPCN from POS+EX (Denis 1998): two times in three a positive example, else an unlabelled one
/// that is called negative.
///
/// Labels outside the target c are right. Inside, the noise rate is D(c) / (2 + D(c)). No instance
/// loses more than two thirds of its probability, so learn to a third of the error that you want.
#[derive(Clone, Debug)]
pub struct CpcnFromPosEx<O, R> {
    examples: O,
    generator: R,
}

impl<O, R> CpcnFromPosEx<O, R> {
    /// `generator` chooses between the two oracles.
    pub fn new(examples: O, generator: R) -> Self {
        Self { examples, generator }
    }
}

impl<O: Oracle, R> Oracle for CpcnFromPosEx<O, R> {
    type Instance = O::Instance;
}

impl<O: PosEx, R: Rng> Cpcn for CpcnFromPosEx<O, R> {
    fn noisy_example(&mut self) -> (O::Instance, bool) {
        let positive = self.generator.random_ratio(2, 3).then(|| self.examples.positive());
        positive.flatten().map_or_else(|| (self.examples.unlabelled(), false), |x| (x, true))
    }

    fn noise_bound(&self) -> f64 {
        1.0 / 3.0
    }
}

/// STAT+EX from CN (Kearns 1998), for a guess at the noise rate.
///
/// If the guess is within τ (1 − 2 × guess) / 2 of the truth, all answers of tolerance τ are good,
/// but with probability δ. [`learn_through_noise`] does the guessing.
#[derive(Clone, Debug)]
pub struct StatFromCn<O> {
    examples: O,
    guess: NoiseRate,
    accuracy: Accuracy,
    queries: u64,
}

impl<O> StatFromCn<O> {
    /// Only the δ of `accuracy` matters: each query brings its own tolerance.
    pub fn new(examples: O, guess: NoiseRate, accuracy: Accuracy) -> Self {
        Self { examples, guess, accuracy, queries: 0 }
    }
}

impl<O: Oracle> Oracle for StatFromCn<O> {
    type Instance = O::Instance;
}

impl<O: Cn> Ex for StatFromCn<O> {
    fn unlabelled(&mut self) -> O::Instance {
        self.examples.noisy_example().0
    }
}

impl<O: Cn> Stat for StatFromCn<O> {
    fn estimate(&mut self, event: impl Fn(&O::Instance, bool) -> bool, tolerance: f64) -> f64 {
        self.queries += 1;
        let NoiseRate(rate) = self.guess;
        let signal = 1.0 - 2.0 * rate;
        // Half of the tolerance is for sampling, and half for the error of the guess.
        let draws =
            self.accuracy.for_step(self.queries).draws_to_estimate(tolerance * signal / 2.0);
        let unbiased = |_| {
            let (instance, label) = self.examples.noisy_example();
            let (as_told, opposite) = (event(&instance, label), event(&instance, !label));
            ((1.0 - rate) * f64::from(as_told) - rate * f64::from(opposite)) / signal
        };
        ((0..draws).map(unbiased).sum::<f64>() / draws as f64).clamp(0.0, 1.0)
    }
}

/// Runs a statistical-query learner on noisy examples whose rate is unknown (Kearns 1998): once for
/// each guess on a grid, keeping the hypothesis that fresh examples contradict least.
///
/// `learn` must reach an error of ε/2 with no tolerance below `tolerance`.
pub fn learn_through_noise<O: Cn, H: Concept<O::Instance, Label = bool>>(
    examples: &mut O,
    tolerance: f64,
    accuracy: Accuracy,
    mut learn: impl FnMut(&mut StatFromCn<&mut O>) -> H,
) -> Result<H, Error> {
    let NoiseRate(bound) = NoiseRate::new(examples.noise_bound())?;
    let signal = 1.0 - 2.0 * bound;
    let spacing = Error::unless_fraction("the tolerance", tolerance)? * signal;
    let guesses = (bound / spacing).ceil().max(1.0);
    // One share of δ is for the run with the best guess, and one for each hypothesis's score.
    let share = Accuracy::new(accuracy.epsilon(), accuracy.delta() / (guesses + 1.0))?;
    let draws = share.draws_to_estimate(accuracy.epsilon() * signal / 4.0);
    let scored = (0..guesses as u64).map(|index| {
        let guess = NoiseRate((index as f64 + 0.5) * bound / guesses);
        let hypothesis = learn(&mut StatFromCn::new(examples, guess, share));
        let fresh = (0..draws).map(|_| examples.noisy_example());
        (fresh.filter(|(x, label)| hypothesis.label(x) != *label).count(), hypothesis)
    });
    Ok(scored.min_by_key(|&(wrong, _)| wrong).expect("there is at least one guess").1)
}
