//! What `push` costs with the default detector and the small one, training included.
//!
//! The readings are the simulated pump's three channels, faults and all, or the first column of a
//! file that `learnlet watch --readings` wrote.

#![no_std]
#![no_main]

use core::hint::black_box;

use learnlet_core::density::detector::SmallDetector;
use learnlet_core::density::{Config, Detector, Interval, Region, Verdict};
use learnlet_firmware::host::{self, Lines};
use learnlet_firmware::measure::{self, Costs};
use learnlet_firmware::sensor::{Sensor, SimulatedPump};

learnlet_firmware::main!(main);

fn main() {
    host::with_argument(|path| {
        if path.is_empty() {
            for (channel, name) in SimulatedPump::CHANNELS.into_iter().enumerate() {
                measure_both(name, || {
                    let mut pump = SimulatedPump::new();
                    (0..SimulatedPump::ROWS).map(move |_| pump.sample()[channel])
                });
            }
        } else {
            measure_both("file", || {
                let mut lines = Lines::open(path);
                core::iter::from_fn(move || Some(lines.read()?.split(',').next()?.parse().ok()))
                    .flatten()
            });
        }
    });
    measure_region();
}

fn measure_both<I: Iterator<Item = i32>>(signal: &str, readings: impl Fn() -> I) {
    measure(("default", signal), <Detector>::new(Config::DEFAULT), Detector::push, readings());
    measure(("small", signal), SmallDetector::new(Config::DEFAULT), Detector::push, readings());
}

#[inline(never)]
fn measure<D: Clone>(
    (name, signal): (&str, &str),
    mut detector: D,
    push: impl Fn(&mut D, i32) -> Verdict,
    mut readings: impl Iterator<Item = i32>,
) {
    let (mut costs, mut stack, mut twin) = (Costs::default(), 0, detector.clone());
    loop {
        let batch: heapless::Vec<i32, 128> = readings.by_ref().take(128).collect();
        if batch.is_empty() {
            break;
        }
        for &reading in &batch {
            costs.record(|| _ = black_box(push(&mut detector, reading)));
        }
        let push_all = || batch.iter().for_each(|&reading| _ = black_box(push(&mut twin, reading)));
        stack = stack.max(measure::stack(push_all).1);
    }
    let (mean, worst, ram) = (costs.mean(), costs.worst(), size_of::<D>());
    defmt::info!(
        "{=str} {=str}: mean={} worst={} stack={} ram={}",
        name,
        signal,
        mean,
        worst,
        stack,
        ram
    );
}

fn measure_region() {
    let intervals = [0, 300, 600, 900].map(|low| Interval { low, high: low + 100 });
    let (region, mut costs) =
        (black_box(defmt::unwrap!(Region::new(&intervals))), Costs::default());
    for reading in -200..1200 {
        costs.record(|| _ = black_box(region.contains(reading)));
    }
    defmt::info!("region of 4 intervals: mean={} worst={}", costs.mean(), costs.worst());
}
