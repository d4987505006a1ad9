//! The core's rules and learner, against the host's.

use learnlet::boolean::{self, Domain, Examples, Rules};
use learnlet::generator;
use learnlet_core::boolean::{self as device, ClauseLearner, Violation, Width};
use learnlet_core::model::{Error, Kind, Model};
use rand::RngExt;

use crate::brute_force::{draw, mixed_domain, pattern_set};

fn model(body: &[u32]) -> Model<'_> {
    Model { kind: Kind::Rules, body, labels: &[] }
}

#[test]
fn the_core_judges_every_bit_pattern_as_the_host_does() {
    for seed in 0..100 {
        let generator = &mut generator(seed);
        let mixed = mixed_domain(generator.random_range(1..=5), generator);
        let domain = if seed % 2 == 0 { mixed } else { Domain::bits(6).unwrap() };
        let terms = boolean::random_dnf(&domain, generator.random_range(0..8), 1..=5, generator);
        let clauses =
            boolean::learn_clauses(&draw(&domain, 8, generator, |_| true), 3, &|_| ()).unwrap();
        for rules in [terms, clauses] {
            let body = rules.to_body();
            assert_eq!(Rules::from_model(&model(&body), None).as_ref(), Ok(&rules));
            let core = device::Rules::from_model(&model(&body)).unwrap();
            let all = Examples::from_rows(&domain, (0..1 << domain.row_bits()).map(|word| [word]));
            let accepted = rules.accepted(&all);
            for (index, row) in all.rows().enumerate() {
                let verdicts = [
                    core.accepts(row),
                    core.accepts_word(row[0]),
                    core.check(row).is_ok(),
                    rules.accepts(row),
                ];
                assert_eq!(verdicts, [accepted.contains(index); 4], "seed {seed}");
            }
            let bit = domain.row_bits();
            for word in accepted.iter().map(|word| word as u32) {
                assert!(!core.accepts_word(word | 1 << bit) && !rules.accepts(&[word | 1 << bit]));
                assert_eq!(core.check(&[word | 1 << bit]), Err(Violation::StrayBit { bit }));
                assert_eq!(core.check(&[word, 2]), Err(Violation::StrayBit { bit: 33 }));
            }
            assert_eq!(core.check(&[]), Err(Violation::ShortRow));
        }
    }
}

#[test]
fn rows_of_several_words_are_judged_and_explained() {
    let generator = &mut generator(1);
    let target = boolean::random_dnf(&Domain::bits(100).unwrap(), 3, 3..=4, generator);
    let body = target.to_body();
    let core = device::Rules::from_model(&model(&body)).unwrap();
    for _ in 0..500 {
        let mut row: [u32; 4] = generator.random();
        row[3] %= 16;
        let wrong = target
            .patterns()
            .map(|term| term.filter(|&c| !target.domain().literal(c).holds(&row)).count());
        let expected = match wrong.enumerate().min_by_key(|&(_, wrong)| wrong).unwrap() {
            (_, 0) => Ok(()),
            (nearest, _) => Err(Violation::NoTerm { nearest: Some(nearest) }),
        };
        assert_eq!(core.check(&row), expected);
    }
}

#[test]
fn a_damaged_body_is_refused_or_still_runs() {
    let generator = &mut generator(1);
    let domain = mixed_domain(6, generator);
    let clauses =
        boolean::learn_clauses(&draw(&domain, 8, generator, |_| true), 2, &|_| ()).unwrap();
    for body in [clauses.to_body(), boolean::random_dnf(&domain, 3, 2..=3, generator).to_body()] {
        for length in 0..body.len() {
            assert_eq!(device::Rules::from_model(&model(&body[..length])), Err(Error::Malformed));
        }
        for bit in 0..32 * body.len() {
            let mut damaged = body.clone();
            damaged[bit / 32] ^= 1 << (bit % 32);
            if let Ok(rules) = Rules::from_model(&model(&damaged), None) {
                let core = device::Rules::from_model(&model(&damaged)).unwrap();
                let mut row = vec![0; rules.domain().row_words()];
                row[0] = generator.random_range(0..1 << domain.row_bits());
                assert_eq!(core.accepts(&row), rules.accepts(&row));
            }
        }
    }
}

fn learns_the_hosts_clauses<W: Width<WIDTH>, const WIDTH: usize>(narrow: fn(u64) -> W) {
    let domain = Domain::bits(W::BITS as usize).unwrap();
    let row =
        |word: u64| [0, 32].map(|shift| ((word & u64::MAX >> (64 - W::BITS)) >> shift) as u32);
    for size in [1, 3, 6 << WIDTH] {
        let generator = &mut generator(size);
        let words: Vec<u64> = (0..size).map(|_| generator.random::<u64>() & !2).collect();
        let mut learner = ClauseLearner::<W, WIDTH>::new();
        for &word in &words {
            let is_new = learner.check(narrow(word)).is_err();
            assert_eq!((learner.learn(narrow(word)), learner.streak() == 0), (is_new, is_new));
        }
        assert_eq!(u64::from(learner.learned()), size);

        let examples = Examples::from_rows(&domain, words.iter().map(|&word| row(word)));
        let host = boolean::learn_clauses(&examples, WIDTH, &|_| ()).unwrap();
        let mut buffer = vec![u32::MAX; 50_000];
        let written = Model::from_words(learner.write_model(&mut buffer).unwrap()).unwrap();
        let stored = Rules::from_model(&written, None).unwrap();
        assert_eq!(
            (stored.patterns().len(), pattern_set(&stored)),
            (host.patterns().len(), pattern_set(&host))
        );
        assert_eq!(learner.write_model(&mut [0; 9]), Err(Error::NoRoom));

        let clauses: Vec<_> = learner.clauses().collect();
        for word in (0..64).map(|bit| words[0] ^ 1 << bit) {
            let broken = learner.check(narrow(word)).err();
            assert_eq!(broken.is_none(), host.accepts(&row(word)));
            assert!(
                broken.is_none_or(|clause| !clause.holds(&row(word)) && clauses.contains(&clause))
            );
        }
    }
}

#[test]
fn the_device_learns_the_hosts_clauses_at_every_size() {
    fn at_every_width<W: Width<1> + Width<2> + Width<3>>(narrow: fn(u64) -> W) {
        learns_the_hosts_clauses::<W, 1>(narrow);
        learns_the_hosts_clauses::<W, 2>(narrow);
        learns_the_hosts_clauses::<W, 3>(narrow);
    }
    at_every_width(|word| word as u8);
    at_every_width(|word| word as u16);
    at_every_width(|word| word as u32);
    at_every_width(|word| word);
}

#[test]
fn the_learner_takes_a_bit_for_each_pattern_and_two_counters() {
    assert_eq!(size_of::<ClauseLearner<u32, 2>>(), 256 + 8);
    assert_eq!(size_of::<ClauseLearner<u32, 3>>(), 32 * 31 * 30 / 6 + 8);
}
