//! The core alone: L* in fixed memory, and stored automata run in place.

use learnlet::automata::table::{Algorithm, Options};
use learnlet::automata::{
    Acceptor, Alphabet, Counter, Dfa, LearnerError, MAX_STATES, Membership, Simulator,
};
use learnlet::formats::automata::stored;
use learnlet::formats::model::ModelFile;
use learnlet::generator;
use learnlet_core::automata::acceptor::Acceptor as Runner;
use learnlet_core::automata::table::{Capacity, LStar};
use learnlet_core::storage::Full;
use learnlet_tests::root;

use crate::support::{assorted, expression, learned, minimal, words};

/// The last hypothesis, and how learning ended.
fn learn_within(target: &Acceptor, capacity: Capacity) -> (Dfa, Result<(), LearnerError>) {
    let mut memory = vec![0xDEAD_BEEF; capacity.words()];
    let mut learner = LStar::new(&mut memory, capacity).unwrap();
    let mut system = Counter::new(Simulator::new(target));
    let mut outcome = learner.start(&mut system);
    while outcome.is_ok()
        && let Some(word) =
            target.difference(&Dfa::from(learner.hypothesis()).into(), MAX_STATES).unwrap()
    {
        outcome = learner.refine(&mut system, &word);
    }
    assert!(system.cost().queries > 0);
    (learner.hypothesis().into(), outcome)
}

#[test]
fn the_device_learns_what_the_host_does_in_just_the_memory_stated() {
    let long = expression("a{70}b");
    for target in [long, Dfa::random(3, 400, &mut generator(1)).minimized().into()] {
        let host = learned(&target, Algorithm::LStar, Options::default()).0;
        let (states, columns) = (host.table().states(), host.table().columns());
        let capacity = Capacity { inputs: target.inputs(), states, columns, length: 71 };
        let (dfa, outcome) = learn_within(&target, capacity);
        assert_eq!((&dfa.into(), outcome), (host.hypothesis(), Ok(())));
        assert_eq!(LStar::new(&mut vec![0; capacity.words() - 1], capacity).err(), Some(Full));
    }
}

#[test]
fn a_full_table_leaves_a_sound_hypothesis() {
    let target = Acceptor::from(Dfa::random(2, 30, &mut generator(2)).minimized());
    let roomy = Capacity { inputs: 2, states: 30, columns: 30, length: 30 };
    let few_states = (1..target.states()).map(|states| Capacity { states, ..roomy });
    let others = (1..4).flat_map(|few| {
        [Capacity { columns: few, ..roomy }, Capacity { length: few - 1, ..roomy }]
    });
    let mut largest = 0;
    for capacity in few_states.chain(others) {
        let (dfa, outcome) = learn_within(&target, capacity);
        assert_eq!(outcome, Err(LearnerError::Full), "{capacity:?}");
        assert!(dfa.states() <= capacity.states && dfa.minimized().states() == dfa.states());
        largest = largest.max(dfa.states());
    }
    assert!(largest > 20);
}

#[test]
fn a_stored_automaton_runs_in_place_and_damage_never_panics() {
    for automaton in assorted(60) {
        let file = stored::write(&automaton, &Alphabet::new(["x", "y"]).unwrap());
        assert_eq!(stored::read(&file).unwrap().0, automaton);
        let runner = Runner::from_model(&file.as_model()).unwrap();
        for word in words(2, 4) {
            assert_eq!(runner.accepts(&word, &mut [0; 2]), Ok(automaton.accepts(&word)));
        }
        for place in 0..file.body.len() {
            assert!(Runner::from_body(&file.body[..place]).is_err());
            for value in [0, 1, 2, 3, 7, u32::MAX] {
                let mut body = file.body.clone();
                body[place] = value;
                // What passes as sound must be sound enough for the host's algorithms.
                if let Ok(damaged) = Runner::from_body(&body).map(Acceptor::from) {
                    assert_eq!(damaged.difference(&minimal(&damaged).into(), MAX_STATES), Ok(None));
                }
            }
        }
    }
}

#[test]
fn the_models_of_version_1_open() {
    let language = minimal(&expression("(a|b)*a(a|b)b|ba*"));
    for (name, class) in [("", "afa"), ("-dfa", "dfa"), ("-nfa", "nfa"), ("-ufa", "ufa")] {
        let file = ModelFile::read(&root().join(format!("tests/fixtures/v1/acceptor{name}.model")));
        let (automaton, alphabet) = stored::read(&file.unwrap()).unwrap();
        assert_eq!((automaton.class().name(), &minimal(&automaton)), (class, &language));
        assert!(alphabet.names().eq(["a", "b"]));
    }
}
