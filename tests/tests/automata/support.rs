//! Random targets, and the slow, obvious twins of the fast algorithms.

use learnlet::automata::table::{Algorithm, Options, TableLearner};
use learnlet::automata::{
    Acceptor, Afa, Cache, Class, Counter, Dfa, Exact, Formula, MAX_STATES, NfaBuilder, Simulator,
    StateId, Statistics, Symbol, Word, learn,
};
use learnlet::formats::automata::regex;
use learnlet::{Generator, generator};
use rand::RngExt;

/// Every word up to a length, shortest first.
pub fn words(inputs: usize, longest: usize) -> Vec<Word> {
    let mut all = vec![Word::new()];
    let mut done = 0;
    while let Some(word) = all.get(done).filter(|word| word.len() < longest).cloned() {
        all.extend(Symbol::all(inputs).map(|symbol| [&word[..], &[symbol]].concat()));
        done += 1;
    }
    all
}

/// Definition 4.2, by recursion on the word.
pub fn satisfies(afa: &Afa, formula: &Formula, word: &[Symbol]) -> bool {
    let accepts = |&state: &StateId| match word.split_first() {
        None => afa.is_accepting(state),
        Some((&symbol, rest)) => satisfies(afa, &afa.transition(state, symbol), rest),
    };
    formula.monomials().iter().any(|monomial| monomial.iter().all(accepts))
}

/// The same automaton, started in another formula.
pub fn started_in(afa: &Afa, initial: Formula) -> Acceptor {
    let transition = |state, symbol| afa.transition(state, symbol);
    Afa::from_fn(afa.inputs(), afa.states(), initial, |state| afa.is_accepting(state), transition)
        .into()
}

/// An automaton of up to 5 states over two inputs. Some are trivial.
pub fn random(class: Class, generator: &mut Generator) -> Acceptor {
    let states = generator.random_range(1..=5);
    let accepting: [bool; 5] = generator.random();
    let some = |generator: &mut Generator| {
        let count = [0, 1, 1, 1, 2, 2, 2, 2][generator.random_range(0..8)];
        Vec::from_iter((0..count).map(|_| StateId::at(generator.random_range(0..states))))
    };
    if class == Class::Dfa {
        return Dfa::random(2, states, generator).into();
    }
    if class == Class::Afa {
        let mut formula = || Formula::new(some(generator).iter().map(|_| some(generator)));
        return Afa::from_fn(
            2,
            states,
            formula(),
            |state| accepting[state.index()],
            |_, _| formula(),
        )
        .into();
    }
    let mut nfa = NfaBuilder::new(2);
    for &accepting in &accepting[..states] {
        let from = nfa.add_state(accepting);
        for symbol in Symbol::all(2) {
            some(generator).into_iter().for_each(|to| nfa.add_transition(from, symbol, to));
        }
    }
    some(generator).into_iter().for_each(|state| nfa.add_initial(state));
    if class == Class::Nfa { nfa.build().into() } else { nfa.build().complement().into() }
}

/// Automata of each class in turn.
pub fn assorted(count: usize) -> impl Iterator<Item = Acceptor> {
    let mut generator = generator(count as u64);
    Class::ALL.into_iter().cycle().take(count).map(move |class| random(class, &mut generator))
}

pub fn expression(pattern: &str) -> Acceptor {
    regex::parse(pattern, None).unwrap().0.into()
}

pub fn minimal(automaton: &Acceptor) -> Dfa {
    automaton.to_dfa(MAX_STATES).unwrap()
}

/// Learns with the exact oracle.
pub fn learned(
    target: &Acceptor,
    algorithm: Algorithm,
    options: Options,
) -> (TableLearner, Statistics) {
    let mut learner = TableLearner::with_options(algorithm, target.inputs(), options);
    let mut system = Cache::new(Counter::new(Simulator::new(target)), target.inputs());
    let statistics = learn(&mut learner, &mut system, &mut Exact::new(target)).finished().unwrap();
    (learner, statistics)
}
