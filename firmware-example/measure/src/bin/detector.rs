//! What `push` costs with each preset of the detector, training included.
//!
//! The readings are the simulated pump's three channels, faults and all, or the first column of a
//! file that `learnlet watch --readings` wrote.

#![no_std]
#![no_main]

use core::hint::black_box;

use learnlet_core::density::{Interval, Region};
use learnlet_core::detector::{Config, Detector, MAX_VIEWS};
use learnlet_firmware::host::{self, Lines};
use learnlet_firmware::measure::{self, Costs};
use learnlet_firmware::sensor::{Sensor, SimulatedPump};

learnlet_firmware::main!(main);

/// The length of a healthy run in which the first readings, which cost most, hardly count.
const MATURE_ROWS: u32 = 50_000;

fn main() {
    host::with_argument(|path| {
        if path.is_empty() {
            for (channel, name) in SimulatedPump::CHANNELS.into_iter().enumerate() {
                measure_all(name, || {
                    let mut pump = SimulatedPump::new();
                    (0..SimulatedPump::ROWS).map(move |_| pump.sample()[channel])
                });
            }
            measure_all("mature", || {
                let mut pump = SimulatedPump::new();
                (0..MATURE_ROWS).map(move |_| pump.sample_healthy()[2])
            });
        } else {
            measure_all("file", || {
                let mut lines = Lines::open(path);
                core::iter::from_fn(move || Some(lines.read()?.split(',').next()?.parse().ok()))
                    .flatten()
            });
        }
    });
    measure_region();
}

fn measure_all<I: Iterator<Item = i32>>(signal: &str, readings: impl Fn() -> I) {
    measure::<MAX_VIEWS, 16, 1, I>(("default", signal), &readings);
    measure::<9, 12, 1, I>(("compact", signal), &readings);
    measure::<1, 5, 0, I>(("small", signal), &readings);
}

#[inline(never)]
fn measure<const VIEWS: usize, const BINS: usize, const FILTERS: usize, I: Iterator<Item = i32>>(
    (name, signal): (&str, &str),
    readings: &impl Fn() -> I,
) {
    let mut detector = const { Detector::<VIEWS, BINS, FILTERS>::new(Config::DEFAULT) };
    let (mut costs, mut stack) = (Costs::default(), 0);
    for reading in readings() {
        costs.record(|| _ = black_box(detector.push(reading)));
    }
    detector.control().forget();
    let mut readings = readings().peekable();
    while readings.peek().is_some() {
        let batch: heapless::Vec<i32, 128> = readings.by_ref().take(128).collect();
        let push_all = || batch.iter().for_each(|&reading| _ = black_box(detector.push(reading)));
        stack = stack.max(measure::stack(push_all).1);
    }
    let (mean, worst, ram) = (costs.mean(), costs.worst(), size_of_val(&detector));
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
