//! The random AFA targets of section 4.4.2, over three inputs.

use rand::seq::index;
use rand::{Rng, RngExt};

use crate::automata::{Acceptor, Afa, Formula, StateId};

const INPUTS: usize = 3;

/// RAT1: 7 states, of which 1 to 3 accept. The start and each transition are a disjunction or a
/// conjunction of 1 to 3 different states. Each choice is uniform.
pub fn rat1(generator: &mut impl Rng) -> Acceptor {
    const STATES: usize = 7;
    fn few(generator: &mut impl Rng) -> Vec<StateId> {
        let count = generator.random_range(1..=3);
        different(STATES, count, generator)
    }
    fn formula(generator: &mut impl Rng) -> Formula {
        if generator.random() { Formula::any(few(generator)) } else { Formula::all(few(generator)) }
    }
    nontrivial(|| {
        let (accepting, initial) = (few(generator), formula(generator));
        let accepts = |state| accepting.contains(&state);
        Afa::from_fn(INPUTS, STATES, initial, accepts, |_, _| formula(generator))
    })
}

/// RAT2: 6 states, each accepting with probability ½. The start is one state with probability ⅓,
/// and else a choice of two. A transition is a choice of two monomials, each of one state with
/// probability ⅔, and else of two.
pub fn rat2(generator: &mut impl Rng) -> Acceptor {
    const STATES: usize = 6;
    fn one_or_two(thirds_for_one: u32, generator: &mut impl Rng) -> Vec<StateId> {
        let count = if generator.random_ratio(thirds_for_one, 3) { 1 } else { 2 };
        different(STATES, count, generator)
    }
    nontrivial(|| {
        let accepting: [bool; STATES] = generator.random();
        let initial = Formula::any(one_or_two(1, generator));
        let formula = |_, _| Formula::new([(); 2].map(|()| one_or_two(2, generator)));
        Afa::from_fn(INPUTS, STATES, initial, |state| accepting[state.index()], formula)
    })
}

fn different(states: usize, count: usize, generator: &mut impl Rng) -> Vec<StateId> {
    index::sample(generator, states, count).into_iter().map(StateId::at).collect()
}

/// Draws until the language is neither empty nor full.
fn nontrivial(mut draw: impl FnMut() -> Afa) -> Acceptor {
    loop {
        let target = Acceptor::from(draw());
        if target.reverse_dfa(usize::MAX).is_ok_and(|reverse| reverse.states() > 1) {
            return target;
        }
    }
}
