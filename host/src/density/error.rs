//! Why a density question has no answer.

use super::{MAX_MAGNITUDE, MAX_POLYGON_POINTS};

/// Why a density question has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no rows, or all of them have weight zero.
    #[error("the sample is empty: it needs a row with a positive weight")]
    Empty,
    /// A value is infinite, not a number, or too large to compute with.
    #[error("row {} holds {value:e}, but values must be finite and within ±{MAX_MAGNITUDE:e}", row + 1)]
    Value {
        /// The row, from 0.
        row: usize,
        /// What it holds.
        value: f64,
    },
    /// A weight is negative, infinite or not a number.
    #[error("row {} has weight {weight}, but weights must be finite and not negative", row + 1)]
    Weight {
        /// The row, from 0.
        row: usize,
        /// Its weight.
        weight: f64,
    },
    /// A parameter is out of its range.
    #[error("{name} must be {range}, not {value}")]
    Parameter {
        /// What the parameter is.
        name: &'static str,
        /// What it may be.
        range: &'static str,
        /// What it was.
        value: f64,
    },
    /// A reference function is no cumulative measure.
    #[error("the reference's cumulative measure falls, or is not finite, near {0}")]
    Reference(f64),
    /// The rows span fewer dimensions than they have.
    #[error(
        "the rows have no volume: they are all equal, or lie on one line or plane, \
         as when a column is constant or follows from the others"
    )]
    Flat,
    /// The exact polygon takes cubic time.
    #[error(
        "{0} distinct points are more than the {MAX_POLYGON_POINTS} that the exact polygon allows: \
         round or thin them, or use an ellipsoid"
    )]
    TooManyPoints(usize),
    /// Areas that reach so far cannot be told apart in floating point.
    #[error("the value {0:e} lies too far from the others for an exact polygon: remove its row")]
    Outlier(f64),
    /// Resampling needs to know how many readings there were.
    #[error("p-values need weights that are counts, which are whole numbers")]
    FractionalWeights,
    /// The search for a consistent hypothesis ran out of steps.
    #[error("no consistent hypothesis was found or ruled out within the search's limit")]
    Undecided,
}

impl Error {
    pub(super) fn unless(
        holds: bool,
        name: &'static str,
        range: &'static str,
        value: f64,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Parameter { name, range, value }) }
    }

    pub(super) fn unless_positive(name: &'static str, value: f64) -> Result<(), Self> {
        Self::unless(value > 0.0 && value.is_finite(), name, "finite and above 0", value)
    }

    pub(super) fn unless_fraction(name: &'static str, value: f64) -> Result<(), Self> {
        Self::unless(value > 0.0 && value < 1.0, name, "between 0 and 1", value)
    }
}
