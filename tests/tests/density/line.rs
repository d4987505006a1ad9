//! Level sets on the line.

use learnlet::density::{Count, Error, Goal, Reference, Resolution, Sample, intervals};
use learnlet::generator;
use rand::RngExt;

use crate::{assert_near, exact, few_values, inferred, length, normals, share, unions};

fn ends(sample: &Sample, goal: Goal, count: Count) -> Vec<[f64; 2]> {
    intervals(sample, goal, count, Reference::Length).unwrap().shape.ends().to_vec()
}

#[test]
fn the_maximiser_equals_brute_force_under_each_measure() {
    let generator = &mut generator(1);
    for case in 0..1800 {
        let grid = [1 << 20, 10][case % 2];
        let (values, others) = (few_values(8, grid, generator), few_values(12, grid, generator));
        let (width, count) = ([0.0, 0.0, 0.0, 0.7, 2.5][case % 5], generator.random_range(1..=3));
        let (sample, other) =
            (Sample::new(&values, Resolution::Width(width)).unwrap(), exact(&others));
        // This reference has no measure from 3 to 6.
        let cumulative = |x: f64| x.min(3.0) + (x - 6.0).max(0.0).powi(2);
        let reference =
            [Reference::Length, Reference::Sample(&other), Reference::Cumulative(&cumulative)]
                [case % 3];
        let measure = |&[low, high]: &[f64; 2]| {
            let (low, high) = (low - width / 2.0, high + width / 2.0);
            match reference {
                Reference::Length => high - low,
                Reference::Sample(_) => share(&others, &[[low, high]]),
                Reference::Cumulative(_) => cumulative(high) - cumulative(low),
            }
        };
        let size = |set: &[[f64; 2]]| (share(&values, set), set.iter().map(measure).sum::<f64>());
        let sizes: Vec<_> = unions(sample.values(), count).iter().map(|set| size(set)).collect();
        let best = |level: f64| {
            let excess = |&(mass, measure): &(f64, f64)| (mass - level * measure, mass);
            sizes.iter().map(excess).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
        };

        let wanted = generator.random_range(0.01..=1.2f64).min(1.0);
        for goal in [Goal::Level(generator.random_range(-4.0..1.0f64).exp()), Goal::Mass(wanted)] {
            let found = intervals(&sample, goal, Count::AtMost(count), reference).unwrap();
            let (mass, measure) = size(found.shape.ends());
            assert!(found.shape.ends().len() <= count);
            assert_near(found.mass, mass, 1e-12);
            assert_near(found.measure, measure, 1e-9);
            assert_near(found.excess_mass(), best(found.level).0, 1e-9);
            if goal == Goal::Mass(wanted) {
                assert!(mass >= wanted, "case {case}");
                assert!(measure == 0.0 || best(found.level * 1.000001).1 < wanted, "case {case}");
            }
        }
    }
}

#[test]
fn weights_act_as_repeats_at_any_scale() {
    let generator = &mut generator(2);
    let values = normals(&[0.0, 5.0]).draw(300, generator);
    let counts: Vec<usize> = values.iter().map(|_| generator.random_range(0..4)).collect();
    let repeated: Vec<f64> = values.iter().zip(&counts).flat_map(|(&x, &n)| vec![x; n]).collect();
    let expected = ends(&exact(&repeated), Goal::Mass(0.8), Count::AtMost(2));
    for scale in [1.0, 1e-200, 0.37, 1e200] {
        let weights: Vec<f64> = counts.iter().map(|&count| count as f64 * scale).collect();
        let sample = Sample::weighted(&values, &weights, Resolution::EXACT).unwrap();
        assert_eq!(ends(&sample, Goal::Mass(0.8), Count::AtMost(2)), expected);
    }
}

#[test]
fn the_number_of_intervals_follows_the_data() {
    let generator = &mut generator(3);
    for parts in [1, 2, 3, 7] {
        let means: Vec<f64> = (0..parts).map(|part| 6.0 * f64::from(part)).collect();
        for size in [1000, 100_000] {
            let values = normals(&means).draw(size, generator);
            let rounded: Vec<f64> = values.iter().map(|x| (x * 4.0).round()).collect();
            for sample in [inferred(&values), inferred(&rounded)] {
                assert_eq!(ends(&sample, Goal::Mass(0.9), Count::FromData).len(), means.len());
            }
        }
    }
}

