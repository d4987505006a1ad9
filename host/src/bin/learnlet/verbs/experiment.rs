//! The `experiment` verb.

use crate::console::Console;
use crate::experiments::Experiment;

/// Rerun a result of the papers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet experiment rat1 --count 100 --plot sizes.svg")]
pub struct Args {
    #[command(subcommand)]
    experiment: Experiment,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    args.experiment.run(console)
}
