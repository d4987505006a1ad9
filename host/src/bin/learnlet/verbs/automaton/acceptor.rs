//! The `automaton` verb: DFAs, NFAs, UFAs and AFAs, by the table learners.

use std::fmt;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use learnlet::Progress;
use learnlet::automata::system::{self, Values};
use learnlet::automata::table::{Algorithm, TableLearner};
use learnlet::automata::{
    Acceptor, Alphabet, Cache, Class, Cost, Counter, Error, Limit, Membership, Run, Simulator,
    Symbol, learn_observed,
};
use learnlet::formats::automata::{dot, stored};
use serde::Serialize;

use super::explain::Explained;
use super::system::Stop;
use super::tables::{self, Oracle, OracleName, Sampled};
use super::{Args, Ending, Kind, Summary, Target, picture};
use crate::console::Console;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Print each round's table and counterexample
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub tables: tables::Options,
}

impl Options {
    /// An option that was given, and that only the table learners know.
    pub fn for_tables_alone(&self) -> Option<&'static str> {
        let given = [
            ("--explain", self.explain),
            ("--suffixes", self.tables.suffixes.is_some()),
            ("--basis", self.tables.basis.is_some()),
            ("--certify", self.tables.certify.is_some()),
            ("--max-columns", self.tables.max_columns.is_some()),
        ];
        given.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }
}

/// Whether some option calls for a table learner.
pub fn is_asked_for(args: &Args) -> bool {
    let Options { explain, tables } = &args.acceptor;
    let samples = matches!(args.oracle(), Ok(Some(OracleName::Random | OracleName::Pac)));
    matches!(args.learner::<Algorithm>(), Ok(Some(_)))
        || args.kind == Some(Kind::Dfa) && (samples || *explain || tables.suffixes.is_some())
}

#[derive(Serialize)]
struct Report {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rounds: Vec<Explained>,
    #[serde(flatten)]
    summary: Summary,
    upper_rows: usize,
    columns: usize,
    #[serde(flatten)]
    ending: Ending<Sampled>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rounds.iter().try_for_each(|round| writeln!(f, "{round}"))?;
        write!(f, "{}", self.summary)?;
        writeln!(
            f,
            "table                {} upper rows × {} columns",
            self.upper_rows, self.columns
        )?;
        write!(f, "{}", self.ending)
    }
}

/// A learner that has run, and what was seen on the way.
struct Learned {
    learner: TableLearner,
    rounds: Vec<Explained>,
    /// The states in each round.
    growth: Vec<usize>,
}

struct Job<'a> {
    args: &'a Args,
    algorithm: Algorithm,
    alphabet: &'a Alphabet,
    console: &'a Console,
}

