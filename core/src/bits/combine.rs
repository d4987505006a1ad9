//! Changing one row by another.

/// `target |= source`.
#[inline]
pub fn or_assign(target: &mut [u32], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
}

/// `target ^= source`: addition over GF(2).
#[inline]
pub fn xor_assign(target: &mut [u32], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target ^= source);
}

/// `target &= !source`.
#[inline]
pub fn and_not_assign(target: &mut [u32], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target &= !source);
}

/// `target &= source`.
#[inline]
pub fn and_assign(target: &mut [u32], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target &= source);
    clear_from(target, source.len());
}

/// `target = source`.
#[inline]
pub fn copy(target: &mut [u32], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target = *source);
    clear_from(target, source.len());
}

#[inline]
fn clear_from(row: &mut [u32], word: usize) {
    if let Some(rest @ [_, ..]) = row.get_mut(word..) {
        rest.fill(0);
    }
}
