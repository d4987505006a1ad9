//! How a reading behaves once its rows are shared among the cells of another column.

use itertools::Itertools;

/// Fewer readings than this show no level.
const LEAST_READINGS: usize = 8;

pub(super) struct Shares {
    all: Vec<f64>,
    /// The readings beside each distinct cell, in the order of their rows. Whole numbers are sorted.
    own: Vec<Vec<f64>>,
}

impl Shares {
    pub(super) fn new<'c>(rows: impl Iterator<Item = (&'c str, f64)> + Clone) -> Self {
        let all = rows.clone().map(|(_, value)| value).collect();
        let groups =
            rows.into_group_map().into_iter().sorted_by_key(|(cell, _)| (cell.len(), *cell));
        Self { all, own: groups.map(|(_, values)| values).collect() }
    }

    /// The mean step from row to row, over that between readings `lag` apart in one share. It is
    /// NaN if the reading never changes.
    pub(super) fn calming(&self, lag: usize) -> f64 {
        mean_step(std::slice::from_ref(&self.all), 1) / mean_step(&self.own, lag)
    }

    /// Whether the shares have levels in no order: one is clearly above the next, and one below.
    pub(super) fn are_unordered(&self) -> bool {
        let common = self.own.iter().filter(|values| values.len() >= LEAST_READINGS);
        let means = common.clone().map(|values| values.iter().sum::<f64>() / values.len() as f64);
        let (rises, step) = (means.tuple_windows().map(|(a, b)| b - a), mean_step(&self.own, 1));
        10 * common.map(Vec::len).sum::<usize>() >= 9 * self.all.len()
            && rises.clone().any(|rise| rise > step)
            && rises.clone().any(|rise| rise < -step)
    }

    /// Whether most shares end about where the next begins, as the grades of a weight do, and the
    /// points of a compass.
    pub(super) fn are_bands(&self) -> bool {
        let ranges = self.own.iter().filter_map(|values| values.iter().minmax().into_option());
        let ranges = ranges.sorted_by(|a, b| a.1.total_cmp(b.1));
        let gaps = ranges.tuple_windows().map(|((_, end), (start, _))| start - end).collect_vec();
        let step = mean_step(&self.own, 1);
        2 * gaps.iter().filter(|gap| (0.0..step).contains(*gap)).count() > gaps.len()
    }
}

/// The mean distance between values that are `lag` apart in some series. It is NaN if there are none.
fn mean_step(series: &[Vec<f64>], lag: usize) -> f64 {
    let pairs = series.iter().flat_map(|values| values.iter().zip(values.iter().skip(lag)));
    pairs.clone().map(|(a, b)| (a - b).abs()).sum::<f64>() / pairs.count() as f64
}
