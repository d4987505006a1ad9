//! MaxMonomials, and k terms from the rows at hand.

use learnlet::boolean::{self, Difference, Domain, Examples, Variable};
use learnlet::generator;
use rand::RngExt;

use crate::brute_force::{
    draw, mixed_domain, pattern_set, prime_implicants, rows, shows, with_blanks,
};

#[test]
fn max_monomials_lists_the_prime_implicants_at_an_example() {
    let mut most = 0;
    for seed in 0..200 {
        let generator = &mut generator(seed);
        let domain = Domain::bits(generator.random_range(2..=7)).unwrap();
        let examples = draw(&domain, generator.random_range(1..40), generator, |_| true);
        let clauses =
            boolean::learn_clauses(&examples, generator.random_range(1..=4), &|_| ()).unwrap();
        let primes = prime_implicants(&clauses);
        for row in draw(&domain, 4, generator, |_| true).rows().chain(examples.rows().take(4)) {
            let mut expected = primes.clone();
            expected.retain(|prime| shows(&domain, row, prime));
            let all = boolean::max_monomials(&clauses, row, usize::MAX);
            assert_eq!(
                (all.patterns().len(), pattern_set(&all)),
                (expected.len(), expected.clone())
            );
            let some = pattern_set(&boolean::max_monomials(&clauses, row, 3));
            assert!(
                some.is_subset(&expected) && some.len() == expected.len().min(3),
                "seed {seed}"
            );
            most = most.max(expected.len());
        }
    }
    assert!(most > 5, "{most}");
}

/// Every 2-term DNF over 3 variables, with every set of its assignments as the examples.
#[test]
fn no_examples_of_any_small_target_give_a_false_positive() {
    let domain = Domain::bits(3).unwrap();
    let all = Examples::from_rows(&domain, (0..8).map(|row| [row]));
    let cube = |term: &Vec<_>| {
        (0..8).filter(|&row| shows(&domain, &[row], term)).fold(0, |set, row| set | 1 << row)
    };
    let cubes: Vec<u32> = crate::brute_force::patterns(&domain).iter().map(cube).collect();
    for sample in 1..256_u32 {
        let examples = Examples::from_rows(
            &domain,
            (0..8).filter(|row| sample >> row & 1 == 1).map(|row| [row]),
        );
        let terms = boolean::learn_terms(&examples, 2, &|_| ()).unwrap().rules;
        let accepted = terms.accepted(&all).iter().fold(0, |set, row| set | 1 << row);
        let targets = cubes.iter().flat_map(|first| cubes.iter().map(move |second| first | second));
        assert!(
            targets.filter(|target| sample & !target == 0).all(|target| accepted & !target == 0)
        );
    }
}

#[test]
fn however_few_the_examples_no_row_outside_the_target_is_accepted() {
    for seed in 0..600 {
        let generator = &mut generator(seed);
        let domain = mixed_domain(generator.random_range(2..=7), generator);
        let count = generator.random_range(1..=4);
        let target = boolean::random_dnf(&domain, count, 1..=4, generator);
        let size = 1 << generator.random_range(0..8);
        let examples = draw(&domain, size, generator, |row| target.accepts(row));
        let terms = boolean::learn_terms(&examples, count, &|_| ()).unwrap();
        let clauses = boolean::learn_clauses(&examples, count, &|_| ()).unwrap();

        let all = Examples::from_rows(&domain, rows(&domain));
        let [terms_accept, clauses_accept] =
            [&terms.rules, &clauses].map(|rules| rules.accepted(&all));
        assert!(terms_accept.is_subset(&clauses_accept), "seed {seed}");
        assert!(clauses_accept.is_subset(&target.accepted(&all)), "seed {seed}");
        assert!((1..=count).contains(&terms.rules.patterns().len()));
        assert_eq!(terms.covered, terms.rules.accepted(&examples).count());
        assert_eq!(terms.covered == size, terms_accept == clauses_accept, "seed {seed}");
    }
}

#[test]
fn the_terms_cover_as_much_as_any_prime_implicants_can() {
    let mut partial = 0;
    for seed in 0..150 {
        let generator = &mut generator(seed);
        let domain = Domain::bits(5).unwrap();
        let examples = draw(&domain, generator.random_range(4..24), generator, |_| true);
        let primes = prime_implicants(&boolean::learn_clauses(&examples, 3, &|_| ()).unwrap());
        let cover = |prime| {
            examples.rows().fold(0_u32, |set, row| set << 1 | u32::from(shows(&domain, row, prime)))
        };
        let covers: Vec<u32> = primes.iter().map(|prime| cover(prime)).collect();
        // With more at one example, Algorithm 1 may pass some over.
        if (0..examples.len())
            .any(|row| covers.iter().filter(|&set| set >> row & 1 == 1).count() > 7)
        {
            continue;
        }
        let unions = (0..3).fold(vec![0], |unions: Vec<u32>, _| {
            unions.iter().flat_map(|union| covers.iter().map(move |set| union | set)).collect()
        });
        let terms = boolean::learn_terms(&examples, 3, &|_| ()).unwrap();
        assert_eq!(
            Some(terms.covered as u32),
            unions.iter().map(|set| set.count_ones()).max(),
            "seed {seed}"
        );
        assert!(terms.exhaustive);
        partial += usize::from(terms.covered < examples.len());
    }
    assert!(partial > 50, "{partial}");
}

#[test]
fn large_targets_are_recovered_exactly() {
    for (variables, count, size, seeds) in [(64, 4, 5000, 5), (256, 3, 3000, 2), (32, 6, 20_000, 1)]
    {
        for seed in 0..seeds {
            let generator = &mut generator(seed);
            let target =
                boolean::random_dnf(&Domain::bits(variables).unwrap(), count, 4..=6, generator);
            let examples = Examples::drawn_from(&target, size, generator).unwrap();
            let terms = boolean::learn_terms(&examples, count, &|_| ()).unwrap();
            assert!(Difference::between(&terms.rules, &target).unwrap().is_empty());
        }
    }
}

#[test]
fn missing_values_cost_terms_neither_their_safety_nor_their_shape() {
    let domain = Domain::new(&[Variable::Category { values: 2, missing: true }; 10]).unwrap();
    for seed in 0..30 {
        let generator = &mut generator(seed);
        let target = boolean::random_dnf(&domain, 2, 3..=3, generator);
        for size in [3, 30, 600] {
            let complete = Examples::drawn_from(&target, size, generator).unwrap();
            let blanked = with_blanks(&complete, 0.05, generator);
            let terms = boolean::learn_terms(&blanked, 2, &|_| ()).unwrap();
            let difference = Difference::between(&terms.rules, &target).unwrap();
            assert_eq!(difference.false_positives, 0_u8.into(), "seed {seed}");
            assert!(size < 600 || difference.is_empty(), "seed {seed}");
        }
    }
}
