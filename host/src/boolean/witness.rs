//! Looking through all the rows for the few patterns that the first rows leave open.

use learnlet_core::bits::{self, WORD_BITS};

use super::Literal;
use super::evidence::Evidence;
use super::patterns::Patterns;
use crate::bits::BitSet;

/// The number of words of a column that are combined between two chances to stop early.
const BLOCK: usize = 64;

/// What a walk finds.
#[derive(Default)]
pub(super) struct Branch {
    pub unseen: Patterns,
    /// The rows that alone show some pattern, if the search looks for second witnesses.
    pub lone_rows: BitSet,
}

/// Counts the witnesses of one start with each of several last literals.
#[derive(Default)]
pub(super) struct Witnesses {
    /// The literals that need a witness.
    open: BitSet,
    /// Those of them that need two.
    spared: BitSet,
    /// For each of the others, the one that it has.
    first: Vec<usize>,
}

impl Witnesses {
    /// Adds to `branch` the patterns of `start` and a literal of `open` that no row shows, and the
    /// rows that alone show one.
    pub(super) fn settle(
        &mut self,
        evidence: &Evidence,
        start: &mut Vec<Literal>,
        open: &[u32],
        branch: &mut Branch,
    ) {
        self.open = BitSet::from_words(open);
        self.spared = if evidence.witnesses > 1 { self.open.clone() } else { BitSet::new() };
        self.first.resize(open.len() * WORD_BITS, 0);

        let all = evidence.columns.all().words();
        for offset in (0..all.len()).step_by(BLOCK) {
            let literals = self.open.count();
            if literals == 0 {
                return;
            }
            let block = &mut [0; BLOCK][..BLOCK.min(all.len() - offset)];
            bits::copy(block, &all[offset..]);
            for &literal in &*start {
                bits::and_assign(block, &evidence.columns.with(literal).words()[offset..]);
            }
            // Rare values leave many literals open but have few rows, so rows are then the shorter way.
            if literals > 4 && bits::count(block) * open.len() * 4 < literals * (block.len() + 32) {
                self.by_rows(evidence, block, offset);
            } else {
                self.by_columns(evidence, block, offset);
            }
        }

        for last in &self.open {
            if evidence.witnesses > 1 && !self.spared.contains(last) {
                branch.lone_rows.insert(self.first[last]);
            } else {
                start.push(Literal::from_index(last));
                branch.unseen.push(start);
                start.pop();
            }
        }
    }

    fn by_columns(&mut self, evidence: &Evidence, block: &[u32], offset: usize) {
        for literal in &self.open.clone() {
            let column = &evidence.columns.with(Literal::from_index(literal)).words()[offset..];
            if bits::intersects(block, column) {
                let rows = bits::ones(block).filter(|&row| bits::get(column, row)).take(2);
                rows.for_each(|row| self.count(literal, offset * WORD_BITS + row));
            }
        }
    }

    fn by_rows(&mut self, evidence: &Evidence, block: &[u32], offset: usize) {
        for row in bits::ones(block).map(|row| offset * WORD_BITS + row) {
            let halves: &[u16] = bytemuck::must_cast_slice(evidence.examples.row(row));
            for (word, &half) in (0..self.open.words().len()).zip(halves) {
                for bit in bits::ones(&[self.open.words()[word] & literals_of(half)]) {
                    self.count(word * WORD_BITS + bit, row);
                }
            }
        }
    }

    fn count(&mut self, literal: usize, row: usize) {
        if self.spared.contains(literal) {
            self.spared.remove(literal);
            self.first[literal] = row;
        } else {
            self.open.remove(literal);
        }
    }
}

/// The set of the literals that 16 bits satisfy, by [`Literal::index`].
#[inline]
fn literals_of(bits: u16) -> u32 {
    let steps = [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)];
    let spread =
        steps.into_iter().fold(u32::from(bits), |x, (shift, mask)| (x | x << shift) & mask);
    spread << 1 | spread ^ 0x5555_5555
}
