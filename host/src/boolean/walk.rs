//! One level of the search for unseen patterns: a depth-first walk over their starts.
//!
//! At a start that lacks only the last literal, each literal that could follow needs a witness. The
//! first few hundred rows nearly always have one, so a level costs little more for a million rows
//! than for a thousand.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use learnlet_core::bits;

use super::domain::Missing;
use super::head::{HEAD_WORDS, HeadRows};

use super::evidence::Evidence;
use super::trie::{Node, Trie};
use super::witness::{Branch, Witnesses};
use super::{Domain, Literal, Variable};
use crate::bits::BitSet;

/// With more words of literals than this, it pays to strike off those of `STRIKES` whole rows first.
const NARROW_WORDS: usize = 4;
const STRIKES: usize = 32;

/// A walk below one first literal.
pub(super) struct Walk<'a> {
    evidence: &'a Evidence,
    domain: &'a Domain,
    width: usize,
    /// The number of clauses that all walks together may still find.
    room: &'a AtomicIsize,
    start: Vec<Literal>,
    /// The nodes of the trie whose literals are all in `start`.
    inside: Vec<Node>,
    witnesses: Witnesses,
    /// `None` until some start is long enough.
    found: Option<Branch>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(evidence: &'a Evidence, width: usize, room: &'a AtomicIsize) -> Self {
        let (domain, inside) = (evidence.examples.domain(), vec![Trie::ROOT]);
        let (start, witnesses) = (Vec::new(), Witnesses::default());
        Self { evidence, domain, width, room, start, inside, witnesses, found: None }
    }

    /// The branches of this level. Width 1 has a single one, with no first literal.
    pub(super) fn first_literals(&self) -> Vec<Option<Literal>> {
        if self.width == 1 {
            return vec![None];
        }
        self.open_at_root().iter().map(|index| Some(Literal::from_index(index))).collect()
    }

    /// What the branch holds, or `None` if it has nothing of this width to try.
    pub(super) fn run(mut self, first: Option<Literal>) -> Option<Branch> {
        let mut open = self.open_at_root();
        let mut deeper = vec![0; open.words().len() * (self.width + 1)];
        let mut rows = [0; HEAD_WORDS];
        bits::copy(&mut rows, self.evidence.columns.all().words());
        match first {
            Some(first) => self.extend(first, open.words(), &rows, &mut deeper),
            None => self.finish(open.words_mut(), &rows, &mut deeper),
        }
        self.found
    }

    fn open_at_root(&self) -> BitSet {
        let mut open = self.evidence.head.literals.clone();
        self.evidence
            .trie
            .endings(Trie::ROOT)
            .iter()
            .for_each(|unseen| open.remove(unseen.index()));
        open
    }

    /// Walks on from the start with `literal` added. `open` holds the literals that may follow the
    /// start: those of later variables that complete no shorter unseen pattern.
    fn extend(&mut self, literal: Literal, open: &[u32], rows: &HeadRows, deeper: &mut [u32]) {
        let Evidence { head, trie, missing, .. } = self.evidence;
        let (kind, own_bits) = &self.domain.variables()[self.domain.owner(literal)];
        // A value that the start implies narrows nothing, so no smallest pattern has both.
        let may_be_unknown = *missing == Missing::Unknown
            && matches!(kind, Variable::Category { missing: true, .. });
        let mut own_literals = 2 * own_bits.start..2 * own_bits.end;
        if !may_be_unknown
            && !own_literals.any(|one| one != literal.index() && bits::get(open, one))
        {
            return;
        }

        let (next, deeper) = deeper.split_at_mut(open.len());
        bits::fill_first(next, 2 * own_bits.end);
        next.iter_mut().zip(open).for_each(|(next, open)| *next = open & !*next);
        let outer = self.inside.len();
        for index in 0..outer {
            if let Some(node) = trie.child(self.inside[index], literal) {
                trie.endings(node).iter().for_each(|ending| bits::clear(next, ending.index()));
                self.inside.push(node);
            }
        }

        if next.iter().any(|&word| word != 0) && self.room.load(Relaxed) >= 0 {
            let mut rows = *rows;
            bits::and_assign(&mut rows, &head.columns[literal.index()]);
            self.start.push(literal);
            if self.start.len() + 1 == self.width {
                self.finish(next, &rows, deeper);
            } else {
                // Dense rows show nearly every pair, so most of the last two steps can be spared.
                let doubtful = &mut [0; NARROW_WORDS];
                let is_pair = self.start.len() + 2 == self.width;
                let sifts = is_pair && next.len() <= NARROW_WORDS && self.found.is_some();
                if sifts {
                    head.doubtful(next, &rows, self.evidence.witnesses, doubtful);
                }
                for index in bits::ones(if sifts { doubtful } else { next }) {
                    self.extend(Literal::from_index(index), next, &rows, deeper);
                }
            }
            self.start.pop();
        }
        self.inside.truncate(outer);
    }

    /// Finds the literals of `open` that too few rows show together with the start.
    #[inline]
    fn finish(&mut self, open: &mut [u32], rows: &HeadRows, deeper: &mut [u32]) {
        let scratch = &mut deeper[..open.len()];
        if open.len() > NARROW_WORDS {
            self.strike(open, rows, scratch);
        }
        let Evidence { ref head, witnesses, .. } = *self.evidence;
        let found = self.found.get_or_insert_default();
        let mut is_settled = true;
        for last in bits::ones(open) {
            if !head.shows(rows, last, witnesses) {
                if std::mem::take(&mut is_settled) {
                    scratch.fill(0);
                }
                bits::set(scratch, last);
            }
        }
        if !is_settled {
            let before = found.unseen.len();
            self.witnesses.settle(self.evidence, &mut self.start, scratch, found);
            self.room.fetch_sub((found.unseen.len() - before) as isize, Relaxed);
        }
    }

    /// Removes from `open` the literals that the first of `rows` witness often enough.
    fn strike(&self, open: &mut [u32], rows: &HeadRows, spared: &mut [u32]) {
        // `spared` holds the literals that stay open after their next witness.
        bits::copy(spared, if self.evidence.witnesses > 1 { open } else { &[] });
        for row in bits::ones(rows).take(STRIKES) {
            let shown = bits::row(&self.evidence.head.rows, open.len(), row);
            let mut left = 0;
            for ((open, spared), shown) in open.iter_mut().zip(&mut *spared).zip(shown) {
                *open &= *spared | !shown;
                *spared &= !shown;
                left |= *open;
            }
            if left == 0 {
                break;
            }
        }
    }
}
