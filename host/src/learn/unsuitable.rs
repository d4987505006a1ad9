//! Options that do not suit each other, or the input.

use itertools::Itertools;

use super::automaton::{Kind, Learner, Oracle};
use crate::Choice;
use crate::automata::table::Algorithm;
use crate::automata::{self, Limit};

/// How options fail to suit each other, or the input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants and their fields")]
pub enum Unsuitable {
    #[error("there must be a column, and all columns and weights must be of one length")]
    Lengths,
    #[error("{0}: there is no column but the weights")]
    OnlyWeights(String),
    #[error("{name} has several numeric columns ({})", columns.join(", "))]
    SeveralColumns { name: String, columns: Vec<String> },
    #[error("a resolution needs a single column; rows of several are exact points")]
    Resolution,
    #[error("the mass lies in single points, which have no density")]
    NoWidth,
    #[error("the scale must be finite and above 0, and the offset finite")]
    Units,
    #[error("a polygon or an ellipsoid takes no number of intervals, reference or units")]
    IntervalsOnly,

    #[error("the learner {} does not suit this kind of automaton: choose from {}", given.word(), list(suitable))]
    Learner { given: Learner, suitable: &'static [Learner] },
    #[error("the oracle {} does not suit this kind of automaton: choose from {}", given.word(), list(suitable))]
    Oracle { given: Oracle, suitable: &'static [Oracle] },
    #[error("{} learns the kind {}, not {}", algorithm.name(), algorithm.class().name(), wanted.word())]
    Kind { algorithm: Algorithm, wanted: Kind },
    /// The `option` is named as its field is.
    #[error("the option {option} is for the table learners, not for {}", learner.name())]
    TablesOnly { option: &'static str, learner: Learner },
    #[error("L# takes an effort, not a number of tests, for the amount of random testing")]
    Tests,
    #[error("the effort must be from 0 to 1e9, not {0}")]
    Effort(f64),
    #[error("the number of tests and their mean length must be at least 1")]
    NoTests,
    #[error("a formula, a tree and a prime are for weighted automata")]
    WeightedOnly,
    #[error("a running system has no exact oracle: choose {0}")]
    NoExactOracle(&'static str),
    #[error("the oracle for a formula or a tree is exact or pac")]
    RandomAssignments,
    #[error("a formula or a tree takes a journal or a budget only with the exact oracle")]
    SampledAssignments,
    #[error("{0} is a weighted automaton")]
    HasWeights(String),
    #[error("{0} is a machine with outputs, not a language")]
    HasOutputs(String),
    #[error("this needs a diagram or an expression")]
    NoLanguage,
    #[error("a machine with outputs needs an input")]
    NoInputs,
    #[error("a weighted target names its own inputs")]
    OwnInputs,
    #[error("the weights of {name} are modulo {prime}")]
    OwnPrime { name: String, prime: u32 },
    #[error(
        "{} target's DFA is too large: {limit}",
        if *reversed { "an AFA is read backwards, and the reversed" } else { "the" }
    )]
    LargeTarget { reversed: bool, limit: Limit },
    #[error("{} cannot finish: {cause}", algorithm.name())]
    Unfinished { algorithm: Algorithm, cause: Box<automata::Error> },

    #[error("{name}_n is learned up to n = {largest}: the automata grow too fast for more")]
    LargeFamily { name: &'static str, largest: usize },
}

fn list(choices: &[impl Choice]) -> String {
    choices.iter().map(|choice| choice.word()).join(", ")
}
