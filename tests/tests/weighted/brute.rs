//! Slow and obvious ways to the same answers, and small random targets.

use learnlet::Generator;
use learnlet::automata::weighted::{Automaton, Edge, Representation, Shape};
use learnlet::automata::{Nfa, NfaBuilder, StateId, Symbol, Word};
use learnlet::field::{Field, Vectorized};
use rand::RngExt;

/// GF(2), two primes whose sums are delayed, and the largest.
pub fn fields() -> [Vectorized; 4] {
    [2, 3, 251, 2_147_483_647].map(|prime| Vectorized::new(prime).unwrap())
}

/// All words up to a length, the shorter first.
pub fn words(inputs: usize, length: usize) -> Vec<Word> {
    let mut words = vec![Word::new()];
    for index in 0.. {
        let Some(word) = words.get(index).filter(|word| word.len() < length).cloned() else {
            break;
        };
        words.extend(Symbol::all(inputs).map(|symbol| [&word[..], &[symbol]].concat()));
    }
    words
}

/// The sum over all paths of their products, with the `%` operator.
pub fn weight(automaton: &Automaton, word: &[Symbol]) -> u32 {
    let (field, shape) = (automaton.field(), automaton.shape());
    let prime = u64::from(field.prime().get());
    let entries = |vector, layer| {
        (0..automaton.states_in(layer)).map(move |at| u64::from(field.entry(vector, at)))
    };
    if !shape.allows(word.len()) {
        return 0;
    }
    let mut state: Vec<u64> = entries(automaton.initial(), 0).collect();
    for (read, &symbol) in word.iter().enumerate() {
        let mut next = vec![0; automaton.states_in(shape.layer_after(read + 1))];
        for edge in automaton.edges(shape.layer_after(read)).filter(|edge| edge.symbol == symbol) {
            next[edge.to] = (next[edge.to] + state[edge.from] * u64::from(edge.weight)) % prime;
        }
        state = next;
    }
    let finals = entries(automaton.finals(), shape.last());
    finals.zip(state).fold(0, |sum, (last, weight)| (sum + last * weight) % prime) as u32
}

/// The rank of the Hankel matrix on words up to `length`, by elimination without fractions.
pub fn hankel_rank(automaton: &Automaton, length: usize) -> usize {
    let (words, prime) =
        (words(automaton.inputs(), length), u64::from(automaton.field().prime().get()));
    let row =
        |x: &Word| words.iter().map(|y| weight(automaton, &[&x[..], y].concat()).into()).collect();
    let (mut rows, mut rank): (Vec<Vec<u64>>, _) = (words.iter().map(row).collect(), 0);
    while let Some(row) = rows.pop() {
        let Some(pivot) = row.iter().position(|&entry| entry != 0) else { continue };
        rank += 1;
        for other in &mut rows {
            let factor = prime - other[pivot];
            other
                .iter_mut()
                .zip(&row)
                .for_each(|(x, y)| *x = (*x * row[pivot] + factor * y) % prime);
        }
    }
    rank
}

/// The number of accepting paths.
pub fn paths(nfa: &Nfa, word: &[Symbol]) -> usize {
    fn from(nfa: &Nfa, state: StateId, word: &[Symbol]) -> usize {
        let Some((&symbol, rest)) = word.split_first() else {
            return nfa.is_accepting(state).into();
        };
        nfa.successors(state, symbol).iter().map(|&next| from(nfa, next, rest)).sum()
    }
    nfa.initial().iter().map(|&state| from(nfa, state, word)).sum()
}

/// Up to four states in a layer, over two inputs. Half the weights are zero, so many are not minimal.
pub fn automaton(field: Vectorized, shape: Shape, generator: &mut Generator) -> Automaton {
    let sizes: Vec<_> = (0..shape.layers()).map(|_| generator.random_range(1..=4)).collect();
    let mut automaton = Automaton::zeros(field, 2, shape, |layer| sizes[layer]).unwrap();
    let mut weight =
        || generator.random_range(1..field.prime().get()) * generator.random_range(0..2);
    (0..sizes[0]).for_each(|state| automaton.set_initial(state, weight()));
    (0..sizes[shape.last()]).for_each(|state| automaton.set_final(state, weight()));
    for (layer, next) in (0..shape.layers()).filter_map(|layer| Some((layer, shape.next(layer)?))) {
        for (from, symbol) in
            (0..sizes[layer]).flat_map(|from| Symbol::all(2).map(move |s| (from, s)))
        {
            for to in 0..sizes[next] {
                automaton.set_edge(layer, Edge { from, symbol, to, weight: weight() });
            }
        }
    }
    automaton
}

/// Pairs of small automata, over each field and of each shape.
pub fn pairs(each: usize) -> Vec<(Automaton, Automaton)> {
    let (mut generator, mut pairs) = (learnlet::generator(1), Vec::new());
    for field in fields() {
        for shape in [Shape::AnyLength, Shape::FixedLength(0), Shape::FixedLength(3)] {
            let mut draw = || automaton(field, shape, &mut generator);
            pairs.extend((0..each).map(|_| (draw(), draw())));
        }
    }
    pairs
}

/// An NFA over two inputs, with about one edge for each state and input.
pub fn nfa(states: usize, generator: &mut Generator) -> Nfa {
    let mut nfa = NfaBuilder::new(2);
    for from in StateId::all(states) {
        nfa.add_state(generator.random_bool(0.4));
        if generator.random_bool(0.5) {
            nfa.add_initial(from);
        }
        for (symbol, to) in Symbol::all(2).flat_map(|s| StateId::all(states).map(move |to| (s, to)))
        {
            if generator.random_bool(1.3 / (states + 1) as f64) {
                nfa.add_transition(from, symbol, to);
            }
        }
    }
    nfa.build()
}
