//! The subset construction, in either direction, carried out as far as it is needed.

use indexmap::IndexSet;
use learnlet_core::bits;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Dfa;
use super::any::View;
use super::masks::Masks;
use crate::automata::{Limit, StateId, Symbol};

/// The most words of sets and transitions that one construction keeps.
const MAX_WORDS: usize = 64 << 20;
const UNKNOWN: StateId = StateId(u32::MAX);

/// The end at which a word is begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    /// A set holds the states that a prefix leads to. An AFA has no such sets.
    Forwards,
    /// A set holds the states that accept a suffix (or for a UFA, that reject it).
    Backwards,
}

/// A DFA for the language of an automaton, or for its reverse, whose states are sets of the
/// automaton's. A transition is worked out when it is first taken.
#[derive(Clone, Debug)]
pub(super) struct Subsets<'a> {
    automaton: View<'a>,
    direction: Direction,
    masks: Option<Masks>,
    inputs: usize,
    sets: IndexSet<SmallVec<[u32; 4]>, FxBuildHasher>,
    accepting: Vec<bool>,
    next: Vec<StateId>,
    scratch: Vec<u32>,
    /// How many sets the memory allowed can hold.
    room: usize,
}

impl<'a> Subsets<'a> {
    pub(super) fn new(automaton: View<'a>, direction: Direction) -> Self {
        let mut start = vec![0; bits::words_for(automaton.states())];
        match (automaton, direction) {
            (View::Dfa(_), Direction::Forwards) => bits::set(&mut start, 0),
            (View::Dfa(dfa), Direction::Backwards) => {
                select(&mut start, dfa.states, |state| dfa.is_accepting(state));
            }
            (View::Nfa(nfa) | View::Ufa(nfa), Direction::Forwards) => nfa.start(&mut start),
            (View::Nfa(nfa) | View::Ufa(nfa), _) => bits::copy(&mut start, nfa.accepting),
            (View::Afa(afa), Direction::Backwards) => bits::copy(&mut start, afa.accepting),
            (View::Afa(_), Direction::Forwards) => unreachable!("an AFA is read backwards"),
        }
        let mut subsets = Self {
            automaton,
            direction,
            masks: Masks::new(automaton, direction),
            inputs: automaton.inputs(),
            sets: IndexSet::default(),
            accepting: Vec::new(),
            next: Vec::new(),
            room: MAX_WORDS / (1 + start.len() + automaton.inputs()),
            scratch: start,
        };
        subsets.intern();
        subsets
    }

    /// The number of sets that have been met.
    pub(super) fn len(&self) -> usize {
        self.sets.len()
    }

    /// Fails if more than `limit` sets have been met, or fewer that fill the memory allowed.
    #[inline]
    pub(super) fn check(&self, limit: usize) -> Result<(), Limit> {
        let limit = limit.min(self.room);
        if self.len() > limit { Err(Limit::states(limit)) } else { Ok(()) }
    }

    /// The set that a state stands for.
    pub(super) fn set(&self, state: StateId) -> &[u32] {
        &self.sets[state.index()]
    }

    /// The state for one more set, which need not be reachable.
    pub(super) fn insert(&mut self, set: &[u32]) -> StateId {
        bits::copy(&mut self.scratch, set);
        self.intern()
    }

    #[inline]
    pub(super) fn is_accepting(&self, state: StateId) -> bool {
        self.accepting[state.index()]
    }

    #[inline]
    pub(super) fn next(&mut self, state: StateId, symbol: Symbol) -> StateId {
        match self.next[state.index() * self.inputs + symbol.index()] {
            UNKNOWN => self.work_out(state, symbol),
            known => known,
        }
    }

