//! Equivalence without determinising: the antichains of De Wulf, Doyen, Henzinger and Raskin.

use std::borrow::Cow;

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::difference::Trail;
use super::{Acceptor, Nfa};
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
        search.visit(side, demands.each_ref().map(|own| own.choices(own.nfa.initial())), None)?;
    }
    let mut done = 0;
    while let Some((side, [first, second])) = search.nodes.get(done).cloned() {
        let [of_left, of_right] = &sides[side];
        if of_left.is_met(&first) && of_right.is_met(&second) {
            return Some(Some(search.trail.word(done)));
        }
        for symbol in Symbol::all(left.inputs()) {
            let choices = [of_left.after(&first, symbol), of_right.after(&second, symbol)];
            search.visit(side, choices, Some((done, symbol)))?;
        }
        done += 1;
        (done <= budget).then_some(())?;
    }
    Some(None)
}

#[derive(Default)]
struct Search {
    /// Which inclusion is to be refuted, and what remains of its two demands.
    nodes: Vec<(usize, [Remainder; 2])>,
    trail: Trail,
    /// The nodes that differ in their sets alone.
    comparable: FxHashMap<(usize, [Option<StateId>; 2]), Vec<usize>>,
    steps: usize,
}

impl Search {
    /// Adds each pair of choices, unless an earlier node asks for no more.
    fn visit(
        &mut self,
        side: usize,
        choices: [Vec<Remainder>; 2],
        step: Option<(usize, Symbol)>,
    ) -> Option<()> {
        for (first, second) in iproduct!(&choices[0], &choices[1]) {
            let rivals = self.comparable.entry((side, [first.run, second.run])).or_default();
            let easier = rivals.iter().position(|&rival| {
                let [own_first, own_second] = &self.nodes[rival].1;
                own_first.all.is_subset(&first.all) && own_second.all.is_subset(&second.all)
            });
            self.steps = self.steps.checked_sub(8 + easier.unwrap_or(rivals.len()))?;
            if easier.is_none() {
                rivals.push(self.nodes.len());
                self.nodes.push((side, [first.clone(), second.clone()]));
                self.trail.push(step);
            }
        }
        Some(())
    }
}
