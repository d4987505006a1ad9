//! The `show` verb.

use std::path::PathBuf;

use anyhow::Result;

use crate::console::Console;
use crate::options::UnitsOf;

/// Describe a saved model, and what it needs on a device
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet show pump.model")]
pub struct Args {
    /// A model that `--save` wrote, or a dump of a device's flash
    model: PathBuf,
    #[command(flatten)]
    units: UnitsOf,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let mut description = args.units.open(&args.model)?.describe()?;
    if description.is_abridged {
        description.text =
            format!("{}, which `export --format dot` lists\n", description.text.trim_end());
    }
    Ok(console.print(&description)?)
}
