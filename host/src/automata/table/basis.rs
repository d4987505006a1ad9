//! Choosing few upper rows that generate all the others (section 4.4.1).
//!
//! A row *covers* a pair of columns if it has a 1 in the first and a 0 in the second. Some rows are
//! a basis exactly if they cover every pair that any upper row covers (Lemma 4.30).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use learnlet_core::bits;

use super::alternating::Meets;
use super::{Basis, minimum};
use crate::automata::Limit;
use crate::bits::BitSet;

/// The numbers of the rows of a minimal basis, in order. A column is the set of rows with a 1 in it.
pub(super) fn choose(basis: Basis, columns: &[BitSet], rows: usize) -> Result<Vec<usize>, Limit> {
    let mut matrix = Matrix { rows: vec![BitSet::with_room(columns.len()); rows], columns };
    for (index, column) in columns.iter().enumerate() {
        column.iter().for_each(|row| matrix.rows[row].insert(index));
    }
    match basis {
        Basis::Pruned => Ok(matrix.prune(BitSet::full(rows))),
        Basis::Cover => Ok(matrix.prune(matrix.cover())),
        Basis::Minimum => minimum::basis(columns, rows, matrix.prune(matrix.cover())),
    }
}

struct Matrix<'a> {
    rows: Vec<BitSet>,
    columns: &'a [BitSet],
}

impl Matrix<'_> {
    /// Johnson's greedy cover. A row's gain only falls, so an old gain bounds the new one.
    fn cover(&self) -> BitSet {
        let width = self.columns.len();
        // A column's meet holds the columns with which it is not yet a covered pair.
        let mut meets = Meets::of(width, []);
        let mut queue: BinaryHeap<_> = (self.rows.iter().map(BitSet::count).enumerate())
            .map(|(row, ones)| (ones * (width - ones), Reverse(row)))
            .collect();
        let (mut chosen, mut zeros) = (BitSet::new(), BitSet::full(width));
        while let Some((_, Reverse(row))) = queue.pop() {
            bits::fill_first(zeros.words_mut(), width);
            zeros -= &self.rows[row];
            let uncovered = |column| crate::bits::count_common(meets.get(column), zeros.words());
            let entry = (self.rows[row].iter().map(uncovered).sum(), Reverse(row));
            if entry.0 == 0 {
                continue;
            }
            if queue.peek().is_some_and(|&next| next > entry) {
                queue.push(entry);
            } else {
                chosen.insert(row);
                meets.add(self.rows[row].words());
            }
        }
        chosen
    }

    /// Drops, first to last, each row of a basis that the remaining ones generate.
    fn prune(&self, mut kept: BitSet) -> Vec<usize> {
        let mut excess = BitSet::full(self.columns.len());
        for row in kept.iter().collect_vec() {
            kept.remove(row);
            let own = &self.rows[row];
            let generated = own.iter().all(|column| {
                bits::fill_first(excess.words_mut(), self.columns.len());
                excess -= own;
                let others = self.columns[column].iter().filter(|&other| kept.contains(other));
                others.for_each(|other| excess &= &self.rows[other]);
                excess.is_empty()
            });
            kept.assign(row, !generated);
        }
        kept.iter().collect()
    }
}
