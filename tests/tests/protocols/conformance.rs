//! Each complete method finds every mutant within its bound.

use learnlet::automata::conformance::{Method, Suite, Tester};
use learnlet::automata::transducer::{LSharp, Machine, Transducer, Transition};
use learnlet::automata::{StateId, Symbol, Word, learn};
use rand::RngExt;

use crate::{random_machine, session};

const METHODS: [Method; 3] = [Method::W, Method::Wp, Method::HybridAds];

fn passes(tests: &[Word], model: &Machine, system: &Machine) -> bool {
    let start = StateId::START;
    tests.iter().all(|test| model.outputs(start, test).eq(system.outputs(start, test)))
}

fn is_equivalent(a: &Machine, b: &Machine) -> bool {
    a.differences(b, 1).unwrap().is_empty()
}

/// The model with a chain of `extra` copies of its states, and one fault at the end of the chain.
fn mutant(model: &Machine, extra: usize, generator: &mut learnlet::Generator) -> Machine {
    let states = || StateId::all(model.states());
    let mut rows: Vec<_> = states().map(|state| model.row(state).to_vec()).collect();
    let mut shown: Vec<_> = states().filter_map(|state| model.state_output(state)).collect();
    let mut last = generator.random_range(0..rows.len());
    for _ in 0..extra {
        let (copy, input) = (rows.len(), generator.random_range(0..model.inputs()));
        let original = std::mem::replace(&mut rows[last][input].next, StateId::at(copy)).index();
        rows.push(if original < model.states() {
            model.row(StateId::at(original)).to_vec()
        } else {
            rows[original].clone()
        });
        shown.extend(shown.get(original).copied());
        last = copy;
    }
    let (next, input) =
        (generator.random_range(0..rows.len()), generator.random_range(0..model.inputs()));
    match generator.random_bool(0.8) {
        true => rows[last][input].next = StateId::at(next),
        false if model.is_moore() => shown[last].0 ^= 1,
        false => rows[last][input].output.0 ^= 1,
    }
    let step = |state: StateId, input: Symbol| rows[state.index()][input.index()];
    match model.is_moore() {
        true => Machine::moore(shown, model.inputs(), |state, input| step(state, input).next),
        false => Machine::mealy(rows.len(), model.inputs(), step),
    }
}

#[test]
fn every_machine_of_three_states_is_told_from_a_model_of_two_or_three() {
    let machine = |code: usize| {
        Machine::mealy(3, 2, |state, input| {
            let digit = code / 6_usize.pow(2 * state.0 + u32::from(input.0)) % 6;
            Transition { next: StateId::at(digit / 2), output: Symbol(digit as u16 % 2) }
        })
    };
    let all: Vec<_> = (0..6_usize.pow(6)).map(machine).collect();
    for size in [2, 3] {
        let models = all.iter().step_by(97).map(Machine::minimized);
        for model in models.filter(|model| model.states() == size).step_by(7).take(8) {
            for method in METHODS {
                let tests: Vec<_> = Suite::new(&model, method).tests(3 - size).collect();
                let mut passed = all.iter().filter(|system| passes(&tests, &model, system));
                assert!(passed.all(|system| is_equivalent(&model, system)), "{method}: {model:?}");
            }
        }
    }
}

#[test]
fn every_mutant_within_the_bound_is_found_and_some_beyond_it_are_not() {
    let (mut generator, mut missed_beyond) = (learnlet::generator(1), 0);
    for seed in 0..60 {
        let model = random_machine(seed, 12, 3).minimized();
        for (method, extra) in
            METHODS.into_iter().flat_map(|method| (0..3).map(move |extra| (method, extra)))
        {
            let tests: Vec<_> = Suite::new(&model, method).tests(extra).collect();
            for _ in 0..25 {
                let within = mutant(&model, extra, &mut generator);
                assert_eq!(
                    passes(&tests, &model, &within),
                    is_equivalent(&model, &within),
                    "{method}, seed {seed}"
                );
            }
            let beyond = mutant(&model, extra + 1, &mut generator);
            missed_beyond +=
                u32::from(passes(&tests, &model, &beyond) && !is_equivalent(&model, &beyond));
        }
    }
    assert!(missed_beyond > 20, "the mutants are too easy: {missed_beyond}");
}

#[test]
fn a_suite_too_large_for_any_memory_begins_at_once() {
    let model = Machine::random(20, 10, 2, &mut learnlet::generator(1));
    assert_eq!(Suite::new(&model, Method::W).tests(40).take(1000).count(), 1000);
}

#[test]
fn the_default_tester_leads_to_the_right_model() {
    for seed in 0..40 {
        let target = Transducer::numbered(random_machine(seed, 15, 4));
        let mut learner = LSharp::new(target.inputs.len());
        let mut tester = Tester::new(Method::HybridAds, learnlet::generator(seed));
        learn(&mut learner, &mut session(&target), &mut tester).finished().unwrap();
        assert_eq!(learner.hypothesis().minimized(), target.machine.minimized(), "seed {seed}");
    }
}
