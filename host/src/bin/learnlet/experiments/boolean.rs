//! Experiments: boolean.

use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Experiment {}

impl Experiment {
    pub fn run(self, _console: &Console) -> anyhow::Result<()> {
        match self {}
    }
}
