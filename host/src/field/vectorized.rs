//! The core's kernels, compiled for each instruction set.

use std::str::FromStr;

use learnlet_core::field::kernel;
use multiversion::multiversion;

use super::{Error, Field, MatrixView, Prime};

/// Below so many words, choosing an instruction set costs more than it saves.
const SHORT: usize = 4;

/// Z_p for a prime chosen at run time. Its results are those of the core's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vectorized(pub Prime);

impl Vectorized {
    /// GF(2).
    pub const BINARY: Self = Self(Prime::TWO);

    /// The field with `prime` elements.
    pub fn new(prime: u32) -> Result<Self, Error> {
        Prime::new(prime).map(Self)
    }
}

impl FromStr for Vectorized {
    type Err = String;

    /// Reads the prime in decimal.
    fn from_str(text: &str) -> Result<Self, String> {
        let field = text.trim().parse().ok().and_then(|prime| Self::new(prime).ok());
        field.ok_or_else(|| format!("{text} is not a prime below 2^31"))
    }
}

impl Field for Vectorized {
    #[inline(always)]
    fn prime(self) -> Prime {
        self.0
    }

    #[inline]
    fn dot(self, a: &[u32], b: &[u32]) -> u32 {
        if a.len() < SHORT { self.0.dot(a, b) } else { dot(self.0, a, b) }
    }

    #[inline]
    fn add_scaled(self, sum: &mut [u32], factor: u32, vector: &[u32]) {
        if factor != 0 {
            add_scaled(self.0, sum, factor, vector);
        }
    }

    #[inline]
    fn transform(self, vector: &[u32], matrix: MatrixView, product: &mut [u32]) {
        transform(self.0, vector, matrix, product);
    }

    #[inline]
    fn eliminate(self, vector: &mut [u32], basis: MatrixView, pivots: &[u32], out: &mut [u32]) {
        eliminate(self.0, vector, basis, pivots, out);
    }
}

#[multiversion(targets = "simd")]
fn dot(prime: Prime, a: &[u32], b: &[u32]) -> u32 {
    kernel::dot(prime, a, b)
}

#[multiversion(targets = "simd")]
fn add_scaled(prime: Prime, sum: &mut [u32], factor: u32, vector: &[u32]) {
    kernel::add_scaled(prime, sum, factor, vector);
}

#[multiversion(targets = "simd")]
fn transform(prime: Prime, vector: &[u32], matrix: MatrixView, product: &mut [u32]) {
    match matrix.width() {
        ..2 => kernel::transform::<1>(prime, vector, matrix, product),
        2..4 => kernel::transform::<2>(prime, vector, matrix, product),
        4..16 => kernel::transform::<4>(prime, vector, matrix, product),
        16..64 => kernel::transform::<16>(prime, vector, matrix, product),
        64.. => kernel::transform::<64>(prime, vector, matrix, product),
    }
}

#[multiversion(targets = "simd")]
fn eliminate(prime: Prime, vector: &mut [u32], basis: MatrixView, pivots: &[u32], out: &mut [u32]) {
    kernel::eliminate(prime, vector, basis, pivots, out);
}
