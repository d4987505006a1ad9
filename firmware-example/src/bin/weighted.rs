//! Learns two multiplicity automata in fixed buffers, saves them, and runs what was saved.

#![no_std]
#![no_main]

use core::hint::black_box;

use defmt::{info, unwrap};
use heapless::Vec;
use learnlet_core::automata::weighted::{HankelLearner, Layer, Representation, Runner, Stored};
use learnlet_core::automata::{Learner, Symbol};
use learnlet_core::field::{Field, Gf2, Zp};
use learnlet_core::model::Model;
use learnlet_core::storage::Borrowed;
use learnlet_firmware::measure::{self, Costs};
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

learnlet_firmware::main!(main);

/// A hypothesis stands once it is right on so many random words in a row.
const TESTS: usize = 40;
const LONGEST_TEST: usize = 31;

type System = fn(&[Symbol]) -> u32;

fn main() {
    demonstrate("delay line", Gf2::default(), delay_line);
    demonstrate("checksum", Zp::<251>, checksum);
}

/// Repeats the input of 12 steps ago. Its smallest DFA has 8,192 states.
fn delay_line(word: &[Symbol]) -> u32 {
    word.iter().rev().nth(12).map_or(0, |bit| bit.0.into())
}

/// The second of Fletcher's sums, modulo 251. Its smallest Moore machine has 251² states.
fn checksum(word: &[Symbol]) -> u32 {
    let field = Zp::<251>;
    let step = |(first, second), bit: &Symbol| {
        let first = field.add(first, bit.0.into());
        (first, field.add(second, first))
    };
    word.iter().fold((0, 0), step).1
}

fn demonstrate(name: &str, field: impl Field, system: System) {
    let (mut generator, mut flash) = (Xoshiro128PlusPlus::seed_from_u64(1), [0; 48]);
    let ((queries, learning), stack) = measure::stack(|| {
        measure::instructions(|| learn(field, system, &mut generator, &mut flash))
    });

    let model = unwrap!(Model::from_words(&flash));
    let automaton = unwrap!(Stored::from_model_over(&model, field));
    let (mut scratch, mut steps, mut wrong) = ([0; 8], Costs::default(), 0_u32);
    let mut runner = unwrap!(Runner::new(&automaton, &mut scratch));
    for _ in 0..100 {
        let word = random_word(&mut generator);
        runner.reset();
        word.iter().for_each(|&symbol| steps.record(|| black_box(&mut runner).step(symbol)));
        wrong += u32::from(runner.weight() != system(&word));
    }
    info!("{=str}: dimension={} wrong={} queries={}", name, automaton.dimension(), wrong, queries);
    info!(
        "  learning={} stack={} step={} body={}",
        learning,
        stack,
        steps.mean(),
        4 * model.body.len()
    );
}

/// Leaves the model in `flash`, and returns the number of the learner's queries.
fn learn(field: impl Field, system: System, generator: &mut impl Rng, flash: &mut [u32]) -> u32 {
    let (mut table, mut records) = (Vec::<u32, 48>::new(), Vec::<u32, 384>::new());
    let (mut scratch, query) = (Vec::<u32, 24>::new(), Vec::<Symbol, 48>::new());
    let layer = Layer::new(field, Borrowed(&mut table), Borrowed(&mut records));
    let mut learner = HankelLearner::any_length(2, layer, Borrowed(&mut scratch), query);

    let mut queries = 0;
    let mut counted = |word: &[Symbol]| {
        queries += 1;
        system(word)
    };
    while let Some(word) = counterexample(learner.hypothesis(), system, generator) {
        unwrap!(learner.refine(&mut counted, &word));
    }
    unwrap!(learner.hypothesis().save(flash));
    queries
}

fn counterexample(
    hypothesis: &impl Representation,
    system: System,
    generator: &mut impl Rng,
) -> Option<Vec<Symbol, LONGEST_TEST>> {
    let mut tests = (0..TESTS).map(|_| random_word(generator));
    tests.find(|word| unwrap!(hypothesis.weight_in(word, &mut [0; 8])) != system(word))
}

fn random_word(generator: &mut impl Rng) -> Vec<Symbol, LONGEST_TEST> {
    let (length, bits) = (generator.next_u32() as usize % (LONGEST_TEST + 1), generator.next_u32());
    (0..length).map(|place| Symbol((bits >> place & 1) as u16)).collect()
}
