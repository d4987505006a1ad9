//! The crossing sequences of a two-way DFA (Theorems 2 and 3).
//!
//! A crossing sequence lists the states in which the head passes the boundary between two symbols:
//! to the right at even places, and to the left at odd ones. On an accepted word its length is odd,
//! and no state passes twice in one direction.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use super::distances::trim;
use super::{Direction, Edge, Error, TwoWay};
use crate::automata::{Limit, Nfa, NfaBuilder, StateId, Symbol};

/// How many visits of a cell one construction may try.
const MAX_STEPS: usize = 1 << 22;

impl TwoWay {
    /// An unambiguous NFA for the same language, whose states are the crossing sequences that occur
    /// on accepted words (Theorem 2). With k reversals and n states, they are at most n^(k + 1).
    pub fn crossing_nfa(&self) -> Result<Nfa, Error> {
        let (accepting, edges) = self.crossings()?;
        let mut nfa = NfaBuilder::new(self.inputs());
        for &accepts in &accepting {
            nfa.add_state(accepts);
        }
        if !accepting.is_empty() {
            nfa.add_initial(StateId::START);
        }
        for Edge { from, symbol, to, .. } in edges {
            nfa.add_transition(StateId::at(from), symbol, StateId::at(to));
        }
        Ok(nfa.build())
    }

    /// The most reversals on any accepted word, or `None` if that is over `limit` or unbounded.
    pub fn reversal_bound(&self, limit: usize) -> Result<Option<usize>, Error> {
        let (accepting, edges) = self.crossings()?;
        // A longest path, by Bellman and Ford. It grows after a round for each state only on a cycle.
        let mut most = vec![0; accepting.len()];
        for _ in 0..=accepting.len() {
            let mut grew = false;
            for edge in &edges {
                let reversals = most[edge.from] + edge.weight as usize;
                if reversals > limit {
                    return Ok(None);
                }
                grew |= reversals > most[edge.to];
                most[edge.to] = most[edge.to].max(reversals);
            }
            if !grew {
                return Ok(Some(most.into_iter().max().unwrap_or(0)));
            }
        }
        Ok(None)
    }

    /// Which of the useful crossing sequences accept, from the start on, and the edges between
    /// them. An edge's weight is the number of reversals on its symbol.
    fn crossings(&self) -> Result<(Vec<bool>, Vec<Edge>), Limit> {
        let moves = iproduct!(StateId::all(self.states()), Symbol::all(self.inputs()))
            .filter_map(|(state, symbol)| self.next(state, symbol));
        let returns = moves.filter(|step| step.1 == Direction::Left).map(|step| step.0);
        let mut cell = Cell { automaton: self, returns: returns.unique().collect(), steps: 0 };

        let mut sequences = IndexSet::<_, FxBuildHasher>::from_iter([vec![StateId::START]]);
        let (mut edges, mut from) = (Vec::new(), 0);
        while let Some(left) = sequences.get_index(from).cloned() {
            for symbol in Symbol::all(self.inputs()) {
                for (right, weight) in cell.matches(&left, symbol)? {
                    edges.push(Edge { from, symbol, to: sequences.insert_full(right).0, weight });
                }
            }
            from += 1;
        }
        let accepts =
            |index: usize| matches!(sequences[index][..], [last] if self.is_accepting(last));
        let live = trim(sequences.len(), &mut edges, accepts);
        Ok((live.into_iter().map(accepts).collect(), edges))
    }
}

/// One square of the tape, seen apart from the others.
struct Cell<'a> {
    automaton: &'a TwoWay,
    /// The states in which the head can come from the right.
    returns: Vec<StateId>,
    steps: usize,
}

/// The head on a [`Cell`].
struct Visit<'a> {
    state: StateId,
    heading: Direction,
    /// The crossings at the left that are still to come.
    left: &'a [StateId],
    /// Those at the right so far.
    right: Vec<StateId>,
    reversals: u32,
}

impl Cell<'_> {
    /// The sequences that `left` right-matches on `symbol`, each with its number of reversals.
    fn matches(
        &mut self,
        left: &[StateId],
        symbol: Symbol,
    ) -> Result<Vec<(Vec<StateId>, u32)>, Limit> {
        let (state, heading, left) = (left[0], Direction::Right, &left[1..]);
        let mut visits = vec![Visit { state, heading, left, right: Vec::new(), reversals: 0 }];
        let mut found = Vec::new();
        while let Some(Visit { state, heading, left, mut right, reversals }) = visits.pop() {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return Err(Limit::fixed("steps in matching crossing sequences", MAX_STEPS));
            }
            let Some((next, direction)) = self.automaton.next(state, symbol) else { continue };
            let reversals = reversals + u32::from(direction != heading);
            match (direction, left) {
                (Direction::Left, &[gone, state, ref left @ ..]) if gone == next => {
                    visits.push(Visit { state, heading: Direction::Right, left, right, reversals });
                }
                (Direction::Right, _) if !right.iter().step_by(2).contains(&next) => {
                    right.push(next);
                    let is_new =
                        |state: &&StateId| !right.iter().skip(1).step_by(2).contains(*state);
                    visits.extend(self.returns.iter().filter(is_new).map(|&state| {
                        let right = [&right[..], &[state]].concat();
                        Visit { state, heading: Direction::Left, left, right, reversals }
                    }));
                    found.extend(left.is_empty().then_some((right, reversals)));
                }
                _ => {}
            }
        }
        Ok(found)
    }
}
