//! Closure for NFAs and UFAs: a row is generated if it is a union, or an intersection, of others.

use std::mem;

use itertools::{Itertools, iproduct};
use learnlet_core::bits;

use super::Table;
use crate::automata::lists::Lists;
use crate::automata::{Acceptor, Nfa, StateId, Symbol};

/// A set of up to 256 generators, which is two to four vector registers.
type Block = [u32; 8];
const BLOCK_BITS: usize = 8 * bits::WORD_BITS;

/// N-closedness and its NFA (Definition 4.12). U-closedness is the same with every bit inverted.
#[derive(Debug, Default)]
pub(super) struct Primes {
    inverted: bool,
    columns: usize,
    /// The lower rows of the first `listed` upper ones that are still to be looked at, last first.
    pending: Vec<(StateId, Symbol)>,
    listed: usize,
    /// Upper rows whose unions give all the others.
    generators: Vec<StateId>,
    /// Their bits, row after row.
    rows: Vec<u32>,
    /// Their bits again: for each block of generators and each column, those that have a 1 there.
    holders: Vec<Block>,
    /// The row in question, its zeros, the generators within it, and their union.
    row: Vec<u32>,
    zeros: Vec<usize>,
    within: Vec<u32>,
    union: Vec<u32>,
}

impl Primes {
    pub(super) fn of_unions() -> Self {
        Self::default()
    }

    pub(super) fn of_intersections() -> Self {
        Self { inverted: true, ..Self::default() }
    }

    pub(super) fn begin(&mut self, table: &Table) {
        (self.columns, self.listed) = (table.columns(), 0);
        self.pending.clear();
        self.keep_primes(table, StateId::all(table.states()).collect());
    }

    /// Of the lower rows that came together, the smallest goes first. In the order of their words,
    /// composite rows would come before their parts, and could be exponentially many.
    pub(super) fn open_row(&mut self, table: &Table) -> Option<(StateId, Symbol)> {
        loop {
            if self.pending.is_empty() {
                let states = (mem::replace(&mut self.listed, table.states())..table.states())
                    .map(StateId::at);
                let rows = iproduct!(states, Symbol::all(table.inputs()));
                let size = |&(state, symbol): &_| self.size(table.lower(state, symbol));
                self.pending = rows.sorted_by_cached_key(size).rev().collect();
            }
            let (state, symbol) = self.pending.pop()?;
            if !self.offer(StateId::at(table.states()), table.lower(state, symbol)) {
                return Some((state, symbol));
            }
        }
    }

    pub(super) fn conclude(&mut self, table: &Table) -> (Acceptor, Vec<StateId>) {
        // A row that was added may have made an earlier one composite.
        self.keep_primes(table, self.generators.clone());
        let primes = self.generators.clone();
        let mut lists = Lists::new();
        let lower =
            iproduct!(&primes, Symbol::all(table.inputs())).map(|(&from, a)| table.lower(from, a));
        for row in [table.upper(StateId::START)].into_iter().chain(lower) {
            self.find_within(row);
            lists.push(bits::ones(&self.within).map(|prime| prime as u32));
        }
        let accepting =
            primes.iter().map(|&prime| bits::get(table.upper(prime), 0) != self.inverted);
        let nfa = Nfa::from_lists(table.inputs(), accepting, lists);
        (if self.inverted { nfa.complement().into() } else { nfa.into() }, primes)
    }

    /// Makes the generators those of `states` that are prime among them.
    fn keep_primes(&mut self, table: &Table, states: Vec<StateId>) {
        self.generators.clear();
        self.rows.clear();
        self.holders.clear();
        let size = |&state: &StateId| (self.size(table.upper(state)), state);
        for state in states.into_iter().sorted_by_cached_key(size) {
            self.offer(state, table.upper(state));
        }
    }

    /// The number of ones, which is smaller for a row's parts than for the row.
    fn size(&self, row: &[u32]) -> usize {
        let ones = crate::bits::count_common(row, row);
        if self.inverted { self.columns - ones } else { ones }
    }

    /// Whether `row` is a union of generators. If not, it becomes one.
    fn offer(&mut self, state: StateId, row: &[u32]) -> bool {
        self.find_within(row);
        self.union.clear();
        self.union.resize(self.row.len(), 0);
        for generator in bits::ones(&self.within) {
            bits::or_assign(&mut self.union, bits::row(&self.rows, self.row.len(), generator));
        }
        if self.union == self.row {
            return true;
        }
        let (block, place) =
            (self.generators.len() / BLOCK_BITS, self.generators.len() % BLOCK_BITS);
        self.holders.resize((block + 1) * self.columns, Block::default());
        for column in bits::ones(&self.row) {
            bits::set(&mut self.holders[block * self.columns + column], place);
        }
        self.generators.push(state);
        self.rows.extend(&self.row);
        false
    }

    /// Finds the generators within `row`: those that hold none of its zeros.
    fn find_within(&mut self, row: &[u32]) {
        let stride = bits::words_for(self.columns);
        self.row.resize(stride, 0);
        self.union.resize(stride, 0);
        let (ones, zeros) = (&mut self.row, &mut self.union);
        let (given, opposite) = if self.inverted { (zeros, ones) } else { (ones, zeros) };
        bits::copy(given, row);
        bits::fill_first(opposite, self.columns);
        bits::and_not_assign(opposite, row);
        self.zeros.clear();
        self.zeros.extend(bits::ones(&self.union));

        self.within.resize(self.holders.len() / self.columns * Block::default().len(), 0);
        bits::fill_first(&mut self.within, self.generators.len());
        let blocks = self.within.as_chunks_mut().0.iter_mut();
        for (within, holders) in blocks.zip(self.holders.chunks_exact(self.columns)) {
            let mut left: Block = *within;
            for columns in self.zeros.chunks(16) {
                columns
                    .iter()
                    .for_each(|&column| bits::and_not_assign(&mut left, &holders[column]));
                if left == Block::default() {
                    break;
                }
            }
            *within = left;
        }
    }
}
