//! The machines.

use indexmap::IndexSet;
use rand::{Rng, RngExt};
use rustc_hash::FxBuildHasher;

use crate::automata::minimize::Deterministic;
use crate::automata::{StateId, Symbol, Word};

/// What an input does in a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transition {
    /// Where it leads.
    pub next: StateId,
    /// What it gives. In a Moore machine, that is the output of `next`.
    pub output: Symbol,
}

/// A complete, deterministic Mealy or Moore machine, which starts in [`StateId::START`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    states: usize,
    inputs: usize,
    transitions: Vec<Transition>,
    state_outputs: Option<Vec<Symbol>>,
}

impl Machine {
    /// The Mealy machine with these transitions.
    ///
    /// # Panics
    /// If there is no state, or a transition leads to none.
    pub fn mealy(
        states: usize,
        inputs: usize,
        mut transition: impl FnMut(StateId, Symbol) -> Transition,
    ) -> Self {
        let mut transitions = Vec::with_capacity(states * inputs);
        for state in StateId::all(states) {
            transitions.extend(Symbol::all(inputs).map(|input| transition(state, input)));
        }
        assert!(states > 0 && transitions.iter().all(|to| to.next.index() < states));
        Self { states, inputs, transitions, state_outputs: None }
    }

    /// The Moore machine whose states have these outputs.
    ///
    /// # Panics
    /// If there is no state, or a transition leads to none.
    pub fn moore(
        outputs: Vec<Symbol>,
        inputs: usize,
        mut next: impl FnMut(StateId, Symbol) -> StateId,
    ) -> Self {
        let mealy = Self::mealy(outputs.len(), inputs, |state, input| {
            let next = next(state, input);
            Transition { next, output: outputs[next.index()] }
        });
        Self { state_outputs: Some(outputs), ..mealy }
    }

    /// A Mealy machine with uniformly random transitions. Some states may be out of reach.
    pub fn random(states: usize, inputs: usize, outputs: u16, generator: &mut impl Rng) -> Self {
        Self::mealy(states, inputs, |_, _| Transition {
            next: StateId::at(generator.random_range(0..states)),
            output: Symbol(generator.random_range(0..outputs)),
        })
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// Whether the outputs belong to the states.
    pub fn is_moore(&self) -> bool {
        self.state_outputs.is_some()
    }

    /// What a state of a Moore machine shows.
    #[inline]
    pub fn state_output(&self, state: StateId) -> Option<Symbol> {
        self.state_outputs.as_ref().map(|outputs| outputs[state.index()])
    }

    /// A state's transitions, by input.
    #[inline]
    pub fn row(&self, state: StateId) -> &[Transition] {
        &self.transitions[state.index() * self.inputs..][..self.inputs]
    }

    /// What `input` does in `state`.
    #[inline]
    pub fn step(&self, state: StateId, input: Symbol) -> Transition {
        self.row(state)[input.index()]
    }

    /// The transitions that `word` takes from `state`.
    pub(crate) fn walk(&self, state: StateId, word: &[Symbol]) -> impl Iterator<Item = Transition> {
        word.iter().scan(state, |state, &input| {
            let transition = self.step(*state, input);
            *state = transition.next;
            Some(transition)
        })
    }

    /// Where `word` leads from `state`.
    pub fn after(&self, state: StateId, word: &[Symbol]) -> StateId {
        self.walk(state, word).last().map_or(state, |last| last.next)
    }

    /// The outputs for `word` from `state`: one for each input, after a Moore state's own.
    pub fn outputs(&self, state: StateId, word: &[Symbol]) -> impl Iterator<Item = Symbol> {
        self.state_output(state).into_iter().chain(self.walk(state, word).map(|step| step.output))
    }

    /// The states within reach, nearest first, each with a shortest word that leads to it.
    pub(crate) fn access_words(&self) -> Vec<(StateId, Word)> {
        let mut found = vec![(StateId::START, Word::new())];
        let mut seen = vec![false; self.states];
        seen[0] = true;
        for done in 0..self.states {
            let Some((state, word)) = found.get(done).cloned() else { break };
            for (input, &Transition { next, .. }) in Symbol::all(self.inputs).zip(self.row(state)) {
                if !std::mem::replace(&mut seen[next.index()], true) {
                    found.push((next, [&word[..], &[input]].concat()));
                }
            }
        }
        found
    }

    /// The Mealy machine that gives the same outputs for inputs.
    pub(crate) fn into_mealy(self) -> Self {
        Self { state_outputs: None, ..self }
    }

    /// The Moore machine that shows `first`, and then the last output of this one.
    pub(crate) fn to_moore(&self, first: Symbol) -> Self {
        let start = Transition { next: StateId::START, output: first };
        // Its states are the transitions that can be taken, breadth first.
        let (mut found, mut next) = (IndexSet::<_, FxBuildHasher>::from_iter([start]), Vec::new());
        let mut done = 0;
        while let Some(&entered) = found.get_index(done) {
            let row = self.row(entered.next).iter();
            next.extend(row.map(|&to| StateId::at(found.insert_full(to).0)));
            done += 1;
        }
        let outputs = found.iter().map(|entered| entered.output).collect();
        Self::moore(outputs, self.inputs, |state, input| {
            next[state.index() * self.inputs + input.index()]
        })
    }

    /// The same machine, with input `a` acting as `inputs[a]` did, and `outputs[x]` given for `x`.
    pub(super) fn renamed(&self, inputs: &[Symbol], outputs: &[Symbol]) -> Self {
        let rename = |output: &Symbol| outputs[output.index()];
        let mealy = Self::mealy(self.states, inputs.len(), |state, input| {
            let Transition { next, output } = self.step(state, inputs[input.index()]);
            Transition { next, output: rename(&output) }
        });
        let state_outputs =
            self.state_outputs.as_ref().map(|shown| shown.iter().map(rename).collect());
        Self { state_outputs, ..mealy }
    }

    /// The smallest equivalent machine, with its states numbered breadth first.
    pub fn minimized(&self) -> Self {
        let mut shown = IndexSet::<_, FxBuildHasher>::default();
        let label = |state| {
            let outputs: Word = self.row(state).iter().map(|to| to.output).collect();
            shown.insert_full((self.state_output(state), outputs)).0 as u32
        };
        let labels = StateId::all(self.states).map(label).collect();
        let next = |state, input| self.step(state, input).next;
        let (kept, next) = Deterministic { inputs: self.inputs, next, labels }.minimized();
        let mealy = Self::mealy(kept.len(), self.inputs, |state, input| Transition {
            next: next[state.index() * self.inputs + input.index()],
            ..self.step(kept[state.index()], input)
        });
        Self {
            state_outputs: kept.iter().map(|&state| self.state_output(state)).collect(),
            ..mealy
        }
    }
}
