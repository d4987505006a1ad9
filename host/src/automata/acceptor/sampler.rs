//! Drawing words of a language.

use std::collections::VecDeque;

use rand::distr::Distribution;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Nfa;
use crate::automata::{StateId, Symbol, Word};

/// The mean length of the free part of a walk.
const MEAN_STEPS: u32 = 8;

/// Random words that an NFA accepts. A walk takes a geometric number of steps, 8 on average, among
/// the transitions from which it can still accept, and then a shortest way to acceptance. So every
/// word of the language can come up, though not with equal probability.
#[derive(Clone, Debug)]
pub struct Sampler {
    starts: Vec<StateId>,
    states: Vec<Exits>,
}

#[derive(Clone, Debug, Default)]
struct Exits {
    /// The transitions from which acceptance can be reached, nearest to it first.
    live: Vec<(Symbol, StateId)>,
    /// How many of them begin a shortest way there. None does, in an accepting state.
    nearer: usize,
}

impl Sampler {
    /// The sampler for a language, unless that is empty.
    pub fn new(nfa: &Nfa) -> Option<Self> {
        let reversed = nfa.reversed();
        let mut states = vec![Exits::default(); nfa.states()];
        let mut distance = vec![None; nfa.states()];
        let mut queue: VecDeque<_> = reversed.initial().iter().map(|&state| (state, 0)).collect();
        queue.iter().for_each(|(state, _)| distance[state.index()] = Some(0));
        while let Some((to, steps)) = queue.pop_front() {
            for symbol in Symbol::all(nfa.inputs()) {
                for &from in reversed.successors(to, symbol) {
                    let own = *distance[from.index()].get_or_insert_with(|| {
                        queue.push_back((from, steps + 1));
                        steps + 1
                    });
                    let exits = &mut states[from.index()];
                    exits.live.push((symbol, to));
                    exits.nearer += usize::from(own == steps + 1);
                }
            }
        }
        let live = |state: &StateId| distance[state.index()].is_some();
        let starts: Vec<_> = nfa.initial().iter().copied().filter(live).collect();
        (!starts.is_empty()).then_some(Self { starts, states })
    }
}

impl Distribution<Word> for Sampler {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> Word {
        let mut state = *self.starts.choose(generator).expect("the language is not empty");
        let (mut word, mut free) = (Word::new(), true);
        loop {
            free = free && generator.random_ratio(MEAN_STEPS, MEAN_STEPS + 1);
            let Exits { live, nearer } = &self.states[state.index()];
            let choices = if free { &live[..] } else { &live[..*nearer] };
            let Some(&(symbol, next)) = choices.choose(generator) else { return word };
            word.push(symbol);
            state = next;
        }
    }
}
