//! Unions of intervals.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::density::{Sample, Shape};

/// Disjoint closed intervals in rising order. Collect any pairs of ends to get their union.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<[f64; 2]>")]
pub struct Intervals(Vec<[f64; 2]>);

impl FromIterator<[f64; 2]> for Intervals {
    fn from_iter<I: IntoIterator<Item = [f64; 2]>>(ends: I) -> Self {
        ends.into_iter().collect::<Vec<_>>().into()
    }
}

impl From<Vec<[f64; 2]>> for Intervals {
    fn from(mut ends: Vec<[f64; 2]>) -> Self {
        ends.retain(|[low, high]| low <= high);
        ends.sort_by(|a, b| a[0].total_cmp(&b[0]));
        ends.dedup_by(|next, kept| {
            let joins = next[0] <= kept[1];
            if joins {
                kept[1] = kept[1].max(next[1]);
            }
            joins
        });
        Self(ends)
    }
}

impl Intervals {
    /// The low and the high end of each interval.
    pub fn ends(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// The interval that holds the value or is nearest to it.
    pub(crate) fn nearest(&self, value: f64) -> Option<[f64; 2]> {
        let next = self.0.partition_point(|&[_, high]| high < value);
        let distance = |&[low, high]: &[f64; 2]| (low - value).max(value - high);
        let around = self.0[next.saturating_sub(1)..].iter().take(2).copied();
        around.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// What is left without `other`, but for single points.
    pub(crate) fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &[mut low, high] in &self.0 {
            for &[from, to] in other.0.iter().filter(|&&[from, to]| from < to && from < high) {
                left.push([low, from]);
                low = low.max(to);
            }
            left.push([low, high]);
        }
        left.into_iter().filter(|[low, high]| low < high).collect()
    }

    /// The stretches that show of sets that are stacked at rising heights, each with its height.
    pub(in crate::density) fn from_above<'a>(
        steps: impl DoubleEndedIterator<Item = (f64, &'a Self)>,
    ) -> Vec<([f64; 2], f64)> {
        let (mut pieces, mut covered) = (Vec::new(), Self::default());
        for (height, set) in steps.rev() {
            pieces.extend(set.without(&covered).0.iter().map(|&ends| (ends, height)));
            covered = covered.0.iter().chain(&set.0).copied().collect();
        }
        pieces
    }

    /// The set's measure, given the measure of all below a point.
    pub fn measure(&self, cumulative: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().fold(0.0, |sum, &[low, high]| sum + (cumulative(high) - cumulative(low)))
    }

    /// The intervals, which end on values of `sample`, widened to the ends of those values' cells.
    pub(crate) fn with_cells(&self, sample: &Sample) -> Self {
        let last = sample.values().len() - 1;
        let cell = |value| sample.cell(sample.values().partition_point(|&x| x < value).min(last));
        self.0.iter().map(|&[low, high]| [cell(low)[0], cell(high)[1]]).collect()
    }
}

impl Shape for Intervals {
    fn volume(&self) -> f64 {
        self.measure(|x| x)
    }

    fn contains(&self, point: &[f64]) -> bool {
        let &[value] = point else { return false };
        let next = self.0.partition_point(|&[_, high]| high < value);
        self.0.get(next).is_some_and(|&[low, _]| low <= value)
    }

    fn stacked_volume(steps: &[(f64, &Self)]) -> f64 {
        let pieces = Self::from_above(steps.iter().copied());
        pieces.iter().fold(0.0, |sum, ([low, high], height)| sum + (high - low) * height)
    }

    fn draw(&self, generator: &mut dyn Rng) -> Option<Vec<f64>> {
        let by_width = self.0.choose_weighted(generator, |[low, high]| high - low).ok();
        let &[low, high] = by_width.or_else(|| self.0.choose(generator))?;
        Some(vec![(low + generator.random::<f64>() * (high - low)).min(high)])
    }
}
