//! The `automaton` verb: its options, and the choice of the file that learns each kind.

mod acceptor;
mod explain;
mod summary;
mod system;
pub mod tables;
pub mod target;
mod transducer;
mod weighted;

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use itertools::Itertools;

use crate::console::Console;
use crate::options::{Plot, Save, Seed};
use summary::{Ending, Summary, picture};
use target::Target;

/// Learn an automaton from queries to a model, an expression or a running system
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("source").required(true),
    after_help = "Examples:
  learnlet automaton --regex '(a|b)*a(a|b){3}' --as afa --plot afa.svg
  learnlet automaton --target server.dot --save server.model
  learnlet automaton --exec ./simulator --inputs open,send,close --reset RESET"
)]
pub struct Args {
    /// Learn the automaton in this DOT file; `-` is standard input
    #[arg(long, value_name = "FILE", group = "source")]
    target: Option<PathBuf>,
    /// Learn the language of this expression, which matches whole words
    #[arg(long, value_name = "RE", group = "source", allow_hyphen_values = true)]
    regex: Option<String>,
    /// The alphabet [default: the inputs that the target or the expression names]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', allow_hyphen_values = true)]
    inputs: Option<Vec<String>>,
    /// What to learn [default: the target's kind; dfa for an expression; mealy for a system]
    #[arg(long = "as", value_name = "KIND", ignore_case = true)]
    kind: Option<Kind>,
    /// lstar, nlstar, ulstar, alstar or alstarstar (also L*, …, AL**), hankel, or lsharp, which asks least
    /// [default: by kind; lsharp for mealy, moore and a running system's dfa]
    #[arg(long, value_name = "L")]
    learner: Option<String>,
    /// exact, random or pac; hads, w or wp [default: exact if there is a target]
    #[arg(long, value_name = "O")]
    oracle: Option<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    save: Save,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    acceptor: acceptor::Options,
    #[command(flatten)]
    weighted: weighted::Options,
    #[command(flatten)]
    transducer: transducer::Options,
    #[command(flatten)]
    system: system::Options,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    Dfa,
    Nfa,
    Ufa,
    Afa,
    Weighted,
    Mealy,
    Moore,
}

impl Args {
    /// The value of `--learner`, among those that suit the kind.
    fn learner<T: ValueEnum>(&self) -> Result<Option<T>> {
        self.learner.as_deref().map(|name| choice("--learner", name)).transpose()
    }

    /// Fails if an option was given that only the table learners know, and `other` does not.
    fn refuse_table_options(&self, other: &str) -> Result<()> {
        match self.acceptor.for_tables_alone() {
            Some(option) => bail!("{option} is for the table learners, not for {other}"),
            None => Ok(()),
        }
    }

    /// The value of `--oracle`, among those that suit the kind.
    fn oracle<T: ValueEnum>(&self) -> Result<Option<T>> {
        self.oracle.as_deref().map(|name| choice("--oracle", name)).transpose()
    }
}

fn choice<T: ValueEnum>(option: &str, name: &str) -> Result<T> {
    T::from_str(name, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = values.map(|value| value.get_name().to_owned()).join(", ");
        anyhow!("{option} {name} does not suit this kind of automaton: choose from {names}")
    })
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let target = Target::load(&args)?;
    let by_table = acceptor::is_asked_for(&args);
    let is_tester = |name: &String| ["hads", "w", "wp"].contains(&name.to_lowercase().as_str());
    // A running system's queries are dear, and L# asks the fewest.
    let by_lsharp = args.learner.as_deref().is_some_and(transducer::is_learner)
        || !by_table && (args.system.is_given() || args.oracle.as_ref().is_some_and(is_tester));
    match args.kind {
        Some(Kind::Weighted) => weighted::run(&args, &target, console),
        Some(_) if args.weighted.is_given() => {
            bail!("--formula, --tree and --prime need --as weighted")
        }
        None if args.weighted.is_given()
            || args.learner.as_deref().is_some_and(weighted::is_learner) =>
        {
            weighted::run(&args, &target, console)
        }
        None if target.is_weighted() && !by_table => weighted::run(&args, &target, console),
        Some(Kind::Mealy | Kind::Moore) => transducer::run(&args, &target, console),
        None if target.is_transducer() && !by_table => transducer::run(&args, &target, console),
        None | Some(Kind::Dfa) if by_lsharp => transducer::run(&args, &target, console),
        _ => acceptor::run(&args, &target, console),
    }
}
