//! The `automaton` verb: acceptor.

use super::{Args, Target};
use crate::console::Console;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {}

pub fn is_learner(_: &Args) -> bool {
    false
}

pub fn run(_args: &Args, _target: &Target, _console: &Console) -> anyhow::Result<()> {
    anyhow::bail!("this kind is not built yet")
}
