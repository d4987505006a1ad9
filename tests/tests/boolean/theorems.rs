//! The statements of chapter 3.

use learnlet::bits::BitSet;
use learnlet::boolean::{self, Bound, Condition, Domain, Error, Form, Rules, SampleSizes};
use learnlet::generator;
use learnlet::oracle::{Accuracy, Disagreement, Oracle, Pos, QBounded, Teacher, Uniform};
use rand::RngExt;
use rand::distr::Distribution;

use crate::brute_force::{prime_implicants, rows};

fn accuracy(epsilon: f64, delta: f64) -> Accuracy {
    Accuracy::new(epsilon, delta).unwrap()
}

#[test]
fn the_sample_sizes_are_sigma_of_theorem_3_5() {
    let (d, k, q, epsilon, delta) = (32.0_f64, 3.0_f64, 2.0_f64, 0.1_f64, 0.05_f64);
    let clauses = q * q * k * ((2.0 * d + 1.0).powf(k) + (4.0 / delta).ln()) / epsilon;
    let test = (4.0 * k * k + k) * 2_f64.ln() + k * clauses.ln() + (4.0 / delta).ln();
    let sigma = clauses * (3.0 * k + 1.0).exp2() + 48.0 / (epsilon * epsilon) * test;
    assert!((SampleSizes::new(32, 3, q, accuracy(epsilon, delta)).total() - sigma).abs() < 2.0);
}

#[test]
fn algorithm_1_meets_its_accuracy_under_a_q_bounded_distribution() {
    for seed in 0..4 {
        let target = boolean::random_dnf(&Domain::bits(6).unwrap(), 2, 1..=3, &mut generator(seed));
        let tilted =
            QBounded::new(Uniform::new(6), 2.0, |x: &BitSet| f64::from(x.contains(0))).unwrap();
        let mut teacher = Teacher::new(target.clone(), tilted.clone(), generator(seed));
        let wanted = accuracy(0.5, 0.1);
        let run = boolean::learn_from_oracle(
            &mut teacher,
            6,
            2,
            Bound::Known(2.0),
            wanted,
            1 << 20,
            &|_| (),
        );
        let run = run.unwrap();
        let error = Disagreement::between(&run.rules, &target, &tilted);
        assert!(run.passed && error.false_positives == 0.0 && error.relative_error() < 0.5);
        assert_eq!(run.examples as f64, SampleSizes::new(6, 2, 2.0, wanted).total());
        assert_eq!(run.examples, teacher.counts().pos);
    }
}

/// Draws from a script, whatever the target.
struct Script<F>(F);

impl<F> Oracle for Script<F> {
    type Instance = BitSet;
}

impl<F: FnMut() -> Option<u32>> Pos for Script<F> {
    fn positive(&mut self) -> Option<BitSet> {
        self.0().map(|word| BitSet::from_words(&[word]))
    }
}

/// The target is x₀ ∧ x₁ ∨ x₂ ∧ x₃, and the examples are a random few of its assignments.
#[test]
fn algorithm_1_has_no_false_positive_even_when_the_examples_are_far_from_typical() {
    let good: Vec<u32> = (0..32).filter(|x| x & 3 == 3 || x & 12 == 12).collect();
    for seed in 0..20 {
        let generator = &mut generator(seed);
        let few: Vec<u32> =
            (0..=seed / 2).map(|_| good[generator.random_range(0..good.len())]).collect();
        let mut oracle = Script(|| Some(few[generator.random_range(0..few.len())]));
        let run = boolean::learn_from_oracle(
            &mut oracle,
            5,
            2,
            Bound::Known(1.0),
            accuracy(0.9, 0.5),
            1 << 20,
            &|_| (),
        );
        let rules = run.unwrap().rules;
        assert!((0..32).filter(|&x| rules.accepts(&[x])).all(|x| good.contains(&x)));
        assert!(few.iter().any(|&x| rules.accepts(&[x])));
    }
}

