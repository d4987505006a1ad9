//! How many samples the theorems demand. The numbers are floats, since they outgrow `u64`.

use super::Closeness;
use crate::density::Error;

/// N(d, ε, δ) of Lemma 5.13: so many samples are an ε-approximation relative to a class of VC
/// dimension d, but with probability δ.
pub fn approximation_bound(dimension: f64, epsilon: f64, delta: f64) -> Result<f64, Error> {
    Error::unless_positive("the VC dimension", dimension)?;
    Error::unless_positive("epsilon", epsilon)?;
    Error::unless_fraction("delta", delta)?;
    let scale = 16.0 / (epsilon * epsilon);
    Ok((scale * (dimension * (scale * dimension).ln() + (4.0 / delta).ln())).ceil().max(1.0))
}

/// The samples with which a consistent learner is successful (Lemma 5.16), for a class of this VC
/// dimension. That of k intervals is 2k, and that of ellipses 5.
pub fn consistent_bound(dimension: usize, wanted: Closeness, delta: f64) -> Result<f64, Error> {
    approximation_bound(of_error_regions(dimension)?, wanted.tolerance(), delta)
}

/// The samples with which an excess-mass maximiser is successful (Theorem 5.21).
pub fn maximiser_bound(dimension: usize, wanted: Closeness, delta: f64) -> Result<f64, Error> {
    approximation_bound(of_error_regions(dimension)?, 2.0 * wanted.tolerance(), delta)
}

/// Claim 5.15's bound on the VC dimension of the differences of two concepts.
fn of_error_regions(dimension: usize) -> Result<f64, Error> {
    let dimension = dimension as f64;
    // At 1 the claim's bound would be 0.
    Error::unless(dimension >= 2.0, "the VC dimension", "at least 2", dimension)?;
    Ok(2.0 * dimension * dimension.log2())
}
