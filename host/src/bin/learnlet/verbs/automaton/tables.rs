//! The options of the table learners and their oracles, which `experiment compare` takes too.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result};
use learnlet::Generator;
use learnlet::automata::table::{self, Algorithm, Basis, Certify, Suffixes};
use learnlet::automata::{
    Acceptor, Class, Equivalence, Error, Exact, Limit, MAX_STATES, Membership, Sampling, Word,
    Words,
};
use learnlet::oracle::Accuracy;
use serde::Serialize;

const TESTS: u64 = 10_000;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Table learners, and --oracle random or pac")]
pub struct Options {
    /// Which suffixes of a counterexample L* adds [default: sparing]
    #[arg(long, value_name = "WHICH")]
    pub suffixes: Option<Suffixes>,
    /// How AL* and AL** choose their states [default: cover]
    #[arg(long, value_name = "HOW")]
    pub basis: Option<Basis>,
    /// Who compares the two automata of AL** [default: oracle]
    #[arg(long, value_name = "WHO")]
    pub certify: Option<Certify>,
    /// The most states that are learned, built on the way, or visited in a comparison
    #[arg(long, value_name = "N", default_value_t = MAX_STATES as u32, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    pub max_states: u32,
    /// The most columns of the table [default: 65536; 2048 for AL* and AL**]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    pub max_columns: Option<u32>,
    /// The number of words on which the random oracle tries each hypothesis [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub tests: Option<u64>,
    /// The mean length of random words
    #[arg(long, value_name = "L", default_value_t = Words::MEAN_LENGTH, value_parser = clap::value_parser!(u16).range(1..))]
    pub mean_length: u16,
    /// The share of random words on which the result of the pac oracle may be wrong
    #[arg(long, value_name = "E", default_value_t = 0.001)]
    pub epsilon: f64,
    /// The probability that it is wrong on more
    #[arg(long, value_name = "D", default_value_t = 0.01)]
    pub delta: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OracleName {
    Exact,
    Random,
    Pac,
}

impl OracleName {
    pub fn name(self) -> &'static str {
        ["exact", "random", "pac"][self as usize]
    }
}

impl Options {
    /// The learner's options. AL** is Algorithm 4 unless the user says otherwise.
    pub fn for_learner(&self) -> table::Options {
        table::Options {
            suffixes: self.suffixes.unwrap_or_default(),
            basis: self.basis.unwrap_or_default(),
            certify: self.certify.unwrap_or(Certify::Oracle),
            max_states: self.max_states as usize,
            max_columns: self.max_columns.map(|columns| columns as usize),
        }
    }

    /// The target in the form to learn it from. L* has to build the whole DFA anyway; built first,
    /// it is quick to ask, and one that is too large is refused at once. So is a target for an AFA
    /// whose mirror image has too large a DFA, all of which the exact oracle would have to visit.
    pub fn prepare<'a>(
        &self,
        target: &'a Acceptor,
        algorithm: Algorithm,
        oracle: OracleName,
    ) -> Result<Cow<'a, Acceptor>, Limit> {
        if algorithm.class() == Class::Afa && oracle == OracleName::Exact {
            target.reverse_dfa(self.max_states as usize)?;
        }
        if algorithm == Algorithm::LStar && !matches!(target, Acceptor::Dfa(_)) {
            return Ok(Cow::Owned(target.to_dfa(self.max_states as usize)?.into()));
        }
        Ok(Cow::Borrowed(target))
    }

    /// The oracle called `name`, for a system with that many `inputs`.
    pub fn oracle<'a>(
        &self,
        name: OracleName,
        target: Option<&'a Acceptor>,
        inputs: usize,
        generator: Generator,
    ) -> Result<Oracle<'a>> {
        if let Some(sampling) = self.sampling(name, inputs, generator)? {
            return Ok(Oracle::Sampling(sampling));
        }
        let target =
            target.context("a running system has no exact oracle: choose random or pac")?;
        Ok(Oracle::Exact(Exact { target, limit: self.max_states as usize }))
    }

    /// The oracle called `name`, unless that is the exact one.
    pub fn sampling(
        &self,
        name: OracleName,
        inputs: usize,
        generator: Generator,
    ) -> Result<Option<Sampling<Generator>>> {
        let words = Words { inputs, mean_length: self.mean_length };
        Ok(match name {
            OracleName::Exact => None,
            OracleName::Random => {
                Some(Sampling::random(words, self.tests.unwrap_or(TESTS), generator))
            }
            OracleName::Pac => {
                Some(Sampling::pac(words, Accuracy::new(self.epsilon, self.delta)?, generator))
            }
        })
    }

    /// What a result that this oracle passed has been through, unless it is proven.
    pub fn tested(&self, name: OracleName) -> Option<Sampled> {
        let Self { epsilon, delta, mean_length, .. } = *self;
        match name {
            OracleName::Exact => None,
            OracleName::Random => {
                Some(Sampled::Random { tests: self.tests.unwrap_or(TESTS), mean_length })
            }
            OracleName::Pac => {
                Some(Sampled::Pac { epsilon, delta, mean_length: Some(mean_length) })
            }
        }
    }
}

/// The random tests that a model has passed.
#[derive(Serialize)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum Sampled {
    Random {
        tests: u64,
        mean_length: u16,
    },
    /// Without a mean length, the words are uniform assignments.
    Pac {
        epsilon: f64,
        delta: f64,
        mean_length: Option<u16>,
    },
}

impl fmt::Display for Sampled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |length| format!("random words of mean length {length}");
        match *self {
            Self::Random { tests, mean_length } => write!(f, "on {tests} {}", words(mean_length)),
            Self::Pac { epsilon, delta, mean_length } => {
                let words = mean_length.map_or("all assignments".into(), words);
                write!(f, "wrong on under {epsilon} of {words}, but with probability {delta}")
            }
        }?;
        write!(f, "; not proven")
    }
}

/// The oracle that the options chose.
#[derive(Clone)]
pub enum Oracle<'a> {
    Exact(Exact<'a>),
    Sampling(Sampling<Generator>),
}

impl<M: Membership<Answer = bool>> Equivalence<Acceptor, M> for Oracle<'_> {
    type Instance = Word;
    type Error = Error<M::Error>;

    fn counterexample(
        &mut self,
        hypothesis: &Acceptor,
        system: &mut M,
    ) -> Result<Option<Word>, Self::Error> {
        match self {
            Self::Exact(oracle) => oracle.counterexample(hypothesis, system),
            Self::Sampling(oracle) => oracle.counterexample(hypothesis, system),
        }
    }
}
