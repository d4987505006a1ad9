//! Random targets of the classes that weighted automata make learnable.

use itertools::iproduct;
use learnlet_core::boolean::Literal;
use rand::seq::{IteratorRandom, index};
use rand::{Rng, RngExt};

use crate::automata::weighted::{
    Automaton, Direction, Edge, Error, Node, SatDnf, Shape, Tree, TwoWay,
};
use crate::automata::{Dfa, Limit, Nfa, NfaBuilder, StateId, Symbol};
use crate::bits::BitSet;
use crate::field::{Field, Vectorized};

/// How often [`sat_k_dnf`] draws one term before it gives up.
const MAX_DRAWS: usize = 100_000;

/// An automaton whose weights are all uniform. It is nearly always minimal.
pub fn dense(
    field: Vectorized,
    inputs: usize,
    dimension: usize,
    generator: &mut impl Rng,
) -> Result<Automaton, Error> {
    let mut automaton = Automaton::zeros(field, inputs, Shape::AnyLength, |_| dimension)?;
    let mut weight = || generator.random_range(0..field.prime().get());
    for from in 0..dimension {
        automaton.set_initial(from, weight());
        automaton.set_final(from, weight());
        for (symbol, to) in iproduct!(Symbol::all(inputs), 0..dimension) {
            automaton.set_edge(0, Edge { from, symbol, to, weight: weight() });
        }
    }
    Ok(automaton)
}

/// A k-ambiguous NFA on two inputs: `k` random DFAs of `states` states side by side, each read
/// backwards.
pub fn k_ambiguous(states: usize, k: usize, generator: &mut impl Rng) -> Nfa {
    let mut union = NfaBuilder::new(2);
    for first in (0..k).map(|part| part * states) {
        let (dfa, shift) =
            (Dfa::random(2, states, generator), |q: StateId| StateId::at(first + q.index()));
        for state in StateId::all(states) {
            union.add_state(dfa.is_accepting(state));
        }
        union.add_initial(shift(StateId::START));
        dfa.transitions().for_each(|(from, a, to)| union.add_transition(shift(from), a, shift(to)));
    }
    union.build().reversed()
}

/// A two-way DFA for words of the symbols 0 and 1 that end in the marker 2. For each probe, it runs
/// to the marker, walks back `distance` symbols, and demands `value` there: two reversals a probe.
pub fn probing(probes: &[(std::num::NonZeroUsize, bool)]) -> Result<TwoWay, Error> {
    let states = probes.iter().map(|(distance, _)| distance.get() + 1).sum::<usize>() + 2;
    let mut automaton = TwoWay::new(3, (1..=states).map(|state| state == states).collect())?;
    let mut set = |from, symbol: u16, to, direction| {
        automaton.set_move(StateId::at(from), Symbol(symbol), StateId::at(to), direction)
    };
    let mut scan = 0;
    for probe in probes.iter().map(Some).chain([None]) {
        (0..2).try_for_each(|symbol| set(scan, symbol, scan, Direction::Right))?;
        set(scan, 2, scan + 1, if probe.is_some() { Direction::Left } else { Direction::Right })?;
        let Some(&(distance, value)) = probe else { break };
        let there = scan + distance.get();
        for (back, symbol) in iproduct!(scan + 1..there, 0..2) {
            set(back, symbol, back + 1, Direction::Left)?;
        }
        set(there, value.into(), there + 1, Direction::Right)?;
        scan = there + 1;
    }
    Ok(automaton)
}

/// A Sat-k-DNF of uniform terms with so many `literals`. A term is drawn again for as long as it
/// would let an assignment satisfy more than `k`.
pub fn sat_k_dnf(
    variables: usize,
    terms: usize,
    literals: usize,
    k: usize,
    generator: &mut impl Rng,
) -> Result<SatDnf, Error> {
    let mut chosen: Vec<Vec<Literal>> = Vec::new();
    'terms: while chosen.len() < terms {
        for _ in 0..MAX_DRAWS {
            let named = index::sample(generator, variables, literals.min(variables));
            let term: Vec<_> =
                named.iter().map(|bit| Literal::new(bit, generator.random())).collect();
            // Terms hold together if they do so in pairs.
            let compatible =
                chosen.iter().filter(|other| !other.iter().any(|&l| term.contains(&!l)));
            if SatDnf::new(variables, compatible.cloned())?.overlap()? < k {
                chosen.push(term);
                continue 'terms;
            }
        }
        return Err(Limit::fixed("draws of one term", MAX_DRAWS).into());
    }
    SatDnf::new(variables, chosen)
}

/// A tree that is grown by splitting uniform leaves, on variables that their paths have not tested,
/// until it has so many `leaves` or is complete. Each answer is a fair coin.
pub fn tree(variables: usize, leaves: usize, generator: &mut impl Rng) -> Result<Tree, Error> {
    let mut root = Node::Leaf(generator.random());
    let mut open = vec![(&mut root, BitSet::full(variables))];
    let mut count = 1;
    while count < leaves && !open.is_empty() {
        let (leaf, mut untested) = open.swap_remove(generator.random_range(0..open.len()));
        let Some(variable) = untested.iter().choose(generator) else { continue };
        untested.remove(variable);
        *leaf = Node::Test(variable, Box::new([(); 2].map(|()| Node::Leaf(generator.random()))));
        if let Node::Test(_, children) = leaf {
            open.extend(children.iter_mut().map(|child| (child, untested.clone())));
        }
        count += 1;
    }
    Tree::new(variables, root)
}
