//! PAC learning from a membership function and examples, under distributions that are not uniform.

use learnlet::automata::weighted::{self, Reduction, Representation, Shape, classes};
use learnlet::automata::{Symbol, Word};
use learnlet::bits::BitSet;
use learnlet::field::Vectorized;
use learnlet::generator;
use learnlet::oracle::{Accuracy, Disagreement, Product, Teacher};
use learnlet::theory::targets::weighted as families;
use rand::distr::{Distribution, Uniform};

use crate::brute;

const EPSILON: f64 = 0.01;

fn accuracy() -> Accuracy {
    Accuracy::new(EPSILON, 0.001).unwrap()
}

/// Draws evenly from a list, so that errors can be counted exactly.
fn among<T: Clone>(list: &[T]) -> impl Distribution<T> {
    Uniform::new(0, list.len()).unwrap().map(|index| list[index].clone())
}

fn error_on<T>(list: &[T], differs: impl Fn(&T) -> bool) -> f64 {
    list.iter().filter(|instance| differs(instance)).count() as f64 / list.len() as f64
}

#[test]
fn theorem_1_a_k_ambiguous_language_is_learned() {
    let words = brute::words(2, 9);
    for seed in 0..6 {
        let nfa = families::k_ambiguous(4, 2, &mut generator(seed));
        let examples =
            Teacher::new(|word: &Word| nfa.accepts(word), among(&words), generator(seed));
        let found =
            classes::k_ambiguous(2, |word| nfa.accepts(word), examples, accuracy()).unwrap();
        assert!(error_on(&words, |word| found.accepts(word) != nfa.accepts(word)) < EPSILON);
        assert!(found.learned.automaton.dimension() <= 4 * 4);
    }
}

#[test]
fn theorem_3_a_two_way_language_is_learned() {
    let machine =
        families::probing(&[(7.try_into().unwrap(), true), (2.try_into().unwrap(), false)])
            .unwrap();
    let words: Vec<Word> =
        brute::words(2, 9).iter().map(|word| [word, &[Symbol(2)][..]].concat()).collect();
    let examples = Teacher::new(|word: &Word| machine.accepts(word), among(&words), generator(0));
    let found = classes::two_way(3, |word| machine.accepts(word), examples, accuracy()).unwrap();
    assert!(error_on(&words, |word| found.accepts(word) != machine.accepts(word)) < EPSILON);
    assert!(found.learned.automaton.dimension() <= machine.crossing_nfa().unwrap().states());
}

#[test]
fn theorems_4_and_5_formulas_and_trees_are_learned() {
    let skewed = Product::new(&[0.2, 0.9, 0.5].repeat(4)).unwrap();
    for seed in 0..4 {
        let formula = families::sat_k_dnf(12, 6, 4, 2, &mut generator(seed)).unwrap();
        let examples = Teacher::new(formula.clone(), skewed.clone(), generator(seed));
        let found = classes::sat_k_dnf(12, |x| formula.holds(x), examples, accuracy()).unwrap();
        assert!(Disagreement::between(&found, &formula, &skewed).absolute_error() < EPSILON);
        assert!(found.learned.automaton.width() <= 6 + 15);

        let tree = families::tree(12, 30, &mut generator(seed)).unwrap();
        let examples = Teacher::new(tree.clone(), skewed.clone(), generator(seed));
        let found =
            classes::decision_tree(12, |x: &BitSet| tree.holds(x), examples, accuracy()).unwrap();
        assert!(Disagreement::between(&found, &tree, &skewed).absolute_error() < EPSILON);
        assert!(found.learned.automaton.width() <= tree.formula().terms());
    }
}

/// Numbers below 1,000 as ten bits, so that 24 words have no counterimage.
struct Numbers;

impl Reduction for Numbers {
    type Instance = u16;

    fn inputs(&self) -> usize {
        2
    }

    fn shape(&self) -> Shape {
        Shape::FixedLength(10)
    }

    fn image(&self, number: &u16) -> Word {
        (0..10).rev().map(|bit| Symbol(number >> bit & 1)).collect()
    }

    fn counterimage(&self, word: &[Symbol]) -> Option<u16> {
        Some(word.iter().fold(0, |number, bit| 2 * number + bit.0)).filter(|&number| number < 1000)
    }
}

#[test]
fn section_3_queries_come_back_through_the_reduction() {
    let (numbers, concept) = (Vec::from_iter(0..1000), |number: &u16| number % 7 == 3);
    let (mut asked, field) = (Vec::new(), Vectorized::new(5).unwrap());
    let is_member = |number: &u16| {
        assert!(*number < 1000 && !asked.contains(number));
        asked.push(*number);
        concept(number)
    };
    let examples = Teacher::new(concept, among(&numbers), generator(0));
    let learned =
        weighted::learn_reduced(field, &Numbers, is_member, examples, accuracy(), &|_| ());
    let automaton = learned.unwrap().automaton;
    assert!(
        error_on(&numbers, |n| automaton.weight(&Numbers.image(n)) != u32::from(concept(n)))
            < EPSILON
    );
}
