//! The `automaton` verb for multiplicity automata.

mod goal;

use std::fmt;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, bail, ensure};
use learnlet::OnProgress;
use learnlet::automata::Word;
use learnlet::automata::system::{self, Session, Values};
use learnlet::automata::weighted::{
    self, Assignments, Automaton, ExactOracle, Learned, Reduction, Representation, Shape, Simulator,
};
use learnlet::field::{Field, Vectorized};
use learnlet::formats::weighted::{dot, stored};
use learnlet::oracle::{Accuracy, Teacher, Uniform};
use rand::distr::Distribution;
use serde::Serialize;

use self::goal::Goal;
use super::system::Stop;
use super::tables::{OracleName, Sampled};
use super::{Args, Ending, Summary, Target, picture};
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

/// Whether `--learner` names the learner of this file.
pub fn is_learner(name: &str) -> bool {
    <Learner as clap::ValueEnum>::from_str(name, true).is_ok()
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
    #[serde(flatten)]
    ending: Ending<Sampled>,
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
        write!(f, "{}", self.ending)
    }
}

pub fn run(args: &Args, target: &Target, console: &Console) -> Result<()> {
    args.refuse_table_options("--as weighted")?;
    args.learner::<Learner>()?;
    let (options, is_system) = (&args.acceptor.tables, args.system.is_given());
    let oracle =
        args.oracle()?.unwrap_or(if is_system { OracleName::Random } else { OracleName::Exact });
    let growth = Mutex::new(Vec::new());
    let progress = |progress: learnlet::Progress| {
        growth.lock().into_iter().for_each(|mut growth| growth.push(progress.done as usize));
        console.progress(progress);
    };

    let (learned, alphabet, class, variables, stopped, conflicts) = if is_system {
        let mut session = args.system.open(target, true, console)?;
        let (learned, stopped) =
            learn_session(args, &mut session, None, oracle, console, &progress)?;
        (
            learned,
            session.inputs().clone(),
            "running system".into(),
            Vec::new(),
            stopped,
            session.conflicts(),
        )
    } else {
        let Goal { automaton, alphabet, class, variables } =
            Goal::of(&args.weighted, target, options.max_states as usize)?;
        let (learned, stopped) = if args.system.need_session() {
            let mut session =
                args.system.simulate(&alphabet, |word| automaton.weight(word), console)?;
            learn_session(args, &mut session, Some(&automaton), oracle, console, &progress)?
        } else {
            (learn_known(args, &automaton, oracle, &progress)?, None)
        };
        (learned, alphabet, class, variables, stopped, 0)
    };

    let Learned { automaton, statistics } = learned;
    args.save.write(|| Ok(stored::write(&automaton, &alphabet)))?;
    args.plot
        .write(|| picture(&dot::write(&automaton, &alphabet), &growth.into_inner()?, console))?;
    let mut tested = options.tested(oracle).filter(|_| stopped.is_none());
    if let (Some(Sampled::Pac { mean_length, .. }), Shape::FixedLength(_)) =
        (&mut tested, automaton.shape())
    {
        *mean_length = None;
    }
    let names = ["weighted", "hankel", oracle.name()];
    Ok(console.print(&Report {
        summary: Summary::new(names, automaton.dimension(), alphabet.len(), statistics),
        prime: automaton.field().prime().get(),
        widest_layer: automaton.width(),
        target: class,
        variables,
        ending: Ending::new(stopped, tested, conflicts),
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
fn learn_session(
    args: &Args,
    session: &mut Session,
    known: Option<&Automaton>,
    oracle: OracleName,
    console: &Console,
    progress: OnProgress,
) -> Result<(Learned, Option<Stop>)> {
    let field = known.map(Automaton::field).or(args.weighted.prime).unwrap_or(Vectorized::BINARY);
    let (inputs, shape) =
        (session.inputs().len(), known.map_or(Shape::AnyLength, Automaton::shape));
    let prime = field.prime().get();
    let parse = |output: &str| {
        let weight = || output.parse().ok().filter(|&weight| weight < prime);
        system::verdict(output).map(u32::from).or_else(weight)
    };
    let expected =
        &format!("a whole number below --prime, which is {prime}, or {}", system::VERDICTS);

    let generator = args.seed.generator();
    let sampling = args.acceptor.tables.sampling(oracle, inputs, generator.clone())?;
    match (&sampling, known) {
        (None, None) => bail!("a running system has no exact oracle: choose random or pac"),
        (Some(_), _) if shape != Shape::AnyLength => {
            bail!("a formula or a tree takes a journal or a budget only with the exact oracle")
        }
        _ => {}
    }
    let (learner, run) = session.until_settled(|session| {
        let mut learner = weighted::learner(field, inputs, shape);
        let mut system = Values { session, parse, expected };
        let run = match sampling.clone() {
            Some(mut oracle) => {
                weighted::refine_with(&mut learner, &mut system, &mut oracle, progress)
            }
            None => {
                let known = known.expect("an exact oracle has a target");
                let mut oracle = ExactOracle::new(known, generator.clone());
                weighted::refine_with(&mut learner, &mut system, &mut oracle, progress)
            }
        };
        (learner, run)
    });
    let (statistics, stopped) = (run.statistics, Stop::of(run, console)?);
    let learned = Learned { automaton: Automaton::copy_of(learner.hypothesis())?, statistics };
    Ok((learned.minimized()?, stopped))
}
