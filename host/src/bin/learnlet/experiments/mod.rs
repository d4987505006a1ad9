//! The experiments that rerun results of the papers, a module for each family.

mod automata;
mod boolean;
mod density;
mod shared;
mod weighted;

use anyhow::Result;

use crate::console::Console;
use shared::{Options, Report};

#[derive(clap::Subcommand)]
pub enum Experiment {
    #[command(flatten)]
    Boolean(boolean::Experiment),
    #[command(flatten)]
    Automata(automata::Experiment),
    #[command(flatten)]
    Density(density::Experiment),
    #[command(flatten)]
    Weighted(weighted::Experiment),
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Boolean(experiment) => experiment.run(console),
            Self::Automata(experiment) => experiment.run(console),
            Self::Density(experiment) => experiment.run(console),
            Self::Weighted(experiment) => experiment.run(console),
        }
    }
}
