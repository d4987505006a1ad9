//! The theorems of Bergadano, Catalano and Varricchio (1996), and the learner behind them.

mod table;
mod targets;

use std::num::NonZeroUsize;

use itertools::{Itertools, iproduct};

pub use table::{Findings, Row};

use self::targets::Target;
use super::{Batch, Picture, Report, at_least, to_csv};
use crate::automata::weighted::{self, Representation};
use crate::field::Vectorized;
use crate::{Error, Generator, Observer};

/// The classes of target, each with what its size counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Random weighted automata. The size is their dimension.
    Dense,
    /// Theorem 1: unions of k mirrored random DFAs. The size is each one's states.
    KAmbiguous,
    /// Theorems 2 and 3: two-way DFAs with k reversals. The size is how far they look back.
    TwoWay,
    /// Theorem 4: DNFs of which an assignment satisfies at most k terms. The size is their terms.
    SatKDnf {
        /// The variables of a formula.
        variables: usize,
        /// The literals of a term.
        literals: usize,
    },
    /// Theorem 5: decision trees. The size is their leaves.
    DecisionTree {
        /// The variables of a tree.
        variables: usize,
    },
}

impl Class {
    /// What its size counts, and the usual sizes and values of k.
    fn defaults(self) -> (&'static str, &'static [u16], &'static [u16]) {
        match self {
            Self::Dense => ("dimension", &[25, 50, 100], &[1]),
            Self::KAmbiguous => ("states", &[4, 6, 8], &[1, 2, 3]),
            Self::TwoWay => ("distance", &[4, 8, 12], &[2, 4]),
            Self::SatKDnf { .. } => ("terms", &[4, 8, 16], &[1, 2, 3]),
            Self::DecisionTree { .. } => ("leaves", &[10, 20, 40, 80], &[1]),
        }
    }

    fn draw(self, setting: Setting, generator: &mut Generator) -> Result<Target, weighted::Error> {
        match self {
            Self::Dense => targets::dense(setting, generator),
            Self::KAmbiguous => targets::k_ambiguous(setting, generator),
            Self::TwoWay => targets::two_way(setting, generator),
            Self::SatKDnf { variables, literals } => {
                targets::sat_k_dnf(variables, literals, setting, generator)
            }
            Self::DecisionTree { variables } => targets::tree(variables, setting, generator),
        }
    }
}

/// Which targets of a class are learned.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The sizes to try. If there are none, the class has its own.
    pub sizes: Vec<u16>,
    /// The values of k to try. If there are none, the class has its own.
    pub ks: Vec<u16>,
    /// The field of the weights.
    pub prime: Vectorized,
    /// Whether to build the minimal DFA too, which can take longer than the learning.
    pub with_dfa: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { sizes: Vec::new(), ks: Vec::new(), prime: Vectorized::BINARY, with_dfa: true }
    }
}

/// What one target is drawn for.
#[derive(Clone, Copy)]
struct Setting {
    field: Vectorized,
    size: NonZeroUsize,
    k: usize,
}

/// Learns the batch's count of targets for each size and k.
pub fn run(
    class: Class,
    options: &Options,
    batch: Batch,
    observer: &dyn Observer,
) -> Result<Report<Findings>, Error> {
    let (unit, usual_sizes, usual_ks) = class.defaults();
    let sizes = if options.sizes.is_empty() { usual_sizes } else { &options.sizes };
    let ks = if options.ks.is_empty() { usual_ks } else { &options.ks };
    let sizes = sizes.iter().filter_map(|&size| NonZeroUsize::new(size.into()));
    let settings =
        iproduct!(ks, sizes).map(|(&k, size)| Setting { field: options.prime, size, k: k.into() });
    let (settings, each) = (settings.collect_vec(), batch.count_or(5)?);
    let count = each * at_least("the number of sizes above 0", settings.len(), 1)?;

    let results = batch.each_target(count, observer, |index, generator| {
        let setting = settings[index / each];
        learn(setting, &class.draw(setting, generator)?, options.with_dfa, generator)
    });
    let (rows, mut failures): (Vec<_>, Vec<_>) = results.into_iter().partition_result();
    if rows.is_empty() {
        return Err(failures.swap_remove(0));
    } else if let Some(first) = failures.first() {
        observer
            .note(format!("{} targets did not finish; the first: {first}", failures.len()).into());
    }
    let findings = Findings::of(unit, &rows);
    let (csv, picture) = (to_csv(&rows), Picture::Panels(findings.panels()));
    Ok(Report { count, finished: rows.len(), findings, csv, picture })
}

fn learn(
    setting: Setting,
    target: &Target,
    with_dfa: bool,
    generator: &mut Generator,
) -> Result<Row, Error> {
    let learned = weighted::learn_exactly(&target.automaton, generator, &|_| ())?;
    let nfa = target.nfa.as_ref().filter(|_| with_dfa);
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
