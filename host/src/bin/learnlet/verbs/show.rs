//! The `show` verb.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::console::Console;
use crate::saved::{self, Description};

/// Describe a saved model, and what it needs on a device
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet show pump.model")]
pub struct Args {
    /// A model that `--save` wrote, or a dump of a device's flash
    model: PathBuf,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    text: String,
    #[serde(flatten)]
    model: serde_json::Value,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (_, model) = saved::open(&args.model)?;
    let Description { text, json } = model.describe()?;
    Ok(console.print(&Report { text, model: json })?)
}
