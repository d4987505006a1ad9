//! What to learn, by which learner, and against which oracle.

use std::path::PathBuf;

use crate::Choice;
use crate::automata::conformance::Method;
use crate::automata::system::Budget;
use crate::automata::table::{self, Algorithm, Basis, Certify, Suffixes};
use crate::automata::{Alphabet, Class, MAX_STATES, Words};
use crate::field::Vectorized;
use crate::learn::Unsuitable;

/// How an automaton is learned. What is `None` is chosen to suit the source and the other options.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The alphabet of a diagram or an expression. By default it is the inputs that they name.
    pub inputs: Option<Alphabet>,
    /// What to learn: by default a diagram's own kind, a DFA for an expression, and a Mealy machine
    /// for a running system.
    pub kind: Option<Kind>,
    /// The learner. By default it is the one for the kind, and L# for a running system's DFA.
    pub learner: Option<Learner>,
    /// The equivalence oracle. By default it is the exact one, unless the source is a running system.
    pub oracle: Option<Oracle>,
    /// The seed of the random tests.
    pub seed: u64,
    /// The most states that are learned, built on the way, or visited in a comparison.
    pub max_states: usize,

    /// For the table learners: whether to report each round's table and counterexample.
    pub explain: bool,
    /// For L*: which suffixes of a counterexample it adds.
    pub suffixes: Option<Suffixes>,
    /// For AL* and AL**: how they choose their states.
    pub basis: Option<Basis>,
    /// For AL**: who compares its two automata.
    pub certify: Option<Certify>,
    /// For the table learners: the most columns.
    pub max_columns: Option<usize>,
    /// For weighted automata: the field of the weights. By default it is the source's, or GF(2).
    pub prime: Option<Vectorized>,

    /// For [`Oracle::Random`]: the words on which each hypothesis is tried, 10,000 by default.
    pub tests: Option<u64>,
    /// The mean length of random words.
    pub mean_length: u16,
    /// For [`Oracle::Pac`]: the share of random words on which the result may be wrong.
    pub epsilon: f64,
    /// For [`Oracle::Pac`]: the probability that it is wrong on more.
    pub delta: f64,
    /// For [`Oracle::Conformance`]: finds every fault of a system with up to this many more states
    /// than the model.
    pub extra_states: Option<usize>,
    /// For [`Oracle::Conformance`]: scales the random tests that come first.
    pub effort: Option<f64>,

    /// A running system's output before any input. By default it is the answer to a reset.
    pub initial_output: Option<String>,
    /// A file that keeps every answer, so that a later run asks nothing that it holds.
    pub journal: Option<PathBuf>,
    /// Where to save the model. The latest hypothesis is saved there at intervals, and on an error.
    pub save: Option<PathBuf>,
    /// The most that may be asked.
    pub budget: Budget,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            inputs: None,
            kind: None,
            learner: None,
            oracle: None,
            seed: 0,
            max_states: MAX_STATES,
            explain: false,
            suffixes: None,
            basis: None,
            certify: None,
            max_columns: None,
            prime: None,
            tests: None,
            mean_length: Words::MEAN_LENGTH,
            epsilon: 0.001,
            delta: 0.01,
            extra_states: None,
            effort: None,
            initial_output: None,
            journal: None,
            save: None,
            budget: Budget::default(),
        }
    }
}

impl Options {
    /// Fails if the amount of testing is out of its range.
    pub(super) fn check(&self) -> Result<(), Unsuitable> {
        match self.effort.filter(|effort| !(0.0..=1e9).contains(effort)) {
            Some(effort) => Err(Unsuitable::Effort(effort)),
            None if self.tests == Some(0) || self.mean_length == 0 => Err(Unsuitable::NoTests),
            None => Ok(()),
        }
    }

    pub(crate) fn for_tables(&self) -> table::Options {
        table::Options {
            suffixes: self.suffixes.unwrap_or_default(),
            basis: self.basis.unwrap_or_default(),
            certify: self.certify.unwrap_or_default(),
            max_states: self.max_states,
            max_columns: self.max_columns,
        }
    }

