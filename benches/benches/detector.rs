//! The detector on a host: learning, judging when frozen, and testing one region.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use learnlet::detector::{Config, Learning, Monitor, Settings};
use learnlet_core::density::{Interval, Region};
use learnlet_core::detector::Detector;
use learnlet_tests::signals::Signal;

const ROWS: usize = 1_000_000;

fn detector(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("detector");
    group.throughput(Throughput::Elements(ROWS as u64)).sample_size(10);
    for signal in [Signal::Normal, Signal::Bimodal, Signal::Wandering] {
        let values = signal.draw(ROWS, 1);
        let readings: Vec<_> = values.iter().map(|value| (value * 100.0) as i32).collect();
        for (name, learning) in [("learning", Learning::ON), ("frozen", Learning::FROZEN)] {
            group.bench_function(format!("{name}/{signal:?}"), |bencher| {
                bencher.iter(|| {
                    let mut detector: Detector =
                        Detector::new(Config { learning, ..Config::DEFAULT });
                    readings.iter().filter(|&&reading| detector.push(reading).is_alarm()).count()
                });
            });
        }
        group.bench_function(format!("monitor/{signal:?}"), |bencher| {
            bencher.iter(|| {
                let mut monitor =
                    Monitor::new(["signal"], &Settings::default()).expect("the defaults are sound");
                values.iter().filter(|&&value| monitor.push(&[value]).alarm).count()
            });
        });
    }

    let readings: Vec<_> =
        Signal::Normal.draw(ROWS, 1).iter().map(|value| (value * 100.0) as i32).collect();
    let intervals = [-200, -100, 0, 100].map(|low| Interval { low, high: low + 70 });
    let region = black_box(Region::new(&intervals).expect("the intervals are disjoint"));
    group.bench_function("region", |bencher| {
        bencher.iter(|| readings.iter().filter(|&&reading| region.contains(reading)).count());
    });
}

criterion_group!(benches, detector);
criterion_main!(benches);
