//! The Hankel-matrix learner with exact oracles.

use learnlet::automata::weighted::{
    self, Automaton, ExactOracle, Representation, SatDnf, Shape, witness,
};
use learnlet::automata::{Counter, Equivalence, Learner, LearnerError, Limit, Membership, Symbol};
use learnlet::field::Vectorized;
use learnlet::theory::targets::weighted as families;
use learnlet_core::boolean::Literal;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::brute;

#[test]
fn the_result_is_equivalent_and_has_the_hankel_rank() {
    for (target, _) in brute::pairs(15) {
        let learned = weighted::learn_exactly(&target, learnlet::generator(0), &|_| ()).unwrap();
        let rank = brute::hankel_rank(&target, 3);
        assert_eq!(learned.automaton.dimension(), rank);
        assert!(learned.statistics.equivalence_queries <= rank as u64 + 1);
        for word in brute::words(2, 7) {
            assert_eq!(learned.automaton.weight(&word), brute::weight(&target, &word));
        }
    }
}

#[test]
fn long_counterexamples_cost_only_their_logarithm() {
    let mut generator = learnlet::generator(1);
    for field in brute::fields() {
        let (n, inputs, length) = (if field == Vectorized::BINARY { 36 } else { 12 }, 3, 256);
        let target = families::dense(field, inputs, n, &mut generator).unwrap();
        let mut system = Counter::new(|word: &[Symbol]| target.weight(word));
        let mut learner = weighted::learner(field, inputs, Shape::AnyLength);
        while witness(learner.hypothesis(), &target).unwrap().is_some() {
            let word: Vec<_> = (0..length).map(|_| Symbol(generator.random_range(0..3))).collect();
            if Automaton::copy_of(learner.hypothesis()).unwrap().weight(&word)
                != target.weight(&word)
            {
                learner.refine(&mut system, &word).unwrap();
            }
        }
        assert_eq!(learner.hypothesis().dimension(), target.minimized().unwrap().dimension());
        // The table, a bisection of 8 steps for each state, and a few single queries.
        assert!(system.cost().queries as usize <= inputs * n * n + 8 * n * n / 2 + 3 * n);
    }
}

#[test]
fn with_a_fixed_length_only_that_length_is_asked() {
    let mut generator = learnlet::generator(2);
    let formula = families::sat_k_dnf(20, 6, 6, 2, &mut generator).unwrap();
    let target = formula.automaton(Vectorized::BINARY).unwrap();
    let mut system = |word: &[Symbol]| {
        assert_eq!(word.len(), 20);
        target.accepts(word)
    };
    let mut learner = weighted::learner(Vectorized::BINARY, 2, Shape::FixedLength(20));
    while let Some(word) = witness(learner.hypothesis(), &target).unwrap() {
        learner.refine(&mut system, &word).unwrap();
    }
    assert_eq!(learner.hypothesis().dimension(), target.dimension());
}

#[test]
fn what_is_no_counterexample_is_refused() {
    let mut only_empty = |word: &[Symbol]| word.is_empty();
    let mut learner = weighted::learner(Vectorized::BINARY, 2, Shape::FixedLength(1));
    assert_eq!(
        learner.refine(&mut only_empty, &[Symbol(1)]),
        Err(LearnerError::NotACounterexample)
    );
    assert_eq!(
        learner.refine(&mut only_empty, &[Symbol(2)]),
        Err(LearnerError::UnknownSymbol(Symbol(2)))
    );
    assert_eq!(learner.refine(&mut only_empty, &[]), Err(LearnerError::Contradiction));
}

#[test]
fn a_system_that_answers_at_random_meets_an_error() {
    let (mut generator, mut coin, words) =
        (learnlet::generator(3), learnlet::generator(4), brute::words(2, 6));
    let mut learner = weighted::learner(Vectorized::BINARY, 2, Shape::AnyLength).with_max_width(20);
    let mut system = |_: &[Symbol]| coin.random_bool(0.5);
    let errors: Vec<_> = (0..200)
        .map(|_| learner.refine(&mut system, words.choose(&mut generator).unwrap()))
        .collect();
    assert!(errors.contains(&Err(LearnerError::Limit(Limit::fixed("states in a layer", 20)))));
    assert_eq!(learner.hypothesis().dimension(), 20);
}

/// Fails on every 97th query.
struct Flaky<'a>(&'a Automaton, u32);

impl Membership for Flaky<'_> {
    type Answer = u32;
    type Error = ();

    fn query(&mut self, word: &[Symbol]) -> Result<u32, ()> {
        self.1 += 1;
        if self.1.is_multiple_of(97) { Err(()) } else { Ok(self.0.weight(word)) }
    }
}

#[test]
fn learning_goes_on_after_a_failed_query() {
    let field = Vectorized::new(7).unwrap();
    let target = families::dense(field, 2, 12, &mut learnlet::generator(5)).unwrap();
    let (mut system, mut failures) = (Flaky(&target, 0), 0);
    let mut learner = weighted::learner(field, 2, Shape::AnyLength);
    while let Some(word) = witness(learner.hypothesis(), &target).unwrap() {
        failures +=
            usize::from(learner.refine(&mut system, &word) == Err(LearnerError::System(())));
    }
    assert!(failures > 0 && learner.hypothesis().dimension() == 12);
}

#[test]
fn the_exact_oracle_finds_one_wrong_word_among_billions() {
    let mut generator = learnlet::generator(6);
    for field in brute::fields() {
        let wide =
            families::tree(32, 250, &mut generator).unwrap().formula().automaton(field).unwrap();
        let values: Vec<bool> = (0..32).map(|_| generator.random()).collect();
        let needle = SatDnf::new(32, [(0..32).map(|bit| Literal::new(bit, values[bit]))]).unwrap();
        let wrong = wide.minus(&needle.automaton(field).unwrap()).unwrap();
        assert!(wide.width() > 32, "only a wide target is sketched");
        let (mut oracle, mut system) = (ExactOracle::new(&wide, &mut generator), |_: &[Symbol]| 0);
        let word = values.iter().map(|&value| Symbol(value.into())).collect();
        assert_eq!(oracle.counterexample(&wrong, &mut system), Ok(Some(word)));
        assert_eq!(oracle.counterexample(&wide, &mut system), Ok(None));
    }
}
