//! The `experiment` verb, with a file for the experiments of each family.

mod automata;
mod boolean;
mod density;
mod weighted;

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use learnlet::formats::file;
use learnlet::theory::{Batch, Report};
use serde::Serialize;

use crate::console::Console;
use crate::options::{Plot, Seed, check_outputs};

const MAX_COUNT: i64 = 1_000_000;

/// Rerun a result of the papers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet experiment rat1 --count 20 --plot sizes.svg")]
pub struct Args {
    #[command(subcommand)]
    experiment: Experiment,
}

#[derive(clap::Subcommand)]
enum Experiment {
    #[command(flatten)]
    Boolean(boolean::Experiment),
    #[command(flatten)]
    Automata(automata::Experiment),
    #[command(flatten)]
    Density(density::Experiment),
    #[command(flatten)]
    Weighted(weighted::Experiment),
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    match args.experiment {
        Experiment::Boolean(experiment) => experiment.run(console),
        Experiment::Automata(experiment) => experiment.run(console),
        Experiment::Density(experiment) => experiment.run(console),
        Experiment::Weighted(experiment) => experiment.run(console),
    }
}

// The options of every experiment.
#[derive(clap::Args)]
pub struct Shared {
    /// Number of targets; each experiment has its own default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_COUNT))]
    count: Option<u32>,
    #[command(flatten)]
    seed: Seed,
    /// Write every run as a row of a table
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

impl Shared {
    /// Tries the outputs, and says which targets to run.
    fn start(&self) -> Result<Batch> {
        self.check_outputs([])?;
        Ok(Batch { count: self.count.map(|count| count as usize), seed: self.seed.seed })
    }

    fn check_outputs<'p>(
        &'p self,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<(), file::Error> {
        check_outputs(inputs, &[&self.csv, &self.plot.plot])
    }

    /// Writes the files that were asked for, and prints the report.
    fn finish(&self, report: Report<impl Serialize + Display>, console: &Console) -> Result<()> {
        self.csv.iter().try_for_each(|path| file::replace(path, &report.csv))?;
        self.plot.write(|| report.plot())?;
        Ok(console.print(&report)?)
    }
}
