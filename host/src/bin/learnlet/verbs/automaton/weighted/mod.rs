//! The `automaton` verb for multiplicity automata.

mod goal;

use std::fmt;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use learnlet::OnProgress;
use learnlet::automata::system::{self, Values};
use learnlet::automata::weighted::{
    self, Assignments, Automaton, Learned, Reduction, Representation, Shape, Simulator,
};
use learnlet::automata::{Alphabet, Word};
use learnlet::field::{Field, Vectorized};
use learnlet::formats::dot::Error::TooLargeToDraw;
use learnlet::formats::plot::{Chart, Layer};
use learnlet::formats::weighted::{dot, stored};
use learnlet::oracle::{Accuracy, Teacher, Uniform};
use rand::distr::Distribution;
use serde::Serialize;

use self::goal::Goal;
use super::system::Stop;
use super::tables::OracleName;
use super::{Args, Summary, Target};
use crate::console::Console;

/// The most variables that the text lists.
const MAX_NAMED: usize = 32;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Weighted automata")]
pub struct Options {
    /// Learn the DNF in this file, such as `x1 & !x3 | x2`, over words of its variables' values
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "inputs")]
    formula: Option<PathBuf>,
    /// Learn the decision tree in this file, such as `x1 ? (x3 ? 0 : 1) : 0`
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "inputs")]
    tree: Option<PathBuf>,
    /// Take the weights from the integers modulo this prime [default: the target's, or 2]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    prime: Option<Vectorized>,
}

impl Options {
    /// Whether these options ask for a weighted automaton.
    pub fn is_given(&self) -> bool {
        self.formula.is_some() || self.tree.is_some() || self.prime.is_some()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Learner {
    Hankel,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    prime: u32,
    widest_layer: usize,
    target: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variables: Vec<String>,
    finished: bool,
    stopped: Option<Stop>,
    /// What the model has passed, unless the oracle was exact.
    tested: Option<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.summary)?;
        writeln!(f, "prime                {}", self.prime)?;
        writeln!(f, "target               {}", self.target)?;
        if !self.variables.is_empty() {
            let names = match &self.variables[..] {
                [a, b, .., last] if self.variables.len() > MAX_NAMED => format!("{a} {b} … {last}"),
                all => all.join(" "),
            };
            writeln!(f, "variables            {names}")?;
            writeln!(f, "widest layer         {}", self.widest_layer)?;
        }
        if let Some(tested) = &self.tested {
            writeln!(f, "tested, not proven   {tested}")?;
        }
        if !self.finished {
            writeln!(f, "unfinished           this is the best model so far")?;
        }
        Ok(())
    }
}

pub fn run(args: &Args, target: &Target, console: &Console) -> Result<()> {
    ensure!(!args.acceptor.explain, "--explain is for the table learners, not for --as weighted");
    args.learner::<Learner>()?;
    let (options, is_system) = (&args.acceptor.tables, args.system.is_given());
    let oracle =
        args.oracle()?.unwrap_or(if is_system { OracleName::Random } else { OracleName::Exact });
    let growth = Mutex::new(Vec::new());
    let progress = |progress: learnlet::Progress| {
        growth.lock().into_iter().for_each(|mut growth| growth.push(progress.done as f64));
        console.progress(progress);
    };

    let (learned, alphabet, class, variables, stopped) = if is_system {
        let (learned, alphabet, stopped) = learn_system(args, target, oracle, console, &progress)?;
        (learned, alphabet, "running system".into(), Vec::new(), stopped)
    } else {
        let goal = Goal::of(&args.weighted, target, options.max_states as usize)?;
        let learned = learn_known(args, &goal.automaton, oracle, &progress)?;
        (learned, goal.alphabet, goal.class, goal.variables, None)
    };

    let Learned { automaton, statistics } = learned;
    args.save.write(|| Ok(stored::write(&automaton, &alphabet)))?;
    args.plot.write(|| picture(&automaton, &alphabet, growth.into_inner()?, console))?;
    let tested = options.tested(oracle).filter(|_| stopped.is_none());
    let among = |tested: String| match automaton.shape() {
        Shape::AnyLength => tested,
        Shape::FixedLength(_) => format!(
            "wrong on under {} of all assignments, but with probability {}",
            options.epsilon, options.delta
        ),
    };
    let names = ["weighted", "hankel", oracle.name()];
    Ok(console.print(&Report {
        summary: Summary::new(names, automaton.dimension(), alphabet.len(), statistics),
        prime: automaton.field().prime().get(),
        widest_layer: automaton.width(),
        target: class,
        variables,
        finished: stopped.is_none(),
        stopped,
        tested: tested.map(among),
    })?)
}

