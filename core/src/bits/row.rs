//! Single bits of a row, and single rows of a matrix.

/// The number of bits in a word.
pub const WORD_BITS: usize = u32::BITS as usize;

/// The number of words that hold `bits` bits.
#[inline]
pub const fn words_for(bits: usize) -> usize {
    bits.div_ceil(WORD_BITS)
}

/// Whether bit `index` is set.
#[inline]
pub fn get(row: &[u32], index: usize) -> bool {
    row.get(index / WORD_BITS).is_some_and(|word| word >> (index % WORD_BITS) & 1 == 1)
}

/// Sets bit `index` to 1.
#[inline]
pub fn set(row: &mut [u32], index: usize) {
    assign(row, index, true);
}

/// Sets bit `index` to 0.
#[inline]
pub fn clear(row: &mut [u32], index: usize) {
    assign(row, index, false);
}

/// Sets bit `index` to `value`.
#[inline]
pub fn assign(row: &mut [u32], index: usize, value: bool) {
    if let Some(word) = row.get_mut(index / WORD_BITS) {
        let shift = index % WORD_BITS;
        *word = *word & !(1 << shift) | u32::from(value) << shift;
    }
}

/// Inverts bit `index`.
#[inline]
pub fn flip(row: &mut [u32], index: usize) {
    if let Some(word) = row.get_mut(index / WORD_BITS) {
        *word ^= 1 << (index % WORD_BITS);
    }
}

/// Sets the first `bits` bits, and clears the others.
#[inline]
pub fn fill_first(row: &mut [u32], mut bits: usize) {
    for word in row {
        *word = if bits < WORD_BITS { !(u32::MAX << bits) } else { u32::MAX };
        bits = bits.saturating_sub(WORD_BITS);
    }
}

/// Row `index` of a matrix whose rows are `stride` words each. Empty if there is no such row.
#[inline]
pub fn row(matrix: &[u32], stride: usize, index: usize) -> &[u32] {
    // A checked product would be a library call on an M0. One that wraps is still inside `matrix`.
    let rest = matrix.get(index.wrapping_mul(stride)..);
    rest.and_then(|rest| rest.get(..stride)).unwrap_or_default()
}

/// Like [`row`], for writing.
#[inline]
pub fn row_mut(matrix: &mut [u32], stride: usize, index: usize) -> &mut [u32] {
    let rest = matrix.get_mut(index.wrapping_mul(stride)..);
    rest.and_then(|rest| rest.get_mut(..stride)).unwrap_or_default()
}
