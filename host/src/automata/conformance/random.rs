//! Random tests: an access word, a transition, a walk and an identifier.

use rand::distr::weighted::WeightedIndex;
use rand::prelude::*;

use super::Suite;
use crate::automata::transducer::{Machine, Transition};
use crate::automata::{StateId, Symbol, Word};

/// The mean number of moves in a walk.
const WALK: f64 = 6.0;
/// The share of moves that are a whole identifier, which checks the walk on its way.
const CHECKS: f64 = 0.2;
/// The share of walks that are uniform, for the faults that guidance would steer away from.
const UNGUIDED: f64 = 0.15;
/// A transition into a sink is taken this often, for each time that another one is.
const SINK: f64 = 0.1;

/// An endless stream of tests, which begins with each transition in turn.
///
/// Most inputs of a protocol are ignored or end the conversation, so a uniform walk seldom gets
/// far. A guided walk favours the transitions that are unlike the others of their state, and
/// those that enter a state with few ways in.
pub(super) struct RandomTests<'a, R> {
    suite: &'a Suite,
    generator: &'a mut R,
    is_sink: Vec<bool>,
    guides: Vec<WeightedIndex<f64>>,
    /// The transitions that have not begun a test in this pass.
    waiting: Vec<(StateId, Symbol)>,
}

impl<'a, R: Rng> RandomTests<'a, R> {
    pub(super) fn new(suite: &'a Suite, generator: &'a mut R) -> Self {
        let machine = &suite.machine;
        let states = || StateId::all(machine.states());
        let stays = |state| machine.row(state).iter().all(|to| to.next == state);
        // A machine that is nothing but a sink has no better place to look.
        let is_sink: Vec<_> = states().map(|state| machine.states() > 1 && stays(state)).collect();
        let guides = guides(machine, &is_sink);
        Self { suite, generator, is_sink, guides, waiting: Vec::new() }
    }

    fn next_transition(&mut self) -> Option<(StateId, Symbol)> {
        let machine = &self.suite.machine;
        if self.waiting.is_empty() {
            for state in StateId::all(machine.states()) {
                self.waiting.extend(Symbol::all(machine.inputs()).map(|input| (state, input)));
            }
            self.waiting.shuffle(self.generator);
        }
        self.waiting.pop()
    }

    fn identifier(&mut self, state: StateId) -> &'a [Symbol] {
        self.suite.identifiers[state.index()].choose(self.generator).map_or(&[], Vec::as_slice)
    }
}

impl<R: Rng> Iterator for RandomTests<'_, R> {
    type Item = Word;

    fn next(&mut self) -> Option<Word> {
        let machine = &self.suite.machine;
        let guided = !self.generator.random_bool(UNGUIDED);
        let (mut word, mut state) = loop {
            let (source, input) = self.next_transition()?;
            let state = machine.step(source, input).next;
            if !guided || !self.is_sink[state.index()] || self.generator.random_bool(SINK) {
                break ([&self.suite.access[source.index()][..], &[input]].concat(), state);
            }
        };
        loop {
            let moves = if guided && self.is_sink[state.index()] { 1.0 } else { WALK };
            if self.generator.random_bool(1.0 / (1.0 + moves)) {
                word.extend(self.identifier(state));
                return Some(word);
            }
            let before = word.len();
            if !guided {
                word.push(Symbol(self.generator.random_range(0..machine.inputs()) as u16));
            } else if self.generator.random_bool(CHECKS) {
                word.extend(self.identifier(state));
            } else {
                word.push(Symbol(self.guides[state.index()].sample(self.generator) as u16));
            }
            state = machine.after(state, &word[before..]);
        }
    }
}

/// For each state, the distribution of a guided walk's next input.
fn guides(machine: &Machine, is_sink: &[bool]) -> Vec<WeightedIndex<f64>> {
    let mut ways_in = vec![0.0_f64; machine.states()];
    for state in StateId::all(machine.states()) {
        let leaving = machine.row(state).iter().filter(|to| to.next != state);
        leaving.for_each(|to| ways_in[to.next.index()] += 1.0);
    }
    let guide = |state| {
        let alike = itertools::Itertools::counts(machine.row(state).iter());
        let weight = |to: &Transition| {
            let interest = match to.next {
                next if next == state => 1.0,
                next if is_sink[next.index()] => SINK,
                next => ways_in[next.index()].sqrt().recip(),
            };
            interest / (alike[to] as f64).sqrt()
        };
        WeightedIndex::new(machine.row(state).iter().map(weight)).ok()
    };
    StateId::all(machine.states()).filter_map(guide).collect()
}
