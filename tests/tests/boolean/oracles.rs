//! Each oracle and each simulation of chapter 2, by learning a monomial through it.

use learnlet::bits::BitSet;
use learnlet::oracle::*;
use learnlet::{Generator, generator};

const VARIABLES: usize = 6;

/// A conjunction of variables with values. With both values of one, it is false everywhere.
#[derive(Clone, Debug, PartialEq)]
struct Monomial(Vec<(usize, bool)>);

impl Concept<BitSet> for Monomial {
    type Label = bool;

    fn label(&self, x: &BitSet) -> bool {
        self.0.iter().all(|&(variable, value)| x.contains(variable) == value)
    }
}

impl Monomial {
    fn target() -> Self {
        Self(vec![(1, true), (4, false)])
    }

    /// The literals for which `keeps` holds.
    fn of(mut keeps: impl FnMut(usize, bool) -> bool) -> Self {
        let all = (0..VARIABLES).flat_map(|variable| [(variable, false), (variable, true)]);
        Self(all.filter(|&(variable, value)| keeps(variable, value)).collect())
    }

    fn from_positives(positives: impl Iterator<Item = BitSet>) -> Self {
        let positives: Vec<BitSet> = positives.collect();
        Self::of(|variable, value| positives.iter().all(|x| x.contains(variable) == value))
    }

    /// A literal stays unless positive examples contradict it measurably.
    fn from_statistics(oracle: &mut impl Stat<Instance = BitSet>, tolerance: f64) -> Self {
        Self::of(|variable, value| {
            oracle.estimate(|x, label| label && x.contains(variable) != value, tolerance)
                <= tolerance
        })
    }

    fn from_counterexamples(oracle: &mut impl Equivalence<Self, Instance = BitSet>) -> Self {
        let mut hypothesis = Self::of(|_, _| true);
        while let Ok(Some(x)) = oracle.counterexample(&hypothesis, &mut ()) {
            hypothesis.0.retain(|&(variable, value)| x.contains(variable) == value);
        }
        hypothesis
    }
}

fn teacher(seed: u64) -> Teacher<BitSet, Monomial, Uniform, Generator> {
    Teacher::new(Monomial::target(), Uniform::new(VARIABLES), generator(seed))
}

fn accuracy(epsilon: f64, delta: f64) -> Accuracy {
    Accuracy::new(epsilon, delta).unwrap()
}

fn rate(rate: f64) -> NoiseRate {
    NoiseRate::new(rate).unwrap()
}

/// The share of 20,000 draws in which `event` happens, is `expected` to within four deviations.
#[track_caller]
fn assert_share(expected: f64, mut event: impl FnMut() -> bool) {
    let share = (0..20_000).filter(|_| event()).count() as f64 / 20_000.0;
    let deviation = (expected * (1.0 - expected) / 20_000.0).sqrt();
    assert!((share - expected).abs() <= 4.0 * deviation, "{share}, not {expected}");
}

#[test]
fn a_teacher_teaches_through_each_of_its_oracles_and_counts() {
    let (mut teacher, target) = (teacher(1), Monomial::target());
    assert_eq!(Monomial::from_positives((0..40).map_while(|_| teacher.positive())), target);
    let labelled = (0..200).flat_map(|_| teacher.example());
    assert_eq!(
        Monomial::from_positives(labelled.filter_map(|(x, label)| label.then_some(x))),
        target
    );
    assert_eq!(Monomial::from_statistics(&mut teacher, 0.05), target);

    // Positive statistics say which literals always hold, and unlabelled ones which need not.
    let learned = Monomial::of(|variable, value| {
        let fails = |x: &BitSet| x.contains(variable) != value;
        teacher.estimate_unlabelled(fails, 0.1) - teacher.estimate_positive(fails, 0.1) > 0.25
    });
    assert_eq!(learned, target);

    let start = teacher.positive().unwrap();
    let by_membership = Monomial::of(|variable, value| {
        let mut neighbour = start.clone();
        neighbour.assign(variable, !value);
        teacher.query(&neighbour) == Ok(false)
    });
    assert_eq!(by_membership, target);
    assert_eq!(Monomial::from_counterexamples(&mut teacher), target);
    teacher.unlabelled();
    let expected = Counts {
        ex: 1,
        pos: 41,
        pac: 200,
        member: 12,
        equiv: 6,
        stat: 12,
        pos_stat: 12,
        ex_stat: 12,
    };
    assert_eq!(teacher.counts(), expected);
}

#[test]
fn the_same_seed_gives_the_same_examples() {
    let draws = |seed| {
        std::iter::repeat_n((), 20).scan(teacher(seed), |t, ()| t.positive()).collect::<Vec<_>>()
    };
    assert!(draws(1) == draws(1) && draws(1) != draws(2));
}

