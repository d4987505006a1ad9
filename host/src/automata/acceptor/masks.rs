//! Steps between sets of up to 128 states, without a branch.

use itertools::iproduct;

use super::any::View;
use super::subsets::Direction;
use crate::automata::{StateId, Symbol};

type Set = u128;

/// A step as a list of rules: if a set contains a premise, its successor contains the conclusion.
#[derive(Clone, Debug)]
pub(super) struct Masks {
    /// Single states, or an AFA's monomials.
    premises: Vec<Set>,
    /// Input by input, one for each premise.
    conclusions: Vec<Set>,
}

impl Masks {
    /// The rules of an automaton, if it is small enough.
    pub(super) fn new(automaton: View<'_>, direction: Direction) -> Option<Self> {
        let (states, inputs) = (automaton.states(), automaton.inputs());
        let count = if let View::Afa(afa) = automaton { afa.monomials.count() } else { states };
        if states > Set::BITS as usize || count * inputs > 1 << 16 {
            return None;
        }
        let premise = |number| match automaton {
            View::Afa(afa) => afa.monomials.get(number).iter().map(|state| 1 << state).sum(),
            _ => 1 << number,
        };
        let mut conclusions = vec![0; inputs * count];
        for (from, symbol) in iproduct!(StateId::all(states), Symbol::all(inputs)) {
            let link = |to: &u32| {
                let (premise, conclusion) = match direction {
                    Direction::Forwards => (from.0, *to),
                    Direction::Backwards => (*to, from.0),
                };
                conclusions[symbol.index() * count + premise as usize] |= 1 << conclusion;
            };
            match automaton {
                View::Dfa(dfa) => dfa.next(from, symbol).iter().map(|to| &to.0).for_each(link),
                View::Nfa(nfa) | View::Ufa(nfa) => {
                    nfa.successors(from, symbol).iter().map(|to| &to.0).for_each(link)
                }
                View::Afa(afa) => afa.transition(from, symbol).iter().for_each(link),
            }
        }
        Some(Self { premises: (0..count).map(premise).collect(), conclusions })
    }

    #[inline]
    pub(super) fn step(&self, set: &[u32], symbol: Symbol, next: &mut [u32]) {
        let absent = !set.iter().rfold(0, |set: Set, &word| set << 32 | Set::from(word));
        let conclusions = &self.conclusions[symbol.index() * self.premises.len()..];
        let mut reached =
            self.premises.iter().zip(conclusions).fold(0, |reached, (premise, conclusion)| {
                reached | conclusion & Set::from(premise & absent == 0).wrapping_neg()
            });
        for word in next {
            (*word, reached) = (reached as u32, reached >> 32);
        }
    }
}