#[test]
fn an_unknown_q_doubles_until_the_test_passes() {
    let wanted = accuracy(0.2, 0.2);
    let round = |q, delta| SampleSizes::new(3, 1, q, accuracy(0.2, delta));
    // The first round's clauses see one assignment only, so its test fails.
    let (mut drawn, mut random) = (0.0, generator(1));
    let mut oracle = Script(|| {
        drawn += 1.0;
        Some(if drawn <= round(1.0, 0.1).clauses { 1 } else { random.random_range(0..8) | 1 })
    });
    let run =
        boolean::learn_from_oracle(&mut oracle, 3, 1, Bound::Unknown, wanted, 1 << 20, &|_| ())
            .unwrap();
    assert_eq!((run.q, run.passed), (2.0, true));
    assert_eq!(run.examples as f64, round(1.0, 0.1).total() + round(2.0, 0.05).total());
    assert!((0..8).all(|x| run.rules.accepts(&[x]) == (x & 1 == 1)));
}

#[test]
fn a_bound_over_the_budget_is_refused_before_any_example() {
    let mut oracle = Script(|| panic!("an example is drawn"));
    let run = boolean::learn_from_oracle(
        &mut oracle,
        32,
        3,
        Bound::Unknown,
        accuracy(0.1, 0.05),
        1 << 30,
        &|_| (),
    );
    assert!(matches!(run, Err(Error::OverBudget { needed, .. }) if (8e9..9e9).contains(&needed)));
}

#[test]
fn an_oracle_that_finds_nothing_gives_the_empty_hypothesis() {
    let run = boolean::learn_from_oracle(
        &mut Script(|| None),
        3,
        1,
        Bound::Unknown,
        accuracy(0.5, 0.5),
        1 << 20,
        &|_| (),
    );
    assert!(run.is_ok_and(|run| !run.passed && run.rules.patterns().len() == 0));
}

#[test]
fn lemmas_3_12_and_3_16_hold() {
    let domain = Domain::bits(6).unwrap();
    let all = boolean::Examples::from_rows(&domain, rows(&domain));
    let mut most = 0;
    for seed in 0..300 {
        let target = boolean::random_dnf(&domain, 3, 1..=3, &mut generator(seed));
        most = most.max(prime_implicants(&target).len());
        let terms: Vec<Vec<Condition>> = target.patterns().map(Iterator::collect).collect();
        let rows_of = |index: usize| {
            Rules::new(&domain, Form::Terms, [terms[index % 3].clone()]).unwrap().accepted(&all)
        };
        let mut alone = rows_of(0);
        alone -= &rows_of(1);
        alone -= &rows_of(2);
        assert!(alone.is_empty() || alone.count() * 4 >= rows_of(0).count(), "seed {seed}");
    }
    assert!((5..=7).contains(&most), "{most}");
}

/// The closure against its definition: what every monotone clause that fits the examples accepts.
#[test]
fn theorem_3_19s_learner_is_the_best_safe_one() {
    let uniform = Uniform::new(6);
    for seed in 0..20 {
        let needed =
            learnlet::theory::examples_to_learn_a_clause(6, &uniform, 0.1, &mut generator(seed))
                .unwrap();
        let draws = (&uniform).sample_iter(generator(seed)).map(|x| x.words()[0]);
        let examples: Vec<u32> = draws.filter(|x| x & 7 != 0).take(needed as usize).collect();
        let error = |examples: &[u32]| {
            let fitting = || {
                (0..64_u32).filter(|c| c.count_ones() >= 3 && examples.iter().all(|x| x & c != 0))
            };
            (0..64).filter(|x| x & 7 != 0 && fitting().any(|clause| x & clause == 0)).count() as f64
                / 56.0
        };
        assert!(error(&examples) < 0.1 && error(&examples[..examples.len() - 1]) >= 0.1);
    }
}
