//! The `automaton` verb: transducer.

use super::{Args, Target};
use crate::console::Console;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {}

/// Whether `--learner` names a learner of this file.
pub fn is_learner(name: &str) -> bool {
    ["lsharp", "l#"].contains(&name.to_lowercase().as_str())
}

pub fn run(_args: &Args, _target: &Target, _console: &Console) -> anyhow::Result<()> {
    anyhow::bail!("this kind is not built yet")
}
