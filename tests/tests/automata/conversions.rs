//! Running, converting and comparing automata.

use std::collections::BTreeSet;

use learnlet::automata::{
    Acceptor, Class, Dfa, Limit, MAX_STATES, Sampler, Simulator, StateId, Symbol, Word,
};
use learnlet::generator;
use rand::distr::Distribution;

use crate::support::{assorted, expression, minimal, random, satisfies, started_in, words};

#[test]
fn every_form_of_an_automaton_follows_the_definition() {
    for automaton in assorted(200) {
        let afa = automaton.to_afa();
        let forms = [
            automaton.clone(),
            afa.clone().into(),
            minimal(&automaton).into(),
            automaton.to_nfa(MAX_STATES).unwrap().into(),
            automaton.to_ufa(MAX_STATES).unwrap().into(),
        ];
        let complement = automaton.complement().unwrap();
        let reverse = automaton.reverse_dfa(MAX_STATES).unwrap();
        let mut simulator = Simulator::new(&automaton);
        for word in words(2, 5) {
            let member = satisfies(&afa, &afa.initial(), &word);
            assert_eq!(
                forms.each_ref().map(|form| form.accepts(&word)),
                [member; 5],
                "{automaton:?}"
            );
            assert_eq!(simulator.accepts(&word), member);
            assert_eq!(complement.accepts(&word), !member);
            assert_eq!(reverse.accepts(&Word::from_iter(word.into_iter().rev())), member);
        }
        assert!(!automaton.accepts(&[Symbol(2)]) && !simulator.accepts(&[Symbol(2)]));
    }
}

#[test]
fn automata_of_over_128_states_convert_as_smaller_ones_do() {
    let nfa = expression("(a|b)*a(a|b)|b{130}a");
    let dfa = minimal(&nfa);
    let reverse = minimal(&expression("(a|b)a(a|b)*|ab{130}"));
    for form in [nfa.to_afa().into(), dfa.clone().into(), nfa] {
        assert!(form.states() > 128);
        assert_eq!((&minimal(&form), &form.reverse_dfa(MAX_STATES).unwrap()), (&dfa, &reverse));
    }
}

#[test]
fn a_minimal_dfa_has_a_state_for_each_residual_and_one_form() {
    let mut generator = generator(1);
    for states in (1..=8).cycle().take(200) {
        let dfa = Dfa::random(2, states, &mut generator);
        let all = words(2, states - 1);
        let residual = |prefix: &Word| {
            Vec::from_iter(all.iter().map(|suffix| dfa.accepts(&[&prefix[..], suffix].concat())))
        };
        let minimized = dfa.minimized();
        assert_eq!(minimized.states(), BTreeSet::from_iter(all.iter().map(residual)).len());
        assert_eq!(minimal(&Acceptor::from(dfa).to_afa().into()), minimized);
    }
}

#[test]
fn a_difference_is_found_exactly_if_there_is_one_and_is_shortest() {
    let (mut generator, all) = (generator(2), words(2, 8));
    for (left, class) in
        assorted(1000).zip(Class::ALL.map(|class| [class; 4]).concat().into_iter().cycle())
    {
        let right = random(class, &mut generator);
        let differs = |word: &&Word| left.accepts(word) != right.accepts(word);
        let found = left.difference(&right, MAX_STATES).unwrap();
        assert_eq!(found.is_none(), minimal(&left) == minimal(&right));
        assert_eq!(
            found.iter().find(differs).map(Vec::len),
            all.iter().find(differs).map(Vec::len)
        );
        assert_eq!(left.difference(&left.to_ufa(MAX_STATES).unwrap().into(), MAX_STATES), Ok(None));
    }
}

#[test]
fn antichains_decide_what_explodes_in_both_directions() {
    let hard = |middle| expression(&format!("(a|b)*a(a|b){{30}}{middle}(a|b){{30}}a(a|b)*"));
    let (plain, again, more) = (hard("c"), hard("(c|c)"), hard("cc?"));
    assert!(plain.to_dfa(2000).is_err() && plain.reverse_dfa(2000).is_err());
    let complement = |automaton: &Acceptor| automaton.complement().unwrap();
    assert_eq!(plain.difference(&again, 20_000), Ok(None));
    assert_eq!(complement(&plain).difference(&complement(&again), 20_000), Ok(None));
    let word = plain.difference(&more, 20_000).unwrap().unwrap();
    assert!(word.len() == 64 && more.accepts(&word) && !plain.accepts(&word));
    let alternating = Acceptor::from(plain.to_afa());
    assert_eq!(alternating.difference(&again, 500), Err(Limit::states(500)));
}

#[test]
fn a_state_is_residual_exactly_if_some_state_of_the_minimal_dfa_has_its_language() {
    let mut seen = BTreeSet::new();
    for automaton in assorted(240) {
        let (afa, dfa) = (automaton.to_afa(), minimal(&automaton));
        let as_afa = Acceptor::from(dfa.clone()).to_afa();
        let residual = |state: StateId| minimal(&started_in(&as_afa, state.into()));
        let residuals = Vec::from_iter(StateId::all(dfa.states()).map(residual));
        let prefixes = automaton.residual_prefixes(MAX_STATES).unwrap();
        for (state, prefix) in StateId::all(afa.states()).zip(prefixes) {
            let language = minimal(&started_in(&afa, state.into()));
            let reached = prefix.map(|word| dfa.view().run(&word).unwrap().index());
            assert_eq!(reached, residuals.iter().position(|residual| *residual == language));
            seen.insert(reached.is_some());
        }
    }
    assert_eq!(seen.len(), 2);
}

#[test]
fn samples_are_members_and_reach_every_short_one() {
    let mut generator = generator(3);
    for automaton in assorted(80) {
        let Some(sampler) = Sampler::new(&automaton.to_nfa(MAX_STATES).unwrap()) else {
            assert!(words(2, 6).iter().all(|word| !automaton.accepts(word)));
            continue;
        };
        let drawn = BTreeSet::from_iter((0..3000).map(|_| sampler.sample(&mut generator)));
        assert!(drawn.iter().all(|word| automaton.accepts(word)));
        assert!(words(2, 1).iter().all(|word| automaton.accepts(word) == drawn.contains(word)));
    }
}
