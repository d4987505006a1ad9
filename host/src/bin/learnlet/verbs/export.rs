//! The `export` verb.

use std::path::PathBuf;

use anyhow::{Context, Result};
use learnlet::Model;
use learnlet::formats::file;
use learnlet::model::export::{Format, Name, Options};

use crate::console::{Console, Source};
use crate::options::{check_outputs, choice};

/// Write a saved model as constant data for firmware, or an automaton as a graph
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet export pump.model --format c --name pump > pump.h")]
pub struct Args {
    /// A model that `--save` wrote
    model: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true, value_parser = choice::<Format>(FORMATS))]
    format: Format,
    /// What the definitions' names start with: NAME_model in C, NAME_MODEL in Rust
    #[arg(long, default_value_t)]
    name: Name,
    /// Let a detector go on as it was saved. By default it is frozen, and judges as `check` does
    #[arg(long)]
    keep_learning: bool,
    /// Write this file, atomically, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

const FORMATS: &[&str] =
    &["A module for `learnlet-core`", "A C99 header for `learnlet.h`", "A Graphviz graph"];

pub fn run(args: Args, console: &Console) -> Result<()> {
    check_outputs([&args.model], &[&args.output])?;
    let Args { model, format, name, keep_learning, output } = args;
    let source = Model::open(&model)?.export(&Options { format, name, keep_learning }, console);
    let source =
        if format == Format::Dot { source? } else { source.with_context(|| file::name(&model))? };
    match output {
        Some(path) => Ok(file::replace(&path, source)?),
        None => Ok(console.print(&Source { source })?),
    }
}
