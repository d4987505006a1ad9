//! Questions about one row or two.

use super::{WORD_BITS, first_one};

/// The number of words between two chances to stop early. A host does a block in two vector
/// instructions; on a microcontroller, blocks would only cost flash.
const BLOCK: usize = if cfg!(target_pointer_width = "64") { 8 } else { 1 };

/// Whether no bit is set.
#[inline]
pub fn is_zero(row: &[u32]) -> bool {
    !intersects(row, row)
}

/// Whether some bit is set in both rows.
#[inline]
pub fn intersects(left: &[u32], right: &[u32]) -> bool {
    any(left, right, |left, right| left & right)
}

/// Whether every bit of `part` is set in `whole`.
#[inline]
pub fn is_subset(part: &[u32], whole: &[u32]) -> bool {
    !any(part, whole, |part, whole| part & !whole) && is_zero(beyond(part, whole))
}

/// Whether the same bits are set in both rows.
#[inline]
pub fn equal(left: &[u32], right: &[u32]) -> bool {
    !any(left, right, |left, right| left ^ right)
        && is_zero(beyond(left, right))
        && is_zero(beyond(right, left))
}

/// The lowest bit in which the rows differ.
#[inline]
pub(crate) fn first_difference(left: &[u32], right: &[u32]) -> Option<usize> {
    let mut start = 0usize;
    for (left, right) in left.iter().zip(right) {
        if left != right {
            return Some(start | (left ^ right).trailing_zeros() as usize);
        }
        start = start.wrapping_add(WORD_BITS);
    }
    let rest = if left.len() > right.len() { beyond(left, right) } else { beyond(right, left) };
    first_one(rest).map(|index| start.wrapping_add(index))
}

/// The number of bits that are set.
#[inline]
pub fn count(row: &[u32]) -> usize {
    count_common(row, row)
}

/// The number of bits that are set in both rows.
#[inline]
pub fn count_common(left: &[u32], right: &[u32]) -> usize {
    let counts = left.iter().zip(right).map(|(left, right)| (left & right).count_ones());
    // Summing in 32 bits doubles the lanes of a vector. It holds for rows of up to 512 MiB.
    counts.fold(0, u32::wrapping_add) as usize
}

/// The inner product over GF(2): whether an odd number of bits are set in both rows.
#[inline]
pub fn dot(left: &[u32], right: &[u32]) -> bool {
    left.iter().zip(right).fold(0, |sum, (left, right)| sum ^ left & right).count_ones() & 1 == 1
}

/// Whether `combine` is nonzero anywhere in the words that both rows have.
#[inline(always)]
fn any(left: &[u32], right: &[u32], combine: impl Fn(u32, u32) -> u32) -> bool {
    let shared = left.len().min(right.len());
    let (left_blocks, left_rest) = left.get(..shared).unwrap_or_default().as_chunks::<BLOCK>();
    let (right_blocks, right_rest) = right.get(..shared).unwrap_or_default().as_chunks::<BLOCK>();
    left_blocks.iter().zip(right_blocks).any(|(left, right)| {
        left.iter().zip(right).fold(0, |found, (&left, &right)| found | combine(left, right)) != 0
    }) || left_rest.iter().zip(right_rest).any(|(&left, &right)| combine(left, right) != 0)
}

/// The words of `row` that `other` lacks.
#[inline]
fn beyond<'a>(row: &'a [u32], other: &[u32]) -> &'a [u32] {
    row.get(other.len()..).unwrap_or_default()
}
