//! The theorems of chapter 4, on random targets and against automata computed without learning.

use std::collections::BTreeSet;

use learnlet::automata::table::{
    self, Algorithm, Basis, Certify, Options, Suffixes, Table, TableLearner,
};
use learnlet::automata::{
    Acceptor, Counter, Exact, MAX_STATES, Nfa, Simulator, StateId, Symbol, learn, learn_observed,
};
use learnlet::formats::automata::traces::Syntax;
use learnlet::generator;
use learnlet::theory::targets::{self, NonResidual};
use learnlet_core::bits;

use crate::support::{assorted, expression, learned, minimal, words};

fn random_targets() -> impl Iterator<Item = Acceptor> {
    let mut generator = generator(4);
    let draws = [targets::rat1, targets::rat2].into_iter().cycle().take(40);
    assorted(200).chain(draws.map(move |draw| draw(&mut generator)))
}

/// A residual NFA's transitions and accepting states, each state named by the shortest prefix of
/// its residual. Two are the same up to numbering exactly if these are equal.
fn by_residuals(nfa: &Nfa) -> impl PartialEq + std::fmt::Debug + use<> {
    let prefixes = Acceptor::from(nfa.clone()).residual_prefixes(MAX_STATES).unwrap();
    let name = |state: StateId| prefixes[state.index()].clone().expect("the state is residual");
    let states = StateId::all(nfa.states()).map(|state| (name(state), nfa.is_accepting(state)));
    (
        (nfa.states(), BTreeSet::from_iter(states)),
        BTreeSet::from_iter(nfa.initial().iter().copied().map(name)),
        BTreeSet::from_iter(
            nfa.transitions().map(|(from, symbol, to)| (name(from), symbol, name(to))),
        ),
    )
}

#[test]
fn theorem_4_9_lstar_learns_the_minimal_dfa() {
    for target in random_targets() {
        for suffixes in [Suffixes::All, Suffixes::One, Suffixes::Sparing] {
            let (learner, asked) =
                learned(&target, Algorithm::LStar, Options { suffixes, ..Options::default() });
            let (result, dfa) = (learner.hypothesis(), minimal(&target));
            assert_eq!((result.states(), &minimal(result)), (dfa.states(), &dfa));
            assert!(asked.equivalence_queries <= dfa.states() as u64);
            assert!(suffixes == Suffixes::All || learner.table().columns() <= dfa.states());
        }
    }
}

#[test]
fn theorem_4_13_nlstar_learns_the_canonical_nfa() {
    for target in random_targets() {
        let learner = learned(&target, Algorithm::NlStar, Options::default()).0;
        let Acceptor::Nfa(result) = learner.hypothesis() else { panic!("NL* learns an NFA") };
        let canonical = minimal(&target).canonical_nfa(MAX_STATES).unwrap();
        assert_eq!(by_residuals(result), by_residuals(&canonical));
        assert_eq!(minimal(learner.hypothesis()), minimal(&target));
    }
}

#[test]
fn theorem_4_14_ulstar_learns_the_canonical_ufa() {
    for target in random_targets() {
        let learner = learned(&target, Algorithm::UlStar, Options::default()).0;
        let Acceptor::Ufa(result) = learner.hypothesis() else { panic!("UL* learns a UFA") };
        let canonical = minimal(&target).canonical_ufa(MAX_STATES).unwrap();
        assert_eq!(by_residuals(result.complement()), by_residuals(canonical.complement()));
        assert_eq!(minimal(learner.hypothesis()), minimal(&target));
    }
}

#[test]
fn theorem_4_18_alstar_learns_the_language() {
    for (target, basis) in
        random_targets().zip([Basis::Pruned, Basis::Cover, Basis::Minimum].into_iter().cycle())
    {
        let (learner, asked) =
            learned(&target, Algorithm::AlStar, Options { basis, ..Options::default() });
        assert_eq!(minimal(learner.hypothesis()), minimal(&target));
        assert!(
            asked.equivalence_queries <= target.reverse_dfa(MAX_STATES).unwrap().states() as u64
        );
    }
}

#[test]
fn theorem_4_26_alstarstar_learns_a_residual_afa_within_the_corrected_bound() {
    let mut printed_bound_failed = false;
    for target in random_targets() {
        let (dfa, reverse) = (minimal(&target), target.reverse_dfa(MAX_STATES).unwrap());
        let (forwards, backwards) = (dfa.states() as u64, reverse.states() as u64);
        let mut learner =
            TableLearner::with_options(Algorithm::AlStarStar, dfa.inputs(), Options::default());
        let (mut longest, mut system) = (1, Counter::new(Simulator::new(&target)));
        let run = learn_observed(&mut learner, &mut system, &mut Exact::new(&target), |round| {
            longest = longest.max(round.counterexample.map_or(0, <[_]>::len) as u64);
        });
        let asked = run.finished().unwrap();
        assert_eq!(minimal(learner.hypothesis()), dfa);
        assert!(learner.hypothesis().is_residual(MAX_STATES).unwrap());
        assert!(asked.equivalence_queries <= 2 * backwards);
        assert!(
            asked.total().queries <= forwards * backwards * (1 + dfa.inputs() as u64) * longest
        );
        printed_bound_failed |= forwards > 1 && asked.equivalence_queries > forwards;
    }
    assert!(printed_bound_failed);
}

