//! Measures rules and the clause learners on the words of a file.
//!
//! The file holds a model without labels, and then the words.

#![no_std]
#![no_main]

use core::hint::black_box;

use learnlet_core::boolean::{ClauseLearner, Rules, Width};
use learnlet_core::model::{self, Model};
use learnlet_firmware::host;
use learnlet_firmware::measure::Costs;

learnlet_firmware::main!(main);

fn main() {
    let mut buffer = [0; 1024];
    let file = host::with_argument(host::Input::open).read(&mut buffer);
    let model = defmt::unwrap!(Model::from_words(file));
    let rules = defmt::unwrap!(Rules::from_model(&model));
    let words = &file[model::size_in_words(model.body.len(), 0)..];

    let mut costs = Costs::default();
    for &word in words {
        costs.record(|| _ = black_box(accepts(&rules, word)));
        defmt::info!("accepted={}", accepts(&rules, word));
    }
    defmt::info!("rules: mean={} worst={}", costs.mean(), costs.worst());

    let good = || words.iter().copied().filter(|&word| rules.accepts_word(word));
    learn::<1>(good(), words);
    learn::<2>(good(), words);
    learn::<3>(good(), words);
}

/// A call of its own on rules that the compiler cannot see, as it would be in a product.
#[inline(never)]
fn accepts(rules: &Rules, word: u32) -> bool {
    rules.accepts_word(word)
}

#[inline(never)]
fn learn<const WIDTH: usize>(good: impl Iterator<Item = u32>, words: &[u32])
where
    u32: Width<WIDTH>,
{
    let mut learner = ClauseLearner::<u32, WIDTH>::new();
    let (mut learning, mut checking) = (Costs::default(), Costs::default());
    for word in good {
        learning.record(|| _ = black_box(learner.learn(black_box(word))));
    }
    for &word in words {
        checking.record(|| _ = black_box(learner.check(black_box(word))));
    }
    defmt::info!(
        "learner: width={} bytes={} learn={} check={} clauses={} passed={}",
        WIDTH,
        size_of_val(&learner),
        learning.worst(),
        checking.worst(),
        learner.clauses().count(),
        words.iter().filter(|&&word| learner.check(word).is_ok()).count()
    );
}
