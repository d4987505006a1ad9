//! Nondeterministic automata.

use itertools::{Itertools, iproduct};
use learnlet_core::automata::acceptor as view;
use learnlet_core::bits;

use super::subsets::{Direction, Subsets};
use super::{Dfa, Ufa};
use crate::automata::lists::Lists;
use crate::automata::{Limit, StateId, Symbol};

/// An NFA without empty transitions: it accepts a word if some run does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nfa {
    inputs: usize,
    states: usize,
    accepting: Vec<u32>,
    transitions: Lists,
}

impl Nfa {
    /// The NFA whose lists are laid out as the core's are.
    pub(crate) fn from_lists(
        inputs: usize,
        accepting: impl ExactSizeIterator<Item = bool>,
        transitions: Lists,
    ) -> Self {
        Self { inputs, states: accepting.len(), accepting: packed(accepting), transitions }
    }

    /// The core's runner for this automaton.
    #[inline]
    pub fn view(&self) -> view::Nfa<'_> {
        let Self { inputs, states, ref accepting, ref transitions } = *self;
        view::Nfa { inputs, states, accepting, transitions: transitions.view() }
    }

    /// The size of the alphabet.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The initial states, in order.
    pub fn initial(&self) -> &[StateId] {
        self.view().initial()
    }

    /// The states that one input may lead to, in order.
    #[inline]
    pub fn successors(&self, state: StateId, symbol: Symbol) -> &[StateId] {
        self.view().successors(state, symbol)
    }

    /// Whether a run that ends in `state` accepts.
    #[inline]
    pub fn is_accepting(&self, state: StateId) -> bool {
        bits::get(&self.accepting, state.index())
    }

    /// Whether `word` is in the language.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        super::any::accepts(view::Acceptor::Nfa(self.view()), word)
    }

    /// Every transition, state by state.
    pub fn transitions(&self) -> impl Iterator<Item = (StateId, Symbol, StateId)> {
        iproduct!(StateId::all(self.states), Symbol::all(self.inputs)).flat_map(|(from, symbol)| {
            self.successors(from, symbol).iter().map(move |&to| (from, symbol, to))
        })
    }

    /// Whether no word has two runs.
    pub(crate) fn is_deterministic(&self) -> bool {
        self.transitions.view().offsets.array_windows().all(|[start, end]| end - start <= 1)
    }

    /// The NFA for the words written backwards.
    pub fn reversed(&self) -> Self {
        let mut reversed = NfaBuilder::new(self.inputs);
        for state in StateId::all(self.states) {
            reversed.add_state(self.initial().binary_search(&state).is_ok());
            if self.is_accepting(state) {
                reversed.add_initial(state);
            }
        }
        self.transitions().for_each(|(from, symbol, to)| reversed.add_transition(to, symbol, from));
        reversed.build()
    }

    /// The DFA of the reachable sets of states, unless there are more than `limit`.
    pub fn determinized(&self, limit: usize) -> Result<Dfa, Limit> {
        Subsets::new(view::Acceptor::Nfa(self.view()), Direction::Forwards).explore(limit)
    }

    /// The UFA for all other words, which has the same transitions.
    pub fn complement(self) -> Ufa {
        Ufa { complement: self }
    }
}

impl From<view::Nfa<'_>> for Nfa {
    fn from(view::Nfa { inputs, states, accepting, transitions }: view::Nfa<'_>) -> Self {
        Self { inputs, states, accepting: accepting.to_vec(), transitions: transitions.into() }
    }
}

/// A row of bits.
pub(super) fn packed(values: impl ExactSizeIterator<Item = bool>) -> Vec<u32> {
    let mut row = vec![0; bits::words_for(values.len())];
    values.positions(|value| value).for_each(|index| bits::set(&mut row, index));
    row
}

/// Collects the states and transitions of an [`Nfa`], in any order. Repeats count once.
#[derive(Clone, Debug)]
pub struct NfaBuilder {
    inputs: usize,
    accepting: Vec<bool>,
    /// The number of a list of the core's, and a state in it.
    entries: Vec<(u32, u32)>,
}

impl NfaBuilder {
    /// No states yet, over that many `inputs`.
    pub fn new(inputs: usize) -> Self {
        Self { inputs, accepting: Vec::new(), entries: Vec::new() }
    }

    /// Adds a state, and returns it.
    pub fn add_state(&mut self, accepting: bool) -> StateId {
        self.accepting.push(accepting);
        StateId::at(self.accepting.len() - 1)
    }

    /// Makes a state initial.
    pub fn add_initial(&mut self, state: StateId) {
        self.entries.push((0, state.0));
    }

    /// Adds a transition.
    pub fn add_transition(&mut self, from: StateId, symbol: Symbol, to: StateId) {
        assert!(symbol.index() < self.inputs, "{symbol:?} is not in the alphabet");
        self.entries.push(((1 + from.index() * self.inputs + symbol.index()) as u32, to.0));
    }

    /// The automaton.
    ///
    /// # Panics
    /// If a transition names a state that was never added.
    pub fn build(self) -> Nfa {
        let states = self.accepting.len();
        assert!(self.entries.iter().all(|&(_, to)| (to as usize) < states), "a state is missing");
        let lists = Lists::grouped(1 + states * self.inputs, self.entries);
        Nfa::from_lists(self.inputs, self.accepting.into_iter(), lists)
    }
}
