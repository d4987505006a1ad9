//! The `automaton` verb: DFAs, NFAs, UFAs and AFAs, by the table learners.

use std::fmt;

use anyhow::{Result, anyhow, bail, ensure};
use clap::ValueEnum;
use learnlet::Progress;
use learnlet::automata::system::{self, Values};
use learnlet::automata::table::{Algorithm, TableLearner};
use learnlet::automata::{
    Acceptor, Alphabet, Cache, Class, Cost, Counter, Error, Limit, Membership, Run, Simulator,
    Symbol, learn_observed,
};
use learnlet::formats::automata::{dot, stored};
use learnlet::formats::dot::Error::TooLargeToDraw;
use learnlet::formats::plot::{Chart, Layer};
use serde::Serialize;

use super::explain::Explained;
use super::system::Stop;
use super::tables::{self, Oracle, OracleName};
use super::{Args, Kind, Summary, Target};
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
    finished: bool,
    stopped: Option<Stop>,
    /// What the model has passed, unless the oracle was exact.
    tested: Option<String>,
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
        if let Some(tested) = &self.tested {
            writeln!(f, "tested, not proven   {tested}")?;
        }
        if !self.finished {
            writeln!(f, "unfinished           this is the best model so far")?;
        }
        Ok(())
    }
}

/// A learner that has run, and what was seen on the way.
struct Learned {
    learner: TableLearner,
    rounds: Vec<Explained>,
    /// Membership queries and states, round by round.
    growth: Vec<(f64, f64)>,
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

    let (learned, alphabet, statistics, stopped) = if let Some((automaton, alphabet)) = known {
        let automaton = options.prepare(&automaton, algorithm).map_err(|limit| {
            anyhow!("the target's DFA is too large: {limit}; try --as nfa, afa or weighted, or raise --max-states")
        })?;
        let oracle = options.oracle(name, Some(&automaton), alphabet.len(), generator)?;
        let mut system = Cache::new(Counter::new(Simulator::new(&automaton)), alphabet.len());
        let (learned, run) =
            Job { args, algorithm, alphabet: &alphabet, console }.learn(&mut system, oracle);
        let statistics = run.finished().map_err(|error| {
            anyhow!("{} cannot finish: {error}{}", algorithm.name(), advice(error))
        })?;
        (learned, alphabet, statistics, None)
    } else {
        let mut session = args.system.open(target, true, console)?;
        let alphabet = session.inputs().clone();
        let oracle = options.oracle(name, None, alphabet.len(), generator)?;
        let job = Job { args, algorithm, alphabet: &alphabet, console };
        let (learned, run) = session.until_settled(|session| {
            let mut system = Values { session, parse: system::verdict, expected: system::VERDICTS };
            job.learn(&mut system, oracle.clone())
        });
        let (statistics, stopped) = (run.statistics, Stop::of(run, console)?);
        ensure!(learned.learner.has_hypothesis(), "the run ended before there was a first model");
        (learned, alphabet, statistics, stopped)
    };

    let Learned { learner, rounds, growth } = learned;
    let (upper_rows, columns) = (learner.table().states(), learner.table().columns());
    let automaton = learner.into_automaton();
    args.save.write(|| Ok(stored::write(&automaton, &alphabet)))?;
    args.plot.write(|| picture(&automaton, &alphabet, growth, console))?;
    let names = [automaton.class().name(), algorithm.name(), name.name()];
    let summary = Summary::new(names, automaton.states(), alphabet.len(), statistics);
    let finished = stopped.is_none();
    let tested = options.tested(name).filter(|_| finished);
    Ok(console.print(&Report {
        rounds,
        summary,
        upper_rows,
        columns,
        finished,
        stopped,
        tested,
    })?)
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
                let states = round.learner.basis().len();
                growth.push((round.statistics.total().queries as f64, states as f64));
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

/// The state diagram, or for one that nobody could read, how the hypothesis grew.
fn picture(
    automaton: &Acceptor,
    alphabet: &Alphabet,
    growth: Vec<(f64, f64)>,
    console: &Console,
) -> Result<String> {
    match dot::write(automaton, alphabet).svg() {
        Err(TooLargeToDraw(_)) => {
            console.note("the automaton is too large to draw, so the plot shows how it grew");
            let chart =
                Chart::new("The hypothesis, round by round", "membership queries", "states");
            Ok(chart.with(Layer::line_with_points(growth)).to_svg()?)
        }
        drawn => Ok(drawn?),
    }
}
