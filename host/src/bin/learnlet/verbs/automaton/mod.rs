//! The `automaton` verb.

mod system;
pub mod tables;
mod traces;

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;
use learnlet::Choice;
use learnlet::automata::Alphabet;
use learnlet::field::Vectorized;
use learnlet::formats::transducer::inputs::Inputs;
use learnlet::learn::{
    self,
    automaton::{Kind, Learner, Options, Oracle, Source},
};

use crate::console::Console;
use crate::options::{Plot, Save, Seed, check_outputs, choice};

/// Learn an automaton from queries to a model, an expression or a running system, or from logged traces
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("source").required(true),
    group = clap::ArgGroup::new("alphabet").multiple(true),
    after_help = "Examples:
  learnlet automaton --regex '(a|b)*a(a|b){3}' --as afa --plot afa.svg
  learnlet automaton --traces examples/uploads.txt --save uploads.model
  learnlet automaton --target examples/bootloader.dot --save bootloader.model
  learnlet automaton --exec examples/bootloader.sh --inputs hello,key,badkey,write --reset reset"
)]
pub struct Args {
    /// Learn the automaton in this DOT file; `-` is standard input
    #[arg(long, value_name = "FILE", group = "source")]
    target: Option<PathBuf>,
    /// Learn the language of this expression, which matches whole words
    #[arg(long, value_name = "RE", group = "source", allow_hyphen_values = true)]
    regex: Option<String>,
    /// The alphabet; a name with a comma stands in double quotes [default: the inputs that the target or the expression names]
    #[arg(long, value_name = "A,B,C", group = "alphabet", allow_hyphen_values = true)]
    inputs: Option<Vec<String>>,
    /// One more input, exactly as typed; may be repeated
    #[arg(long, value_name = "TEXT", group = "alphabet", allow_hyphen_values = true)]
    input: Vec<String>,
    /// What to learn [default: the target's kind; dfa for an expression; mealy for a system]
    #[arg(long = "as", value_name = "KIND", ignore_case = true, value_parser = choice::<Kind>(&[]))]
    kind: Option<Kind>,
    /// lstar, nlstar, ulstar, alstar or alstarstar (also L*, …, AL**), hankel, or lsharp, which asks least
    /// [default: by kind; lsharp for mealy, moore and a running system's dfa]
    #[arg(long, value_name = "L", value_parser = word::<Learner>)]
    learner: Option<Learner>,
    /// exact, random or pac; hads, w or wp [default: exact if there is a target]
    #[arg(long, value_name = "O", value_parser = word::<Oracle>)]
    oracle: Option<Oracle>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    save: Save,
    #[command(flatten)]
    plot: Plot,
    /// Print each round's table and counterexample
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    tables: tables::Args,
    #[command(flatten)]
    weighted: Weighted,
    #[command(flatten)]
    conformance: Conformance,
    #[command(flatten)]
    system: system::Args,
    #[command(flatten)]
    logged: traces::Args,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Weighted automata")]
struct Weighted {
    /// Learn the DNF in this file, such as `x1 & !x3 | x2`, over words of its variables' values
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "alphabet")]
    formula: Option<PathBuf>,
    /// Learn the decision tree in this file, such as `x1 ? (x3 ? 0 : 1) : 0`
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "alphabet")]
    tree: Option<PathBuf>,
    /// Take the weights from the integers modulo this prime [default: the target's, or 2]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    prime: Option<Vectorized>,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Conformance testing (--oracle hads, w or wp)")]
struct Conformance {
    /// Find every fault of a system with up to K more states than the model [default: 1 for hads, else 2]
    #[arg(long, value_name = "K")]
    extra_states: Option<u8>,
    /// Scale the random tests that come first; 0 skips them [default: 1 for hads, else 0]
    #[arg(long, value_name = "FACTOR")]
    effort: Option<f64>,
}

/// Parses a choice whose values the help describes in its own words.
fn word<T: Choice>(text: &str) -> Result<T, String> {
    T::parse(text).ok_or_else(|| {
        format!("choose from {}", T::VALUES.iter().map(|value| value.word()).join(", "))
    })
}

fn listed(lists: &[String]) -> Result<Inputs> {
    let mut inputs = Inputs::default();
    lists.iter().try_for_each(|list| inputs.add_list(list)).context("--inputs")?;
    Ok(inputs)
}

/// The alphabet of `--inputs`.
pub fn alphabet(lists: &[String]) -> Result<Alphabet> {
    Ok(listed(lists)?.names)
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    if let Some(path) = &args.logged.traces {
        return traces::run(path, &args, console);
    }
    let sources = [&args.target, &args.weighted.formula, &args.weighted.tree].into_iter().flatten();
    let inputs = sources.cloned().chain(args.system.files()).collect::<Vec<_>>();
    check_outputs(&inputs, &[&args.save.save, &args.plot.plot, &args.system.journal])?;
    let mut given = listed(args.inputs.as_deref().unwrap_or_default())?;
    args.input.iter().try_for_each(|text| given.add(text)).context("--input")?;
    let inputs = Some(given.names.clone()).filter(|names| !names.is_empty());
    let source = match (&args.target, args.regex, &args.weighted.formula, &args.weighted.tree) {
        (Some(path), ..) => Source::open_diagram(path)?,
        (_, Some(pattern), ..) => Source::Expression(pattern),
        (.., Some(path), _) => Source::open_formula(path)?,
        (.., Some(path)) => Source::open_tree(path)?,
        _ => Source::System(Box::new(args.system.open(given)?)),
    };
    let options = Options {
        inputs,
        kind: args.kind,
        learner: args.learner,
        oracle: args.oracle,
        seed: args.seed.seed,
        explain: args.explain,
        prime: args.weighted.prime,
        extra_states: args.conformance.extra_states.map(usize::from),
        effort: args.conformance.effort,
        budget: args.system.budget(),
        initial_output: args.system.initial_output,
        journal: args.system.journal,
        save: args.save.save,
        ..args.tables.options()
    };
    let learned = learn::automaton(source, &options, console)?;
    args.plot.write(|| learned.plot(console))?;
    Ok(console.print(&learned.report)?)
}