    /// Fails if another learner was asked for, or an option that only the table learners know.
    pub(super) fn suit(&self, only: &'static [Learner; 1]) -> Result<(), Unsuitable> {
        if let Some(given) = self.learner.filter(|learner| !only.contains(learner)) {
            return Err(Unsuitable::Learner { given, suitable: only });
        }
        let given = [
            ("explain", self.explain),
            ("suffixes", self.suffixes.is_some()),
            ("basis", self.basis.is_some()),
            ("certify", self.certify.is_some()),
            ("max_columns", self.max_columns.is_some()),
        ];
        match given.into_iter().find(|&(_, is_given)| is_given) {
            Some((option, _)) => Err(Unsuitable::TablesOnly { option, learner: only[0] }),
            None => Ok(()),
        }
    }

    /// The oracle for a learner that wants one value for each word.
    pub(crate) fn oracle_on_words(&self, is_system: bool) -> Result<Oracle, Unsuitable> {
        match self.oracle.unwrap_or(if is_system { Oracle::Random } else { Oracle::Exact }) {
            given @ Oracle::Conformance(_) => {
                Err(Unsuitable::Oracle { given, suitable: Oracle::ON_WORDS })
            }
            Oracle::Exact if is_system => Err(Unsuitable::NoExactOracle("random or pac")),
            oracle => Ok(oracle),
        }
    }
}

/// The kinds of automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Deterministic.
    Dfa,
    /// Nondeterministic.
    Nfa,
    /// Universal.
    Ufa,
    /// Alternating.
    Afa,
    /// With weights in a finite field.
    Weighted,
    /// With an output for each transition.
    Mealy,
    /// With an output for each state.
    Moore,
}

impl Kind {
    pub(super) fn class(self) -> Option<Class> {
        match self {
            Self::Dfa => Some(Class::Dfa),
            Self::Nfa => Some(Class::Nfa),
            Self::Ufa => Some(Class::Ufa),
            Self::Afa => Some(Class::Afa),
            _ => None,
        }
    }
}

impl Choice for Kind {
    const VALUES: &[Self] =
        &[Self::Dfa, Self::Nfa, Self::Ufa, Self::Afa, Self::Weighted, Self::Mealy, Self::Moore];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Dfa => &["dfa"],
            Self::Nfa => &["nfa"],
            Self::Ufa => &["ufa"],
            Self::Afa => &["afa"],
            Self::Weighted => &["weighted"],
            Self::Mealy => &["mealy"],
            Self::Moore => &["moore"],
        }
    }
}

/// The learners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Learner {
    /// One of those that fill an observation table, for DFAs, NFAs, UFAs and AFAs.
    Table(Algorithm),
    /// The Hankel-matrix learner, for weighted automata.
    Hankel,
    /// L#, for Mealy and Moore machines and DFAs. It asks the fewest queries.
    LSharp,
}

impl Learner {
    /// Its name in the papers.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table(algorithm) => algorithm.name(),
            Self::Hankel => "hankel",
            Self::LSharp => "L#",
        }
    }
}

impl Choice for Learner {
    const VALUES: &[Self] = &[
        Self::Table(Algorithm::LStar),
        Self::Table(Algorithm::NlStar),
        Self::Table(Algorithm::UlStar),
        Self::Table(Algorithm::AlStar),
        Self::Table(Algorithm::AlStarStar),
        Self::Hankel,
        Self::LSharp,
    ];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Table(algorithm) => algorithm.words(),
            Self::Hankel => &["hankel"],
            Self::LSharp => &["lsharp", "l#", "l-sharp"],
        }
    }
}

/// The equivalence oracles, which look for a word on which a hypothesis is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Oracle {
    /// Compares the hypothesis with a known target, which proves the result.
    Exact,
    /// Tries a fixed number of random words. For L# it stands for hybrid ADS.
    Random,
    /// Tries enough random words for the result to be probably approximately correct.
    Pac,
    /// Runs a test suite that is made for the hypothesis. It is for L#.
    Conformance(Method),
}

impl Oracle {
    /// Those that the table learners and the Hankel-matrix learner can use.
    pub const ON_WORDS: &[Self] = &[Self::Exact, Self::Random, Self::Pac];
}

impl Choice for Oracle {
    const VALUES: &[Self] = &[
        Self::Exact,
        Self::Random,
        Self::Pac,
        Self::Conformance(Method::HybridAds),
        Self::Conformance(Method::W),
        Self::Conformance(Method::Wp),
    ];

    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Exact => &["exact"],
            Self::Random => &["random"],
            Self::Pac => &["pac"],
            Self::Conformance(Method::HybridAds) => &["hads", "ads", "hybrid-ads"],
            Self::Conformance(Method::W) => &["w"],
            Self::Conformance(Method::Wp) => &["wp"],
        }
    }
}
