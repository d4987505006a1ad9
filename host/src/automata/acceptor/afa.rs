//! Alternating automata.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use learnlet_core::automata::acceptor as view;
use learnlet_core::bits;
use rustc_hash::FxBuildHasher;

use super::Formula;
use super::nfa::packed;
use crate::automata::lists::Lists;
use crate::automata::{Limit, StateId, Symbol};

/// An alternating automaton: each transition is a monotone [`Formula`] over the states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Afa {
    inputs: usize,
    states: usize,
    accepting: Vec<u32>,
    formulas: Lists,
    monomials: Lists,
}

impl Afa {
    /// The AFA with this initial formula, and these accepting states and transitions.
    ///
    /// # Panics
    /// If a formula names a state that the automaton lacks.
    pub fn from_fn(
        inputs: usize,
        states: usize,
        initial: Formula,
        accepting: impl FnMut(StateId) -> bool,
        mut transition: impl FnMut(StateId, Symbol) -> Formula,
    ) -> Self {
        let transitions = iproduct!(StateId::all(states), Symbol::all(inputs))
            .map(|(state, symbol)| transition(state, symbol));
        let mut shared = IndexSet::<Vec<StateId>, FxBuildHasher>::default();
        let mut formulas = Lists::new();
        for formula in [initial].into_iter().chain(transitions) {
            let monomials = formula.monomials().iter().cloned();
            formulas.push(monomials.map(|monomial| shared.insert_full(monomial).0 as u32).sorted());
        }
        assert!(shared.iter().flatten().all(|state| state.index() < states), "a state is missing");
        let monomials = shared.iter().map(|states| states.iter().map(|state| state.0)).collect();
        Self::from_lists(inputs, StateId::all(states).map(accepting), formulas, monomials)
    }

    /// The AFA whose lists are laid out as the core's are.
    pub(crate) fn from_lists(
        inputs: usize,
        accepting: impl ExactSizeIterator<Item = bool>,
        formulas: Lists,
        monomials: Lists,
    ) -> Self {
        Self { inputs, states: accepting.len(), accepting: packed(accepting), formulas, monomials }
    }

    /// The core's runner for this automaton.
    #[inline]
    pub fn view(&self) -> view::Afa<'_> {
        let Self { inputs, states, ref accepting, .. } = *self;
        let (formulas, monomials) = (self.formulas.view(), self.monomials.view());
        view::Afa { inputs, states, accepting, formulas, monomials }
    }

    /// The size of the alphabet.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The formula that the automaton starts in.
    pub fn initial(&self) -> Formula {
        self.formula(self.view().initial())
    }

    /// The formula that one input leads to.
    pub fn transition(&self, state: StateId, symbol: Symbol) -> Formula {
        self.formula(self.view().transition(state, symbol))
    }

    /// Whether `state` accepts the empty word.
    pub fn is_accepting(&self, state: StateId) -> bool {
        bits::get(&self.accepting, state.index())
    }

    /// Whether `word` is in the language.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        super::any::accepts(view::Acceptor::Afa(self.view()), word)
    }

    /// The AFA for all other words, with the same states and the dual formulas.
    pub fn complement(&self) -> Result<Self, Limit> {
        let duals: Vec<_> = iproduct!(StateId::all(self.states), Symbol::all(self.inputs))
            .map(|(state, symbol)| self.transition(state, symbol).dual())
            .try_collect()?;
        let dual = |state: StateId, symbol: Symbol| {
            duals[state.index() * self.inputs + symbol.index()].clone()
        };
        let rejecting = |state| !self.is_accepting(state);
        Ok(Self::from_fn(self.inputs, self.states, self.initial().dual()?, rejecting, dual))
    }

    fn formula(&self, monomials: &[u32]) -> Formula {
        let states =
            |&number: &u32| self.monomials.get(number as usize).iter().copied().map(StateId);
        Formula::new(monomials.iter().map(states))
    }
}

impl From<view::Afa<'_>> for Afa {
    fn from(view::Afa { inputs, states, accepting, formulas, monomials }: view::Afa<'_>) -> Self {
        let (formulas, monomials) = (formulas.into(), monomials.into());
        Self { inputs, states, accepting: accepting.to_vec(), formulas, monomials }
    }
}
