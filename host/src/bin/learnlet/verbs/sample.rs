//! The `sample` verb.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::console::Console;
use crate::options::Seed;
use crate::saved::{self, Samples};

/// The samples are drawn before any is printed, so their number bounds the memory.
const MOST: u64 = 10_000_000;

/// Draw rows or traces that a saved model accepts
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  learnlet sample pump.model --count 100 | learnlet check pump.model -"
)]
pub struct Args {
    /// A model that `--save` wrote
    model: PathBuf,
    /// How many to draw, up to ten million
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..=MOST))]
    count: u64,
    #[command(flatten)]
    seed: Seed,
}

#[derive(Serialize)]
struct Report {
    header: Option<String>,
    samples: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.iter().chain(&self.samples).try_for_each(|line| writeln!(f, "{line}"))
    }
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (_, model) = saved::open(&args.model)?;
    let Samples { header, lines } = model.sample(args.count, &mut args.seed.generator())?;
    Ok(console.print(&Report { header, samples: lines })?)
}
