//! Weights as whole masses, so that sums are exact.

use crate::density::Error;

/// Masses add up to about this at most, so that `f64` holds each sum exactly.
const FULL_SCALE: f64 = (1u64 << 52) as f64;

pub(super) struct Weights {
    pub masses: Vec<u64>,
    /// Kish's effective number of readings, if the masses are not counts.
    pub effective: Option<f64>,
}

impl Weights {
    pub(super) fn new(weights: &[f64], rows: usize) -> Result<Self, Error> {
        let count = weights.len();
        Error::unless(count == rows, "the number of weights", "that of the rows", count as f64)?;
        if let Some(row) = weights.iter().position(|weight| !(0.0..=f64::MAX).contains(weight)) {
            return Err(Error::Weight { row, weight: weights[row] });
        }
        let largest = weights.iter().copied().fold(0.0, f64::max);
        if largest == 0.0 {
            return Err(Error::Empty);
        }
        let relative = || weights.iter().map(|weight| weight / largest);
        let sum: f64 = relative().sum();
        if sum * largest <= FULL_SCALE && weights.iter().all(|weight| weight.fract() == 0.0) {
            let masses = weights.iter().map(|&weight| weight as u64).collect();
            return Ok(Self { masses, effective: None });
        }
        Ok(Self {
            masses: relative().map(|weight| (weight / sum * FULL_SCALE).ceil() as u64).collect(),
            effective: Some(sum * sum / relative().map(|weight| weight * weight).sum::<f64>()),
        })
    }
}
