//! The clause learners of each width, on 32-bit words that follow a DNF of three terms.
//! Quality is the percentage of words with a wrong bit that are rejected, after 2,000 good words.

#![no_std]
#![no_main]

use core::hint::black_box;

use learnlet_core::boolean::{ClauseLearner, Width};
use learnlet_firmware::measure::{Costs, stack};
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

learnlet_firmware::main!(main);

const TESTS: u32 = 2000;

fn main() {
    try_width::<1>();
    try_width::<2>();
    try_width::<3>();
}

#[inline(never)]
fn try_width<const WIDTH: usize>()
where
    u32: Width<WIDTH>,
{
    let mut generator = Xoshiro128PlusPlus::seed_from_u64(1);
    // Each term fixes about a quarter of the bits.
    let terms =
        [(); 3].map(|()| (generator.next_u32() & generator.next_u32(), generator.next_u32()));
    let is_good = |word: u32| terms.iter().any(|&(mask, value)| (word ^ value) & mask == 0);
    let good = |generator: &mut Xoshiro128PlusPlus| {
        let (mask, value) = terms[generator.next_u32() as usize % terms.len()];
        value & mask | generator.next_u32() & !mask
    };

    let (mut learner, mut costs) = (ClauseLearner::<u32, WIDTH>::new(), Costs::default());
    let first = good(&mut generator);
    let deepest = stack(|| (learner.learn(first), learner.check(!first).is_ok())).1;
    for _ in 1..2000 {
        let word = good(&mut generator);
        costs.record(|| _ = black_box(learner.learn(word)));
    }
    let damaged =
        core::iter::repeat_with(|| good(&mut generator) ^ 1 << (generator.next_u32() % 32));
    let bad = damaged.filter(|&word| !is_good(word)).take(TESTS as usize);
    let rejected = bad.filter(|&word| learner.check(word).is_err()).count() as u32;
    measure::report(size_of_val(&learner), rejected * 100 / TESTS, costs, deepest);
}
