//! The options of the table learners and their oracles, which `experiment compare` takes too.

use learnlet::automata::table::{Basis, Certify, Suffixes};
use learnlet::learn::automaton::Options;

use crate::options::choice;

const SUFFIXES: &[&str] = &[
    "All, as Algorithm 3 does",
    "The one that tells two equal rows apart (Rivest and Schapire)",
    "One; and in a large table that has nearly all its states, for those rows alone",
];
pub const BASES: &[&str] = &[
    "Drop each row that the others generate, in the order that they were added",
    "Greedy set cover, within 2 ln |V| + 1 times the minimum (Theorem 4.31), then pruned",
    "The fewest rows, for tables of up to 128 upper rows",
];
const CERTIFIERS: &[&str] = &[
    "The learner compares the two itself, each round, so every hypothesis is residual",
    "The oracle judges the larger one when it has passed the smaller, as Algorithm 4 has it",
];

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Table learners, and --oracle random or pac")]
pub struct Args {
    /// Which suffixes of a counterexample L* adds [default: sparing]
    #[arg(long, value_name = "WHICH", value_parser = choice::<Suffixes>(SUFFIXES))]
    suffixes: Option<Suffixes>,
    /// How AL* and AL** choose their states [default: cover]
    #[arg(long, value_name = "HOW", value_parser = choice::<Basis>(BASES))]
    basis: Option<Basis>,
    /// Who compares the two automata of AL** [default: oracle]
    #[arg(long, value_name = "WHO", value_parser = choice::<Certify>(CERTIFIERS))]
    certify: Option<Certify>,
    /// The most states that are learned, built on the way, or visited in a comparison [default: 200000; 5000 for --traces]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    pub max_states: Option<u32>,
    /// The most columns of the table [default: 65536; 2048 for AL* and AL**]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    max_columns: Option<u32>,
    /// The number of words on which the random oracle tries each hypothesis [default: 10000]
    #[arg(long, value_name = "N")]
    tests: Option<u64>,
    /// The mean length of random words
    #[arg(long, value_name = "L", default_value_t = Options::default().mean_length)]
    mean_length: u16,
    /// The share of random words on which the result of the pac oracle may be wrong
    #[arg(long, value_name = "E", default_value_t = Options::default().epsilon)]
    epsilon: f64,
    /// The probability that it is wrong on more
    #[arg(long, value_name = "D", default_value_t = Options::default().delta)]
    delta: f64,
}

impl Args {
    /// These options, and the defaults for all others.
    pub fn options(&self) -> Options {
        let Self { suffixes, basis, certify, tests, mean_length, epsilon, delta, .. } = *self;
        let max_states =
            self.max_states.map_or(Options::default().max_states, |most| most as usize);
        let max_columns = self.max_columns.map(|most| most as usize);
        Options {
            suffixes,
            basis,
            certify,
            max_states,
            max_columns,
            tests,
            mean_length,
            epsilon,
            delta,
            ..Options::default()
        }
    }
}
