//! The inner loops behind [`Field`]'s methods, which document them.
//!
//! They are always inlined, so that a host can compile them once for each instruction set. Over an
//! odd prime they add many products before they reduce, which lets them vectorise.

use super::{Field, MatrixView, Prime};
use crate::bits;

/// A sum of products that is not yet reduced.
pub trait Sum: Copy + Default {
    /// Adds the product of two scalars.
    fn plus(self, prime: Prime, a: u32, b: u32) -> Self;
    /// The scalar that the sum is congruent to.
    fn reduced(self, prime: Prime) -> u32;
}

/// For as many products as [`Prime::has_headroom`] allows.
impl Sum for u32 {
    #[inline(always)]
    fn plus(self, _: Prime, a: u32, b: u32) -> Self {
        self.wrapping_add(a.wrapping_mul(b))
    }

    #[inline(always)]
    fn reduced(self, prime: Prime) -> u32 {
        prime.reduce(self)
    }
}

/// For any number of products: the sum is kept below p × 2³², which is below 2⁶³.
impl Sum for u64 {
    #[inline(always)]
    fn plus(self, prime: Prime, a: u32, b: u32) -> Self {
        let sum = self.wrapping_add(u64::from(a).wrapping_mul(b.into()));
        sum.min(sum.wrapping_sub(u64::from(prime.get()) << 32))
    }

    #[inline(always)]
    fn reduced(self, prime: Prime) -> u32 {
        prime.reduce_wide(self)
    }
}

/// See [`Field::dot`].
#[inline(always)]
pub fn dot(field: impl Field, a: &[u32], b: &[u32]) -> u32 {
    let (prime, pairs) = (field.prime(), a.iter().zip(b));
    if field.is_binary() {
        bits::dot(a, b).into()
    } else if prime.has_headroom(pairs.len()) {
        pairs.fold(0_u32, |sum, (&a, &b)| sum.plus(prime, a, b)).reduced(prime)
    } else {
        // Summing the products' halves apart leaves no step that waits for a comparison.
        let (high, low) = pairs.fold((0_u64, 0_u64), |(high, low), (&a, &b)| {
            let product = u64::from(a).wrapping_mul(b.into());
            (high.wrapping_add(product >> 32), low.wrapping_add(product & 0xFFFF_FFFF))
        });
        field.add((u64::from(high.reduced(prime)) << 32).reduced(prime), low.reduced(prime))
    }
}

/// See [`Field::add_scaled`].
#[inline(always)]
pub fn add_scaled(field: impl Field, sum: &mut [u32], factor: u32, vector: &[u32]) {
    if factor == 0 {
        return;
    }
    let prime = field.prime();
    if field.is_binary() {
        bits::xor_assign(sum, vector);
    } else if prime.has_headroom(1) {
        for (sum, &value) in sum.iter_mut().zip(vector) {
            *sum = sum.plus(prime, factor, value).reduced(prime);
        }
    } else {
        for (sum, &value) in sum.iter_mut().zip(vector) {
            *sum = field.add(*sum, prime.mul_wide(factor, value));
        }
    }
}

/// See [`Field::transform`]. Sums `LANES` words at a time, which the matrix's rows must have.
#[inline(always)]
pub fn transform<const LANES: usize>(
    field: impl Field,
    vector: &[u32],
    matrix: MatrixView,
    product: &mut [u32],
) {
    let (prime, width) = (field.prime(), matrix.width());
    let Some(last) = width.checked_sub(LANES) else { return };
    let mut start = 0;
    while start < width {
        // The last block overlaps the one before it, so that all have the same length.
        let at = start.min(last);
        let Some(block) = product.get_mut(at..).and_then(<[u32]>::first_chunk_mut) else { return };
        *block = if field.is_binary() {
            sum_rows::<_, LANES>(field, vector, matrix, at, |sum: u32, _, word| sum ^ word)
        } else if prime.has_headroom(matrix.rows()) {
            let sums = sum_rows(field, vector, matrix, at, |sum: u32, a, b| sum.plus(prime, a, b));
            reduce_all(prime, sums)
        } else {
            let sums = sum_rows(field, vector, matrix, at, |sum: u64, a, b| sum.plus(prime, a, b));
            reduce_all(prime, sums)
        };
        start = start.saturating_add(LANES);
    }
}

#[inline(always)]
fn sum_rows<S: Sum, const LANES: usize>(
    field: impl Field,
    vector: &[u32],
    matrix: MatrixView,
    at: usize,
    plus: impl Fn(S, u32, u32) -> S,
) -> [S; LANES] {
    let mut sums = [S::default(); LANES];
    for (row, factor) in field.support(vector) {
        let Some(block) = matrix.block::<LANES>(row, at) else { break };
        for (sum, &word) in sums.iter_mut().zip(block) {
            *sum = plus(*sum, factor, word);
        }
    }
    sums
}

/// Reduces each of some sums.
#[inline(always)]
pub fn reduce_all<const LANES: usize>(prime: Prime, sums: [impl Sum; LANES]) -> [u32; LANES] {
    let mut scalars = [0; LANES];
    for (scalar, sum) in scalars.iter_mut().zip(sums) {
        *scalar = sum.reduced(prime);
    }
    scalars
}

/// See [`Field::eliminate`].
#[inline(always)]
pub fn eliminate(
    field: impl Field,
    vector: &mut [u32],
    basis: MatrixView,
    pivots: &[u32],
    coordinates: &mut [u32],
) {
    let prime = field.prime();
    let delay = !field.is_binary() && prime.has_headroom(pivots.len());
    coordinates.fill(0);
    for (index, &pivot) in (0..usize::MAX).zip(pivots) {
        let multiple = field.reduce(field.entry(vector, pivot as usize));
        if multiple == 0 {
            continue;
        }
        field.set_entry(coordinates, index, multiple);
        // Whole blocks of 16 words keep each load in step with the store before it.
        let zeros = field.words(pivot as usize).saturating_sub(1) & !15;
        let rest = vector.get_mut(zeros..).unwrap_or_default();
        let (row, factor) =
            (basis.row(index).get(zeros..).unwrap_or_default(), field.neg(multiple));
        if delay {
            for (sum, &value) in rest.iter_mut().zip(row) {
                *sum = sum.plus(prime, factor, value);
            }
        } else {
            add_scaled(field, rest, factor, row);
        }
    }
    if delay {
        for sum in vector {
            *sum = sum.reduced(prime);
        }
    }
}
