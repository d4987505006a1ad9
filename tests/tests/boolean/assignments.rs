//! Counting, numbering and sampling.

use std::collections::BTreeMap;

use learnlet::boolean::{
    self, Assignments, Condition, Difference, Domain, Error, Examples, Form, Rules,
};
use learnlet::generator;
use rand::RngExt;

use crate::brute_force::{draw, mixed_domain, rows};

#[test]
fn the_accepted_rows_are_numbered_one_to_one() {
    for seed in 0..200 {
        let generator = &mut generator(seed);
        let domain = mixed_domain(generator.random_range(1..=6), generator);
        let terms = boolean::random_dnf(&domain, generator.random_range(0..6), 0..=4, generator);
        let clauses =
            boolean::learn_clauses(&draw(&domain, 12, generator, |_| true), 3, &|_| ()).unwrap();
        for rules in [terms, clauses] {
            let assignments = Assignments::of(&rules).unwrap();
            let mut count = 0_u32;
            for row in rows(&domain) {
                let index = assignments.index_of(row.words());
                assert_eq!(index.is_some(), rules.accepts(row.words()), "seed {seed}");
                count += u32::from(index.is_some());
                assert!(index.is_none_or(|index| assignments.at(index) == Some(row)));
            }
            assert_eq!(*assignments.count(), count.into());
            assert_eq!(assignments.at(count.into()), None);
        }
    }
}

fn dnf(variables: usize, terms: &[&[usize]]) -> Rules {
    let terms =
        terms.iter().map(|term| term.iter().map(|&variable| Condition { variable, value: 1 }));
    Rules::new(&Domain::bits(variables).unwrap(), Form::Terms, terms).unwrap()
}

#[test]
fn counts_are_exact_beyond_any_machine_number() {
    let (target, part) = (dnf(2000, &[&[0, 1999], &[7]]), dnf(2000, &[&[7]]));
    // Five of the eight ways to set the three variables.
    let count = Assignments::of(&target).unwrap().count().clone();
    assert_eq!((count.trailing_zeros(), count >> 1997_u32), (Some(1997), 5_u8.into()));
    assert_eq!(Difference::between(&part, &target).unwrap().relative_error(), 0.2);
    assert_eq!(Difference::between(&target, &part).unwrap().relative_error(), 0.25);
}

#[test]
fn overlapping_terms_are_sampled_uniformly() {
    let target = dnf(5, &[&[0], &[1, 2], &[0, 3]]);
    let mut counts = BTreeMap::new();
    for row in Examples::drawn_from(&target, 20_000, &mut generator(1)).unwrap().rows() {
        assert!(target.accepts(row));
        *counts.entry(row[0]).or_insert(0.0_f64) += 1.0;
    }
    let chi_squared: f64 = counts.values().map(|count| (count - 1000.0).powi(2) / 1000.0).sum();
    // The 0.999 quantile for 19 degrees of freedom.
    assert!(counts.len() == 20 && chi_squared < 43.8, "{chi_squared}");
    assert_eq!(Examples::drawn_from(&dnf(5, &[]), 1, &mut generator(1)), Err(Error::Unsatisfiable));
}
