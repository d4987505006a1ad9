//! The `automaton` verb for multiplicity automata.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use learnlet::automata::weighted::{self, Automaton, Representation, SatDnf};
use learnlet::automata::{Alphabet, MAX_STATES};
use learnlet::field::{Field, Vectorized};
use learnlet::formats::file;
use learnlet::formats::weighted::{dot, stored, text};
use serde::Serialize;

use super::target::Source;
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Oracle {
    Exact,
}

/// The function to learn.
struct Goal {
    automaton: Automaton,
    alphabet: Alphabet,
    /// What the target is, and so which construction made the automaton.
    class: String,
    /// What the symbols of a word are the values of.
    variables: Vec<String>,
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
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.summary)?;
        writeln!(f, "prime                {}", self.prime)?;
        writeln!(f, "target               {}", self.target)?;
        if !self.variables.is_empty() {
            writeln!(f, "widest layer         {}", self.widest_layer)?;
            let names = match &self.variables[..] {
                [a, b, .., last] if self.variables.len() > MAX_NAMED => format!("{a} {b} … {last}"),
                all => all.join(" "),
            };
            writeln!(f, "variables            {names}")?;
        }
        Ok(())
    }
}

pub fn run(args: &Args, target: &Target, console: &Console) -> Result<()> {
    let (_, _) = (args.learner::<Learner>()?, args.oracle::<Oracle>()?);
    let Goal { automaton, alphabet, class, variables } = Goal::of(&args.weighted, target)?;
    let progress = |progress| console.progress(progress);
    let learned = weighted::learn_exactly(&automaton, args.seed.generator(), &progress)?;
    let (automaton, names) = (learned.automaton, ["weighted", "hankel", "exact"]);
    args.save.write(|| Ok(stored::write(&automaton, &alphabet)))?;
    args.plot.write(|| Ok(dot::write(&automaton, &alphabet).svg()?))?;
    Ok(console.print(&Report {
        summary: Summary::new(names, automaton.dimension(), alphabet.len(), learned.statistics),
        prime: automaton.field().prime().get(),
        widest_layer: automaton.width(),
        target: class,
        variables,
    })?)
}

impl Goal {
    fn of(options: &Options, target: &Target) -> Result<Self> {
        let field = options.prime.unwrap_or(Vectorized::BINARY);
        if let Some(path) = &options.formula {
            let (formula, variables) = parse(path, text::formula)?;
            let class = formula.overlap().map_or("DNF".into(), |k| format!("Sat-{k}-DNF"));
            return Self::boolean(&formula, field, class, variables);
        }
        if let Some(path) = &options.tree {
            let (tree, variables) = parse(path, text::tree)?;
            return Self::boolean(tree.formula(), field, "decision tree".into(), variables);
        }
        let (automaton, alphabet, class) = match &target.source {
            Source::Diagram(graph, path) if target.is_weighted() => {
                ensure!(
                    target.inputs.is_none(),
                    "a weighted target names its own inputs: leave out --inputs"
                );
                let (sparse, alphabet) = dot::read(graph).map_err(|error| error.in_file(path))?;
                let automaton = sparse.minimized()?;
                ensure!(
                    options.prime.is_none_or(|field| field == automaton.field()),
                    "the weights of {} are modulo {}: leave out --prime",
                    file::name(path),
                    automaton.field().prime().get()
                );
                (automaton, alphabet, "weighted automaton".into())
            }
            _ => {
                let (acceptor, alphabet) = target.acceptor()?;
                let (automaton, route) =
                    weighted::language(&acceptor.to_nfa(MAX_STATES)?, field, MAX_STATES)?;
                (automaton, alphabet, format!("{route} NFA"))
            }
        };
        Ok(Self { automaton, alphabet, class, variables: Vec::new() })
    }

    fn boolean(
        formula: &SatDnf,
        field: Vectorized,
        class: String,
        variables: Vec<String>,
    ) -> Result<Self> {
        Ok(Self {
            automaton: formula.automaton(field)?,
            alphabet: Alphabet::numbered(2),
            class,
            variables,
        })
    }
}

fn parse<T>(path: &Path, parse: fn(&str) -> Result<T, text::Error>) -> Result<T> {
    parse(&file::read_text(path, text::MAX_BYTES)?).with_context(|| file::name(path))
}
