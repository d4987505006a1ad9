//! Closeness, approximations, consistency and the sample bounds.

use learnlet::density::framework::{self, Closeness, Mixture, Part};
use learnlet::density::{Count, Goal, Intervals, Reference, intervals};
use learnlet::generator;
use rand::RngExt;

use crate::{assert_near, exact, few_values, length, normals, share, unions};

#[test]
fn the_bounds_have_the_values_of_their_formulas() {
    // 1600 (2 ln 3200 + ln 80), and the like with d = 2 · 4 · log₂ 4.
    assert_eq!(framework::approximation_bound(2.0, 0.1, 0.05), Ok(32_839.0));
    let wanted = Closeness::new(0.1, 0.1).unwrap();
    assert_near(framework::maximiser_bound(4, wanted, 0.05).unwrap() / 1.681e8, 1.0, 1e-3);
    assert_near(framework::consistent_bound(4, wanted, 0.05).unwrap() / 7.292e8, 1.0, 1e-3);
    assert!(framework::maximiser_bound(4, wanted, 1.0).is_err());
}

#[test]
fn closeness_ignores_densities_near_the_level() {
    // The density is x up to 1: [0.6, 1.4] is required, and [0.4, 1.6] is allowed.
    let truth = Mixture::new([(1.0, Part::Triangular { low: 0.0, peak: 1.0, high: 2.0 })]).unwrap();
    let error = |ends: [f64; 2], scale: f64| {
        let hypothesis = Intervals::from_iter([ends]);
        framework::closeness_error(&hypothesis, 0.5, 0.1, |s| truth.level_set(s), |x| scale * x)
    };
    assert_near(error([0.45, 1.58], 1.0), 0.0, 1e-12);
    assert_near(error([0.7, 1.9], 1.0), 0.1 + 0.3, 1e-12);
    assert_near(error([3.0, 4.0], 2.0), 2.0 * (0.8 + 1.0), 1e-12);
}

/// The values, a hair to each side of them, and the ends of the range: enough for any supremum.
fn places(values: &[f64]) -> Vec<f64> {
    let around = exact(values).values().iter().flat_map(|x| [x - 1e-10, x + 1e-10]).collect();
    [vec![-1.0], around, vec![11.0]].concat()
}

#[test]
fn the_approximation_error_equals_brute_force() {
    let generator = &mut generator(1);
    for case in 0..100 {
        let (values, count) = (few_values(5, [1000, 6][case % 2], generator), 1 + case / 2 % 2);
        let miss = |set: &Vec<_>| (share(&values, set) - length(set) / 12.0).abs();
        let expected = unions(&places(&values), count).iter().map(miss).fold(0.0, f64::max);
        let found = framework::approximation_error(&exact(&values), |x| (x + 1.0) / 12.0, count);
        assert_near(found, expected, 1e-8);
    }
}

#[test]
fn inconsistency_equals_brute_force() {
    let generator = &mut generator(2);
    for _ in 0..100 {
        let (values, level) = (few_values(6, 1000, generator), generator.random_range(0.01..0.5));
        let low = generator.random_range(0.0..8.0);
        let high = generator.random_range(low..10.0);
        let all = unions(&places(&[&values[..], &[low, high]].concat()), 2);
        let violation = |set: &Vec<[f64; 2]>| {
            let surplus = share(&values, set) - level * length(set);
            let outside = set.iter().all(|&[from, to]| to < low || from > high);
            let inside = set.iter().all(|&[from, to]| low <= from && to <= high);
            if outside {
                surplus
            } else if inside {
                -surplus
            } else {
                0.0
            }
        };
        let hypothesis = Intervals::from_iter([[low, high]]);
        let found = framework::inconsistency(&hypothesis, &exact(&values), level, 1, |x| x);
        assert_near(found, all.iter().map(violation).fold(0.0, f64::max), 1e-8);
    }
}

#[test]
fn the_consistent_learner_succeeds_exactly_when_it_can() {
    let (generator, mut beat_the_maximiser) = (&mut generator(3), 0);
    for case in 0..300 {
        let (sample, count) = (exact(&few_values(10, 1000, generator)), 1 + case % 2);
        let level = generator.random_range(0.05..0.3);
        let violation =
            |set: &Intervals| framework::inconsistency(set, &sample, level, count, |x| x);
        let all = unions(sample.values(), count).into_iter();
        let least = all.map(|ends| violation(&ends.into())).fold(f64::MAX, f64::min);
        let learn =
            |eta| framework::consistent_intervals(&sample, level, eta, count, |x| x).unwrap();

        let found = learn(least + 1e-9).unwrap();
        assert!(framework::is_consistent(&found, &sample, level, least + 1e-9, count, |x| x));
        assert!(least < 1e-6 || learn(least - 1e-9).is_none());
        let maximiser =
            intervals(&sample, Goal::Level(level), Count::AtMost(count), Reference::Length);
        beat_the_maximiser += usize::from(violation(&maximiser.unwrap().shape) > least + 1e-9);
    }
    assert!(beat_the_maximiser > 10);
}

#[test]
fn an_approximation_makes_both_learners_close() {
    let truth = normals(&[0.0, 5.0]);
    let sample = exact(&truth.draw(200_000, &mut generator(4)));
    let approximation = framework::approximation_error(&sample, |x| truth.cumulative(x), 4);
    assert!(approximation < 0.007);
    let (level, rho) = (0.1, 0.05);
    let is_close = |set: &Intervals, epsilon| {
        Closeness::new(epsilon, rho).unwrap().holds(set, level, |s| truth.level_set(s), |x| x)
    };
    // Lemma 5.20 needs an (ερ/2)-approximation, and Lemma 5.16 an (ερ/4)-approximation.
    let maximiser = intervals(&sample, Goal::Level(level), Count::AtMost(2), Reference::Length);
    assert!(is_close(&maximiser.unwrap().shape, 2.0 * approximation / rho));
    let consistent = framework::consistent_intervals(&sample, level, approximation, 2, |x| x);
    assert!(is_close(&consistent.unwrap().unwrap(), 4.0 * approximation / rho));
    assert!(!is_close(&Intervals::from_iter([[-1.0, 6.0]]), 4.0 * approximation / rho));
}

#[test]
fn the_printed_bound_on_a_gaussians_variation_fails_for_a_large_epsilon() {
    // Levels down to the density at the 97.5% quantile, 1.96, leave out 5%.
    let variation = normals(&[0.0]).variation(0.05);
    assert_near(variation, 1.0 / normals(&[0.0]).density(1.959964), 1e-3);
    // Section 5.2 bounds it by √e σ/ε, which holds here and fails for a large ε.
    let printed = |epsilon: f64| 0.5f64.exp() / epsilon;
    assert!(variation < printed(0.05));
    assert!(normals(&[0.0]).variation(0.9) > printed(0.9));
}
