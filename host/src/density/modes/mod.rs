//! How many modes a sample has: the excess-mass test of Müller and Sawitzki.
//!
//! The statistic for k modes is the most that a (k + 1)th interval adds to the excess mass, at any
//! level. For one mode it is twice Hartigan's dip.
//!
//! ```
//! use learnlet::density::modes::{self, Options};
//! use learnlet::density::{Resolution, Sample};
//!
//! let values: Vec<f64> = (0..60).map(|i| f64::from(i % 2 * 100 + i)).collect();
//! let sample = Sample::new(&values, Resolution::Inferred)?;
//! let found = modes::find(&sample, &Options::default(), &mut learnlet::generator(0), &|_| ())?;
//! assert_eq!(found.modes.len(), 2);
//! assert!(found.tests[0].p_value < Some(0.01));
//! # Ok::<(), learnlet::density::Error>(())
//! ```

mod calibration;
mod gates;
mod null;
mod statistic;
mod string;

use rand::Rng;
use serde::Serialize;

use super::{Error, Sample};
use crate::OnProgress;
use gates::{Gate, Gates};
use statistic::{ROUNDING, largest_gain};
use string::TautString;

/// The most modes that are tested for.
pub(crate) const MAX_MODES: usize = 100;
/// Without a limit, tests go at least this far.
const FEWEST_TESTS: usize = 3;

/// How modes are tested for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Tests each number of modes up to this. `None` goes on until one is accepted.
    pub most: Option<usize>,
    /// The most resamples for one p-value. With 0 there are no p-values, and a number of modes is
    /// rejected only if its statistic would be significant even for a large uniform sample.
    pub resamples: u32,
    /// A number of modes is rejected if its p-value is at most this.
    pub significance: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { most: None, resamples: 499, significance: 0.05 }
    }
}

/// A test of some number of modes against more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Test {
    /// The number of modes.
    pub modes: usize,
    /// The largest share of the sample that one more interval gains.
    pub statistic: f64,
    /// How often that many modes give so large a statistic.
    pub p_value: Option<f64>,
    /// Whether the sample has more modes.
    pub rejected: bool,
}

/// A mode's place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mode {
    /// The median of the readings in `top`.
    pub place: f64,
    /// The stretch in which the sample shows no clear rise or fall.
    pub top: [f64; 2],
}

/// The modes of a sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Modes {
    /// As many as the first test that was not rejected says; if all were, one more than the last.
    pub modes: Vec<Mode>,
    /// The tests for one mode, two modes, and so on.
    pub tests: Vec<Test>,
}

/// The excess-mass statistic for `modes` modes against more, exact but for rounding.
pub fn statistic(sample: &Sample, modes: usize) -> f64 {
    if modes == 0 {
        return 1.0;
    }
    largest_gain(&Gates::of(sample), modes) / sample.total() as f64
}

/// Tests for one mode, two modes and so on, and locates as many as the tests support.
pub fn find(
    sample: &Sample,
    options: &Options,
    generator: &mut impl Rng,
    on_progress: OnProgress,
) -> Result<Modes, Error> {
    options.validate(sample)?;
    let gates = Gates::of(sample);
    let mut tests: Vec<Test> = Vec::new();
    for modes in 1..=options.most.unwrap_or(MAX_MODES) {
        if options.most.is_none() && modes > FEWEST_TESTS && tests.iter().any(|t| !t.rejected) {
            break;
        }
        tests.push(judge(sample, &gates, modes, options, generator, on_progress));
    }
    let count = 1 + tests.iter().take_while(|test| test.rejected).count();
    Ok(Modes { modes: locate(sample, &gates, count), tests })
}

/// Tests for one number of modes against more.
pub fn test(
    sample: &Sample,
    modes: usize,
    options: &Options,
    generator: &mut impl Rng,
    on_progress: OnProgress,
) -> Result<Test, Error> {
    Options { most: Some(modes), ..*options }.validate(sample)?;
    Ok(judge(sample, &Gates::of(sample), modes, options, generator, on_progress))
}

