//! The experiments on weighted automata, after Bergadano, Catalano and Varricchio (1996).

use anyhow::Result;
use learnlet::automata::weighted::MAX_VARIABLES;
use learnlet::field::Vectorized;
use learnlet::theory::weighted::{self, Class};

use super::Shared;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Experiment {
    /// The Hankel-matrix learner on random multiplicity automata; the size is their dimension
    #[command(
        after_help = "Example:\n  learnlet experiment hankel --size 200 --prime 251 --count 1"
    )]
    Hankel(Sweep),
    /// Theorem 1 of 1996: unions of k mirrored random DFAs; the size is each one's states
    #[command(after_help = "Example:\n  learnlet experiment k-ambiguous --size 3,5 --k 1,2")]
    KAmbiguous {
        /// The numbers of DFAs to try
        #[arg(long, value_name = "K,…", value_delimiter = ',', default_value = "1,2,3", value_parser = up_to(8))]
        k: Vec<u16>,
        #[command(flatten)]
        sweep: Sweep,
    },
    /// Theorems 2 and 3 of 1996: two-way DFAs that look back from a word's end; the size is how far
    #[command(after_help = "Example:\n  learnlet experiment two-way --size 10,40 --k 2")]
    TwoWay {
        /// The reversal bounds to try
        #[arg(long, value_name = "K,…", value_delimiter = ',', default_value = "2,4", value_parser = up_to(8))]
        k: Vec<u16>,
        #[command(flatten)]
        sweep: Sweep,
    },
    /// Theorem 4 of 1996: random Sat-k-DNF formulas; the size is their number of terms
    #[command(
        after_help = "Example:\n  learnlet experiment sat-k-dnf --variables 64 --literals 12 --size 20 --k 2 --count 2"
    )]
    SatKDnf {
        /// The numbers of terms that one assignment may satisfy
        #[arg(long, value_name = "K,…", value_delimiter = ',', default_value = "1,2,3", value_parser = up_to(64))]
        k: Vec<u16>,
        /// Number of variables
        #[arg(long, value_name = "N", default_value_t = 32, value_parser = up_to(MAX_VARIABLES))]
        variables: u16,
        /// Number of literals in a term
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = up_to(MAX_VARIABLES))]
        literals: u16,
        #[command(flatten)]
        sweep: Sweep,
    },
    /// Theorem 5 of 1996: trees grown by splitting random leaves; the size is their number of leaves
    #[command(
        after_help = "Example:\n  learnlet experiment decision-tree --variables 64 --size 200 --count 2"
    )]
    DecisionTree {
        /// Number of variables
        #[arg(long, value_name = "N", default_value_t = 32, value_parser = up_to(MAX_VARIABLES))]
        variables: u16,
        #[command(flatten)]
        sweep: Sweep,
    },
}

#[derive(clap::Args)]
pub struct Sweep {
    /// The sizes to try, with --count targets each; every experiment has its own default
    #[arg(long, value_name = "N,…", value_delimiter = ',', value_parser = up_to(10_000))]
    size: Vec<u16>,
    /// The field's number of elements
    #[arg(long, value_name = "P", default_value = "2")]
    prime: Vectorized,
    /// Leave out the minimal DFA, which can take longer than the learning
    #[arg(long)]
    no_dfa: bool,
    #[command(flatten)]
    shared: Shared,
}

fn up_to(most: usize) -> impl clap::builder::TypedValueParser<Value = u16> {
    clap::value_parser!(u16).range(1..=most as i64)
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        let (class, ks, Sweep { size, prime, no_dfa, shared }) = match self {
            Self::Hankel(sweep) => (Class::Dense, Vec::new(), sweep),
            Self::KAmbiguous { k, sweep } => (Class::KAmbiguous, k, sweep),
            Self::TwoWay { k, sweep } => (Class::TwoWay, k, sweep),
            Self::SatKDnf { k, variables, literals, sweep } => (
                Class::SatKDnf { variables: variables.into(), literals: literals.into() },
                k,
                sweep,
            ),
            Self::DecisionTree { variables, sweep } => {
                (Class::DecisionTree { variables: variables.into() }, Vec::new(), sweep)
            }
        };
        let options = weighted::Options { sizes: size, ks, prime, with_dfa: !no_dfa };
        shared.finish(weighted::run(class, &options, shared.start()?, console)?, console)
    }
}
