//! The `export` verb.

use std::path::PathBuf;

use anyhow::{Context, Result};
use learnlet::formats::export::{Export, Name};
use learnlet::formats::file;

use crate::console::{Console, Source};
use crate::saved;

/// Write a saved model as constant data for firmware, or an automaton as a graph
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet export pump.model --format c --name pump > pump.h")]
pub struct Args {
    /// A model that `--save` wrote
    model: PathBuf,
    /// What to write
    #[arg(long, ignore_case = true)]
    format: Format,
    /// What the definitions' names start with: NAME_model in C, NAME_MODEL in Rust
    #[arg(long, default_value = "learnlet")]
    name: Name,
    /// Let a detector go on as it was saved. By default it is frozen, and judges as `check` does
    #[arg(long)]
    keep_learning: bool,
    /// Write this file, atomically, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A module for `learnlet-core`
    Rust,
    /// A C99 header for `learnlet.h`
    C,
    /// A Graphviz graph
    Dot,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (stored, model) = saved::open(&args.model)?;
    let export = || {
        let export = if args.keep_learning { Export::as_saved } else { Export::new };
        let export = export(&stored).with_context(|| file::name(&args.model))?;
        export.cautions().iter().for_each(|caution| console.note(caution));
        anyhow::Ok(export)
    };
    let source = match args.format {
        Format::Rust => export()?.rust(&args.name).to_string(),
        Format::C => export()?.c(&args.name).to_string(),
        Format::Dot => model.dot()?,
    };
    match args.output {
        Some(path) => Ok(file::replace(&path, source)?),
        None => Ok(console.print(&Source { source })?),
    }
}
