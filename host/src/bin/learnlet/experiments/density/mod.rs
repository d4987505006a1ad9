//! Experiments on densities.

mod bounds;
mod modes;

use anyhow::Result;

use super::Options;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Experiment {
    /// Theorem 5.21: how far the excess-mass maximiser is from a true level
    #[command(alias = "theorem-5.21")]
    LevelError(Options),
    /// Theorem 5.10: how far the density that is rebuilt from levels is from the true one
    #[command(alias = "theorem-5.10")]
    DensityError(Options),
    /// The size and the power of the test for one, two and three modes
    ModeTest(modes::Args),
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::LevelError(options) => bounds::level_error(&options, console),
            Self::DensityError(options) => bounds::density_error(&options, console),
            Self::ModeTest(args) => modes::run(&args, console),
        }
    }
}
