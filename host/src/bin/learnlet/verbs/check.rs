//! The `check` verb.

use std::path::PathBuf;

use super::Outcome;
use crate::console::Console;
use crate::saved::{self, Input, Tally};

/// Judge rows or traces against a saved model; exit with 1 if any is rejected
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet check pump.model today.csv")]
pub struct Args {
    /// A model that `--save` wrote
    model: PathBuf,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Outcome> {
    let (_, model) = saved::open(&args.model)?;
    let mut tally = Tally::new(console);
    model.check(&args.input, &mut tally)?;
    Ok(if tally.finish()? == 0 { Outcome::Done } else { Outcome::Rejected })
}
