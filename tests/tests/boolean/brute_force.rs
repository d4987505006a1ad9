//! The slow, obvious twins of the algorithms, for small domains.

use std::collections::BTreeSet;

use learnlet::Generator;
use learnlet::bits::BitSet;
use learnlet::boolean::{Condition, Domain, Examples, Rules, Variable};
use rand::RngExt;
use rand::seq::IndexedRandom;

pub type Pattern = Vec<Condition>;

/// Bits and categories of up to three values.
pub fn mixed_domain(variables: usize, generator: &mut Generator) -> Domain {
    let variable = |_| match generator.random_range(0..6) {
        0..3 => Variable::Bit,
        drawn => Variable::Category { values: drawn - 2, missing: false },
    };
    Domain::new(&(0..variables).map(variable).collect::<Vec<_>>()).unwrap()
}

/// Every pattern, the empty one included.
pub fn patterns(domain: &Domain) -> Vec<Pattern> {
    let mut all = vec![Pattern::new()];
    for (variable, (kind, bits)) in domain.variables().iter().enumerate() {
        let values = if *kind == Variable::Bit { 2 } else { bits.len() };
        for start in all.clone() {
            all.extend(
                (0..values).map(|value| [&start[..], &[Condition { variable, value }]].concat()),
            );
        }
    }
    all
}

/// Every row.
pub fn rows(domain: &Domain) -> Vec<BitSet> {
    let whole = patterns(domain).into_iter().filter(|all| all.len() == domain.variables().len());
    let row = |pattern: Pattern| {
        let mut row = BitSet::with_room(domain.row_bits());
        for literal in pattern.into_iter().map(|condition| domain.literal(condition)) {
            row.assign(literal.bit(), literal.value());
        }
        row
    };
    whole.map(row).collect()
}

pub fn shows(domain: &Domain, row: &[u32], pattern: &[Condition]) -> bool {
    pattern.iter().all(|&condition| domain.literal(condition).holds(row))
}

/// The patterns that have a property, but lose it with any one condition.
pub fn minimal(domain: &Domain, has: impl Fn(&Pattern) -> bool) -> BTreeSet<Pattern> {
    let with: BTreeSet<Pattern> = patterns(domain).into_iter().filter(has).collect();
    let without = |pattern: &Pattern, index| [&pattern[..index], &pattern[index + 1..]].concat();
    let is_minimal = |one: &&Pattern| (0..one.len()).all(|i| !with.contains(&without(one, i)));
    with.iter().filter(is_minimal).cloned().collect()
}

pub fn prime_implicants(rules: &Rules) -> BTreeSet<Pattern> {
    let domain = rules.domain();
    let rejected: Vec<BitSet> =
        rows(domain).into_iter().filter(|row| !rules.accepts(row.words())).collect();
    minimal(domain, |term| !rejected.iter().any(|row| shows(domain, row.words(), term)))
}

pub fn pattern_set(rules: &Rules) -> BTreeSet<Pattern> {
    rules.patterns().map(Iterator::collect).collect()
}

/// `count` rows, drawn with replacement from those that pass `filter`.
pub fn draw(
    domain: &Domain,
    count: usize,
    generator: &mut Generator,
    filter: impl Fn(&[u32]) -> bool,
) -> Examples {
    let pool: Vec<BitSet> = rows(domain).into_iter().filter(|row| filter(row.words())).collect();
    Examples::from_rows(domain, (0..count).map(|_| pool.choose(generator).unwrap()))
}

/// The same rows with a share of their values missing. Every variable must allow that.
pub fn with_blanks(complete: &Examples, share: f64, generator: &mut Generator) -> Examples {
    let blanked = complete.rows().map(|row| {
        let mut row = BitSet::from_words(row);
        for (_, bits) in
            complete.domain().variables().iter().filter(|_| generator.random_bool(share))
        {
            bits.clone().for_each(|bit| row.assign(bit, bit + 1 == bits.end));
        }
        row
    });
    Examples::from_rows(complete.domain(), blanked)
}
