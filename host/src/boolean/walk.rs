//! One level of the search for unseen patterns: a depth-first walk over their starts.
//!
//! At a start that lacks only the last literal, the rows that show it are struck from the literals
//! that could follow. A handful of rows usually witness all of them, so a level costs little more
//! for a million rows than for a thousand.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use learnlet_core::bits::{self, WORD_BITS};

use super::columns::Columns;
use super::domain::Missing;
use super::patterns::Patterns;
use super::trie::{Node, Trie};
use super::unseen::{MAX_CLAUSES, Unseen};
use super::{Domain, Literal, Variable};
use crate::bits::BitSet;

const HEAD_WORDS: usize = 64;
/// The number of rows that are struck before the literals left over are looked up one by one.
const STRIKES: usize = 32;

/// A set of the head's rows.
type HeadRows = [u32; HEAD_WORDS];

/// The first rows, which settle nearly every pattern, laid out to stay in the cache.
pub struct Head {
    /// The literals that patterns are made of.
    literals: BitSet,
    /// For each literal, its rows.
    columns: Vec<HeadRows>,
    /// For each row, its literals.
    rows: Vec<u32>,
}

impl Head {
    pub fn new(domain: &Domain, all: &Columns, missing: Missing) -> Self {
        let mut literals = BitSet::with_room(2 * domain.row_bits());
        let stride = literals.words().len();
        let mut columns = vec![[0; HEAD_WORDS]; 2 * domain.row_bits()];
        let mut rows = vec![0; stride * WORD_BITS * all.all().words().len().min(HEAD_WORDS)];
        for literal in (0..domain.variables().len()).flat_map(|v| domain.literals(v, missing)) {
            literals.insert(literal.index());
            bits::copy(&mut columns[literal.index()], all.with(literal).words());
            for row in bits::ones(&columns[literal.index()]) {
                bits::set(bits::row_mut(&mut rows, stride, row), literal.index());
            }
        }
        Self { literals, columns, rows }
    }
}

/// A walk below one first literal.
pub struct Walk<'a> {
    search: &'a Unseen,
    domain: &'a Domain,
    width: usize,
    /// The number of clauses that all walks have found.
    clauses: &'a AtomicUsize,
    start: Vec<Literal>,
    /// The nodes of the trie whose literals are all in `start`.
    inside: Vec<Node>,
    /// `None` until some start is long enough.
    found: Option<Patterns>,
}

impl<'a> Walk<'a> {
    pub fn new(search: &'a Unseen, width: usize, clauses: &'a AtomicUsize) -> Self {
        let (domain, inside) = (search.examples.domain(), vec![Trie::ROOT]);
        Self { search, domain, width, clauses, start: Vec::new(), inside, found: None }
    }

    /// The branches of this level. Width 1 has a single one, with no first literal.
    pub fn first_literals(&self) -> Vec<Option<Literal>> {
        if self.width == 1 {
            return vec![None];
        }
        self.open_at_root().iter().map(|index| Some(Literal::from_index(index))).collect()
    }

    /// The branch's unseen patterns, or `None` if it has nothing of this width to try.
    pub fn run(mut self, first: Option<Literal>) -> Option<Patterns> {
        let mut open = self.open_at_root();
        let mut deeper = vec![0; open.words().len() * self.width];
        let mut rows = [0; HEAD_WORDS];
        bits::copy(&mut rows, self.search.columns.all().words());
        match first {
            Some(first) => self.extend(first, open.words(), &rows, &mut deeper),
            None => self.finish(open.words_mut(), &rows),
        }
        self.found
    }

    fn open_at_root(&self) -> BitSet {
        let mut open = self.search.head.literals.clone();
        self.search.trie.endings(Trie::ROOT).iter().for_each(|unseen| open.remove(unseen.index()));
        open
    }

    /// Walks on from the start with `literal` added. `open` holds the literals that may follow the
    /// start: those of later variables that complete no shorter unseen pattern.
    fn extend(&mut self, literal: Literal, open: &[u32], rows: &HeadRows, deeper: &mut [u32]) {
        let Unseen { head, trie, missing, .. } = self.search;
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

        if next.iter().any(|&word| word != 0) && self.clauses.load(Relaxed) <= MAX_CLAUSES {
            let mut rows = *rows;
            bits::and_assign(&mut rows, &head.columns[literal.index()]);
            self.start.push(literal);
            if self.start.len() + 1 == self.width {
                self.finish(next, &rows);
            } else {
                for index in bits::ones(next) {
                    self.extend(Literal::from_index(index), next, &rows, deeper);
                }
            }
            self.start.pop();
        }
        self.inside.truncate(outer);
    }

    /// Finds the literals of `open` that no row shows together with the start.
    #[inline]
    fn finish(&mut self, open: &mut [u32], rows: &HeadRows) {
        let Unseen { head, columns, .. } = self.search;
        let found = self.found.get_or_insert_default();
        for row in bits::ones(rows).take(STRIKES) {
            let shown = bits::row(&head.rows, open.len(), row);
            let left = open.iter_mut().zip(shown).fold(0, |left, (open, shown)| {
                *open &= !shown;
                left | *open
            });
            if left == 0 {
                return;
            }
        }
        let before = found.len();
        for last in bits::ones(open).filter(|&last| !bits::intersects(rows, &head.columns[last])) {
            self.start.push(Literal::from_index(last));
            if !columns.any_from(HEAD_WORDS, &self.start) {
                found.push(&self.start);
            }
            self.start.pop();
        }
        if found.len() > before {
            self.clauses.fetch_add(found.len() - before, Relaxed);
        }
    }
}
