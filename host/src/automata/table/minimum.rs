//! A minimum basis, by branch and bound. The problem is NP-hard (Angluin, Eisenstat and Fisman).

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use crate::automata::Limit;
use crate::bits::BitSet;

/// A set of upper rows.
type Rows = u128;

const MAX_ROWS: usize = Rows::BITS as usize;
/// The most sets that one search looks at.
const MAX_STEPS: usize = 200_000_000;

/// The fewest rows that cover every pair of columns; `known`, unless fewer do.
pub(super) fn basis(
    columns: &[BitSet],
    rows: usize,
    known: Vec<usize>,
) -> Result<Vec<usize>, Limit> {
    if rows > MAX_ROWS {
        return Err(Limit::fixed("upper rows for a minimum basis", MAX_ROWS));
    }
    let columns = columns.iter().map(set_of).collect_vec();
    // For each pair, the rows that cover it. A basis meets all of these sets.
    let pairs = iproduct!(&columns, &columns).map(|(first, second)| first & !second);
    let needs: FxHashSet<Rows> = pairs.filter(|&need| need != 0).collect();
    let mut search = Search { best: set_of(known), steps: MAX_STEPS };
    search.extend(0, needs.into_iter().collect())?;
    Ok((0..rows).filter(|row| search.best >> row & 1 == 1).collect())
}

fn set_of(rows: impl IntoIterator<Item = usize>) -> Rows {
    rows.into_iter().fold(0, |set, row| set | 1 << row)
}

struct Search {
    best: Rows,
    steps: usize,
}

impl Search {
    /// Tries the ways to add to `chosen` so that it meets all the `needs`.
    fn extend(&mut self, chosen: Rows, mut needs: Vec<Rows>) -> Result<(), Limit> {
        let limit = Limit::fixed("steps in the search for a minimum basis", MAX_STEPS);
        self.steps = self.steps.checked_sub(needs.len()).ok_or(limit)?;
        needs.sort_unstable_by_key(|&need| (need.count_ones(), need));
        needs.dedup();
        // Needs that share no row take a row each.
        let (_, more) = needs.iter().fold((0, 0), |(taken, count), need| {
            if taken & need == 0 { (taken | need, count + 1) } else { (taken, count) }
        });
        if chosen.count_ones() + more >= self.best.count_ones() {
            return Ok(());
        }
        let Some(&narrowest) = needs.first() else {
            self.best = chosen;
            return Ok(());
        };
        let mut tried: Rows = 0;
        for row in (0..MAX_ROWS).map(|row| 1 << row).filter(|row| narrowest & row != 0) {
            let unmet = needs.iter().filter(|&need| need & row == 0);
            self.extend(chosen | row, unmet.map(|need| need & !tried).collect())?;
            tried |= row;
        }
        Ok(())
    }
}
