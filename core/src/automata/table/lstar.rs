//! L* in a fixed amount of memory.

use super::{Capacity, Equality, ObservationTable, OneSuffix};
use crate::automata::acceptor::Dfa;
use crate::automata::{Error, Membership, Symbol};
use crate::storage::{Arena, Full};

/// Angluin's L*, with one suffix for each counterexample, in words that the caller owns.
///
/// Whatever fails, [`hypothesis`](Self::hypothesis) stays the last complete DFA. After an error of
/// the system, the same call can be made again.
#[derive(Debug)]
pub struct LStar<'a> {
    table: ObservationTable<Arena<'a>>,
    equality: Equality<Arena<'a>>,
    suffixes: OneSuffix,
}

impl<'a> LStar<'a> {
    /// A learner that has asked nothing. `memory` holds at least [`Capacity::words`].
    pub fn new(memory: &'a mut [u32], capacity: Capacity) -> Result<Self, Full> {
        let mut arena = Arena(memory);
        Ok(Self {
            table: ObservationTable::new(&mut arena, capacity)?,
            equality: Equality::new(&mut arena, capacity)?,
            suffixes: OneSuffix::SPARING,
        })
    }

    /// Asks until there is a first hypothesis.
    pub fn start<M>(&mut self, system: &mut M) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        self.table.close(system, &mut self.equality)
    }

    /// The last complete DFA. Before the start, it accepts nothing.
    pub fn hypothesis(&self) -> Dfa<'_> {
        self.equality.dfa()
    }

    /// Asks until the hypothesis is right about `counterexample`.
    pub fn refine<M>(
        &mut self,
        system: &mut M,
        counterexample: &[Symbol],
    ) -> Result<(), Error<M::Error>>
    where
        M: Membership<Answer = bool> + ?Sized,
    {
        self.suffixes.refine(&mut self.table, system, &mut self.equality, counterexample)
    }

    /// What has been observed.
    pub fn table(&self) -> &ObservationTable<Arena<'a>> {
        &self.table
    }
}
