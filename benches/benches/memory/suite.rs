//! The synthetic faults on which detectors of each size are judged.

use std::f64::consts::TAU;

use rand::RngExt;
use rand_distr::StandardNormal;

pub const TRAINING: usize = 1000;
const HEALTHY: usize = 2000;
const FAULTY: usize = 400;
pub const ROWS: usize = HEALTHY + FAULTY;
const NOISE: f64 = 20.0;

/// Each takes a row and gives the signal without its noise.
const SIGNALS: [fn(usize) -> f64; 3] = [
    |_| 1000.0,
    |row| [200.0, 1000.0, 1600.0, 1000.0][row / 40 % 4],
    |row| 1000.0 + 300.0 * (TAU * row as f64 / 100.0).sin(),
];

/// Each takes the signal, its noise, and how far the fault has got, from 0 to 1.
const FAULTS: [fn(f64, f64, f64) -> f64; 8] = [
    |signal, noise, _| signal + noise + 1500.0,
    |_, noise, _| noise + 600.0,
    |signal, noise, _| signal + noise + 2.0 * NOISE,
    |signal, noise, age| signal + noise + 200.0 * age,
    |signal, noise, _| signal + 3.0 * noise,
    |signal, noise, _| signal + noise / 8.0,
    |_, _, _| 1000.0,
    |signal, noise, _| 1000.0 + (signal - 1000.0) / 2.0 + noise / 2.0,
];

/// For each signal, a run for each fault. A signal's runs share their healthy rows.
pub fn runs() -> Vec<Vec<Vec<i32>>> {
    let run = |(seed, signal): (u64, fn(usize) -> f64), fault: fn(f64, f64, f64) -> f64| {
        let mut generator = learnlet::generator(seed);
        let reading = |row: usize| {
            let noise = NOISE * generator.sample::<f64, _>(StandardNormal);
            let age = row.checked_sub(HEALTHY).map(|rows| rows as f64 / FAULTY as f64);
            age.map_or(signal(row) + noise, |age| fault(signal(row), noise, age)).round() as i32
        };
        (0..ROWS).map(reading).collect()
    };
    (0..).zip(SIGNALS).map(|signal| FAULTS.map(|fault| run(signal, fault)).into()).collect()
}

/// How many faults were found, and how many healthy rows alarmed.
#[derive(Default)]
pub struct Score {
    runs: usize,
    found: usize,
    false_alarms: usize,
}

impl Score {
    /// Counts a run. A fault is found if 2% of its rows alarm, which chance does not reach.
    pub fn add(&mut self, alarms: &[bool]) {
        let count = |alarms: &[bool]| alarms.iter().filter(|&&alarm| alarm).count();
        self.runs += 1;
        self.found += usize::from(count(&alarms[HEALTHY..]) >= FAULTY / 50);
        self.false_alarms += count(&alarms[TRAINING..HEALTHY]);
    }

    /// The percentage of faults that were found.
    pub fn found(&self) -> u32 {
        (100 * self.found / self.runs) as u32
    }

    /// The percentage of healthy rows that alarmed.
    pub fn false_alarms(&self) -> f64 {
        100.0 * self.false_alarms as f64 / (self.runs * (HEALTHY - TRAINING)) as f64
    }
}
