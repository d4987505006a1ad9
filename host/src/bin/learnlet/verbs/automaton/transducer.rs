//! The `automaton` verb: Mealy and Moore machines, and DFAs by L#.

use std::fmt;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use learnlet::Generator;
use learnlet::automata::conformance::{Method, Tested, Tester};
use learnlet::automata::system::{self, SILENCE, Session, VERDICTS};
use learnlet::automata::transducer::{Exact, LSharp, Transducer};
use learnlet::automata::{Acceptor, Cost, Dfa, Round, StateId, Symbol, learn_observed};
use learnlet::formats::dot::Style;
use learnlet::formats::{automata as acceptors, transducer as transducers};
use serde::Serialize;

use super::system::Stop;
use super::target::Source;
use super::{Args, Ending, Kind, Summary, Target, picture};
use crate::console::Console;

/// A running system with more states than this is taken to have no end of them.
const MAX_SYSTEM_STATES: usize = 10_000;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Conformance testing (--oracle hads, w or wp)")]
pub struct Options {
    /// Find every fault of a system with up to K more states than the model [default: 1 for hads, else 2]
    #[arg(long, value_name = "K")]
    extra_states: Option<u8>,
    /// Scale the random tests that come first; 0 skips them [default: 1 for hads, else 0]
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    effort: Option<f64>,
}

impl Options {
    fn tester(
        &self,
        method: Method,
        generator: Generator,
        silence: Option<Symbol>,
    ) -> Tester<Generator> {
        let mut tester = Tester::new(method, generator);
        tester.extra_states = self.extra_states.map_or(tester.extra_states, usize::from);
        tester.effort = self.effort.unwrap_or(tester.effort);
        tester.slow_output = silence.filter(|_| self.effort.is_none());
        tester
    }
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|factor| (0.0..=1e9).contains(factor))
        .ok_or("expected a number from 0 to 1e9")
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Learner {
    #[value(aliases = ["l#", "l-sharp"])]
    Lsharp,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Oracle {
    Exact,
    #[value(aliases = ["ads", "hybrid-ads", "random"])]
    Hads,
    W,
    Wp,
}

/// Whether `--learner` names a learner of this file.
pub fn is_learner(name: &str) -> bool {
    <Learner as clap::ValueEnum>::from_str(name, true).is_ok()
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    outputs: usize,
    #[serde(flatten)]
    ending: Ending<Tested>,
    /// All that reached the system before the tests that the last model passed.
    found_after: Cost,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.summary, self.ending)
    }
}

