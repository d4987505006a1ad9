//! The `automaton` verb: weighted.

use super::{Args, Target};
use crate::console::Console;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {}

impl Options {
    /// Whether these options name the source.
    pub fn is_given(&self) -> bool {
        false
    }
}

pub fn run(_args: &Args, _target: &Target, _console: &Console) -> anyhow::Result<()> {
    anyhow::bail!("this kind is not built yet")
}
