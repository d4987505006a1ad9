//! The experiments of chapter 5.

use anyhow::Result;
use learnlet::theory::{density_bounds, mode_test};

use super::Shared;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Experiment {
    /// Theorem 5.21: how far the excess-mass maximiser is from a true level
    #[command(alias = "theorem-5.21")]
    LevelError(Shared),
    /// Theorem 5.10: how far the density that is rebuilt from levels is from the true one
    #[command(alias = "theorem-5.10")]
    DensityError(Shared),
    /// The size and the power of the test for one, two and three modes
    ModeTest(ModeTest),
}

#[derive(clap::Args)]
pub struct ModeTest {
    /// The size of each sample
    #[arg(long, value_name = "N", default_value_t = mode_test::Options::default().rows, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    rows: u32,
    /// The most resamples for a p-value
    #[arg(long, value_name = "B", default_value_t = mode_test::Options::default().resamples)]
    resamples: u32,
    #[command(flatten)]
    shared: Shared,
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::LevelError(shared) => {
                shared.finish(density_bounds::level_error(shared.start()?, console)?, console)
            }
            Self::DensityError(shared) => {
                shared.finish(density_bounds::density_error(shared.start()?, console)?, console)
            }
            Self::ModeTest(ModeTest { rows, resamples, shared }) => {
                let options = mode_test::Options { rows, resamples };
                shared.finish(mode_test::run(&options, shared.start()?, console)?, console)
            }
        }
    }
}