#[test]
fn stat_from_cn_learns_at_an_unknown_noise_rate() {
    for (seed, noise) in [(1, 0.0), (2, 0.13), (3, 0.25)] {
        let mut noisy = Noisy::new(teacher(seed), rate(noise), rate(0.25), generator(seed + 10));
        assert_share(noise, || {
            let (x, label) = noisy.noisy_example();
            label != Monomial::target().label(&x)
        });
        let learn = |oracle: &mut StatFromCn<&mut _>| Monomial::from_statistics(oracle, 0.06);
        assert_eq!(
            learn_through_noise(&mut noisy, 0.06, accuracy(0.1, 0.1), learn),
            Ok(Monomial::target())
        );

        let mut informed = StatFromCn::new(noisy, rate(noise), accuracy(0.1, 0.01));
        assert!((informed.estimate(|x, label| label && x.contains(0), 0.02) - 0.125).abs() < 0.02);
        assert_share(0.5, || informed.unlabelled().contains(1));
    }
}

#[test]
fn cpcn_has_a_rate_for_each_region() {
    let by_region = Partition(|x: &BitSet| rate(if x.contains(0) { 0.3 } else { 0.1 }));
    let mut noisy = Noisy::new(teacher(1), by_region, rate(0.3), generator(2));
    for (region, expected) in [(true, 0.15), (false, 0.05)] {
        assert_share(expected, || {
            let (x, label) = noisy.noisy_example();
            x.contains(0) == region && label != Monomial::target().label(&x)
        });
    }
}

#[test]
fn cpcn_from_pos_and_ex_mislabels_only_the_target() {
    let mut noisy = CpcnFromPosEx::new(teacher(1), generator(2));
    let mut inside = std::iter::repeat_with(|| noisy.noisy_example()).filter(|(x, label)| {
        assert!(!label || Monomial::target().label(x));
        Monomial::target().label(x)
    });
    assert_share(0.25 / 2.25, || !inside.next().unwrap().1);
    let positives =
        (0..100).map(|_| noisy.noisy_example()).filter_map(|(x, label)| label.then_some(x));
    assert_eq!(Monomial::from_positives(positives), Monomial::target());
}

#[test]
fn pos_and_ex_from_pac_learn_a_target_and_give_up_on_an_empty_one() {
    let mut teacher = teacher(1);
    let mut oracle = FromPac::new(&mut teacher, accuracy(0.2, 0.01));
    assert_eq!(
        Monomial::from_positives((0..40).map(|_| oracle.positive().unwrap())),
        Monomial::target()
    );
    assert_share(0.25, || Monomial::target().label(&oracle.unlabelled()));
    assert_eq!((teacher.counts().pos, teacher.counts().ex), (0, 0));

    let mut empty = Teacher::new(|_: &BitSet| false, Uniform::new(4), generator(1));
    assert_eq!(FromPac::new(&mut empty, accuracy(0.2, 0.01)).positive(), None);
    // The first n with 0.8^n ≤ 0.01 / 2.
    assert_eq!(empty.counts().pac, 24);
}

#[test]
fn equiv_from_pac_is_probably_approximately_correct() {
    let skewed = Product::new(&[0.97, 0.9, 0.06, 0.5, 0.1, 0.15]).unwrap();
    let errors: Vec<f64> = (0..200)
        .map(|seed| {
            let teacher = Teacher::new(Monomial::target(), skewed.clone(), generator(seed));
            let learned = Monomial::from_counterexamples(&mut EquivalenceFromPac::new(
                teacher,
                accuracy(0.1, 0.1),
            ));
            Disagreement::between(&learned, &Monomial::target(), &skewed).absolute_error()
        })
        .collect();
    assert!(errors.iter().filter(|&&error| error >= 0.1).count() <= 20);
    assert!(errors.contains(&0.0) && errors.iter().any(|&error| error > 0.0));
}

#[test]
fn distributions_draw_what_they_list() {
    let generator = &mut generator(1);
    let product = Product::new(&[0.2, 1.0, 0.7]).unwrap();
    let both = |x: &BitSet| x.contains(0) && !x.contains(2);
    assert!((product.probability(both) - 0.06).abs() < 1e-9);
    assert_share(0.06, || both(&rand::RngExt::sample(generator, &product)));

    // A favour outside its range cannot break the bound.
    let tilted =
        QBounded::new(Uniform::new(3), 4.0, |x: &BitSet| if both(x) { 9.0 } else { -1.0 }).unwrap();
    assert_eq!(tilted.probability(both), 8.0 / 14.0);
    assert_share(8.0 / 14.0, || both(&rand::RngExt::sample(generator, &tilted)));
    assert!(
        Product::new(&[1.5]).is_err()
            && Accuracy::new(0.0, 0.5).is_err()
            && NoiseRate::new(0.5).is_err()
    );
}

#[test]
fn only_the_relative_error_minds_a_small_target_being_missed() {
    let small = Monomial::of(|_, value| value);
    let error = Disagreement::between(&|_: &BitSet| false, &small, &Uniform::new(VARIABLES));
    assert_eq!((error.absolute_error(), error.relative_error()), (1.0 / 64.0, 1.0));
}