    /// The state after `word`, unless the word leaves the alphabet or meets over `limit` sets.
    #[inline]
    pub(super) fn run<'w>(
        &mut self,
        word: impl Iterator<Item = &'w Symbol>,
        limit: usize,
    ) -> Option<StateId> {
        let (inputs, mut table, mut state) = (self.inputs, &self.next[..], StateId::START);
        for &symbol in word {
            let known = (symbol.index() < inputs)
                .then(|| table[state.index() * inputs + symbol.index()])?;
            if known == UNKNOWN {
                state = self.work_out(state, symbol);
                self.check(limit).ok()?;
                table = &self.next;
            } else {
                state = known;
            }
        }
        Some(state)
    }

    #[cold]
    fn work_out(&mut self, state: StateId, symbol: Symbol) -> StateId {
        self.step(state, symbol);
        let next = self.intern();
        self.next[state.index() * self.inputs + symbol.index()] = next;
        next
    }

    /// The whole DFA.
    pub(super) fn explore(&mut self, limit: usize) -> Result<Dfa, Limit> {
        let mut done = 0;
        while done < self.len() {
            for symbol in Symbol::all(self.inputs) {
                self.next(StateId::at(done), symbol);
                self.check(limit)?;
            }
            done += 1;
        }
        let next = |state: StateId, symbol: Symbol| {
            self.next[state.index() * self.inputs + symbol.index()]
        };
        Ok(Dfa::from_fn(self.inputs, self.len(), |state| self.is_accepting(state), next))
    }

    /// Puts the successor of a set in the scratch.
    fn step(&mut self, state: StateId, symbol: Symbol) {
        let (set, next) = (&self.sets[state.index()][..], &mut self.scratch[..]);
        if let Some(masks) = &self.masks {
            return masks.step(set, symbol, next);
        }
        let has = |state: &StateId| bits::get(set, state.index());
        match (self.automaton, self.direction) {
            (View::Dfa(dfa), Direction::Forwards) => {
                next.fill(0);
                let targets =
                    bits::ones(set).filter_map(|from| dfa.next(StateId::at(from), symbol));
                targets.for_each(|to| bits::set(next, to.index()));
            }
            (View::Dfa(dfa), Direction::Backwards) => {
                select(next, dfa.states, |from| dfa.next(from, symbol).iter().any(has));
            }
            (View::Nfa(nfa) | View::Ufa(nfa), Direction::Forwards) => nfa.step(set, symbol, next),
            (View::Nfa(nfa) | View::Ufa(nfa), Direction::Backwards) => {
                select(next, nfa.states, |from| nfa.successors(from, symbol).iter().any(has));
            }
            (View::Afa(afa), _) => afa.step_back(set, symbol, next),
        }
    }

    /// The state for the set in the scratch.
    fn intern(&mut self) -> StateId {
        let set = &self.scratch[..];
        if let Some(known) = self.sets.get_index_of(set) {
            return StateId::at(known);
        }
        let has = |state: &StateId| bits::get(set, state.index());
        let found = match (self.automaton, self.direction) {
            (View::Dfa(dfa), Direction::Forwards) => {
                bits::ones(set).any(|state| dfa.is_accepting(StateId::at(state)))
            }
            (View::Dfa(_), Direction::Backwards) => has(&StateId::START),
            (View::Nfa(nfa) | View::Ufa(nfa), Direction::Forwards) => nfa.accepts_in(set),
            (View::Nfa(nfa) | View::Ufa(nfa), Direction::Backwards) => {
                nfa.initial().iter().any(has)
            }
            (View::Afa(afa), _) => afa.accepts_from(set),
        };
        self.accepting.push(found != matches!(self.automaton, View::Ufa(_)));
        self.next.extend(std::iter::repeat_n(UNKNOWN, self.inputs));
        self.sets.insert(SmallVec::from_slice(set));
        StateId::at(self.len() - 1)
    }
}

/// Makes `set` those of the `states` that are `chosen`.
#[inline]
fn select(set: &mut [u32], states: usize, chosen: impl Fn(StateId) -> bool) {
    for (word, first) in set.iter_mut().zip((0..states).step_by(bits::WORD_BITS)) {
        let members = (first..states.min(first + bits::WORD_BITS)).rev();
        *word = members.fold(0, |word, state| word << 1 | u32::from(chosen(StateId::at(state))));
    }
}
