//! Rows cut into blocks of one length, which the compiler keeps in registers.

use learnlet_core::field::kernel::Sum;

use super::{MatrixView, Prime};

const CACHE_LINE: usize = 64;

/// Copies some rows to `buffer`, each as `count` blocks from the word `start` on, padded with
/// zeros. The blocks are aligned, so that loading one never takes two cache lines.
#[inline(always)]
pub(super) fn pack<'a, const LANES: usize>(
    buffer: &'a mut Vec<u32>,
    matrix: MatrixView,
    start: usize,
    count: usize,
) -> &'a mut [[u32; LANES]] {
    let length = matrix.rows() * count * LANES;
    buffer.resize(length + CACHE_LINE / size_of::<u32>(), 0);
    let skip = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u32>();
    let blocks = buffer[skip..][..length].as_chunks_mut().0;
    for (blocks, row) in blocks.chunks_exact_mut(count).zip(matrix.iter()) {
        for (index, block) in blocks.iter_mut().enumerate() {
            let words = &row[start + index * LANES..];
            *block = words.first_chunk().copied().unwrap_or_else(|| padded(words));
        }
    }
    blocks
}

/// Copies a block to a row, from the word `start` on, as far as the row goes.
#[inline(always)]
pub(super) fn unpack<const LANES: usize>(block: [u32; LANES], row: &mut [u32], start: usize) {
    let words = &mut row[start..];
    match words.first_chunk_mut() {
        Some(whole) => *whole = block,
        None => words.copy_from_slice(&block[..words.len()]),
    }
}

fn padded<const LANES: usize>(words: &[u32]) -> [u32; LANES] {
    let mut block = [0; LANES];
    block[..words.len()].copy_from_slice(words);
    block
}

/// `sums + factor × block`, not reduced.
#[inline(always)]
pub(super) fn plus<S: Sum, const LANES: usize>(
    prime: Prime,
    mut sums: [S; LANES],
    factor: u32,
    block: &[u32; LANES],
) -> [S; LANES] {
    for lane in 0..LANES {
        sums[lane] = sums[lane].plus(prime, factor, block[lane]);
    }
    sums
}

/// `a + b` over GF(2).
#[inline(always)]
pub(super) fn xor<const LANES: usize>(mut a: [u32; LANES], b: &[u32; LANES]) -> [u32; LANES] {
    for lane in 0..LANES {
        a[lane] ^= b[lane];
    }
    a
}

/// Fills `sums` with the sum over GF(2) of each subset of `rows`, by the subset's bits.
#[inline(always)]
pub(super) fn subset_sums<const LANES: usize>(rows: &[[u32; LANES]], sums: &mut [[u32; LANES]]) {
    for (bit, row) in rows.iter().enumerate() {
        let (without, with) = sums.split_at_mut(1 << bit);
        for (with, without) in with.iter_mut().zip(without) {
            *with = xor(*without, row);
        }
    }
}
