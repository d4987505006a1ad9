//! The families of section 4.5, which part the classes of automata by size. Each needs `n` ≥ 1.

use itertools::iproduct;

use crate::automata::{Acceptor, Afa, Alphabet, Formula, NfaBuilder, StateId, Symbol};

fn state(index: usize) -> Formula {
    StateId::at(index).into()
}

fn alphabet(names: impl IntoIterator<Item = String>) -> Alphabet {
    Alphabet::new(names).expect("n is far below the number of symbols")
}

/// Theorem 4.32: all of a₁…aₙ come before any b, and not all of b₁…bₙ come at all. This residual
/// AFA has 2n + 1 states; for even n, an NFA or a UFA needs C(n, n/2).
pub fn a_n(n: usize) -> (Acceptor, Alphabet) {
    // States and inputs are numbered alike: pᵢ with aᵢ, and then qᵢ with bᵢ.
    let (waiting, watching, sink) = (0..n, n..2 * n, 2 * n);
    let transition = |from: StateId, symbol: Symbol| match (from.index(), symbol.index()) {
        (p, a) if p < n && a == p => Formula::any(watching.clone().chain([p]).map(StateId::at)),
        (p, b) if p < n && b >= n => state(sink),
        (q, b) if b == q => state(sink),
        (same, _) => state(same),
    };
    let accepting = |state: StateId| watching.contains(&state.index());
    let afa = Afa::from_fn(
        2 * n,
        2 * n + 1,
        Formula::all(waiting.map(StateId::at)),
        accepting,
        transition,
    );
    (afa.into(), alphabet(iproduct!(['a', 'b'], 1..=n).map(|(letter, i)| format!("{letter}{i}"))))
}

/// Theorem 4.33: the words over a and b in which each letter repeats the one n places before. This
/// UFA has 2n + 2 states; a residual AFA needs 2ⁿ.
pub fn b_n(n: usize) -> (Acceptor, Alphabet) {
    // Built as the NFA of the complement, which has the same transitions.
    let mut nfa = NfaBuilder::new(2);
    let (start, sink) = (nfa.add_state(false), nfa.add_state(true));
    nfa.add_initial(start);
    for (letter, other) in [(Symbol(0), Symbol(1)), (Symbol(1), Symbol(0))] {
        let chain: Vec<_> = (0..n).map(|_| nfa.add_state(false)).collect();
        nfa.add_transition(start, letter, start);
        nfa.add_transition(start, letter, chain[0]);
        for (&[from, to], symbol) in iproduct!(chain.array_windows(), [letter, other]) {
            nfa.add_transition(from, symbol, to);
        }
        nfa.add_transition(chain[n - 1], letter, start);
        nfa.add_transition(chain[n - 1], other, sink);
        nfa.add_transition(sink, letter, sink);
    }
    (nfa.build().complement().into(), alphabet(["a", "b"].map(String::from)))
}

/// Theorem 4.35: some n letters in a row come again after `$`. The thesis's letter ε is `e` here.
/// This residual AFA has 2n² + 5n states; a DFA needs 2^(2ⁿ).
pub fn c_n(n: usize) -> (Acceptor, Alphabet) {
    // With i and σ counted from 0, these are the numbers of qᵢ, q_{i,σ} and q_{i,σ,j}. The input
    // s_I that leads to one of the first 3n states has its number, after the four letters.
    let hold = |i: usize, letter: usize| n + 2 * i + letter;
    let check = |held: usize, j: usize| 3 * n + (held - n) * (n + 1) + j;
    let (e, dollar, jumps) = (2, 3, 4);
    let transition = |from: StateId, symbol: Symbol| match (from.index(), symbol.index()) {
        (i, letter @ (0 | 1)) if i < n => {
            let rest = (i + 1 < n).then_some(i + 1);
            let read = Formula::all(rest.into_iter().chain([hold(i, letter)]).map(StateId::at));
            if i == 0 { read | state(0) } else { read }
        }
        (0, input) if input == e => state(0),
        (0, jump) if jump >= jumps => state(jump - jumps),
        (held, input) if (n..3 * n).contains(&held) && input < dollar => state(held),
        (held, input) if (n..3 * n).contains(&held) && input == dollar => state(check(held, 0)),
        (checking, letter @ (0 | 1)) => {
            let (pair, j) = ((checking - 3 * n) / (n + 1), (checking - 3 * n) % (n + 1));
            let passes = j < n && (j != pair / 2 || letter == pair % 2);
            Formula::any(passes.then_some(StateId::at(checking + 1)))
        }
        _ => Formula::any([]),
    };
    let accepting =
        |state: StateId| state.index().checked_sub(3 * n).is_some_and(|k| k % (n + 1) == n);
    let afa = Afa::from_fn(jumps + 3 * n, 2 * n * n + 5 * n, state(0), accepting, transition);
    let to_reading = (1..=n).map(|i| format!("s{i}"));
    let to_holding = iproduct!(1..=n, ['a', 'b']).map(|(i, letter)| format!("s{i}{letter}"));
    let letters = ["a", "b", "e", "$"].map(String::from);
    (afa.into(), alphabet(letters.into_iter().chain(to_reading).chain(to_holding)))
}
