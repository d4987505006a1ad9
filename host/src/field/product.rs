//! Products of whole matrices, a panel of columns at a time.

use learnlet_core::field::kernel::{self, Sum};
use multiversion::multiversion;

use super::blocks::{pack, plus, subset_sums, unpack, xor};
use super::{Error, Field, Matrix};

/// The product `left × right`: that of [`Matrix::product`], with each block loaded fewer times.
pub fn product(left: &Matrix, right: &Matrix) -> Result<Matrix, Error> {
    if left.columns() != right.rows() || left.field() != right.field() {
        return Err(Error::Shape);
    }
    let mut product = Matrix::zeros(left.field(), <_>::default(), left.rows(), right.columns())?;
    multiply(left, right, &mut product);
    Ok(product)
}

#[multiversion(targets = "simd")]
fn multiply(left: &Matrix, right: &Matrix, product: &mut Matrix) {
    let field = left.field();
    match (field.is_binary(), right.view().width()) {
        (true, ..=2) => four_russians::<2>(left, right, product),
        (true, ..=4) => four_russians::<4>(left, right, product),
        (true, _) => four_russians::<16>(left, right, product),
        _ if !field.prime().has_headroom(right.rows()) => tiles::<u64, 16>(left, right, product),
        _ => tiles::<u32, 16>(left, right, product),
    }
}

/// Over GF(2), looks up the sum of four rows at once (Arlazarov, Dinic, Kronrod and Faradzev).
/// The eight tables for a word of the left factor fit in the first cache.
#[inline(always)]
fn four_russians<const LANES: usize>(left: &Matrix, right: &Matrix, product: &mut Matrix) {
    let (mut panel, mut sums) = (Vec::new(), Vec::new());
    let mut tables = Aligned([[[0; LANES]; 16]; 8]);
    let left = left.view();
    for start in (0..right.view().width()).step_by(LANES) {
        let panel = pack::<LANES>(&mut panel, right.view(), start, 1);
        let sums = pack::<LANES>(&mut sums, product.view(), start, 1);
        for (word, rows) in panel.chunks(32).enumerate() {
            for (rows, table) in rows.chunks(4).zip(&mut tables.0) {
                subset_sums(rows, table);
            }
            for (sum, row) in sums.iter_mut().zip(left.iter()) {
                let (mut total, bits) = (*sum, row[word] as usize);
                for (nibble, table) in tables.0.iter().enumerate() {
                    total = xor(total, &table[bits >> (4 * nibble) & 15]);
                }
                *sum = total;
            }
        }
        for (row, &sum) in sums.iter().enumerate() {
            unpack(sum, product.row_mut(row), start);
        }
    }
}

#[repr(align(64))]
struct Aligned<T>(T);

/// Over an odd prime, sums a tile of four rows in registers, and reduces it once.
#[inline(always)]
fn tiles<S: Sum, const LANES: usize>(left: &Matrix, right: &Matrix, product: &mut Matrix) {
    let (prime, mut panel) = (left.field().prime(), Vec::new());
    for start in (0..right.columns()).step_by(LANES) {
        let panel = &*pack::<LANES>(&mut panel, right.view(), start, 1);
        for top in (0..left.rows()).step_by(4) {
            // Past the end, the last row stands in again.
            let rows = [0, 1, 2, 3].map(|row| (top + row).min(left.rows() - 1));
            let [a, b, c, d] = rows.map(|row| left.row(row));
            let mut sums = [[S::default(); LANES]; 4];
            for ((((block, &a), &b), &c), &d) in panel.iter().zip(a).zip(b).zip(c).zip(d) {
                // With this exit, the compiler vectorises across the lanes and not along the loop.
                assert!(a < prime.get(), "entries are scalars");
                sums[0] = plus(prime, sums[0], a, block);
                sums[1] = plus(prime, sums[1], b, block);
                sums[2] = plus(prime, sums[2], c, block);
                sums[3] = plus(prime, sums[3], d, block);
            }
            for (row, sums) in rows.into_iter().zip(sums) {
                unpack(kernel::reduce_all(prime, sums), product.row_mut(row), start);
            }
        }
    }
}
