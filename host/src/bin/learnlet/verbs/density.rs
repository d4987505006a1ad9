//! The `density` verb.

use anyhow::Result;
use learnlet::learn::{self, density::Options};

use crate::console::Console;
use crate::options::{Numbers, Plot, Seed, check_outputs};

/// Rebuild a sample's whole density from its levels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet density examples/latency.csv --plot density.svg")]
pub struct Args {
    /// The L1 error to aim at
    #[arg(long, value_name = "E", default_value_t = Options::default().epsilon)]
    epsilon: f64,
    /// The probability with which a guarantee may fail
    #[arg(long, value_name = "D", default_value_t = Options::default().delta)]
    delta: f64,
    /// Levels from one level to its double; 0 takes as many as the guarantee needs [default: 24
    /// for one column, 8 for more]
    #[arg(long, value_name = "N")]
    steps: Option<u32>,
    /// The most intervals of a level [default: as many as the data support]
    #[arg(long, value_name = "K")]
    intervals: Option<usize>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    numbers: Numbers,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    check_outputs([&args.numbers.file], &[&args.plot.plot])?;
    let Args { epsilon, delta, steps, intervals, .. } = args;
    let options = Options { epsilon, delta, steps, intervals, seed: args.seed.seed };
    let mut report = learn::density(args.numbers.read(1, console)?, &options, console)?;
    args.plot.write(|| report.plot())?;
    report.caveat.iter_mut().for_each(|caveat| *caveat += "; --json lists them");
    Ok(console.print(&report)?)
}