fn learn_known(
    args: &Args,
    target: &Automaton,
    oracle: OracleName,
    progress: OnProgress,
) -> Result<Learned> {
    let (options, generator) = (&args.acceptor.tables, args.seed.generator());
    let Some(mut sampling) = options.sampling(oracle, target.inputs(), generator.clone())? else {
        return Ok(weighted::learn_exactly(target, generator, progress)?);
    };
    let learner = weighted::learner(target.field(), target.inputs(), target.shape());
    let mut system = Simulator::new(target);
    let Shape::FixedLength(variables) = target.shape() else {
        return Ok(
            weighted::learn_with(learner, &mut system, &mut sampling, progress)?.minimized()?
        );
    };
    ensure!(oracle == OracleName::Pac, "the oracle for a formula or a tree is exact or pac");
    let words = Uniform::new(variables).map(|assignment| Assignments(variables).image(&assignment));
    let examples = Teacher::new(|word: &Word| target.weight(word), words, generator);
    let accuracy = Accuracy::new(options.epsilon, options.delta)?;
    Ok(weighted::learn_pac(learner, &mut system, examples, accuracy, progress)?)
}

/// A system answers with a verdict, which is 0 or 1, or with a weight.
fn learn_system(
    args: &Args,
    target: &Target,
    oracle: OracleName,
    console: &Console,
    progress: OnProgress,
) -> Result<(Learned, Alphabet, Option<Stop>)> {
    let field = args.weighted.prime.unwrap_or(Vectorized::BINARY);
    let prime = field.prime().get();
    let parse = |output: &str| {
        let weight = || output.parse().ok().filter(|&weight| weight < prime);
        system::verdict(output).map(u32::from).or_else(weight)
    };
    let expected =
        &format!("a whole number below --prime, which is {prime}, or {}", system::VERDICTS);

    let mut session = args.system.open(target, true, console)?;
    let alphabet = session.inputs().clone();
    let sampling = args.acceptor.tables.sampling(oracle, alphabet.len(), args.seed.generator())?;
    let sampling =
        sampling.context("a running system has no exact oracle: choose random or pac")?;
    let (learner, run) = session.until_settled(|session| {
        let mut learner = weighted::learner(field, alphabet.len(), Shape::AnyLength);
        let mut system = Values { session, parse, expected };
        let run = weighted::refine_with(&mut learner, &mut system, &mut sampling.clone(), progress);
        (learner, run)
    });
    let (statistics, stopped) = (run.statistics, Stop::of(run, console)?);
    let learned = Learned { automaton: Automaton::copy_of(learner.hypothesis())?, statistics };
    Ok((learned.minimized()?, alphabet, stopped))
}

/// The state diagram, or for one that nobody could read, how the hypothesis grew.
fn picture(
    automaton: &Automaton,
    alphabet: &Alphabet,
    growth: Vec<f64>,
    console: &Console,
) -> Result<String> {
    match dot::write(automaton, alphabet).svg() {
        Err(TooLargeToDraw(_)) => {
            console.note("the automaton is too large to draw, so the plot shows how it grew");
            let chart =
                Chart::new("The hypothesis, round by round", "equivalence queries", "dimension");
            Ok(chart.with(Layer::line_with_points((1..).map(f64::from).zip(growth))).to_svg()?)
        }
        drawn => Ok(drawn?),
    }
}
