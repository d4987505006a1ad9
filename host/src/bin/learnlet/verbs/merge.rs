//! The `merge` verb.

use std::path::PathBuf;

use anyhow::Result;
use learnlet::Model;

use crate::console::Console;
use crate::options::{Save, UnitsOf, check_outputs};

/// Make one detector that accepts all that those of many units do, and name the units that differ
///
/// A merged detector can be merged again, so a large fleet can be done in stages.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet merge pump.model pump.model --save fleet.model")]
pub struct Args {
    /// Detectors that `--save` wrote, or dumps of devices' flash
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    #[command(flatten)]
    save: Save,
    #[command(flatten)]
    units: UnitsOf,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    check_outputs(args.models.iter().chain(&args.units.units), &[&args.save.save])?;
    let (model, report) = Model::merge(&args.models, args.units.units.as_deref(), console)?;
    args.save.write(&model)?;
    Ok(console.print(&report)?)
}
