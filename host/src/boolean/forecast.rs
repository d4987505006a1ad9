//! The number of clauses that a search will find, estimated from a sample of their starts.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Literal;
use super::evidence::Evidence;
use crate::bits::BitSet;

/// The numbers of starts that are drawn for each width: for a first look, and in a close case.
const STARTS: [usize; 2] = [256, 16_384];
/// Over this many words of rows, fewer starts are drawn in proportion.
const WORDS: usize = 256;
/// An estimate is trusted to within this many standard errors.
const ERRORS: f64 = 5.0;

/// The first of `widths` that brings the clauses over `limit` beyond doubt, and their number then.
pub(super) fn excess(
    evidence: &Evidence,
    widths: RangeInclusive<usize>,
    limit: usize,
) -> Option<(usize, f64)> {
    let generator = &mut crate::generator(0);
    for starts in STARTS {
        let mut forecast = Forecast::default();
        for width in widths.clone() {
            forecast.add(evidence, width, starts, generator);
            if forecast.clauses - ERRORS * forecast.variance.sqrt() > limit as f64 {
                return Some((width, forecast.clauses));
            }
        }
        if forecast.clauses < limit as f64 / 2.0 {
            break;
        }
    }
    None
}

/// An estimated number of clauses.
#[derive(Default)]
struct Forecast {
    clauses: f64,
    variance: f64,
}

impl Forecast {
    /// Adds the clauses of exactly `width` conditions.
    ///
    /// Such a clause extends `width` starts that some row shows. A start is drawn as a few values of
    /// a random row, so its weight is inverse to its number of rows.
    fn add(&mut self, evidence: &Evidence, width: usize, starts: usize, generator: &mut impl Rng) {
        let Evidence { examples, columns, missing, .. } = evidence;
        let values = |variable| examples.domain().literals(variable, *missing);
        let varies = |&variable: &usize| {
            values(variable).filter(|&value| !columns.with(value).is_empty()).count() > 1
        };
        let variables: Vec<usize> =
            (0..examples.domain().variables().len()).filter(varies).collect();
        let draws = starts * WORDS / columns.all().words().len().max(WORDS);
        if width > variables.len() || draws < 16 {
            return;
        }
        let sets: f64 = (1..width).map(|i| (variables.len() + 1 - i) as f64 / i as f64).product();
        let scale = sets * examples.len() as f64 / width as f64;

        let (mut sum, mut squares) = (0.0, 0.0);
        for _ in 0..draws {
            let row = examples.row(generator.random_range(0..examples.len()));
            let chosen: Vec<usize> = variables.sample(generator, width - 1).copied().collect();
            let start = chosen.iter().map(|&variable| values(variable).find(|v| v.holds(row)));
            let Some(start) = start.collect::<Option<Vec<_>>>() else { continue };
            let others = variables.iter().filter(|variable| !chosen.contains(variable));
            let clauses = scale * endings_a_row(evidence, &start, others.flat_map(|&v| values(v)));
            (sum, squares) = (sum + clauses, squares + clauses * clauses);
        }
        let (draws, mean) = (draws as f64, sum / draws as f64);
        self.clauses += mean;
        self.variance += (squares / draws - mean * mean).max(0.0) / (draws - 1.0);
    }
}

/// The number of `endings` that make `start` a smallest unseen pattern, over its number of rows.
fn endings_a_row(
    evidence: &Evidence,
    start: &[Literal],
    endings: impl Iterator<Item = Literal>,
) -> f64 {
    let rows_of = |pattern: &[Literal]| {
        let mut rows = BitSet::new();
        evidence.columns.find(pattern, &mut rows);
        rows
    };
    let rows = rows_of(start);
    let mut unseen: Vec<&BitSet> = endings
        .map(|ending| evidence.columns.with(ending))
        .filter(|with| !with.intersects(&rows))
        .collect();
    for dropped in 0..start.len() {
        if !unseen.is_empty() {
            let shorter = rows_of(&[&start[..dropped], &start[dropped + 1..]].concat());
            unseen.retain(|with| with.intersects(&shorter));
        }
    }
    unseen.len() as f64 / rows.count() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boolean::domain::Missing;
    use crate::boolean::unseen::Unseen;
    use crate::boolean::{Domain, Examples};

    #[test]
    fn a_forecast_is_near_the_count() {
        let generator = &mut crate::generator(1);
        let rows: Vec<[u32; 1]> = (0..60).map(|_| [generator.random_range(0..1 << 20)]).collect();
        let examples = Examples::from_rows(&Domain::bits(20).unwrap(), rows);
        let search = Unseen::up_to(&examples, 5, Missing::Value, &|_| ()).unwrap();
        let count = search.found.len();
        assert_eq!(excess(&search.evidence, 1..=5, count), None);
        let (width, clauses) = excess(&search.evidence, 1..=5, count * 4 / 5).unwrap();
        assert!(width == 5 && (clauses / count as f64 - 1.0).abs() < 0.05, "{clauses}, {count}");
    }
}
