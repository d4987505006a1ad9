//! The experiments of chapter 3.

mod error_curve;
mod growth;

use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Experiment {
    #[command(visible_alias = "theorem-3.5")]
    DnfError(error_curve::Args),
    #[command(visible_alias = "theorem-3.19")]
    DnfGrowth(growth::Args),
}

impl Experiment {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::DnfError(args) => error_curve::run(&args, console),
            Self::DnfGrowth(args) => growth::run(&args, console),
        }
    }
}
