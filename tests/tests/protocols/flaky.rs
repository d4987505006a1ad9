//! Votes on conflicting answers.

use learnlet::automata::conformance::{Method, Tester};
use learnlet::automata::system::{Error, Session, System};
use learnlet::automata::transducer::{LSharp, Machine, Transducer};
use learnlet::automata::{Alphabet, Symbol, learn};
use rand::RngExt;

#[derive(Clone, Copy)]
enum Fault {
    /// The output is garbled.
    Garbled,
    /// The input is taken for another, so that all that follows may be wrong too.
    Misheard,
}

struct Flaky<S> {
    system: S,
    fault: Fault,
    rate: f64,
    generator: learnlet::Generator,
}

impl<S: System> System for Flaky<S> {
    fn inputs(&self) -> &Alphabet {
        self.system.inputs()
    }

    fn reset(&mut self) -> Result<&str, Error> {
        self.system.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<&str, Error> {
        match self.generator.random_bool(self.rate).then_some(self.fault) {
            None => self.system.step(input),
            Some(Fault::Garbled) => self.system.step(input).and(Ok("garbled")),
            Some(Fault::Misheard) => self.system.step(Symbol(input.0 ^ 1)),
        }
    }
}

/// Learns a random machine through a fault, and asserts that a model, if any, is the right one.
fn learn_through(fault: Fault, rate: f64, seed: u64) -> Result<u64, String> {
    let target = Transducer::numbered(Machine::random(6, 2, 3, &mut learnlet::generator(seed)));
    let generator = learnlet::generator(seed);
    let mut session = Session::mealy(Flaky { system: target.simulation(), fault, rate, generator });
    let (learner, run) = session.until_settled(|session| {
        let (mut learner, mut tester) =
            (LSharp::new(2), Tester::new(Method::HybridAds, learnlet::generator(0)));
        let run = learn(&mut learner, session, &mut tester);
        (learner, run)
    });
    run.finished().map_err(|error| error.to_string())?;
    let (machine, outputs) = (learner.hypothesis().clone(), session.outputs().clone());
    let learned = Transducer { machine, inputs: target.inputs.clone(), outputs };
    assert_eq!(learned.minimized(), target.minimized(), "seed {seed}");
    Ok(session.conflicts())
}

#[test]
fn a_majority_settles_garbled_outputs_and_misheard_inputs() {
    for (fault, rate) in [(Fault::Garbled, 0.003), (Fault::Garbled, 0.08), (Fault::Misheard, 0.005)]
    {
        let conflicts: u64 = (0..12).map(|seed| learn_through(fault, rate, seed).unwrap()).sum();
        assert!(conflicts > 20);
    }
}

#[test]
fn without_a_majority_the_error_shows_the_inputs_and_both_outputs() {
    for seed in 0..20 {
        let error = learn_through(Fault::Garbled, 0.5, seed).unwrap_err();
        assert!(error.starts_with("the system is not deterministic: after the input"), "{error}");
        assert!(error.contains("\"garbled\"") && error.matches(" times").count() == 2, "{error}");
    }
}
