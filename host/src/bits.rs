//! Sets of small numbers that own their bits and grow, over the core's [kernels](learnlet_core::bits).
//!
//! ```
//! use learnlet::bits::BitSet;
//!
//! let mut primes: BitSet = [2, 3, 5, 7, 1009].into_iter().collect();
//! primes &= &BitSet::full(6);
//! assert!(primes.iter().eq([2, 3, 5]));
//! ```

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{BitAndAssign, BitOrAssign, BitXorAssign, SubAssign};

use learnlet_core::bits::{self as kernels, Ones, WORD_BITS, words_for};
use multiversion::multiversion;
use smallvec::{SmallVec, smallvec};

/// A set of small numbers. Those below 128 need no allocation.
///
/// Equality, order and hash depend on the members alone, not on the room that the set has.
#[derive(Default)]
pub struct BitSet {
    words: SmallVec<[u32; 4]>,
}

impl BitSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The empty set, whose [`words`](Self::words) have room for the numbers below `bits`.
    pub fn with_room(bits: usize) -> Self {
        Self { words: smallvec![0; words_for(bits)] }
    }

    /// All the numbers below `bits`.
    pub fn full(bits: usize) -> Self {
        let mut set = Self::with_room(bits);
        kernels::fill_first(&mut set.words, bits);
        set
    }

    /// The set that a packed row holds.
    pub fn from_words(words: &[u32]) -> Self {
        Self { words: SmallVec::from_slice(words) }
    }

    /// The packed row, for the core's kernels.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The packed row, for the core's kernels to change. They cannot grow it.
    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    /// Whether `number` is a member.
    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        kernels::get(&self.words, number)
    }

    /// Adds a member.
    #[inline]
    pub(crate) fn insert(&mut self, number: usize) {
        self.grow(number / WORD_BITS + 1);
        kernels::set(&mut self.words, number);
    }

    /// Removes a member.
    #[inline]
    pub(crate) fn remove(&mut self, number: usize) {
        kernels::clear(&mut self.words, number);
    }

    /// Adds or removes a member.
    #[inline]
    pub fn assign(&mut self, number: usize, member: bool) {
        if member { self.insert(number) } else { self.remove(number) }
    }

    /// The number of members.
    pub fn count(&self) -> usize {
        self.count_common(self)
    }

    /// The number of members that both sets have.
    pub(crate) fn count_common(&self, other: &Self) -> usize {
        count_common(&self.words, &other.words)
    }

    /// Whether there is no member.
    #[inline]
    pub fn is_empty(&self) -> bool {
        kernels::is_zero(&self.words)
    }

    /// Whether `other` has every member of this set.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        kernels::is_subset(&self.words, &other.words)
    }

    /// Whether the sets share a member.
    #[inline]
    pub(crate) fn intersects(&self, other: &Self) -> bool {
        kernels::intersects(&self.words, &other.words)
    }

    /// The smallest member.
    #[inline]
    pub(crate) fn first(&self) -> Option<usize> {
        kernels::first_one(&self.words)
    }

    /// The members, from the smallest.
    #[inline]
    pub fn iter(&self) -> Ones<'_> {
        kernels::ones(&self.words)
    }

    #[inline]
    fn grow(&mut self, words: usize) {
        if words > self.words.len() {
            self.words.resize(words, 0);
        }
    }

    /// The words up to the last member.
    #[inline]
    fn trimmed(&self) -> &[u32] {
        let used = self.words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        &self.words[..used]
    }
}

/// The core's [`count_common`](kernels::count_common), with this processor's widest instructions.
#[multiversion(targets("x86_64+avx512vpopcntdq+avx512vl+popcnt", "x86_64+avx2+popcnt"))]
pub(crate) fn count_common(left: &[u32], right: &[u32]) -> usize {
    kernels::count_common(left, right)
}

impl Clone for BitSet {
    // `SmallVec` would clone word by word.
    fn clone(&self) -> Self {
        Self::from_words(&self.words)
    }

    fn clone_from(&mut self, source: &Self) {
        self.words.clear();
        self.words.extend_from_slice(&source.words);
    }
}

impl AsRef<[u32]> for BitSet {
    fn as_ref(&self) -> &[u32] {
        &self.words
    }
}

impl PartialEq for BitSet {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        kernels::equal(&self.words, &other.words)
    }
}

impl Eq for BitSet {}

impl Ord for BitSet {
    fn cmp(&self, other: &Self) -> Ordering {
        self.trimmed().cmp(other.trimmed())
    }
}

impl PartialOrd for BitSet {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for BitSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.trimmed().hash(state);
    }
}

impl fmt::Debug for BitSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

impl BitOrAssign<&Self> for BitSet {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        self.grow(other.words.len());
        kernels::or_assign(&mut self.words, &other.words);
    }
}

impl BitXorAssign<&Self> for BitSet {
    #[inline]
    fn bitxor_assign(&mut self, other: &Self) {
        self.grow(other.words.len());
        kernels::xor_assign(&mut self.words, &other.words);
    }
}

impl BitAndAssign<&Self> for BitSet {
    #[inline]
    fn bitand_assign(&mut self, other: &Self) {
        kernels::and_assign(&mut self.words, &other.words);
    }
}

impl SubAssign<&Self> for BitSet {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        kernels::and_not_assign(&mut self.words, &other.words);
    }
}

impl Extend<usize> for BitSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, numbers: I) {
        numbers.into_iter().for_each(|number| self.insert(number));
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut set = Self::new();
        set.extend(numbers);
        set
    }
}

impl<'a> IntoIterator for &'a BitSet {
    type Item = usize;
    type IntoIter = Ones<'a>;

    fn into_iter(self) -> Ones<'a> {
        self.iter()
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use super::*;

    #[test]
    fn room_is_no_part_of_a_sets_identity() {
        let small = BitSet::from_iter([1, 40]);
        let mut large = BitSet::with_room(1000);
        large |= &small;
        let hasher = RandomState::new();
        assert_eq!(small, large);
        assert_eq!(small.cmp(&large), Ordering::Equal);
        assert_eq!(hasher.hash_one(&small), hasher.hash_one(&large));
    }

    #[test]
    fn a_set_grows_to_hold_what_it_is_given() {
        let mut set = BitSet::full(3);
        set ^= &BitSet::from_iter([2, 500]);
        set -= &BitSet::from_iter([0]);
        assert_eq!((Vec::from_iter(&set), set.count()), (vec![1, 500], 2));
    }
}
