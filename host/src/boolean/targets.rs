//! Random targets for experiments.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::seq::index;
use rand::{Rng, RngExt};

use super::{Condition, Domain, Form, Rules};

/// A DNF of `terms` independent terms. A term's length is uniform over `lengths`, but at most the
/// number of variables; its variables and their values are uniform too.
///
/// # Panics
/// If `lengths` is empty.
pub fn random_dnf(
    domain: &Domain,
    terms: usize,
    lengths: RangeInclusive<usize>,
    generator: &mut impl Rng,
) -> Rules {
    let variables = domain.variables().len();
    let term = |_| {
        let length = generator.random_range(lengths.clone()).min(variables);
        let named = index::sample(generator, variables, length).into_iter().sorted();
        let literals = named.map(|variable| {
            let values = domain.literals(variable, Form::Terms.missing()).len();
            domain.literal(Condition { variable, value: generator.random_range(0..values) })
        });
        literals.collect_vec()
    };
    Rules { domain: domain.clone(), form: Form::Terms, patterns: (0..terms).map(term).collect() }
}
