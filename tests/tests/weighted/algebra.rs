//! Products, powers, equivalence and minimisation.

use learnlet::automata::weighted::{
    Automaton, Error, Representation, Sampler, Shape, Sparse, witness,
};
use learnlet::field::{Field, Vectorized};

use crate::brute;

#[test]
fn lemma_1_the_hadamard_product_multiplies_weights() {
    for (a, b) in brute::pairs(6) {
        let (product, difference) = (a.hadamard(&b).unwrap(), a.minus(&b).unwrap());
        assert_eq!(product.states_in(0), a.states_in(0) * b.states_in(0));
        let prime = u64::from(a.field().prime().get());
        for word in brute::words(2, 4) {
            let [x, y] = [&a, &b].map(|factor| u64::from(brute::weight(factor, &word)));
            assert_eq!(u64::from(product.weight(&word)), x * y % prime);
            assert_eq!(u64::from(difference.weight(&word)), (x + prime - y) % prime);
        }
    }
}

#[test]
fn the_fermat_power_is_1_where_the_weight_is_not_0() {
    let mut generator = learnlet::generator(2);
    for prime in [2, 3, 5].repeat(4) {
        let automaton =
            brute::automaton(Vectorized::new(prime).unwrap(), Shape::AnyLength, &mut generator);
        let (power, indicator) =
            (automaton.fermat_power().unwrap(), automaton.indicator().unwrap());
        assert_eq!(power.dimension(), automaton.dimension().pow(prime - 1));
        assert_eq!(witness(&power, &indicator).unwrap(), None);
        let complement = indicator.complement().unwrap();
        for word in brute::words(2, 5) {
            let expected = u32::from(brute::weight(&automaton, &word) != 0);
            assert_eq!((power.weight(&word), complement.weight(&word)), (expected, 1 - expected));
        }
    }
}

#[test]
fn a_power_past_the_limit_is_refused() {
    let two_states = Automaton::zeros(Vectorized::new(251).unwrap(), 2, Shape::AnyLength, |_| 2);
    assert!(matches!(two_states.unwrap().fermat_power(), Err(Error::TooWide)));
}

#[test]
fn minimising_keeps_the_weights_and_reaches_the_hankel_rank() {
    for (automaton, _) in brute::pairs(12) {
        let flat = Sparse::flattening(&automaton).minimized().unwrap();
        for least in [automaton.minimized().unwrap(), flat] {
            assert_eq!(least.dimension(), brute::hankel_rank(&automaton, 3));
            assert_eq!(witness(&least, &automaton).unwrap(), None);
            for word in brute::words(2, 5) {
                assert_eq!(least.weight(&word), brute::weight(&automaton, &word));
            }
        }
    }
}

#[test]
fn the_witness_is_the_first_word_that_differs() {
    // Automata of m and n states that differ at all do so on a word shorter than m + n.
    let words = brute::words(2, 7);
    for (a, b) in brute::pairs(20) {
        let differs = |word: &&Vec<_>| brute::weight(&a, word) != brute::weight(&b, word);
        assert_eq!(witness(&a, &b).unwrap().as_ref(), words.iter().find(differs));
    }
}

#[test]
fn automata_over_different_fields_are_not_compared() {
    let [a, b, ..] =
        brute::fields().map(|field| Automaton::ones(field, 2, Shape::AnyLength).unwrap());
    assert!(matches!(witness(&a, &b), Err(Error::Mismatch("prime"))));
    assert!(matches!(a.hadamard(&b), Err(Error::Mismatch("prime"))));
}

#[test]
fn samples_are_accepted() {
    let mut generator = learnlet::generator(3);
    for (automaton, _) in brute::pairs(8) {
        match Sampler::new(&automaton).unwrap() {
            None => assert_eq!(brute::hankel_rank(&automaton, 3), 0),
            Some(mut sampler) => (0..5).for_each(|_| {
                assert_ne!(brute::weight(&automaton, &sampler.draw(&mut generator).unwrap()), 0);
            }),
        }
    }
}
