//! One column for each new state at most: Rivest and Schapire's use of a counterexample.

use super::{Equality, ObservationTable};
use crate::automata::{Error, Membership, StateId, Symbol};
use crate::storage::Memory;

/// Tables with fewer rows have no narrow columns.
const MANY_ROWS: usize = 1024;
/// A full column is worth its queries if it finds this many states. A narrow one finds one, and
/// may take an equivalence query.
const WORTHWHILE: usize = 16;

/// Refines a DFA's table by the one suffix of a counterexample that tells two equal rows apart.
#[derive(Clone, Copy, Debug)]
pub struct OneSuffix {
    sparing: bool,
    /// How many of the next columns are to be narrow.
    narrow: usize,
}

impl OneSuffix {
    /// Every column is asked of every row.
    pub const FULL: Self = Self { sparing: false, narrow: 0 };
    /// In a table of 1,024 rows or more, a column that finds fewer than 16 states is followed by 16
    /// narrow ones, which are asked only of the rows that they are known to tell apart.
    pub const SPARING: Self = Self { sparing: true, narrow: 0 };

    /// Adds columns until the DFA is right about `counterexample`.
    pub fn refine<S: Memory, M: Membership<Answer = bool> + ?Sized>(
        &mut self,
        table: &mut ObservationTable<S>,
        system: &mut M,
        equality: &mut Equality<S>,
        counterexample: &[Symbol],
    ) -> Result<(), Error<M::Error>> {
        let answer =
            table.verify(system, equality.dfa().accepts(counterexample), counterexample)?;
        table.close(system, equality)?;
        while equality.dfa().accepts(counterexample) != answer {
            let before = table.states();
            let (state, suffix) = breakpoint(table, system, equality, counterexample, answer)?;
            table.add_column(suffix, (self.narrow > 0).then_some(state))?;
            table.close(system, equality)?;
            let found = table.states().saturating_sub(before);
            if found == 0 {
                return Err(Error::Contradiction);
            }
            let large = table.states().saturating_mul(table.inputs()) >= MANY_ROWS;
            self.narrow = match self.narrow.checked_sub(1) {
                Some(left) => left,
                None if self.sparing && large && found < WORTHWHILE => WORTHWHILE,
                None => 0,
            };
        }
        Ok(())
    }
}

/// A state, and a suffix that tells its upper row from a lower row that equals it so far.
///
/// Replace the first `i` symbols of the word by the upper row that they lead to. For `i` = 0 the
/// system gives `answer`, and for the whole word it does not, so bisection finds a change.
fn breakpoint<'w, S: Memory, M: Membership<Answer = bool> + ?Sized>(
    table: &mut ObservationTable<S>,
    system: &mut M,
    equality: &Equality<S>,
    word: &'w [Symbol],
    answer: bool,
) -> Result<(StateId, &'w [Symbol]), Error<M::Error>> {
    let cut = |at: usize| {
        let split = word.split_at_checked(at);
        let found = split.and_then(|(prefix, suffix)| Some((equality.dfa().run(prefix)?, suffix)));
        found.ok_or(Error::Contradiction)
    };
    let (mut same, mut changed) = (0usize, word.len());
    while changed.abs_diff(same) > 1 {
        let middle = same.midpoint(changed);
        let (state, suffix) = cut(middle)?;
        if table.ask(system, state, suffix)? == answer {
            same = middle;
        } else {
            changed = middle;
        }
    }
    cut(changed)
}
