//! The experiments of chapter 3.

use anyhow::Result;
use clap::value_parser;
use learnlet::boolean::MAX_WIDTH;
use learnlet::theory::{MAX_CLAUSE_VARIABLES, dnf_error, dnf_growth};

use super::Shared;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Experiment {
    #[command(visible_alias = "theorem-3.5")]
    DnfError(DnfError),
    #[command(visible_alias = "theorem-3.19")]
    DnfGrowth(DnfGrowth),
}

/// Theorem 3.5: the error of a k-term DNF against the number of examples, beside the bound
///
/// Targets have terms of 4 to 6 literals, and examples are uniform over the target. Errors are
/// relative, and exact.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  learnlet experiment dnf-error --variables 64 --terms 4 --count 3"
)]
pub struct DnfError {
    /// Number of variables
    #[arg(long, value_name = "D", default_value_t = dnf_error::Options::default().variables)]
    variables: usize,
    /// Number of terms
    #[arg(long, value_name = "K", default_value_t = dnf_error::Options::default().terms,
          value_parser = value_parser!(u8).range(1..=MAX_WIDTH as i64))]
    terms: u8,
    /// Numbers of examples
    #[arg(long, value_name = "N,…", value_delimiter = ',',
          default_value = "25,50,100,200,400,800,1600,3200",
          value_parser = value_parser!(u32).range(1..=10_000_000))]
    examples: Vec<u32>,
    #[command(flatten)]
    shared: Shared,
}

/// Theorem 3.19: the examples that any safe learner of d-term DNFs needs, against d
///
/// The target is a monotone clause on half of the variables, and the learner is the best that never
/// has a false positive. It draws until its error is below the theorem's 1/(16 q).
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet experiment dnf-growth --q 4 --plot growth.svg")]
pub struct DnfGrowth {
    /// Largest number of variables
    #[arg(long, value_name = "D", default_value_t = dnf_growth::Options::default().variables,
          value_parser = clap::value_parser!(u8).range(10..=MAX_CLAUSE_VARIABLES as i64))]
    variables: u8,
    /// Make the assignments that teach the most, those with few ones, Q times as likely
    #[arg(long, value_name = "Q", default_value_t = dnf_growth::Options::default().q,
          value_parser = clap::value_parser!(u8).range(1..))]
    q: u8,
    #[command(flatten)]
    shared: Shared,
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::DnfError(DnfError { variables, terms, examples, shared }) => {
                let options = dnf_error::Options { variables, terms, examples };
                shared.finish(dnf_error::run(&options, shared.start()?, console)?, console)
            }
            Self::DnfGrowth(DnfGrowth { variables, q, shared }) => {
                let options = dnf_growth::Options { variables, q };
                shared.finish(dnf_growth::run(&options, shared.start()?, console)?, console)
            }
        }
    }
}