pub fn run(args: &Args, target: &Target, console: &Console) -> Result<()> {
    let options = &args.acceptor.tables;
    let known = (!args.system.is_given()).then(|| target.acceptor()).transpose()?;
    let algorithm = algorithm(args, known.as_ref().map(|(automaton, _)| automaton))?;
    let default = if known.is_some() { OracleName::Exact } else { OracleName::Random };
    let name = args.oracle()?.unwrap_or(default);
    let generator = args.seed.generator();

    let prepared = known.as_ref().map(|(automaton, _)| options.prepare(automaton, algorithm, name));
    let automaton = prepared.transpose().map_err(|limit| {
        let (what, kinds) = match algorithm.class() {
            Class::Afa => ("an AFA is read backwards, and the reversed", "dfa or nfa"),
            _ => ("the", "nfa, afa or weighted"),
        };
        anyhow!(
            "{what} target's DFA is too large: {limit}; try --as {kinds}, or raise --max-states"
        )
    })?;
    let alphabet = known.as_ref().map(|(_, alphabet)| alphabet).or(target.inputs.as_ref());
    let alphabet = alphabet.context("a running system needs --inputs")?;
    let oracle = options.oracle(name, automaton.as_deref(), alphabet.len(), generator)?;
    let job = Job { args, algorithm, alphabet, console };

    let (learned, statistics, stopped, conflicts) = match automaton.as_deref().map(Simulator::new) {
        Some(simulator) if !args.system.need_session() => {
            let mut system = Cache::new(Counter::new(simulator), alphabet.len());
            let (learned, run) = job.learn(&mut system, oracle);
            let statistics = run.finished().map_err(|error| {
                anyhow!("{} cannot finish: {error}{}", algorithm.name(), advice(error))
            })?;
            (learned, statistics, None, 0)
        }
        simulator => {
            let mut session = match simulator {
                Some(mut known) => {
                    args.system.simulate(alphabet, move |word| known.accepts(word).into(), console)
                }
                None => args.system.open(target, true, console),
            }?;
            let (learned, run) = session.until_settled(|session| {
                let mut system =
                    Values { session, parse: system::verdict, expected: system::VERDICTS };
                job.learn(&mut system, oracle.clone())
            });
            let (statistics, stopped) = (run.statistics, Stop::of(run, console)?);
            ensure!(
                learned.learner.has_hypothesis(),
                "the run ended before there was a first model"
            );
            (learned, statistics, stopped, session.conflicts())
        }
    };

    let Learned { learner, rounds, growth } = learned;
    let (upper_rows, columns) = (learner.table().states(), learner.table().columns());
    let automaton = learner.into_automaton();
    args.save.write(|| Ok(stored::write(&automaton, alphabet)))?;
    args.plot.write(|| picture(&dot::write(&automaton, alphabet), &growth, console))?;
    let names = [automaton.class().name(), algorithm.name(), name.name()];
    let summary = Summary::new(names, automaton.states(), alphabet.len(), statistics);
    let ending =
        Ending::new(stopped, options.tested(name).filter(|_| stopped.is_none()), conflicts);
    Ok(console.print(&Report { rounds, summary, upper_rows, columns, ending })?)
}

fn advice(error: Error) -> &'static str {
    match error {
        Error::Limit(Limit { what: "states", .. }) => "; try another --as, or raise --max-states",
        Error::Limit(Limit { what: "columns", .. }) => "; try another --as, or raise --max-columns",
        _ => "",
    }
}

/// The learner that `--learner` names, or else the one for `--as`, or else for the target's class.
fn algorithm(args: &Args, target: Option<&Acceptor>) -> Result<Algorithm> {
    let named = args.kind.and_then(|kind| kind.to_possible_value());
    let class =
        named.and_then(|kind| Class::ALL.into_iter().find(|class| kind.get_name() == class.name()));
    let own = target.filter(|_| args.regex.is_none()).map_or(Class::Dfa, Acceptor::class);
    match (args.learner::<Algorithm>()?, class) {
        (Some(algorithm), Some(class)) if algorithm.class() != class => {
            let (learner, learns) = (algorithm.name(), algorithm.class().name());
            bail!("{learner} learns --as {learns}, not {}", class.name())
        }
        (algorithm, class) => Ok(algorithm.unwrap_or(Algorithm::for_class(class.unwrap_or(own)))),
    }
}

impl Job<'_> {
    fn learn<M: Membership<Answer = bool>>(
        &self,
        system: &mut M,
        mut oracle: Oracle,
    ) -> (Learned, Run<M::Error>) {
        let Options { explain, tables } = &self.args.acceptor;
        let mut learner =
            TableLearner::with_options(self.algorithm, self.alphabet.len(), tables.for_learner());
        let (mut rounds, mut growth) = (Vec::new(), Vec::new());
        let run = learn_observed(
            &mut learner,
            &mut Watched { system, console: self.console, asked: 0 },
            &mut oracle,
            |round| {
                growth.push(round.learner.basis().len());
                if *explain {
                    rounds.push(Explained::new(&round, self.alphabet));
                }
            },
        );
        (Learned { learner, rounds, growth }, run)
    }
}

/// Shows progress, which a round is too long a unit for.
struct Watched<'a, M> {
    system: &'a mut M,
    console: &'a Console,
    asked: u64,
}

impl<M: Membership> Membership for Watched<'_, M> {
    type Answer = M::Answer;
    type Error = M::Error;

    #[inline]
    fn query(&mut self, word: &[Symbol]) -> Result<M::Answer, M::Error> {
        self.asked += 1;
        if self.asked.is_multiple_of(1 << 13) {
            self.console.progress(Progress { unit: "words asked", done: self.asked, total: None });
        }
        self.system.query(word)
    }

    fn cost(&self) -> Cost {
        self.system.cost()
    }
}
