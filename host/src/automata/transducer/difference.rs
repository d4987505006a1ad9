//! Where two machines differ.

use rustc_hash::FxHashSet;

use super::Machine;
use crate::automata::product::{self, Classes, Step};
use crate::automata::{Equivalence, LearnerError, Limit, Membership, StateId, Word};

/// How many pairs of states a comparison may visit.
const MAX_PAIRS: usize = 1 << 24;

impl Machine {
    /// Up to `most` words whose last outputs differ while all earlier ones agree, shortest first.
    /// No two end in the same transition of both machines. There are none for equivalent machines.
    ///
    /// The machines must number their inputs and outputs alike. The first output of a Moore
    /// machine counts only against another Moore machine.
    pub fn differences(&self, other: &Self, most: usize) -> Result<Vec<Word>, Limit> {
        let start = StateId::START;
        if self.state_output(start).zip(other.state_output(start)).is_some_and(|(a, b)| a != b) {
            return Ok(vec![Word::new(); most.min(1)]);
        }
        // Further differences may lie behind pairs that the search for the first can skip.
        let (mut classes, mut seen) =
            (Classes::of_starts(), FxHashSet::from_iter([(start, start)]));
        product::search(self.inputs(), most, |from, input| {
            let (mine, theirs) = (self.step(from.0, input), other.step(from.1, input));
            let pair = (mine.next, theirs.next);
            if mine.output != theirs.output {
                return Ok(Step::Differs);
            } else if seen.len() > MAX_PAIRS {
                return Err(Limit::fixed("pairs of states", MAX_PAIRS));
            }
            let is_new = if most == 1 { classes.unite(pair) } else { seen.insert(pair) };
            Ok(if is_new { Step::New(pair) } else { Step::Known })
        })
    }
}

/// The exact equivalence oracle for a known machine. It gives a shortest counterexample.
#[derive(Clone, Copy, Debug)]
pub struct Exact<'a>(pub &'a Machine);

impl<M: Membership + ?Sized> Equivalence<Machine, M> for Exact<'_> {
    type Instance = Word;
    type Error = LearnerError<M::Error>;

    fn counterexample(
        &mut self,
        hypothesis: &Machine,
        _: &mut M,
    ) -> Result<Option<Word>, Self::Error> {
        Ok(hypothesis.differences(self.0, 1)?.pop())
    }
}
