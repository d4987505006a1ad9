//! The experiments of chapter 4.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use learnlet::Choice;
use learnlet::automata::Acceptor;
use learnlet::automata::table::{Algorithm, Basis};
use learnlet::learn::automaton::{self, Oracle, Source};
use learnlet::theory::families::{self, Family};
use learnlet::theory::{compare, non_residual, random_afas, targets};

use super::Shared;
use crate::console::Console;
use crate::options::choice;
use crate::verbs::automaton::{alphabet, tables};

const ALGORITHMS: &[&str] = &[
    "L* learns the minimal DFA",
    "NL* learns the canonical residual NFA",
    "UL* learns the canonical residual UFA",
    "AL* learns an AFA, which need not be residual",
    "AL** learns a residual AFA",
];

#[derive(clap::Subcommand)]
pub enum Experiment {
    /// AL* ends with a state that is not residual, and AL** does not
    #[command(
        visible_alias = "lemma-4.23",
        after_help = "Example:\n  learnlet experiment non-residual"
    )]
    NonResidual(NonResidual),
    /// The five table learners on random AFAs of 7 states (section 4.4.2)
    #[command(after_help = "Example:\n  learnlet experiment rat1 --count 20 --plot rat1.svg")]
    Rat1(RandomAfas),
    /// The five table learners on random AFAs of 6 states (section 4.4.2)
    #[command(after_help = "Example:\n  learnlet experiment rat2 --count 20 --csv rat2.csv")]
    Rat2(RandomAfas),
    /// A_n for n up to --count: residual AFAs far smaller than any NFA or UFA
    #[command(
        visible_alias = "theorem-4.32",
        after_help = "Example:\n  learnlet experiment family-a --count 4"
    )]
    FamilyA(Shared),
    /// B_n for n up to --count: UFAs far smaller than any residual AFA
    #[command(
        visible_alias = "theorem-4.33",
        after_help = "Example:\n  learnlet experiment family-b --count 6"
    )]
    FamilyB(Shared),
    /// The complement of B_n: NFAs far smaller than any residual AFA
    #[command(after_help = "Example:\n  learnlet experiment family-co-b --count 6")]
    FamilyCoB(Shared),
    /// C_n for n up to --count: residual AFAs doubly exponentially smaller than any DFA
    #[command(
        visible_alias = "theorem-4.35",
        after_help = "Example:\n  learnlet experiment family-c --count 2"
    )]
    FamilyC(Shared),
    Compare(Compare),
}

#[derive(clap::Args)]
pub struct NonResidual {
    #[command(flatten)]
    shared: Shared,
    /// How the learners choose their states
    #[arg(long, value_name = "HOW", default_value = "pruned", value_parser = choice::<Basis>(tables::BASES))]
    basis: Basis,
}

#[derive(clap::Args)]
pub struct RandomAfas {
    #[command(flatten)]
    shared: Shared,
    /// The number of words on which the random oracle tries each hypothesis
    #[arg(long, value_name = "N", default_value_t = random_afas::Options::default().tests, value_parser = clap::value_parser!(u64).range(1..))]
    tests: u64,
    /// How AL* and AL** choose their states
    #[arg(long, value_name = "HOW", default_value = "cover", value_parser = choice::<Basis>(tables::BASES))]
    basis: Basis,
}

/// The table learners on your own targets: a row for each target, learner and seed
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("targets").required(true).multiple(true),
    after_help = "Example:\n  learnlet experiment compare examples/session.dot --oracle random --seeds 10 --csv runs.csv"
)]
pub struct Compare {
    /// Automata in DOT
    #[arg(value_name = "FILE", group = "targets")]
    files: Vec<PathBuf>,
    /// One more automaton in DOT; may be repeated
    #[arg(long, value_name = "FILE", group = "targets")]
    target: Vec<PathBuf>,
    /// An expression; may be repeated
    #[arg(long, value_name = "RE", group = "targets", allow_hyphen_values = true)]
    regex: Vec<String>,
    /// The alphabet [default: the inputs that each target names]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', allow_hyphen_values = true)]
    inputs: Option<Vec<String>>,
    /// The learners [default: all five]
    #[arg(long, value_name = "L,L", value_delimiter = ',', ignore_case = true, value_parser = choice::<Algorithm>(ALGORITHMS))]
    learner: Vec<Algorithm>,
    /// The equivalence oracle
    #[arg(long, value_name = "O", default_value = "exact", ignore_case = true, value_parser = oracle())]
    oracle: Oracle,
    /// The number of seeds, from --seed on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    seeds: u64,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    tables: tables::Args,
}

fn oracle() -> impl TypedValueParser<Value = Oracle> {
    let words = PossibleValuesParser::new(Oracle::ON_WORDS.iter().map(|oracle| oracle.word()));
    words.map(|word| Oracle::parse(&word).expect("it is a possible value"))
}

impl Experiment {
    pub fn run(self, console: &Console) -> Result<()> {
        let family = |family, shared: Shared| {
            shared.finish(families::run(family, shared.start()?, console)?, console)
        };
        let random = |name, draw: fn(&mut _) -> Acceptor, RandomAfas { shared, tests, basis }| {
            let options = random_afas::Options { tests, basis };
            shared
                .finish(random_afas::run(name, draw, &options, shared.start()?, console)?, console)
        };
        match self {
            Self::NonResidual(NonResidual { shared, basis }) => {
                shared.finish(non_residual::run(basis, shared.start()?)?, console)
            }
            Self::Rat1(args) => random("RAT1", targets::rat1, args),
            Self::Rat2(args) => random("RAT2", targets::rat2, args),
            Self::FamilyA(shared) => family(Family::A, shared),
            Self::FamilyB(shared) => family(Family::B, shared),
            Self::FamilyCoB(shared) => family(Family::CoB, shared),
            Self::FamilyC(shared) => family(Family::C, shared),
            Self::Compare(args) => args.run(console),
        }
    }
}

impl Compare {
    fn run(self, console: &Console) -> Result<()> {
        self.shared.check_outputs(self.files.iter().chain(&self.target))?;
        let inputs = self.inputs.as_deref().map(alphabet).transpose()?;
        let diagrams = self.files.iter().chain(&self.target).map(|path| Source::open_diagram(path));
        let expressions = self.regex.into_iter().map(|pattern| Ok(Source::Expression(pattern)));
        let sources = diagrams.chain(expressions).collect::<Result<Vec<_>, _>>()?;
        let options = compare::Options {
            learners: if self.learner.is_empty() { Algorithm::ALL.into() } else { self.learner },
            seeds: self.seeds,
            learning: automaton::Options {
                inputs,
                oracle: Some(self.oracle),
                ..self.tables.options()
            },
        };
        self.shared
            .finish(compare::run(&sources, &options, self.shared.start()?, console)?, console)
    }
}
