//! Closure for AFAs: a row is generated if it is a union of intersections of others.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use learnlet_core::bits;
use multiversion::multiversion;
use rustc_hash::FxBuildHasher;

use super::{Basis, Table, basis};
use crate::automata::lists::Lists;
use crate::automata::{Acceptor, Afa, Limit, StateId, Symbol};
use crate::bits::BitSet;

/// For each column v, the intersection of the rows with a 1 there: ⟦M(v)⟧ of Definition 4.15.
#[derive(Debug, Default)]
pub(super) struct Meets {
    stride: usize,
    words: Vec<u32>,
}

impl Meets {
    pub(super) fn of<'r>(columns: usize, rows: impl IntoIterator<Item = &'r [u32]>) -> Self {
        let everything = BitSet::full(columns);
        let stride = everything.words().len();
        let mut meets = Self { stride, words: everything.words().repeat(columns) };
        rows.into_iter().for_each(|row| meets.add(row));
        meets
    }

    #[inline]
    pub(super) fn get(&self, column: usize) -> &[u32] {
        bits::row(&self.words, self.stride, column)
    }

    pub(super) fn add(&mut self, row: &[u32]) {
        narrow(self, row);
    }

    /// Whether the rows so far generate `row`, which is then the union of its columns' meets.
    pub(super) fn generate(&self, row: &[u32]) -> bool {
        meets_are_within(self, row)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn narrow(meets: &mut Meets, row: &[u32]) {
    for column in bits::ones(row) {
        let meet = bits::row_mut(&mut meets.words, meets.stride, column);
        meet.iter_mut().zip(row).for_each(|(meet, word)| *meet &= word);
    }
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn meets_are_within(meets: &Meets, row: &[u32]) -> bool {
    // Nearly every test passes, so a test without an early exit is the faster one.
    for column in bits::ones(row) {
        if meets.get(column).iter().zip(row).fold(0, |excess, (meet, word)| excess | meet & !word)
            != 0
        {
            return false;
        }
    }
    true
}

/// A-closedness and its AFA (Definition 4.17).
#[derive(Debug)]
pub(super) struct Alternating {
    basis: Basis,
    meets: Meets,
    /// How many lower rows have been looked at.
    seen: usize,
}

impl Alternating {
    pub(super) fn new(basis: Basis) -> Self {
        Self { basis, meets: Meets::default(), seen: 0 }
    }

    pub(super) fn begin(&mut self, table: &Table) {
        let upper = StateId::all(table.states()).map(|state| table.upper(state));
        (self.meets, self.seen) = (Meets::of(table.columns(), upper), 0);
    }

    /// The first such row, in the order in which they came.
    pub(super) fn open_row(&mut self, table: &Table) -> Option<(StateId, Symbol)> {
        let step =
            |row: usize| (StateId::at(row / table.inputs()), Symbol((row % table.inputs()) as u16));
        let mut steps =
            (self.seen..table.states() * table.inputs()).map(step).inspect(|_| self.seen += 1);
        let open =
            steps.find(|&(state, symbol)| !self.meets.generate(table.lower(state, symbol)))?;
        self.meets.add(table.lower(open.0, open.1));
        Some(open)
    }

    pub(super) fn conclude(&self, table: &Table) -> Result<(Acceptor, Vec<StateId>), Limit> {
        let upper = StateId::all(table.states()).collect_vec();
        let chosen = basis::choose(self.basis, &Columns::of(table, &upper).distinct, upper.len())?;
        let basis = chosen.into_iter().map(StateId::at).collect_vec();
        Ok((automaton(table, &basis), basis))
    }
}

/// The columns of some upper rows, as sets of those rows' places.
struct Columns {
    distinct: Vec<BitSet>,
    /// Which of them each column of the table is.
    numbers: Vec<usize>,
}

impl Columns {
    fn of(table: &Table, states: &[StateId]) -> Self {
        let mut columns = vec![BitSet::with_room(states.len()); table.columns()];
        for (place, &state) in states.iter().enumerate() {
            bits::ones(table.upper(state)).for_each(|column| columns[column].insert(place));
        }
        let mut distinct = IndexSet::<_, FxBuildHasher>::default();
        let numbers = columns.into_iter().map(|column| distinct.insert_full(column).0).collect();
        Self { distinct: distinct.into_iter().collect(), numbers }
    }
}

/// The AFA whose states are a basis of a closed table. A column's monomial is the states with a 1
/// there, and a row's formula is the monomials of its ones, less those that contain another.
pub(super) fn automaton(table: &Table, basis: &[StateId]) -> Acceptor {
    let Columns { distinct, numbers } = Columns::of(table, basis);
    let by_size =
        (0..distinct.len()).sorted_by_cached_key(|&number| distinct[number].count()).collect_vec();
    let mut column_of = vec![0; distinct.len()];
    numbers.iter().enumerate().for_each(|(column, &number)| column_of[number] = column);
    // The columns whose monomials contain a column's own are its meet.
    let meets = Meets::of(table.columns(), basis.iter().map(|&state| table.upper(state)));

    let mut used = IndexSet::<usize, FxBuildHasher>::default();
    let (mut formulas, mut left, mut formula) = (Lists::new(), Vec::new(), Vec::new());
    let lower =
        iproduct!(basis, Symbol::all(table.inputs())).map(|(&from, a)| table.lower(from, a));
    for row in [table.upper(StateId::START)].into_iter().chain(lower) {
        row.clone_into(&mut left);
        for &number in &by_size {
            if bits::get(&left, column_of[number]) {
                bits::and_not_assign(&mut left, meets.get(column_of[number]));
                formula.push(used.insert_full(number).0 as u32);
            }
        }
        formula.sort_unstable();
        formulas.push(formula.drain(..));
    }
    let monomials = used.iter().map(|&number| distinct[number].iter().map(|state| state as u32));
    let accepting = basis.iter().map(|&state| bits::get(table.upper(state), 0));
    Afa::from_lists(table.inputs(), accepting, formulas, monomials.collect()).into()
}
