//! Density levels on the host. `benches/peers/density.py` times the command line and the peer.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use learnlet::density::framework::{Mixture, Part};
use learnlet::density::whole::{self, IntervalLearner};
use learnlet::density::{self, Count, Goal, Points, Reference, Resolution, Sample, modes};
use learnlet::generator;

fn normals(means: &[f64], count: usize) -> Vec<f64> {
    let parts = means.iter().map(|&mean| (1.0, Part::Gaussian { mean, deviation: 1.0 }));
    Mixture::new(parts).unwrap().draw(count, &mut generator(1))
}

fn sample(values: &[f64]) -> Sample {
    Sample::new(values, Resolution::Inferred).unwrap()
}

/// Times a job on the unsorted values of a mixture, at each size.
fn time<T>(
    c: &mut Criterion,
    name: &str,
    means: &[f64],
    sizes: &[usize],
    job: impl Fn(&[f64]) -> T,
) {
    let mut group = c.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for &size in sizes {
        let mut values = None;
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            let values = values.get_or_insert_with(|| normals(means, size));
            bencher.iter(|| job(black_box(values)));
        });
    }
}

fn line(c: &mut Criterion) {
    let (three, large) = ([0.0, 4.0, 9.0], [1000, 1_000_000, 10_000_000]);
    // What a whole process spends on its input, for scripts that time one.
    time(c, "nothing", &three, &large[2..], |values| values.len());
    time(c, "standard sort", &three, &large, |values| {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted
    });
    // One normal is the slower case here. As three equal parts, it costs as much to draw.
    time(c, "one mode", &[0.0; 3], &large, |values| modes::statistic(&sample(values), 1));
    time(c, "two modes", &[0.0, 4.0], &[400, 100_000, 1_000_000], |values| {
        modes::statistic(&sample(values), 2)
    });
    time(c, "p-values", &three, &[300, 10_000, 100_000], |values| {
        modes::find(&sample(values), &modes::Options::default(), &mut generator(0), &|_| ())
    });
    for (name, count) in [("four intervals", Count::AtMost(4)), ("some intervals", Count::FromData)]
    {
        time(c, name, &three, &large, |values| {
            density::intervals(&sample(values), Goal::Mass(0.9), count, Reference::Length)
        });
    }
    time(c, "whole density", &three, &[1000, 100_000, 1_000_000], |values| {
        let mut learner = IntervalLearner::new(sample(values), Count::FromData).unwrap();
        whole::approximate(&mut learner, &whole::Options::default(), &|_| ())
    });
}

/// Sizes here count coordinates.
fn shapes(c: &mut Criterion) {
    let points = |values: &[f64], dimension| Points::new(values.to_vec(), dimension).unwrap();
    time(c, "polygon", &[0.0], &[200, 2000], |values| {
        density::polygon(&points(values, 2), Goal::Mass(0.9), &|_| ())
    });
    time(c, "ellipsoid in 5 dimensions", &[0.0], &[5000, 500_000], |values| {
        density::ellipsoid(&points(values, 5), Goal::Mass(0.9), &mut generator(0), &|_| ())
    });
}

criterion_group!(benches, line, shapes);
criterion_main!(benches);
