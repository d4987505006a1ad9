//! Learns the state machine of a keypad lock by pressing its keys, and then again in too little
//! memory, which leaves a smaller model.

#![no_std]
#![no_main]

use learnlet_core::automata::table::{Capacity, LStar};
use learnlet_core::automata::{Error, StateId, Symbol};
use learnlet_firmware::measure;
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

learnlet_firmware::main!(main);

const KEYS: usize = 4;
const CODE: [u16; 3] = [2, 0, 1];
const ENTER: u16 = 3;
const ATTEMPTS: u8 = 2;

/// A hypothesis passes when it agrees with the lock on this many tests.
const TESTS: u32 = 10_000;
const ROOMY: Capacity = Capacity { inputs: KEYS, states: 16, columns: 12, length: 16 };
const CRAMPED: Capacity = Capacity { states: 8, ..ROOMY };

type Word = heapless::Vec<Symbol, { ROOMY.length }>;

fn main() {
    let mut memory = [0; ROOMY.words()];
    for capacity in [ROOMY, CRAMPED] {
        let Ok(mut learner) = LStar::new(&mut memory, capacity) else {
            return defmt::error!("the memory is smaller than the capacity");
        };
        let mut spent = Spent::default();
        let full = learn(&mut learner, &mut spent) == Err(Error::Full);
        let dfa = learner.hypothesis();
        let opens = dfa.accepts(&[CODE[0], CODE[1], CODE[2], ENTER].map(Symbol));
        defmt::info!(
            "full={} states={} opens={} bytes={}",
            full,
            dfa.states,
            opens,
            4 * capacity.words()
        );
        defmt::info!("queries={} instructions={}", spent.queries, spent.instructions);
    }
}

/// What the learner has cost, without the tests.
#[derive(Default)]
struct Spent {
    queries: u32,
    instructions: u64,
}

fn learn(learner: &mut LStar, Spent { queries, instructions }: &mut Spent) -> Result<(), Error> {
    let mut generator = Xoshiro128PlusPlus::seed_from_u64(1);
    let mut system = |keys: &[Symbol]| {
        *queries += 1;
        opens(keys)
    };
    let (mut outcome, mut cost) = measure::instructions(|| learner.start(&mut system));
    loop {
        *instructions += u64::from(cost);
        outcome?;
        let Some(word) = counterexample(learner, &mut generator) else {
            return Ok(());
        };
        (outcome, cost) = measure::instructions(|| learner.refine(&mut system, &word));
    }
}

/// A test leads to a state, presses a few keys at random, and ends in a suffix that tells states
/// apart. Wholly random words would seldom get as far as a second attempt.
fn counterexample(learner: &LStar, generator: &mut impl Rng) -> Option<Word> {
    let (table, dfa) = (learner.table(), learner.hypothesis());
    let mut below = |bound: usize| generator.next_u32() as usize % bound;
    let test = |_| {
        let mut prefix: Word = table.prefix_backwards(StateId::at(below(dfa.states))).collect();
        prefix.reverse();
        let suffix = table.suffix(below(table.columns())).iter().copied();
        let keys = (0..below(7)).map(|_| Symbol(below(KEYS) as u16));
        prefix.into_iter().chain(keys).chain(suffix).take(ROOMY.length).collect()
    };
    (0..TESTS).map(test).find(|word: &Word| dfa.accepts(word) != opens(word))
}

/// The system: whether the lock is open after these keys. It opens on the code and Enter, and then
/// stays open until Enter. After two wrong codes in a row it stays shut.
fn opens(keys: &[Symbol]) -> bool {
    let (mut open, mut failures, mut matched) = (false, 0, Some(0));
    for &Symbol(key) in keys {
        match key {
            _ if failures == ATTEMPTS => break,
            ENTER if open => (open, matched) = (false, Some(0)),
            ENTER if matched == Some(CODE.len()) => (open, failures) = (true, 0),
            ENTER => (failures, matched) = (failures + 1, Some(0)),
            digit => matched = matched.filter(|&at| CODE.get(at) == Some(&digit)).map(|at| at + 1),
        }
    }
    open
}
