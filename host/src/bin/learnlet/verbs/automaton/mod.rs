//! The `automaton` verb.

use crate::console::Console;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _console: &Console) -> anyhow::Result<()> {
    anyhow::bail!("this verb is not built yet")
}
