//! The whole density.

use std::f64::consts::TAU;

use learnlet::density::framework::{Mixture, Part};
use learnlet::density::whole::{
    self, EllipsoidLearner, FromOracle, IntervalLearner, Learned, LevelLearner, Options, Request,
};
use learnlet::density::{Count, Error, Intervals, LevelSet, Points, Shape};
use learnlet::generator;

use crate::{assert_near, exact, inferred, normals};

fn mixture(unit: f64) -> Mixture {
    Mixture::new([
        (0.4, Part::Gaussian { mean: 0.0, deviation: unit }),
        (0.3, Part::Uniform { low: 5.0 * unit, high: 7.0 * unit }),
        (0.3, Part::Triangular { low: 9.0 * unit, peak: 10.0 * unit, high: 13.0 * unit }),
    ])
    .unwrap()
}

#[test]
fn the_error_on_a_mixture_falls_with_the_rows_in_any_units() {
    for (rows, unit, most) in [(500, 1.0, 0.25), (5000, 1e-9, 0.1), (50_000, 1e9, 0.06)] {
        for count in [Count::AtMost(3), Count::FromData] {
            let truth = mixture(unit);
            let sample = exact(&truth.draw(rows, &mut generator(1)));
            let mut learner = IntervalLearner::new(sample, count).unwrap();
            let found = whole::approximate(&mut learner, &Options::default(), &|_| ()).unwrap();
            let error = truth.distance(found.pieces());
            println!("{rows} rows, {count:?}: L1 error {error:.3}");
            assert!(error < most && !found.guaranteed(), "{rows} rows, {count:?}: {error}");
            let area: f64 = found.pieces().iter().map(|([low, high], g)| (high - low) * g).sum();
            assert_near(found.integral(), area, 1e-12);
            let [lowest, highest] =
                [found.sets().first(), found.sets().last()].map(|s| s.unwrap().level);
            assert_near(found.range_error(), truth.range_error(lowest, highest), 0.03);
        }
    }
}

/// Knows the true levels, and spoils each by as much as its request allows.
struct Barely(Mixture);

impl LevelLearner for Barely {
    type Shape = Intervals;

    fn learn(&mut self, requests: &[Request]) -> Result<Vec<Learned<Intervals>>, Error> {
        let answer = |&Request { level, closeness, .. }: &Request| {
            let mut ends = self.0.level_set(level + closeness.rho()).ends().to_vec();
            ends.push([100.0, 100.0 + closeness.epsilon()]);
            let shape = Intervals::from(ends);
            let (mass, measure) = (shape.measure(|x| self.0.cumulative(x)), shape.volume());
            Learned {
                set: LevelSet { shape, level, mass, measure },
                samples: 0.0,
                demanded: Some(0.0),
            }
        };
        Ok(requests.iter().map(answer).collect())
    }
}

#[test]
fn the_guarantees_hold_for_a_learner_that_barely_succeeds() {
    let (truth, options) = (mixture(1.0), Options { epsilon: 0.3, delta: 0.05, steps: None });
    let learner = &mut Barely(truth.clone());

    let range = whole::approximate_range(learner, [0.06, 0.12], &options, &|_| ()).unwrap();
    let error = truth.distance(range.pieces());
    assert!(range.guaranteed() && error <= 0.3 + truth.range_error(0.06, 0.12));
    assert!(error <= 2.0 * 0.3 + 1.0 - range.integral());

    let found = whole::approximate(learner, &options, &|_| ()).unwrap();
    assert!(found.guaranteed() && truth.distance(found.pieces()) <= 0.3);
    assert_near(found.variation(0.3).unwrap() / truth.variation(0.3), 1.0, 0.05);

    let coarse = whole::approximate(learner, &Options { steps: Some(4), ..options }, &|_| ());
    assert!(!coarse.unwrap().guaranteed());
}

#[test]
fn an_oracle_is_asked_for_no_more_than_the_budget() {
    let (truth, generator, mut draws) = (mixture(1.0), &mut generator(2), Vec::new());
    let mut oracle = FromOracle::new(30_000, |count| {
        draws.push(count);
        IntervalLearner::new(exact(&truth.draw(count, generator)), Count::AtMost(3))
    })
    .unwrap();
    let found = whole::approximate(&mut oracle, &Options::default(), &|_| ()).unwrap();
    assert_eq!(draws, [256, 30_000]);
    assert!(truth.distance(found.pieces()) < 0.07);
    assert!(!found.guaranteed() && found.demanded() > Some(1e14));
}

#[test]
fn ties_stop_the_search_and_show_as_missing_mass() {
    let values = [normals(&[0.0]).draw(700, &mut generator(3)), vec![9.0; 300]].concat();
    let mut learner = IntervalLearner::new(inferred(&values), Count::FromData).unwrap();
    let found = whole::approximate(&mut learner, &Options::default(), &|_| ()).unwrap();
    assert_near(found.integral(), 0.7, 0.03);
}

#[test]
fn ellipses_rebuild_a_bivariate_gaussian() {
    let values = normals(&[0.0]).draw(6000, &mut generator(4));
    let shear = |&[a, b]: &[f64; 2]| [2.0 * a, a + b / 2.0];
    let points = Points::new(values.as_chunks().0.iter().flat_map(shear).collect(), 2).unwrap();
    let options = Options { steps: Some(8), ..Options::default() };
    let found = whole::approximate(&mut EllipsoidLearner { points, seed: 0 }, &options, &|_| ());
    let found = found.unwrap();
    // The shear keeps areas, so the integrals can be taken before it.
    let (mut error, mut total) = (0.0, 0.0);
    for cell in 0..200 * 200 {
        let [a, b] = [cell / 200, cell % 200].map(|i| (f64::from(i) - 99.5) / 20.0);
        let estimate = found.normalised(&shear(&[a, b]));
        error += (estimate - (-(a * a + b * b) / 2.0).exp() / TAU).abs() / 400.0;
        total += estimate / 400.0;
    }
    println!("L1 error {error:.3}");
    assert!(error < 0.15, "{error}");
    assert_near(total, 1.0, 0.01);
}
