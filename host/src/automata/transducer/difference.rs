//! Where two machines differ.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Machine;
use crate::automata::{Equivalence, LearnerError, Limit, Membership, StateId, Symbol, Word};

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
        // Each pair of states, with the pair and the input from which it was first reached.
        let mut pairs = IndexMap::<_, _, FxBuildHasher>::from_iter([((start, start), None)]);
        let mut found = Vec::new();
        let mut done = 0;
        while let Some((&(mine, theirs), _)) = pairs.get_index(done) {
            let rows = self.row(mine).iter().zip(other.row(theirs));
            for (input, (mine, theirs)) in Symbol::all(self.inputs()).zip(rows) {
                if mine.output == theirs.output {
                    pairs.entry((mine.next, theirs.next)).or_insert(Some((done, input)));
                } else if found.len() < most {
                    let back = std::iter::successors(Some((done, input)), |&(pair, _)| pairs[pair]);
                    let mut word: Word = back.map(|(_, input)| input).collect();
                    word.reverse();
                    found.push(word);
                }
            }
            if found.len() == most {
                break;
            } else if pairs.len() > MAX_PAIRS {
                return Err(Limit::fixed("pairs of states", MAX_PAIRS));
            }
            done += 1;
        }
        Ok(found)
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