#[test]
fn a_large_sample_gives_what_a_plain_pass_gives() {
    let mut values = normals(&[0.0, 3.0]).draw(200_000, &mut generator(4));
    let sample = exact(&values);
    values.sort_by(f64::total_cmp);
    for goal in [Goal::Mass(0.3), Goal::Mass(0.999), Goal::Level(0.15), Goal::Level(50.0)] {
        let found = intervals(&sample, goal, Count::AtMost(5), Reference::Length).unwrap();
        let (mut inside, mut best, mut previous) = ([f64::MIN; 6], [0.0f64; 6], values[0]);
        for &value in &values {
            for k in (1..6).rev() {
                inside[k] = best[k - 1].max(inside[k] - found.level * (value - previous)) + 5e-6;
                best[k] = best[k].max(inside[k]);
            }
            previous = value;
        }
        assert_near(found.excess_mass(), best[5], 1e-9);
        assert_near(found.measure, length(found.shape.ends()), 1e-12);
    }
}

#[test]
fn glitches_units_and_offsets_do_not_move_the_set() {
    let values = normals(&[0.0, 6.0]).draw(5000, &mut generator(5));
    let rounded: Vec<f64> = values.iter().map(|x| (x * 100.0).round() / 100.0).collect();
    let glitched = |glitch: f64| [&rounded[..], &[-glitch, glitch]].concat();
    let expected = ends(&inferred(&glitched(50.0)), Goal::Mass(0.9), Count::AtMost(2));
    assert_eq!(ends(&inferred(&glitched(1e30)), Goal::Mass(0.9), Count::AtMost(2)), expected);
    for (scale, offset) in [(1e-9, 0.0), (1.0, 1e9), (1e100, 0.0)] {
        let moved: Vec<f64> = glitched(50.0).iter().map(|x| x * scale + offset).collect();
        let found = ends(&inferred(&moved), Goal::Mass(0.9), Count::AtMost(2));
        for (found, expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
            assert_near((found - offset) / scale, *expected, 1e-6);
        }
    }
}

#[test]
fn a_mass_is_not_rounded_up_to_another_row() {
    let values: Vec<f64> = (0..100).map(|i| f64::from(i * i)).collect();
    assert_eq!(ends(&exact(&values), Goal::Mass(0.07), Count::AtMost(1)), [[0.0, 36.0]]);
}

#[test]
fn degenerate_input_gets_an_answer_or_its_cause() {
    for values in [&[4.0][..], &[4.0; 9]] {
        for goal in [Goal::Mass(0.5), Goal::Mass(1.0), Goal::Level(0.0), Goal::Level(1e300)] {
            assert_eq!(ends(&inferred(values), goal, Count::FromData), [[4.0, 4.0]]);
        }
    }
    assert_eq!(Sample::new(&[], Resolution::EXACT), Err(Error::Empty));
    let infinite = Sample::new(&[1.0, f64::INFINITY], Resolution::EXACT);
    assert_eq!(infinite, Err(Error::Value { row: 1, value: f64::INFINITY }));
    let weighted = |weights| Sample::weighted(&[1.0, 2.0], weights, Resolution::EXACT);
    assert_eq!(weighted(&[1.0, -1.0]), Err(Error::Weight { row: 1, weight: -1.0 }));
    assert_eq!(weighted(&[0.0, 0.0]), Err(Error::Empty));

    let sample = exact(&[1.0, 2.0]);
    for mass in [0.0, -0.1, 1.01, f64::NAN] {
        let error = intervals(&sample, Goal::Mass(mass), Count::FromData, Reference::Length);
        assert!(
            error.unwrap_err().to_string().starts_with("the mass must be above 0 and at most 1")
        );
    }
    let falling =
        intervals(&sample, Goal::Level(1.0), Count::FromData, Reference::Cumulative(&|x| -x));
    assert_eq!(falling, Err(Error::Reference(2.0)));
}

#[test]
fn a_cumulative_reference_finds_the_ages_at_risk() {
    let ages = [2.0, 3.0, 5.0, 6.0, 40.0, 96.0, 98.0];
    let ages = Sample::new(&ages, Resolution::Width(1.0)).unwrap();
    let younger_than = |age: f64| 1.0 - (1.0 - age.clamp(0.0, 100.0) / 100.0).powi(2);
    let reference = Reference::Cumulative(&younger_than);
    let at_risk = intervals(&ages, Goal::Level(1.5), Count::AtMost(2), reference).unwrap();
    assert_eq!(at_risk.shape.ends(), [[2.0, 6.0], [96.0, 98.0]]);
}

#[test]
fn a_stray_reading_does_not_hide_a_gap() {
    let values = [normals(&[0.0, 12.0]).draw(1000, &mut generator(6)), vec![500.0]].concat();
    assert_eq!(ends(&exact(&values), Goal::Mass(1.0), Count::FromData).len(), 3);
}
