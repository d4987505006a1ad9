//! The `modes` verb.

use std::fmt;

use anyhow::Result;
use learnlet::density::modes::{self, Mode, Modes, Options, Test};
use learnlet::formats::density::{brief, plot};
use serde::Serialize;

use super::levels::readings::{Source, Summary};
use crate::console::Console;
use crate::options::{Plot, Seed};

/// Count a sample's modes, and find their places
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet modes examples/latency.csv --plot modes.svg")]
pub struct Args {
    /// Test for 1 to K modes [default: until a number is accepted, and at least to 3]
    #[arg(long, value_name = "K")]
    max: Option<usize>,
    /// The most resamples for a p-value; 0 skips p-values
    #[arg(long, value_name = "B", default_value_t = Options::default().resamples)]
    resamples: u32,
    /// The p-value at which a number of modes is rejected
    #[arg(long, value_name = "P", default_value_t = Options::default().significance)]
    significance: f64,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Report {
    column: String,
    modes: usize,
    /// Every test was rejected, so there may be more.
    at_least: bool,
    places: Vec<Mode>,
    tests: Vec<Test>,
    #[serde(flatten)]
    input: Summary,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let mut readings = args.source.read(console)?;
    let (sample, input) = readings.sample()?;
    let column = readings.names.remove(0);
    let options =
        Options { most: args.max, resamples: args.resamples, significance: args.significance };
    let on_progress = |progress| console.progress(progress);
    let Modes { modes, tests } =
        modes::find(&sample, &options, &mut args.seed.generator(), &on_progress)?;
    args.plot.write(|| Ok(plot::modes(&column, &sample, &modes)?))?;
    let at_least = tests.iter().all(|test| test.rejected);
    Ok(console.print(&Report {
        column,
        modes: modes.len(),
        at_least,
        places: modes,
        tests,
        input,
    })?)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at_least = if self.at_least { "at least " } else { "" };
        let plural = if self.modes == 1 { "" } else { "s" };
        writeln!(f, "{}: {at_least}{} mode{plural}", self.column, self.modes)?;
        for &Mode { place, top: [low, high] } in &self.places {
            let digits = 3 + (place.abs() / (high - low)).log10().min(12.0) as usize;
            let [place, low, high] = [place, low, high].map(|value| brief(value, digits));
            writeln!(f, "  at {place}, with its top from {low} to {high}")?;
        }
        writeln!(f, "modes  statistic  p-value")?;
        for Test { modes, statistic, p_value, rejected } in &self.tests {
            let p_value = p_value.map_or("-".into(), |p| brief(p, 2).to_string());
            let verdict = if *rejected { "  rejected" } else { "" };
            writeln!(f, "{modes:>5}  {statistic:>9.6}  {p_value:>7}{verdict}")?;
        }
        if self.tests[0].p_value.is_none() {
            writeln!(
                f,
                "without p-values, only modes that would stand out of uniform noise count"
            )?;
        }
        write!(f, "{}", self.input)
    }
}
