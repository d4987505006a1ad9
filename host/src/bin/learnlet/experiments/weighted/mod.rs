//! The theorems of Bergadano, Catalano and Varricchio (1996), and the learner behind them.

mod table;
mod targets;

use std::num::NonZeroUsize;

use anyhow::Result;
use itertools::iproduct;
use learnlet::Generator;
use learnlet::automata::weighted::{self, Error, Representation};
use learnlet::field::Vectorized;

use self::table::{Row, Table};
use self::targets::Target;
use super::{Options, Report};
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
        after_help = "Example:\n  learnlet experiment sat-k-dnf --variables 64 --literals 12 --size 20 --k 2"
    )]
    SatKDnf {
        /// The numbers of terms that one assignment may satisfy
        #[arg(long, value_name = "K,…", value_delimiter = ',', default_value = "1,2,3", value_parser = up_to(64))]
        k: Vec<u16>,
        /// Number of variables
        #[arg(long, value_name = "N", default_value_t = 32, value_parser = up_to(weighted::MAX_VARIABLES))]
        variables: u16,
        /// Number of literals in a term
        #[arg(long, value_name = "N", default_value_t = 10, value_parser = up_to(weighted::MAX_VARIABLES))]
        literals: u16,
        #[command(flatten)]
        sweep: Sweep,
    },
    /// Theorem 5 of 1996: trees grown by splitting random leaves; the size is their number of leaves
    #[command(
        after_help = "Example:\n  learnlet experiment decision-tree --variables 64 --size 200"
    )]
    DecisionTree {
        /// Number of variables
        #[arg(long, value_name = "N", default_value_t = 32, value_parser = up_to(weighted::MAX_VARIABLES))]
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
    options: Options,
}

fn up_to(most: usize) -> impl clap::builder::TypedValueParser<Value = u16> {
    clap::value_parser!(u16).range(1..=most as i64)
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Hankel(sweep) => {
                sweep.run(console, "dimension", &[25, 50, 100], &[1], targets::dense)
            }
            Self::KAmbiguous { k, sweep } => {
                sweep.run(console, "states", &[4, 6, 8], &k, targets::k_ambiguous)
            }
            Self::TwoWay { k, sweep } => {
                sweep.run(console, "distance", &[4, 8, 12], &k, targets::two_way)
            }
            Self::SatKDnf { k, variables, literals, sweep } => {
                sweep.run(console, "terms", &[4, 8, 16], &k, |setting, generator| {
                    targets::sat_k_dnf(variables.into(), literals.into(), setting, generator)
                })
            }
            Self::DecisionTree { variables, sweep } => {
                sweep.run(console, "leaves", &[10, 20, 40, 80], &[1], |setting, generator| {
                    targets::tree(variables.into(), setting, generator)
                })
            }
        }
    }
}

/// What one target is drawn for.
#[derive(Clone, Copy)]
struct Setting {
    field: Vectorized,
    size: NonZeroUsize,
    k: usize,
}

impl Sweep {
    /// Learns some targets for each size and k. `unit` says what the size counts.
    fn run(
        &self,
        console: &Console,
        unit: &'static str,
        usual_sizes: &[u16],
        ks: &[u16],
        draw: impl Fn(Setting, &mut Generator) -> Result<Target, Error> + Sync,
    ) -> Result<()> {
        let sizes = if self.size.is_empty() { usual_sizes } else { &self.size };
        let sizes = sizes.iter().filter_map(|&size| NonZeroUsize::new(size.into()));
        let settings: Vec<_> = iproduct!(ks, sizes)
            .map(|(&k, size)| Setting { field: self.prime, size, k: k.into() })
            .collect();
        let each = self.options.count_or(5);
        let count = each * settings.len();
        let results = self.options.each_target(count, console, |index, generator| {
            let setting = settings[index / each];
            self.learn(setting, &draw(setting, generator)?, generator)
        });
        let (rows, mut failures): (Vec<_>, Vec<_>) =
            itertools::Itertools::partition_result(results.into_iter());
        if rows.is_empty() {
            return Err(failures.swap_remove(0));
        } else if let Some(first) = failures.first() {
            console.note(format_args!(
                "{} targets did not finish; the first: {first}",
                failures.len()
            ));
        }
        let table = Table::of(unit, &rows);
        self.options.write_csv(&rows)?;
        self.options.plot.write(|| table.to_svg())?;
        Ok(console.print(&Report { count, finished: rows.len(), findings: table })?)
    }

    fn learn(&self, setting: Setting, target: &Target, generator: &mut Generator) -> Result<Row> {
        let learned = weighted::learn_exactly(&target.automaton, generator, &|_| ())?;
        let nfa = target.nfa.as_ref().filter(|_| !self.no_dfa);
        let dfa = nfa.and_then(|nfa| nfa.determinized(table::MAX_DFA_STATES).ok());
        Ok(Row {
            size: setting.size.get(),
            k: setting.k,
            dimension: learned.automaton.dimension(),
            widest_layer: learned.automaton.width(),
            paper_bound: target.paper_bound,
            minimal_dfa: dfa.map(|dfa| dfa.minimized().states()),
            membership_queries: learned.statistics.total().queries,
            equivalence_queries: learned.statistics.equivalence_queries,
        })
    }
}
