//! Rows turned on their side, so that one instruction tests a literal on many of them.

use itertools::Itertools;
use learnlet_core::bits::WORD_BITS;
use smallvec::SmallVec;

use super::{Domain, Examples, Literal, Variable};
use crate::bits::BitSet;

/// For each literal, the rows of which it is true.
pub(super) struct Columns {
    /// By [`Literal::index`]. No pattern has a category's bit at 0, so those are empty.
    rows_with: Vec<BitSet>,
    all: BitSet,
}

impl Columns {
    pub(super) fn new(examples: &Examples) -> Self {
        let (domain, all) = (examples.domain(), BitSet::full(examples.len()));
        let mut ones = vec![BitSet::with_room(examples.len()); domain.row_bits()];
        for (block, rows) in examples.rows().chunks(WORD_BITS).into_iter().enumerate() {
            let rows: SmallVec<[&[u32]; WORD_BITS]> = rows.collect();
            for (word, columns) in ones.chunks_mut(WORD_BITS).enumerate() {
                let square = std::array::from_fn(|row| rows.get(row).map_or(0, |row| row[word]));
                for (column, bits) in columns.iter_mut().zip(transposed(square)) {
                    column.words_mut()[block] = bits;
                }
            }
        }
        let rows_with = ones.into_iter().enumerate().flat_map(|(bit, ones)| {
            let mut zeros = BitSet::new();
            if domain.variables()[domain.owner(Literal::new(bit, false))].0 == Variable::Bit {
                zeros |= &all;
                zeros -= &ones;
            }
            [zeros, ones]
        });
        Self { rows_with: rows_with.collect(), all }
    }

    /// Every row.
    pub(super) fn all(&self) -> &BitSet {
        &self.all
    }

    /// The rows of which `literal` is true.
    pub(super) fn with(&self, literal: Literal) -> &BitSet {
        &self.rows_with[literal.index()]
    }

    /// Makes `rows` the rows that show `pattern`.
    pub(super) fn find(&self, pattern: &[Literal], rows: &mut BitSet) {
        rows.clone_from(pattern.first().map_or(&self.all, |&first| self.with(first)));
        pattern.iter().skip(1).for_each(|&literal| *rows &= self.with(literal));
    }

    /// The rows that give some category no value, or several.
    pub(super) fn invalid(&self, domain: &Domain) -> BitSet {
        let mut invalid = BitSet::new();
        for (_, bits) in domain.variables().iter().filter(|(kind, _)| *kind != Variable::Bit) {
            let mut without = self.all.clone();
            for with in bits.clone().map(|bit| self.with(Literal::new(bit, true))) {
                let mut again = with.clone();
                again -= &without;
                invalid |= &again;
                without -= with;
            }
            invalid |= &without;
        }
        invalid
    }
}

/// Mirrors a square of bits, by swapping ever smaller blocks across its diagonal.
fn transposed(mut square: [u32; WORD_BITS]) -> [u32; WORD_BITS] {
    let masks = [0x0000_FFFF, 0x00FF_00FF, 0x0F0F_0F0F, 0x3333_3333, 0x5555_5555];
    for (size, mask) in [16, 8, 4, 2, 1].into_iter().zip(masks) {
        for pair in square.chunks_exact_mut(2 * size) {
            let (upper, lower) = pair.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swap = (*upper >> size ^ *lower) & mask;
                *upper ^= swap << size;
                *lower ^= swap;
            }
        }
    }
    square
}
