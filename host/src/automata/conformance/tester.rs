//! Testing as an equivalence oracle.

use std::fmt;

use rand::Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::random::RandomTests;
use super::{Method, Suite};
use crate::automata::transducer::Machine;
use crate::automata::{Equivalence, LearnerError, Membership, StateId, Symbol, Word};

/// What a hypothesis has passed. That is evidence, and no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tested {
    /// How the tests identified states.
    pub method: Method,
    /// How many tests it passed.
    pub tests: u64,
    /// How many inputs those had.
    pub symbols: u64,
    /// If it passed a whole suite: a system that differs from it has more states than this.
    pub complete_up_to_states: Option<usize>,
}

impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { method, tests, symbols, complete_up_to_states } = self;
        write!(f, "passed {tests} {method} tests of {symbols} inputs in all")?;
        complete_up_to_states.map_or(Ok(()), |states| {
            write!(f, "; a system that differs from it has more than {states} states")
        })
    }
}

/// An equivalence oracle that runs random tests, if it is to, and then a complete suite.
#[derive(Clone, Debug)]
pub struct Tester<R> {
    /// The suite is complete for systems with up to this many more states than the hypothesis.
    pub extra_states: usize,
    /// Scales the random testing. At 1, a hypothesis with n states and k inputs must pass
    /// 2,000 + 60 n k min(n, 20) inputs, since the faults of larger systems lie deeper.
    pub effort: f64,
    /// An output that takes a time-out to see. A hypothesis of under 10 states that gives it gets
    /// a fifth of the random testing, which leaves machines of that size with a margin.
    pub slow_output: Option<Symbol>,
    generator: R,
    tested: Tested,
}

impl<R: Rng> Tester<R> {
    /// A tester with the method's defaults: for hybrid ADS an effort of 1 and one extra state,
    /// and for the others no random tests and two extra states.
    pub fn new(method: Method, generator: R) -> Self {
        let (effort, extra_states) = if method == Method::HybridAds { (1.0, 1) } else { (0.0, 2) };
        let tested = Tested { method, tests: 0, symbols: 0, complete_up_to_states: None };
        Self { extra_states, effort, slow_output: None, generator, tested }
    }

    /// What the last hypothesis has passed.
    pub fn tested(&self) -> Tested {
        self.tested
    }
}

impl<R: Rng, M: Membership<Answer = Word> + ?Sized> Equivalence<Machine, M> for Tester<R> {
    type Instance = Word;
    type Error = LearnerError<M::Error>;

    fn counterexample(
        &mut self,
        hypothesis: &Machine,
        system: &mut M,
    ) -> Result<Option<Word>, Self::Error> {
        let tested = &mut self.tested;
        *tested = Tested { tests: 0, symbols: 0, complete_up_to_states: None, ..*tested };
        let mut order: Word = Symbol::all(hypothesis.inputs()).collect();
        order.shuffle(&mut self.generator);
        let suite = Suite::with_order(hypothesis, tested.method, &order);

        let (states, inputs) = (suite.machine.states(), hypothesis.inputs());
        let mut steps = StateId::all(states).flat_map(|state| suite.machine.row(state));
        let slow = states < 10 && steps.any(|step| Some(step.output) == self.slow_output);
        let effort = if slow { self.effort / 5.0 } else { self.effort };
        let mut left = effort * (2000 + 60 * states * inputs * states.min(20)) as f64;
        let random = RandomTests::new(&suite, &mut self.generator).take_while(|test| {
            left -= test.len() as f64;
            left >= 0.0
        });
        for test in random.chain(suite.tests(self.extra_states)) {
            let outputs = system.query(&test).map_err(LearnerError::System)?;
            let expected = hypothesis.outputs(StateId::START, &test);
            if let Some(place) = expected.zip(outputs).position(|(expected, seen)| expected != seen)
            {
                return Ok(Some(test[..place + usize::from(!hypothesis.is_moore())].to_vec()));
            }
            tested.tests += 1;
            tested.symbols += test.len() as u64;
        }
        tested.complete_up_to_states = Some(states.saturating_add(self.extra_states));
        Ok(None)
    }
}