fn judge(
    sample: &Sample,
    gates: &Gates,
    modes: usize,
    options: &Options,
    generator: &mut impl Rng,
    on_progress: OnProgress,
) -> Test {
    let gain = largest_gain(gates, modes);
    let p_value = (options.resamples > 0).then(|| {
        calibration::p_value(sample, gates, (modes, gain), options, generator, on_progress)
    });
    let statistic = gain / gates.total();
    let rejected = match p_value {
        Some(p_value) => p_value <= options.significance,
        None => statistic * sample.readings().sqrt() > uniform_bound(options.significance),
    };
    Test { modes, statistic, p_value, rejected }
}

impl Options {
    fn validate(&self, sample: &Sample) -> Result<(), Error> {
        let most = self.most.unwrap_or(1);
        Error::unless(
            (1..=MAX_MODES).contains(&most),
            "the most modes",
            "from 1 to 100",
            most as f64,
        )?;
        Error::unless_fraction("the significance level", self.significance)?;
        let resamples = f64::from(self.resamples);
        let can_reject = self.resamples == 0 || 1.0 / (resamples + 1.0) <= self.significance;
        let range = "0, or enough for a p-value as low as the significance level (19 for 0.05)";
        Error::unless(can_reject, "the number of resamples", range, resamples)?;
        if self.resamples > 0 && !sample.has_counts() {
            return Err(Error::FractionalWeights);
        }
        Ok(())
    }
}

/// What √n times the statistic of a large uniform sample exceeds with probability `significance`.
/// The tail is close to a normal one; the constants fit its 5% and 0.1% points, 1.08 and 1.46.
fn uniform_bound(significance: f64) -> f64 {
    (0.425 - 0.247 * significance.ln()).sqrt()
}

/// How many modes stand out from the noise, judged without resampling, given points of a
/// distribution function from left to right, and the number of readings behind it.
pub(super) fn evident(curve: impl Iterator<Item = (f64, f64)>, readings: f64) -> usize {
    let mut gates: Vec<_> =
        curve.map(|(at, mass)| Gate { at, before: mass, after: mass }).collect();
    gates.dedup_by_key(|gate| gate.at);
    // Round modes are quieter than a uniform sample, so this is about as strict as the test.
    let share = uniform_bound(0.1) / readings.sqrt();
    let gates = Gates::Listed(gates);
    if gates.len() < 2 || share >= 1.0 {
        return 1;
    }
    TautString::new(&gates, share * gates.total()).most_parts().0
}

/// The places of `count` modes, from a string that has just so many.
fn locate(sample: &Sample, gates: &Gates, count: usize) -> Vec<Mode> {
    let last_shown = if count == 1 { gates.total() } else { largest_gain(gates, count - 1) };
    let next_hidden = largest_gain(gates, count).max(gates.total() * ROUNDING);
    // Slack of the order of the noise keeps a top from shrinking to the luckiest few readings.
    let noise = gates.total() / sample.readings().sqrt() / 2.0;
    let slack = (next_hidden * (1.0 + ROUNDING)).max(noise.min(last_shown / 2.0));
    let slack = slack.min(last_shown * (1.0 - ROUNDING));
    let string = TautString::new(gates, slack);
    let mut peaks = string.modes();
    // Equal gains, as of equally heavy points, bring several modes in at once.
    peaks.truncate(count);
    let mode = |peak: string::Peak| {
        let (first, last) = (string.knots[peak.knot], string.knots[peak.knot + 1]);
        let middle = (first.height + last.height + slack) / 2.0;
        let place = sample.quantile(middle / gates.total()).clamp(first.at, last.at);
        Mode { place, top: [first.at, last.at] }
    };
    peaks.into_iter().map(mode).collect()
}