pub fn run(args: &Args, target: &Target, console: &Console) -> Result<()> {
    args.learner::<Learner>()?;
    args.refuse_table_options("L#")?;
    ensure!(
        args.acceptor.tables.tests.is_none(),
        "L# takes --effort, not --tests, for the amount of random testing"
    );
    let limit = args.acceptor.tables.max_states as usize;
    let kind = args.kind.or((!target.is_transducer()).then_some(Kind::Dfa));
    let known = known_machine(target, kind, limit)?;
    let default = if known.is_some() { Oracle::Exact } else { Oracle::Hads };
    let (method, oracle) = match args.oracle()?.unwrap_or(default) {
        Oracle::Exact => (None, "exact"),
        Oracle::Hads => (Some(Method::HybridAds), "hads"),
        Oracle::W => (Some(Method::W), "w"),
        Oracle::Wp => (Some(Method::Wp), "wp"),
    };
    ensure!(
        method.is_some() || known.is_some(),
        "a running system has no exact oracle: choose hads, w or wp"
    );
    let mut session = match &known {
        Some(known) if known.machine.is_moore() => {
            args.system.equip(Session::moore(known.simulation()), console)
        }
        Some(known) => args.system.equip(Session::mealy(known.simulation()), console),
        None => args.system.open(target, kind.is_some_and(|kind| kind != Kind::Mealy), console),
    }?;

    let is_dfa = kind == Some(Kind::Dfa);
    ensure!(
        is_dfa || !session.inputs().is_empty(),
        "a machine with outputs needs an input: give --inputs"
    );
    let max_states =
        known.as_ref().map_or(MAX_SYSTEM_STATES, |known| known.machine.states()).min(limit);
    let silence = session.outputs().symbol(SILENCE).filter(|_| known.is_none());
    let mut passing = Cost::default();
    let ((learner, tested, growth), run) = session.until_settled(|session| {
        let mut learner = LSharp::new(session.inputs().len()).with_max_states(max_states);
        let mut tester =
            method.map(|method| args.transducer.tester(method, args.seed.generator(), silence));
        let (mut earlier, mut growth) = (Cost::default(), Vec::new());
        let observe = |round: Round<LSharp>| {
            growth.push(round.learner.hypothesis().states());
            round.counterexample.inspect(|_| earlier = round.statistics.testing);
        };
        let run = match &mut tester {
            Some(tester) => learn_observed(&mut learner, session, tester, observe),
            None => {
                let known = known.as_ref().expect("an exact oracle has a target");
                learn_observed(&mut learner, session, &mut Exact(&known.machine), observe)
            }
        };
        passing = run.statistics.testing - earlier;
        ((learner, tester.map(|tester| tester.tested()), growth), run)
    });
    let (inputs, outputs) = (session.inputs().clone(), session.outputs().clone());
    let (statistics, conflicts) = (run.statistics, session.conflicts());
    drop(session);
    let stopped = Stop::of(run, console)?;
    ensure!(learner.has_hypothesis(), "the run ended before there was a first model");
    let learned = Transducer { machine: learner.hypothesis().clone(), inputs, outputs }.minimized();

    let (kind, states) = if is_dfa {
        let dfa = Acceptor::from(to_dfa(&learned)?);
        args.save.write(|| Ok(acceptors::stored::write(&dfa, &learned.inputs)))?;
        args.plot
            .write(|| picture(&acceptors::dot::write(&dfa, &learned.inputs), &growth, console))?;
        ("dfa", dfa.states())
    } else {
        args.save.write(|| Ok(transducers::stored::write(&learned)?))?;
        args.plot.write(|| picture(&transducers::dot::write(&learned), &growth, console))?;
        (if learned.machine.is_moore() { "moore" } else { "mealy" }, learned.machine.states())
    };
    let summary = Summary::new([kind, "L#", oracle], states, learned.inputs.len(), statistics);
    let (outputs, ending) = (learned.outputs.len(), Ending::new(stopped, tested, conflicts));
    Ok(console.print(&Report {
        summary,
        outputs,
        ending,
        found_after: statistics.total() - passing,
    })?)
}

/// The machine that `--target` or `--regex` gives, as the wanted kind.
fn known_machine(
    target: &Target,
    kind: Option<Kind>,
    max_states: usize,
) -> Result<Option<Transducer>> {
    let mut known = match &target.source {
        Source::System => return Ok(None),
        // Without a double border, `--as moore` takes the labels of the nodes for outputs.
        Source::Diagram(graph, path)
            if kind != Some(Kind::Dfa)
                && (graph.style() != Style::Acceptor
                    || kind == Some(Kind::Moore)
                        && !graph.nodes.iter().any(|node| node.accepting)) =>
        {
            transducers::dot::read(graph, target.inputs.as_ref())
                .map_err(|error| error.in_file(path))?
        }
        _ => {
            let (acceptor, inputs) = target.acceptor()?;
            Transducer::from_dfa(&acceptor.to_dfa(max_states)?, inputs)
        }
    };
    match kind {
        Some(Kind::Mealy) => known.machine = known.machine.into_mealy(),
        Some(Kind::Moore) if !known.machine.is_moore() => {
            known.machine = known.machine.to_moore(known.outputs.insert(SILENCE)?);
        }
        _ => {}
    }
    Ok(Some(known))
}

fn to_dfa(learned: &Transducer) -> Result<Dfa> {
    let Transducer { machine, outputs, .. } = learned;
    let unfit = |name| {
        let first =
            machine.state_output(StateId::START).is_some_and(|first| outputs.name(first) == name);
        let advice =
            if first { " at its start: give that answer with --initial-output" } else { "" };
        format!("a DFA needs {VERDICTS}, but the system answered {name:?}{advice}")
    };
    let verdicts = outputs.names().map(|name| system::verdict(name).with_context(|| unfit(name)));
    let verdicts: Vec<bool> = verdicts.try_collect()?;
    let accepts = |state| machine.state_output(state).is_some_and(|shown| verdicts[shown.index()]);
    let next = |state, input| machine.step(state, input).next;
    Ok(Dfa::from_fn(machine.inputs(), machine.states(), accepts, next).minimized())
}