/// Definition 4.15, cell by cell: whether these upper rows generate all the others.
fn is_basis(table: &Table, basis: &[StateId]) -> bool {
    let cell = |state, column| bits::get(table.upper(state), column);
    let columns = || 0..table.columns();
    StateId::all(table.states()).all(|row| {
        let in_monomial = |v, i| basis.iter().all(|&p| !cell(p, v) || cell(p, i));
        columns().all(|i| cell(row, i) == columns().any(|v| cell(row, v) && in_monomial(v, i)))
    })
}

#[test]
fn theorem_4_31_each_basis_is_minimal_and_the_cover_is_near_the_minimum() {
    let (mut generator, mut searched) = (generator(5), 0);
    for _ in 0..60 {
        let target = targets::rat2(&mut generator);
        for basis in [Basis::Pruned, Basis::Cover, Basis::Minimum] {
            let learner =
                learned(&target, Algorithm::AlStar, Options { basis, ..Options::default() }).0;
            let (table, chosen) = (learner.table(), learner.basis());
            assert!(is_basis(table, chosen));
            let without = |place| [&chosen[..place], &chosen[place + 1..]].concat();
            assert!((0..chosen.len()).all(|place| !is_basis(table, &without(place))));
            if table.states() <= 11 {
                let subset = |set: u32| Vec::from_iter(bits::ones(&[set]).map(StateId::at));
                let bases =
                    (0..1 << table.states()).map(subset).filter(|rows| is_basis(table, rows));
                let fewest = bases.map(|rows| rows.len()).min().unwrap();
                let factor = 2.0 * (table.columns() as f64).ln() + 1.0;
                assert!(basis != Basis::Cover || chosen.len() as f64 <= factor * fewest as f64);
                assert!(basis != Basis::Minimum || chosen.len() == fewest);
                searched += 1;
            }
        }
    }
    assert!(searched > 50);
}

#[test]
fn lemma_4_23_alstar_ends_non_residual_and_alstarstar_does_not() {
    let lemma = NonResidual::default();
    let not_residual = |algorithm, certify| {
        let options = Options { basis: Basis::Pruned, certify, ..Options::default() };
        let mut learner = TableLearner::with_options(algorithm, lemma.alphabet.len(), options);
        learn(&mut learner, &mut Simulator::new(&lemma.target), &mut &lemma).finished().unwrap();
        assert_eq!(
            (learner.basis().len(), minimal(learner.hypothesis())),
            (9, minimal(&lemma.target))
        );
        let prefixes = learner.hypothesis().residual_prefixes(MAX_STATES).unwrap();
        let rows = learner.basis().iter().zip(prefixes).filter(|(_, prefix)| prefix.is_none());
        let spell = |row| Syntax::new(&lemma.alphabet).spell(&table::prefix(learner.table(), row));
        Vec::from_iter(rows.map(|(&row, _)| spell(row)))
    };
    assert_eq!(not_residual(Algorithm::AlStar, Certify::Oracle), ["σ_c σ_nr"]);
    assert!(not_residual(Algorithm::AlStarStar, Certify::Oracle).is_empty());
    assert!(not_residual(Algorithm::AlStarStar, Certify::Locally).is_empty());
}

#[test]
fn the_automata_of_section_4_5_accept_the_languages_as_defined() {
    let (a, b, c) = (targets::a_n(2).0, targets::b_n(2).0, targets::c_n(2).0);
    assert_eq!([&a, &b, &c].map(Acceptor::states), [5, 6, 18]);
    let has_both =
        |word: &[Symbol], first: u16| [first, first + 1].iter().all(|&s| word.contains(&Symbol(s)));
    for word in words(4, 6) {
        let (first, second) = word.split_at(word.iter().take_while(|symbol| symbol.0 < 2).count());
        assert_eq!(a.accepts(&word), has_both(first, 0) && !has_both(second, 2));

        // Over a, b, ε and $, where C_2 is u w v $ w.
        let parts = Vec::from_iter(word.split(|&symbol| symbol == Symbol(3)));
        let copied = |text: &[Symbol], w: &[Symbol]| {
            !w.contains(&Symbol(2)) && text.windows(2).any(|own| own == w)
        };
        assert_eq!(c.accepts(&word), matches!(parts[..], [text, w] if copied(text, w)));
    }
    for word in words(2, 8) {
        assert_eq!(b.accepts(&word), word.iter().zip(word.iter().skip(2)).all(|(x, y)| x == y));
    }
}

#[test]
fn a_residual_afa_can_be_larger_than_the_canonical_nfa() {
    let target = expression("px|qx|qy|rz|sy|sz|ty");
    let options = Options { basis: Basis::Minimum, ..Options::default() };
    assert_eq!(learned(&target, Algorithm::AlStarStar, options).0.hypothesis().states(), 6);
    assert_eq!(minimal(&target).canonical_nfa(MAX_STATES).unwrap().states(), 5);
}
