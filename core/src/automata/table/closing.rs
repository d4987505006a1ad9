//! The loop that all table learners share: Algorithm 3.

use super::ObservationTable;
use crate::automata::{Error, Membership, StateId, Symbol};
use crate::storage::{Full, Memory};

/// What sets one table learner apart: which rows the upper rows generate (Definition 4.6), and
/// which automaton a closed table stands for.
pub trait Closure<S: Memory> {
    /// Takes stock of the upper rows, whose columns have changed.
    fn begin(&mut self, table: &ObservationTable<S>) -> Result<(), Full>;

    /// A lower row that the upper rows do not generate, if there is one. It becomes the next upper
    /// row before the next call. More upper rows generate no less, so no row needs a second look.
    fn open_row(&mut self, table: &ObservationTable<S>) -> Result<Option<(StateId, Symbol)>, Full>;

    /// Makes the automaton of a closed table. If that fails, the last one stays.
    fn conclude<E>(&mut self, table: &ObservationTable<S>) -> Result<(), Error<E>>;

    /// Whether the last automaton accepts `word`.
    fn accepts(&self, word: &[Symbol]) -> bool;
}

impl<S: Memory> ObservationTable<S> {
    /// Asks and adds upper rows until the table is closed, and has the automaton made. After an
    /// error, another call goes on from there.
    pub fn close<M>(
        &mut self,
        system: &mut M,
        closure: &mut impl Closure<S>,
    ) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        if self.closed {
            return Ok(());
        }
        self.complete(system)?;
        closure.begin(self)?;
        while let Some((state, symbol)) = closure.open_row(self)? {
            self.promote(state, symbol)?;
            self.complete(system)?;
        }
        closure.conclude(self)?;
        self.closed = true;
        Ok(())
    }

    /// Adds all the suffixes of a counterexample (Maler and Pnueli), and closes the table again.
    pub fn refine<M>(
        &mut self,
        system: &mut M,
        closure: &mut impl Closure<S>,
        counterexample: &[Symbol],
    ) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        self.verify(system, closure.accepts(counterexample), counterexample)?;
        self.extend(system, closure, counterexample)
    }

    /// As [`refine`](Self::refine), for a word on which some automaton of this table is wrong.
    pub fn extend<M>(
        &mut self,
        system: &mut M,
        closure: &mut impl Closure<S>,
        word: &[Symbol],
    ) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        self.add_suffixes(word)?;
        if self.closed {
            // The word is a column, and there the automata repeat the system (Claim 4.27).
            return Err(Error::Contradiction);
        }
        self.close(system, closure)
    }

    /// The system's answer to a word, which must be over the alphabet and refute the `prediction`.
    pub fn verify<M>(
        &self,
        system: &mut M,
        prediction: bool,
        word: &[Symbol],
    ) -> Result<bool, Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        if let Some(&unknown) = word.iter().find(|symbol| symbol.index() >= self.inputs()) {
            return Err(Error::UnknownSymbol(unknown));
        }
        let answer = system.query(word).map_err(Error::System)?;
        if answer == prediction { Err(Error::NotACounterexample) } else { Ok(answer) }
    }
}
