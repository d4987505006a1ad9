//! The rank of a whole matrix.
//!
//! Each row clears its pivot from all the rows below at once. Unlike the steps of an
//! [`Echelon`](super::Echelon), these do not wait for each other.

use learnlet_core::field::kernel;
use multiversion::multiversion;

use super::blocks::{pack, plus, xor};
use super::{Field, Matrix, Prime};

/// The number of linearly independent rows.
pub fn rank(matrix: &Matrix) -> usize {
    if matrix.columns() == 0 { 0 } else { eliminate(matrix) }
}

#[multiversion(targets = "simd")]
fn eliminate(matrix: &Matrix) -> usize {
    let prime = matrix.field().prime();
    let small = prime.get() < 1 << (SHIFT / 2);
    match (prime.is_binary(), matrix.view().width()) {
        (true, ..=2) => by_rows::<2>(matrix, 1, Binary),
        (true, ..=4) => by_rows::<4>(matrix, 1, Binary),
        (true, ..=16) => by_rows::<16>(matrix, 1, Binary),
        (true, width) => by_rows::<16>(matrix, width.div_ceil(16), Binary),
        (_, ..=16) if small => by_rows::<16>(matrix, 1, CrossMultiplied(prime)),
        (_, ..=32) if small => by_rows::<16>(matrix, 2, CrossMultiplied(prime)),
        (_, width) => {
            let delay = prime.has_headroom(matrix.rows().min(width));
            by_rows::<16>(matrix, width.div_ceil(16), Normalized { prime, delay })
        }
    }
}

/// A way to clear a pivot from rows of blocks.
trait Step {
    /// Clears the first nonzero column of `row` from each of the rows `below`, which are as long.
    /// Returns `None` if there is no such column.
    fn clear<const LANES: usize>(
        &self,
        row: &mut [[u32; LANES]],
        below: &mut [[u32; LANES]],
    ) -> Option<()>;
}

#[inline(always)]
fn by_rows<const LANES: usize>(matrix: &Matrix, blocks: usize, step: impl Step) -> usize {
    let (mut buffer, mut rank) = (Vec::new(), 0);
    let mut rest = pack::<LANES>(&mut buffer, matrix.view(), 0, blocks);
    while let Some(row) = rest.split_off_mut(..blocks) {
        rank += usize::from(step.clear(row, rest).is_some());
    }
    rank
}

/// The block and the lane of the first word that is not zero.
#[inline(always)]
fn leading<const LANES: usize>(row: &[[u32; LANES]]) -> Option<(usize, usize)> {
    let word = row.as_flattened().iter().position(|&word| word != 0)?;
    Some((word / LANES, word % LANES))
}

/// GF(2). A row that is not to change has zeros added, since a branch would be a coin toss.
struct Binary;

impl Step for Binary {
    #[inline(always)]
    fn clear<const N: usize>(&self, row: &mut [[u32; N]], below: &mut [[u32; N]]) -> Option<()> {
        let (block, lane) = leading(row)?;
        let bit = row[block][lane].trailing_zeros();
        for other in below.chunks_exact_mut(row.len()) {
            let mask = (other[block][lane] >> bit & 1).wrapping_neg();
            let first = if row.len() == 1 { 0 } else { block };
            for (other, row) in other[first..].iter_mut().zip(&row[first..]) {
                *other = xor(row.map(|word| word & mask), other);
            }
        }
        Some(())
    }
}

/// For p² < 2^SHIFT / 2, a sum of two products times 2^SHIFT / p fits in 32 bits.
const SHIFT: u32 = 21;

/// Short rows, small primes: scaling the other row by the pivot costs less than inverting it.
struct CrossMultiplied(Prime);

impl Step for CrossMultiplied {
    #[inline(always)]
    fn clear<const N: usize>(&self, row: &mut [[u32; N]], below: &mut [[u32; N]]) -> Option<()> {
        let (prime, (block, lane)) = (self.0, leading(row)?);
        let (modulus, minus_pivot) = (prime.get(), prime.get() - row[block][lane]);
        let reciprocal = (1 << SHIFT) / modulus;
        for other in below.chunks_exact_mut(row.len()) {
            let factor = other[block][lane];
            for (other, row) in other.iter_mut().zip(&*row).skip(block) {
                let scaled = plus(prime, [0_u32; N], minus_pivot, other);
                let mut sums = plus(prime, scaled, factor, row);
                for sum in &mut sums {
                    // Barrett's reduction, without the wide product that any sum would need.
                    let rest = *sum - ((*sum * reciprocal) >> SHIFT) * modulus;
                    *sum = rest.min(rest.wrapping_sub(modulus));
                }
                *other = sums;
            }
        }
        Some(())
    }
}

/// Long rows. With `delay`, a row is reduced only when its turn comes.
struct Normalized {
    prime: Prime,
    delay: bool,
}

impl Step for Normalized {
    #[inline(always)]
    fn clear<const N: usize>(&self, row: &mut [[u32; N]], below: &mut [[u32; N]]) -> Option<()> {
        let prime = self.prime;
        for block in &mut *row {
            *block = kernel::reduce_all(prime, *block);
        }
        let (block, lane) = leading(row)?;
        let scale = prime.neg(prime.inverse(row[block][lane]));
        let rest = row[block..].as_flattened_mut();
        for word in rest {
            *word = prime.mul(scale, *word);
        }
        for other in below.chunks_exact_mut(row.len()) {
            let factor = prime.reduce(other[block][lane]);
            let (other, row) = (&mut other[block..], &row[block..]);
            if !self.delay {
                kernel::add_scaled(prime, other.as_flattened_mut(), factor, row.as_flattened());
                continue;
            }
            for (other, row) in other.iter_mut().zip(row) {
                *other = plus(prime, *other, factor, row);
            }
        }
        Some(())
    }
}
