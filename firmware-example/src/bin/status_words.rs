//! Learns the status word of a simulated motor drive, then names the rule that each fault breaks.

#![no_std]
#![no_main]

use learnlet_core::boolean::ClauseLearner;
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

learnlet_firmware::main!(main);

const READY: u32 = 1 << 0;
const RUNNING: u32 = 1 << 1;
const BRAKE: u32 = 1 << 2;
const FAN: u32 = 1 << 3;
const REVERSE: u32 = 1 << 4;
const OVERHEAT: u32 = 1 << 15;
/// The field of the current, which may hold anything.
const CURRENT: u32 = 0xFFF << 16;

/// Learning ends when this many words in a row have taught nothing.
const SETTLED: u32 = 500;

fn main() {
    let mut generator = Xoshiro128PlusPlus::seed_from_u64(1);
    let mut learner = ClauseLearner::<u32, 2>::new();
    while learner.streak() < SETTLED {
        learner.learn(healthy(&mut generator));
    }
    defmt::info!(
        "learned words={} clauses={} bytes={}",
        learner.learned(),
        learner.clauses().count(),
        size_of_val(&learner)
    );

    for row in 0..1000 {
        let word = healthy(&mut generator);
        let word = match row {
            250 => word | READY | RUNNING | FAN | BRAKE,
            500 => (word | READY | RUNNING) & !(BRAKE | FAN),
            750 => word | OVERHEAT,
            _ => word,
        };
        if let Err(clause) = learner.check(word) {
            defmt::warn!("ALARM row={} word={=u32:#010x} breaks: {}", row, word, clause);
        }
    }
}

/// A running drive is ready, has its brake off and has its fan on. Anything else may vary.
fn healthy(generator: &mut impl Rng) -> u32 {
    let word = generator.next_u32() & (READY | RUNNING | BRAKE | FAN | REVERSE | CURRENT);
    if word & RUNNING == 0 { word } else { (word | READY | FAN) & !BRAKE }
}
