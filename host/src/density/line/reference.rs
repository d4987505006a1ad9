//! The measure D that a level is relative to.

use super::Error;
use crate::density::Sample;

/// What a stretch of the line costs: the measure D of Lutter 2019, section 5.1.
#[derive(Clone, Copy, Default)]
pub enum Reference<'a> {
    /// Its length. Levels are then densities.
    #[default]
    Length,
    /// The share of another sample in it. Levels are then ratios of the two shares.
    Sample(&'a Sample),
    /// The rise of this function over it. The function gives the measure of all below a point.
    Cumulative(&'a dyn Fn(f64) -> f64),
}

/// The measure before each cell of a sample, and up to its end.
pub(super) type Edges = (Vec<f64>, Vec<f64>);

pub(super) fn under_sample(sample: &Sample, reference: &Sample) -> Edges {
    let (values, total) = (reference.values(), reference.total() as f64);
    let (mut first, mut end) = (0, 0);
    let edges = |index: usize| {
        let (value, [low, high]) = (sample.values()[index], sample.cell(index));
        first += values[first..].iter().take_while(|&&x| x < low).count();
        // Cells are half open, so that they tile the line, but a point holds itself.
        end += values[end..].iter().take_while(|&&x| x < high || x <= value).count();
        (reference.before(first) as f64 / total, reference.before(end) as f64 / total)
    };
    (0..sample.values().len()).map(edges).unzip()
}

pub(super) fn under_function(
    sample: &Sample,
    cumulative: &dyn Fn(f64) -> f64,
) -> Result<Edges, Error> {
    let mut previous = [f64::MIN; 2];
    let edges = |index: usize| {
        let [start, end] = sample.cell(index).map(cumulative);
        // Library functions rise only up to their rounding.
        let rises = |from: f64, to: f64| to.is_finite() && to >= from - 1e-9 * to.abs();
        if !(rises(previous[0], start) && rises(previous[1], end) && rises(start, end)) {
            return Err(Error::Reference(sample.values()[index]));
        }
        previous = [start.max(previous[0]), end.max(previous[1]).max(start)];
        Ok((previous[0], previous[1]))
    };
    (0..sample.values().len()).map(edges).collect()
}
