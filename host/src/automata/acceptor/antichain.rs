//! Equivalence without determinising: the antichains of De Wulf, Doyen, Henzinger and Raskin.

use std::borrow::Cow;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::{Acceptor, Nfa};
use crate::automata::product::Trail;
use crate::automata::{StateId, Symbol, Word};
use crate::bits::BitSet;

/// How many words of sets may be made or compared for each state of the budget.
const WORK_PER_STATE: usize = 256;

/// A demand on a word: that some run of an NFA accepts it, or that none does.
struct Demand<'a> {
    nfa: Cow<'a, Nfa>,
    accepted: bool,
}

/// What remains of a demand after a prefix: one run's state, or else the set of all runs' states.
/// A smaller set asks for less.
#[derive(Clone)]
struct Remainder {
    run: Option<StateId>,
    all: BitSet,
}

impl<'a> Demand<'a> {
    /// That the automaton's verdict is `accepts`.
    fn new(automaton: &'a Acceptor, accepts: bool) -> Self {
        let (nfa, accepted) = match automaton {
            Acceptor::Dfa(dfa) if accepts => (Cow::Owned(dfa.to_nfa()), true),
            Acceptor::Dfa(dfa) => (Cow::Owned(dfa.complement().to_nfa()), true),
            Acceptor::Nfa(nfa) => (Cow::Borrowed(nfa), accepts),
            Acceptor::Ufa(ufa) => (Cow::Borrowed(ufa.complement()), !accepts),
            Acceptor::Afa(_) => unreachable!("an AFA is read backwards"),
        };
        Self { nfa, accepted }
    }

    /// The ways to go on, given the states that the runs reach.
    fn choices<'s>(&self, states: impl IntoIterator<Item = &'s StateId>) -> Vec<Remainder> {
        let states = states.into_iter();
        if self.accepted {
            states.map(|&state| Remainder { run: Some(state), all: BitSet::new() }).collect()
        } else {
            vec![Remainder { run: None, all: states.map(|state| state.index()).collect() }]
        }
    }

    fn after(&self, before: &Remainder, symbol: Symbol) -> Vec<Remainder> {
        let states = before.run.into_iter().chain(before.all.iter().map(StateId::at));
        self.choices(states.flat_map(|state| self.nfa.successors(state, symbol)))
    }

    fn is_met(&self, remainder: &Remainder) -> bool {
        remainder.run.is_none_or(|state| self.nfa.is_accepting(state))
            && !remainder.all.iter().any(|state| self.nfa.is_accepting(StateId::at(state)))
    }
}

/// The verdict on two automata that are no AFAs, or `None` if the budget runs out.
pub(super) fn difference(left: &Acceptor, right: &Acceptor, budget: usize) -> Option<Option<Word>> {
    // Both inclusions share one queue, so the first word that refutes either is a shortest one.
    let sides = [true, false].map(|side| [Demand::new(left, side), Demand::new(right, !side)]);
    let words = 1 + (left.states() + right.states()) / 32;
    let mut search =
        Search { steps: budget.saturating_mul(WORK_PER_STATE) / words, ..Search::default() };
    for (side, demands) in sides.iter().enumerate() {
        search.visit(
            side,
            demands.each_ref().map(|own| own.choices(own.nfa.initial())),
            0,
            None,
        )?;
    }
    let mut done = 0;
    while let Some(node) = search.nodes.get(done) {
        if !node.superseded {
            let Node { side, remainders: [first, second], depth, .. } = node.clone();
            let [of_left, of_right] = &sides[side];
            if of_left.is_met(&first) && of_right.is_met(&second) {
                return Some(Some(search.trail.word(done)));
            }
            for symbol in Symbol::all(left.inputs()) {
                let choices = [of_left.after(&first, symbol), of_right.after(&second, symbol)];
                search.visit(side, choices, depth + 1, Some((done, symbol)))?;
            }
        }
        done += 1;
        (search.nodes.len() <= budget).then_some(())?;
    }
    Some(None)
}

#[derive(Clone)]
struct Node {
    /// Which inclusion is to be refuted.
    side: usize,
    remainders: [Remainder; 2],
    depth: usize,
    /// Whether another node, no deeper, asks for less.
    superseded: bool,
}

impl Node {
    fn asks_no_more_than(&self, other: &Self) -> bool {
        self.remainders
            .iter()
            .zip(&other.remainders)
            .all(|(own, other)| own.all.is_subset(&other.all))
    }
}

#[derive(Default)]
struct Search {
    nodes: Vec<Node>,
    trail: Trail,
    /// Among the nodes that differ in their sets alone, those that ask for least.
    antichains: FxHashMap<(usize, [Option<StateId>; 2]), Vec<usize>>,
    steps: usize,
}

impl Search {
    /// Adds each pair of choices, unless an earlier node asks for no more.
    fn visit(
        &mut self,
        side: usize,
        choices: [Vec<Remainder>; 2],
        depth: usize,
        step: Option<(usize, Symbol)>,
    ) -> Option<()> {
        for (first, second) in iproduct!(&choices[0], &choices[1]) {
            let rivals = self.antichains.entry((side, [first.run, second.run])).or_default();
            self.steps = self.steps.checked_sub(8 + rivals.len())?;
            let node = Node {
                side,
                remainders: [first.clone(), second.clone()],
                depth,
                superseded: false,
            };
            if rivals.iter().any(|&rival| self.nodes[rival].asks_no_more_than(&node)) {
                continue;
            }
            for beaten in rivals
                .extract_if(.., |&mut rival| node.asks_no_more_than(&self.nodes[rival]))
                .collect_vec()
            {
                self.nodes[beaten].superseded = self.nodes[beaten].depth == depth;
            }
            rivals.push(self.nodes.len());
            self.nodes.push(node);
            self.trail.push(step);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::automata::MAX_STATES;
    use crate::theory::targets;

    /// On small automata another search always answers first, so this one is tried alone.
    #[test]
    fn antichains_agree_with_minimal_dfas_for_each_pair_of_classes() {
        let mut generator = crate::generator(1);
        let mut forms = || -> [Acceptor; 3] {
            let dfa = targets::rat2(&mut generator).to_dfa(MAX_STATES).unwrap();
            let (nfa, ufa) = (dfa.canonical_nfa(MAX_STATES), dfa.canonical_ufa(MAX_STATES));
            [dfa.into(), nfa.unwrap().into(), ufa.unwrap().into()]
        };
        for _ in 0..20 {
            let (own, other) = (forms(), forms());
            for others in [&own, &other] {
                let shortest = own[0].difference(&others[0], 0).unwrap().map(|word| word.len());
                for (left, right) in iproduct!(&own, others) {
                    let found = difference(left, right, MAX_STATES).unwrap();
                    assert!(found.iter().all(|word| left.accepts(word) != right.accepts(word)));
                    assert_eq!(found.map(|word| word.len()), shortest);
                }
            }
        }
    }
}
