//! The excess-mass scan: the best k disjoint runs of a row of cells, in one pass.
//!
//! This is the dynamic programme of Müller and Sawitzki for the empirical excess mass (Lutter 2019,
//! Definition 5.19), cut into steps of one cell so that a device can spread it over many readings.
//! [`advance`] goes forwards and notes a [`Choice`] for each lane; [`runs`] reads the choices
//! backwards. [`level`](super::level) drives both over exact rational levels.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// What the scan maximises: a mass less the price of a width, and whatever rides along.
pub trait Excess: Copy + Ord {
    /// The excess of the empty set.
    const ZERO: Self;
    /// Less than any excess, even with a gap's added.
    const NEVER: Self;

    /// The excess of the union of two disjoint sets. The caller keeps sums in range.
    #[must_use]
    fn plus(self, other: Self) -> Self;
}

macro_rules! integer_excess {
    ($($integer:ty),*) => {$(
        impl Excess for $integer {
            const ZERO: Self = 0;
            const NEVER: Self = Self::MIN / 2;

            #[inline]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}
integer_excess!(i32, i64, i128);

/// The state of the scan for one number of runs: lane j allows j + 1 of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Lane<E>(
    /// The largest excess of a set that covers the latest cell, and of any set.
    [E; 2],
);

impl<E: Excess> Lane<E> {
    /// A lane before the first cell.
    pub const EMPTY: Self = Self([E::NEVER, E::ZERO]);

    /// The largest excess over the cells so far.
    pub fn best(&self) -> E {
        self.0[1]
    }
}

/// What one lane decided at one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choice(u8);

impl Choice {
    /// The best set that covers this cell starts a run at it.
    const STARTS: u8 = 1;
    /// The best set so far ends at this cell.
    const ENDS: u8 = 2;

    /// The choice as two bits, for packing.
    pub(crate) const fn to_bits(self) -> u8 {
        self.0
    }

    /// The choice in the low two bits.
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits & 3)
    }
}

/// Takes in one cell, and tells `note` each lane's choice, in the order of the lanes.
///
/// `gap` is the excess of the stretch between the previous cell and this one;
/// `cell` is that of the cell itself. Ties go to fewer runs.
#[inline]
pub fn advance<E: Excess>(lanes: &mut [Lane<E>], gap: E, cell: E, mut note: impl FnMut(Choice)) {
    let mut with_one_run_less = E::ZERO;
    for Lane([covering, best]) in lanes {
        let bridged = covering.plus(gap);
        let starts = with_one_run_less > bridged;
        *covering = if starts { with_one_run_less } else { bridged }.plus(cell);
        with_one_run_less = *best;
        let ends = *covering > *best;
        *best = if ends { *covering } else { *best };
        note(Choice(u8::from(starts) * Choice::STARTS + u8::from(ends) * Choice::ENDS));
    }
}

/// Walks the cells from last to first and tells which of them the best set covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trace {
    runs_left: usize,
    in_run: bool,
}

/// A covered cell's place in its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Covered {
    /// The run starts here. The trace meets this cell last.
    pub first: bool,
    /// The run ends here.
    pub last: bool,
}

impl Trace {
    /// A trace of the best set of at most `runs` runs, which needs as many lanes.
    pub(crate) const fn new(runs: usize) -> Self {
        Self { runs_left: runs, in_run: false }
    }

    /// Steps over one cell, given a way to look up a lane's choice at it.
    #[inline]
    pub(crate) fn back(&mut self, choice_of: impl FnOnce(usize) -> Choice) -> Option<Covered> {
        let lane = self.runs_left.checked_sub(1)?;
        let Choice(choice) = choice_of(lane);
        let last = !self.in_run;
        if last && choice & Choice::ENDS == 0 {
            return None;
        }
        let first = choice & Choice::STARTS != 0;
        self.in_run = !first;
        self.runs_left -= usize::from(first);
        Some(Covered { first, last })
    }
}

/// The runs of the best set, from right to left, as ranges of cells. `choices` holds all that
/// [`advance`] noted for that many `lanes`.
pub fn runs(choices: &[Choice], lanes: usize) -> impl Iterator<Item = Range<usize>> {
    let (mut trace, mut end) = (Trace::new(lanes), 0);
    choices.chunks_exact(lanes.max(1)).enumerate().rev().filter_map(move |(cell, choices)| {
        let covered = trace.back(|lane| choices.get(lane).copied().unwrap_or_default())?;
        if covered.last {
            end = cell + 1;
        }
        covered.first.then_some(cell..end)
    })
}
