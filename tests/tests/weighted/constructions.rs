//! The paper's constructions, each against the definition of its class.

use learnlet::Generator;
use learnlet::automata::weighted::{
    self, Assignments, Direction, Ending, Error, Reduction, Representation, Route, SatDnf, Sparse,
    TwoWay,
};
use learnlet::automata::{StateId, Symbol};
use learnlet::bits::BitSet;
use learnlet::field::Vectorized;
use learnlet::formats::automata::regex;
use learnlet::formats::weighted::text;
use learnlet::theory::targets::weighted as families;
use learnlet_core::boolean::Literal;
use rand::RngExt;

use crate::brute;

#[test]
fn theorem_1_holds_by_fermat_and_by_inclusion_and_exclusion() {
    let (mut generator, words, mut seen) = (learnlet::generator(1), brute::words(2, 8), [0; 6]);
    for _ in 0..400 {
        let nfa = brute::nfa(generator.random_range(1..=4), &mut generator);
        let k = match weighted::ambiguity(&nfa, 4) {
            Ok(k) => k,
            Err(Error::TooAmbiguous { word, .. }) => {
                assert!(brute::paths(&nfa, &word) > 4);
                assert!(words.iter().all(|w| w.len() >= word.len() || brute::paths(&nfa, w) <= 4));
                seen[5] += 1;
                continue;
            }
            Err(error) => panic!("{error}"),
        };
        seen[k] += 1;
        assert_eq!(words.iter().map(|word| brute::paths(&nfa, word)).max(), Some(k));
        let fermat =
            Sparse::paths_of(&nfa, Vectorized::new(5).unwrap()).minimized().unwrap().indicator();
        let choices = (1..=k).fold(1, |choices, j| choices * (nfa.states() + j) / j);
        let others = brute::fields().map(|field| {
            let sum = weighted::inclusion_exclusion(&nfa, k, field).unwrap();
            assert!(sum.dimension() < choices);
            sum.minimized()
        });
        for automaton in others.into_iter().chain([fermat]).map(Result::unwrap) {
            assert!(words[..127].iter().all(|w| automaton.weight(w) == u32::from(nfa.accepts(w))));
        }
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}

#[test]
fn every_nfa_has_a_route_to_its_language() {
    for (pattern, route, dimension) in [
        ("(a|b)*a(a|b){3}", Route::Unambiguous, 5),
        ("a(a|b)*|(a|b)*b", Route::Ambiguous(2), 4),
        ("(a|b)*a(a|b)*", Route::Determinized, 2),
        // Only the mirror image has a DFA within the limit.
        ("(a|b)*(a|b)*a(a|b){40}", Route::Determinized, 42),
    ] {
        for field in brute::fields() {
            let (nfa, _) = regex::parse(pattern, None).unwrap();
            let (automaton, found) = weighted::language(&nfa, field, 1000).unwrap();
            assert_eq!((found, automaton.dimension()), (route, dimension), "{pattern}");
            for word in brute::words(2, 5).iter().flat_map(|w| [w.clone(), w.repeat(11)]) {
                assert_eq!(automaton.weight(&word), u32::from(nfa.accepts(&word)), "{pattern}");
            }
        }
    }
}

fn two_way(states: usize, generator: &mut Generator) -> TwoWay {
    let mut machine =
        TwoWay::new(2, (0..states).map(|_| generator.random_bool(0.7)).collect()).unwrap();
    for (from, symbol) in StateId::all(states).flat_map(|q| Symbol::all(2).map(move |s| (q, s))) {
        let direction = if generator.random_bool(0.3) { Direction::Left } else { Direction::Right };
        if generator.random_bool(0.9) {
            let to = StateId::at(generator.random_range(0..states));
            machine.set_move(from, symbol, to, direction).unwrap();
        }
    }
    machine
}

/// Whether the run comes to the same state and place twice.
fn loops(machine: &TwoWay, word: &[Symbol]) -> bool {
    let mut seen = vec![(StateId::START, 0)];
    loop {
        let (state, place) = seen[seen.len() - 1];
        let next = match word.get(place).and_then(|&symbol| machine.next(state, symbol)) {
            Some((next, Direction::Right)) => (next, place + 1),
            Some((next, Direction::Left)) if place > 0 => (next, place - 1),
            _ => return false,
        };
        if seen.contains(&next) {
            return true;
        }
        seen.push(next);
    }
}

#[test]
fn theorems_2_and_3_crossing_sequences_give_a_small_unambiguous_nfa() {
    let (mut generator, words) = (learnlet::generator(2), brute::words(2, 8));
    let (mut looping, mut turning, mut unbounded) = (0, 0, 0);
    for _ in 0..400 {
        let machine = two_way(generator.random_range(1..=4), &mut generator);
        let (nfa, mut most) = (machine.crossing_nfa().unwrap(), 0);
        for word in &words {
            let trip = machine.run(word);
            assert_eq!(brute::paths(&nfa, word), usize::from(trip.ending == Ending::Accepted));
            assert_eq!(trip.ending == Ending::Loops, loops(&machine, word));
            looping += usize::from(trip.ending == Ending::Loops);
            most = most.max(if trip.ending == Ending::Accepted { trip.reversals } else { 0 });
        }
        let Some(k) = machine.reversal_bound(usize::MAX).unwrap() else {
            assert!(most >= 2);
            unbounded += 1;
            continue;
        };
        assert_eq!(most, k);
        assert!(nfa.states() <= machine.states().pow(k as u32 + 1));
        turning += usize::from(k > 0);
    }
    assert!(looping > 0 && turning > 0 && unbounded > 0, "{looping} {turning} {unbounded}");
}

#[test]
fn a_probing_machine_turns_twice_for_each_probe() {
    let probes = [(3.try_into().unwrap(), true), (1.try_into().unwrap(), false)];
    let machine = families::probing(&probes).unwrap();
    assert_eq!([4, 3].map(|most| machine.reversal_bound(most).unwrap()), [Some(4), None]);
    for word in brute::words(3, 5) {
        let values: Vec<_> = word.iter().map(|symbol| symbol.0).collect();
        let expected = matches!(&values[..], [rest @ .., 1, 0 | 1, 0, 2] if !rest.contains(&2));
        assert_eq!(machine.accepts(&word), expected);
    }
}

/// Each assignment of so many variables, with its word.
fn assignments(variables: usize) -> impl Iterator<Item = (BitSet, Vec<Symbol>)> {
    let all = (0..1 << variables).map(|bits| BitSet::from_words(&[bits]));
    all.map(move |assignment| (assignment.clone(), Assignments(variables).image(&assignment)))
}

#[test]
fn theorem_4_a_sat_k_dnf_is_a_k_ambiguous_language() {
    let mut generator = learnlet::generator(3);
    for field in brute::fields().repeat(15) {
        let (variables, count) = (generator.random_range(1..=6), generator.random_range(0..6));
        let mut literal = || Literal::new(generator.random_range(0..variables), generator.random());
        let terms: Vec<_> = (0..count).map(|_| [literal(), literal(), literal()]).collect();
        let formula = SatDnf::new(variables, terms.clone()).unwrap();
        let (automaton, nfa, mut most) = (formula.automaton(field).unwrap(), formula.nfa(), 0);
        for (assignment, word) in assignments(variables) {
            let holds = |term: &&[Literal; 3]| term.iter().all(|l| l.holds(assignment.words()));
            let satisfied = terms.iter().filter(holds).count();
            assert_eq!(brute::paths(&nfa, &word), satisfied);
            assert_eq!(formula.holds(&assignment), satisfied > 0);
            assert_eq!(automaton.weight(&word), u32::from(satisfied > 0));
            most = most.max(satisfied);
        }
        assert_eq!((formula.overlap(), weighted::ambiguity(&nfa, 6).unwrap()), (Ok(most), most));
        let by_theorem_1 =
            weighted::inclusion_exclusion(&nfa, most, field).unwrap().minimized().unwrap();
        assert_eq!(weighted::witness(&automaton, &by_theorem_1).unwrap(), None);
        assert_eq!(automaton.dimension(), by_theorem_1.dimension());
    }
}

#[test]
fn a_formula_with_a_large_k_and_a_small_automaton_is_built() {
    let any = SatDnf::new(40, (0..40).map(|variable| [Literal::new(variable, true)])).unwrap();
    let automaton = any.automaton(Vectorized::new(7).unwrap()).unwrap();
    assert_eq!((any.overlap(), automaton.dimension()), (Ok(40), 1 + 2 * 39 + 1));
    for (assignment, weight) in
        [(BitSet::new(), 0), (BitSet::full(40), 1), (BitSet::from_iter([39]), 1)]
    {
        assert_eq!(automaton.weight(&Assignments(40).image(&assignment)), weight);
    }
}

#[test]
fn theorem_5_a_tree_is_a_sat_1_dnf() {
    let mut generator = learnlet::generator(4);
    for (leaves, field) in (1..40).zip(brute::fields().into_iter().cycle()) {
        let tree = families::tree(5, leaves, &mut generator).unwrap();
        let automaton = tree.formula().automaton(field).unwrap();
        assert!(
            tree.formula().overlap().unwrap() <= 1 && automaton.width() <= tree.formula().terms()
        );
        assert!(
            assignments(5).all(|(x, word)| automaton.weight(&word) == u32::from(tree.holds(&x)))
        );
    }
}

#[test]
fn the_tree_of_figure_2_is_the_formula_of_figure_1() {
    let formula = text::formula("!x2 & !x3 & !x1 | !x2 & x3 & x4 | x2 & x1 & !x4 | x2 & !x1");
    let tree = text::tree("x2 ? (x1 ? (x4 ? 0 : 1) : 1) : x3 ? (x4 ? 1 : 0) : x1 ? 0 : 1");
    let (formula, tree) = (formula.unwrap().0, tree.unwrap().0);
    assert_eq!((formula.overlap(), formula.nfa().states()), (Ok(1), 20));
    assert!(assignments(4).all(|(x, _)| formula.holds(&x) == tree.holds(&x)));
}

#[test]
fn a_target_past_the_dimension_limit_is_learned_if_its_rank_is_not() {
    let (nfa, _) = regex::parse("(a|b)*a(a|b){11}", None).unwrap();
    let deterministic = nfa.determinized(10_000).unwrap().to_nfa();
    assert!(deterministic.states() > weighted::MAX_WIDTH);
    for nfa in [deterministic.reversed(), deterministic] {
        assert_eq!(Sparse::paths_of(&nfa, Vectorized::BINARY).minimized().unwrap().dimension(), 13);
    }
}
