//! Synthetic signals and faults, on which the detector is tested and measured.

use std::f64::consts::TAU;
use std::ops::Range;

use learnlet::detector::{Config, Judgement, Learning, Monitor, Settings};
use learnlet::{Generator, generator};
use rand::RngExt;
use rand_distr::{Cauchy, Poisson, StandardNormal, StudentT};

/// A kind of normal signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Independent, normal readings.
    Normal,
    /// Two normal modes, 12 standard deviations apart.
    Bimodal,
    /// Student's t with 3 degrees of freedom.
    HeavyTailed,
    /// Cauchy's distribution, which has no mean.
    Cauchy,
    /// Log-normal readings, like latencies.
    Skewed,
    /// Poisson counts with a mean of 3.
    Counts,
    /// Poisson counts with a mean of 0.1: mostly zeros.
    Sparse,
    /// A first-order autoregression with a coefficient of 0.9.
    Correlated,
    /// The same with 0.99.
    Wandering,
    /// A sine with a period of 288 and a little noise: a day of five-minute readings.
    Daily,
    /// A motor that idles, starts with an inrush, and changes load, each for a random time.
    Motor,
}

impl Signal {
    /// Every kind.
    pub const ALL: [Self; 11] = {
        use Signal::*;
        [
            Normal,
            Bimodal,
            HeavyTailed,
            Cauchy,
            Skewed,
            Counts,
            Sparse,
            Correlated,
            Wandering,
            Daily,
            Motor,
        ]
    };

    /// The first `rows` readings for a seed.
    pub fn draw(self, rows: usize, seed: u64) -> Vec<f64> {
        let rng = &mut generator(seed);
        let mut memory = noise(rng);
        let (mut phase, mut left, mut load, mut inrush) = (0, 0, 0.0, 0.0);
        let reading = |row: usize| match self {
            Self::Normal => noise(rng),
            Self::Bimodal => noise(rng) + if rng.random() { 6.0 } else { -6.0 },
            Self::HeavyTailed => rng.sample(StudentT::new(3.0).expect("3 is positive")),
            Self::Cauchy => rng.sample(Cauchy::new(0.0, 1.0).expect("1 is positive")),
            Self::Skewed => noise(rng).exp(),
            Self::Counts => rng.sample(Poisson::new(3.0).expect("3 is positive")),
            Self::Sparse => rng.sample(Poisson::new(0.1).expect("0.1 is positive")),
            Self::Correlated | Self::Wandering => {
                let keep: f64 = if self == Self::Correlated { 0.9 } else { 0.99 };
                memory = keep * memory + (1.0 - keep * keep).sqrt() * noise(rng);
                memory
            }
            Self::Daily => (row as f64 * TAU / 288.0).sin() + 0.07 * noise(rng),
            Self::Motor => {
                if left == 0 {
                    (phase, left) = ((phase + 1) % 4, rng.random_range(40..120));
                    inrush = if phase == 1 { 8.0 } else { inrush };
                }
                left -= 1;
                load += 0.4 * ([0.0, 2.0, 3.0, 2.0][phase] - load);
                inrush *= 0.7;
                load + inrush + 0.05 * noise(rng)
            }
        };
        (0..rows).map(reading).collect()
    }
}

/// A normal number with mean 0 and standard deviation 1.
pub fn noise(rng: &mut Generator) -> f64 {
    rng.sample(StandardNormal)
}

/// A kind of fault. Sizes are in the signal's *range*: that of the middle 99% of its readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// One reading, a range above the top.
    Spike,
    /// A quarter of a range more, for 300 readings.
    Step,
    /// A ramp to one and a half ranges, over 3,000 readings.
    Drift,
    /// Half a range below the bottom, for 20 readings.
    Dropout,
    /// The last reading repeats 400 times.
    Stuck,
    /// Noise that triples the size of the steps between readings, for 300 readings.
    Noise,
    /// The signal stays in the lowest quarter of its readings for 576 rows: two days go missing.
    MissingCycle,
}

impl Fault {
    /// Every kind.
    pub const ALL: [Self; 7] = {
        use Fault::*;
        [Spike, Step, Drift, Dropout, Stuck, Noise, MissingCycle]
    };

    /// Puts the fault into a signal from `start` on, and returns the rows that it takes.
    pub fn inject(self, signal: &mut [f64], start: usize) -> Range<usize> {
        let mut sorted = signal[..start].to_vec();
        sorted.sort_by(f64::total_cmp);
        let (bottom, top) = (sorted[start / 200], sorted[start - 1 - start / 200]);
        let range = top - bottom;
        let steps = signal[..start].windows(2).map(|pair| (pair[1] - pair[0]).abs());
        let step = steps.sum::<f64>() / start as f64;
        let (last, rng) = (signal[start - 1], &mut generator(start as u64));

        let length = match self {
            Self::Spike => 1,
            Self::Dropout => 20,
            Self::Step | Self::Noise => 300,
            Self::Stuck => 400,
            Self::MissingCycle => 576,
            Self::Drift => 3000,
        };
        for (row, value) in signal[start..start + length].iter_mut().enumerate() {
            *value = match self {
                Self::Spike => top + range,
                Self::Step => *value + range / 4.0,
                Self::Drift => *value + 1.5 * range * row as f64 / length as f64,
                Self::Dropout => bottom - range / 2.0,
                Self::Stuck => last,
                Self::Noise => *value + 2.5 * step * noise(rng),
                Self::MissingCycle => sorted[rng.random_range(0..start / 4)],
            };
        }
        start..start + length
    }
}

/// The default settings, but for these.
pub fn settings(training: usize, false_alarms: f64, freeze: bool) -> Settings {
    let learning = if freeze { Learning::FROZEN } else { Learning::ON };
    let config = Config { training: training as u32, learning, ..Config::DEFAULT };
    Settings { config, false_alarms, ..Settings::default() }
}

/// The judgement of each row of some columns.
pub fn judge(columns: &[impl AsRef<[f64]>], settings: &Settings) -> Vec<Judgement> {
    let mut monitor =
        Monitor::new(columns.iter().map(|_| "signal"), settings).expect("sound settings");
    let mut values = Vec::new();
    let judge_row = |row: usize| {
        values.clear();
        values.extend(columns.iter().map(|column| column.as_ref()[row]));
        monitor.push(&values)
    };
    (0..columns[0].as_ref().len()).map(judge_row).collect()
}

/// The share of the rows after training that are in alarm, on normal data.
pub fn false_alarm_rate(
    signal: Signal,
    columns: u64,
    rows: usize,
    settings: &Settings,
    seed: u64,
) -> f64 {
    let training = settings.config.training as usize;
    let draw = |column| signal.draw(training + rows, seed * columns + column);
    let judged = judge(&(0..columns).map(draw).collect::<Vec<_>>(), settings);
    judged.iter().filter(|row| row.alarm).count() as f64 / rows as f64
}

/// How many rows after its start a fault first alarms, if it does while it lasts.
pub fn delay(signal: Signal, fault: Fault, settings: &Settings, seed: u64) -> Option<usize> {
    let start = settings.config.training as usize + 2000 + 37 * seed as usize % 288;
    let mut readings = signal.draw(start + 3000, seed);
    let rows = fault.inject(&mut readings, start);
    judge(&[&readings[..rows.end]], settings)[rows].iter().position(|row| row.alarm)
}
