//! Monotone formulas over states.

use std::fmt;
use std::ops::{BitAnd, BitOr};

use itertools::{Itertools, iproduct};
use serde::Serialize;

use crate::automata::{Limit, StateId};

/// A monotone DNF in its one shortest form: no monomial contains another, and all are in order.
///
/// ```
/// use learnlet::automata::{Formula, StateId};
///
/// let [p, q] = [0, 1].map(|state| Formula::from(StateId(state)));
/// assert_eq!(p.clone() | p.clone() & q, p);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Formula(Vec<Vec<StateId>>);

impl Formula {
    /// The most monomials that [`dual`](Self::dual) builds.
    pub(crate) const MAX_MONOMIALS: usize = 10_000;

    /// The disjunction of these conjunctions of states.
    pub fn new(monomials: impl IntoIterator<Item = impl IntoIterator<Item = StateId>>) -> Self {
        let sets =
            monomials.into_iter().map(|states| states.into_iter().sorted().dedup().collect());
        let by_size = sets.sorted_by(|left: &Vec<_>, right| {
            left.len().cmp(&right.len()).then_with(|| left.cmp(right))
        });
        let mut kept: Vec<Vec<StateId>> = Vec::new();
        for monomial in by_size.dedup() {
            let mut shorter = kept.iter().take_while(|other| other.len() < monomial.len());
            if !shorter.any(|other| is_subset(other, &monomial)) {
                kept.push(monomial);
            }
        }
        Self(kept)
    }

    /// Some of these states must accept. With none, this is false.
    pub fn any(states: impl IntoIterator<Item = StateId>) -> Self {
        Self::new(states.into_iter().map(|state| [state]))
    }

    /// All of these states must accept. With none, this is true.
    pub fn all(states: impl IntoIterator<Item = StateId>) -> Self {
        Self::new([states])
    }

    /// The conjunctions, shortest first.
    pub fn monomials(&self) -> &[Vec<StateId>] {
        &self.0
    }

    /// The formula with "and" and "or" exchanged.
    pub(crate) fn dual(&self) -> Result<Self, Limit> {
        self.0.iter().try_fold(Self::all([]), |dual, monomial| {
            if dual.0.len() * monomial.len() > Self::MAX_MONOMIALS {
                return Err(Limit::fixed("monomials in a formula", Self::MAX_MONOMIALS));
            }
            Ok(dual & Self::any(monomial.iter().copied()))
        })
    }
}

/// Whether one ascending list is within another.
fn is_subset<T: Ord>(part: &[T], whole: &[T]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|member| whole.find(|&other| other >= member) == Some(member))
}

/// As in `s0 | s1 & s2`, `true` and `false`.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [] => f.write_str("false"),
            [only] if only.is_empty() => f.write_str("true"),
            monomials => {
                let names = monomials.iter().map(|states| {
                    states.iter().format_with(" & ", |state, f| f(&format_args!("s{}", state.0)))
                });
                write!(f, "{}", names.format(" | "))
            }
        }
    }
}

impl From<StateId> for Formula {
    fn from(state: StateId) -> Self {
        Self(vec![vec![state]])
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::new(self.0.into_iter().chain(other.0))
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::new(
            iproduct!(&self.0, &other.0).map(|(left, right)| left.iter().chain(right).copied()),
        )
    }
}
