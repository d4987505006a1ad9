//! Acceptors and L* under QEMU.

use learnlet::automata::table::{Algorithm, Options};
use learnlet::automata::{Alphabet, Class, Symbol};
use learnlet::formats::automata::stored;
use learnlet_tests::firmware::{Board, Firmware, value, values};

use crate::support::{expression, learned};

#[test]
#[ignore = "needs QEMU"]
fn the_example_learns_the_lock_and_survives_a_full_table() {
    for board in Board::ALL {
        let log = Firmware::build("learn_dfa", board).run(&[]);
        println!("{board:?}\n{log}");
        // 0 to 3 keys matched, in each of two attempts; a wrong key in the first; open; shut.
        let states = values::<usize>(&log, "states");
        assert!(states[0] == 2 * 4 + 3 && (2..=8).contains(&states[1]), "{log}");
        assert_eq!(values::<bool>(&log, "full"), [false, true]);
        assert!(values::<bool>(&log, "opens")[0]);
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_device_runs_each_class_as_the_host_does() {
    let target = expression("(a|b)*a(a|b){3}");
    let word = |number: u16| Vec::from_iter((0..8).map(|place| Symbol(number >> place & 1)));
    let members = Vec::from_iter((0..256).filter(|&number| target.accepts(&word(number))));
    let file = tempfile::NamedTempFile::new().unwrap();
    for board in Board::ALL {
        let firmware = Firmware::build("acceptor_costs", board);
        for class in Class::ALL {
            let automaton = learned(&target, Algorithm::for_class(class), Options::default())
                .0
                .into_automaton();
            stored::write(&automaton, &Alphabet::numbered(2)).write(file.path()).unwrap();
            let log = firmware.run(&[file.path().to_str().unwrap()]);
            assert_eq!(values::<u16>(&log, "accepted"), members);
            let (states, each) = (automaton.states(), value::<u32>(&log, "each"));
            println!("{board:?} {class:?} of {states} states: {each} instructions a symbol");
        }
    }
}
