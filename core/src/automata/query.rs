//! What learners and the systems that they ask have in common.

use core::convert::Infallible;

use super::Symbol;
use crate::storage::Full;

/// A system that answers queries about instances `X`, by default words: the MEMBER oracle.
pub trait Membership<X: ?Sized = [Symbol]> {
    /// What it says: whether it accepts, a value in a field, or its outputs.
    type Answer;
    /// Why it may say nothing: a fault, a spent budget, an interruption.
    type Error;

    /// Asks about one instance. A system with a state is reset first.
    fn query(&mut self, instance: &X) -> Result<Self::Answer, Self::Error>;

    /// The same as [`query`](Self::query), with a hint: many queries share the first `cut`
    /// symbols, and many share the rest. A simulated system can reuse its work on either part.
    #[inline]
    fn query_split(&mut self, instance: &X, _cut: usize) -> Result<Self::Answer, Self::Error> {
        self.query(instance)
    }

    /// The same as [`query`](Self::query), with a hint: this is one of very many random tests, and
    /// unlikely to be asked again. A cache need not keep its answer.
    #[inline]
    fn query_once(&mut self, instance: &X) -> Result<Self::Answer, Self::Error> {
        self.query(instance)
    }

    /// What has reached the system so far. Zero, unless this is a counter or wraps one.
    fn cost(&self) -> Cost {
        Cost::default()
    }
}

/// A function of words is a system that never fails.
impl<A, F: FnMut(&[Symbol]) -> A> Membership for F {
    type Answer = A;
    type Error = Infallible;

    #[inline]
    fn query(&mut self, word: &[Symbol]) -> Result<A, Infallible> {
        Ok(self(word))
    }
}

/// How much a system was asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Cost {
    /// Queries, each of which is one reset.
    pub queries: u64,
    /// Inputs, over all the queries.
    pub symbols: u64,
}

impl core::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            queries: self.queries.saturating_add(other.queries),
            symbols: self.symbols.saturating_add(other.symbols),
        }
    }
}

impl core::ops::Sub for Cost {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            queries: self.queries.saturating_sub(earlier.queries),
            symbols: self.symbols.saturating_sub(earlier.symbols),
        }
    }
}

/// An active learner of a system `M`. The caller owns the loop: it starts the learner, looks for
/// a word on which the hypothesis is wrong, and refines until it finds none.
pub trait Learner<M: Membership + ?Sized> {
    /// What is learned.
    type Hypothesis: ?Sized;

    /// Asks until there is a first hypothesis.
    fn start(&mut self, system: &mut M) -> Result<(), Error<M::Error>>;

    /// The last complete hypothesis, also after an error. It is trivial before the start.
    fn hypothesis(&self) -> &Self::Hypothesis;

    /// Asks until there is a better hypothesis than the one that `counterexample` refutes.
    fn refine(&mut self, system: &mut M, counterexample: &[Symbol]) -> Result<(), Error<M::Error>>;

    /// Says that the oracle found no counterexample, and returns whether learning is over.
    ///
    /// It always is, unless the learner was set up to have a second automaton judged.
    fn confirm(&mut self, _system: &mut M) -> Result<bool, Error<M::Error>> {
        Ok(true)
    }
}

/// Work was refused because something would grow past a stated limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("the limit of {limit} {what} was reached")]
pub struct Limit {
    /// What was counted.
    pub what: Counted,
    /// How many are allowed.
    pub limit: usize,
}

impl Limit {
    /// A limit on the states that are learned, built or visited.
    pub const fn states(limit: usize) -> Self {
        Self { what: Counted::States, limit }
    }

    /// A limit that callers cannot raise, on what is named in the plural: `"monomials"`.
    pub const fn fixed(what: &'static str, limit: usize) -> Self {
        Self { what: Counted::Other(what), limit }
    }
}

/// What a [`Limit`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Counted {
    /// The states of an automaton.
    States,
    /// The columns of an observation table.
    Columns,
    /// Something else, named in the plural.
    Other(&'static str),
}

impl core::fmt::Display for Counted {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(match self {
            Self::States => "states",
            Self::Columns => "columns",
            Self::Other(name) => name,
        })
    }
}

/// Why learning stopped early. `E` is the error of the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<E = Infallible> {
    /// The system gave no answer.
    #[error(transparent)]
    System(E),
    /// The learner's storage is full.
    #[error("the learner's table is full")]
    Full,
    /// The learner or an oracle met a stated limit.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The hypothesis and the system agree on the word that was given as a counterexample.
    #[error("the hypothesis and the system agree on the counterexample")]
    NotACounterexample,
    /// A counterexample has a symbol outside the alphabet.
    #[error("the counterexample has input number {}, which is not in the alphabet", .0.0)]
    UnknownSymbol(Symbol),
    /// No deterministic system gives the answers that were seen.
    #[error("the system's answers contradict each other")]
    Contradiction,
}

impl<E> Error<E> {
    /// The learner's own error, or else the system's.
    pub fn without_system(self) -> Result<Error, E> {
        Ok(match self {
            Self::System(error) => return Err(error),
            Self::Full => Error::Full,
            Self::Limit(limit) => Error::Limit(limit),
            Self::NotACounterexample => Error::NotACounterexample,
            Self::UnknownSymbol(symbol) => Error::UnknownSymbol(symbol),
            Self::Contradiction => Error::Contradiction,
        })
    }
}

impl<E> From<Full> for Error<E> {
    fn from(Full: Full) -> Self {
        Self::Full
    }
}
