//! The `show` verb.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use learnlet::formats::export::{Export, Footprint};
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
    /// `None` for a model that only a host can run.
    #[serde(flatten)]
    footprint: Option<Footprint>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        let Some(Footprint { flash_bytes, ram_bytes, code_bytes }) = self.footprint else {
            return writeln!(f, "This model runs on a host only.");
        };
        let code = code_bytes.div_ceil(1024);
        writeln!(
            f,
            "On a device: {flash_bytes} B of flash, {ram_bytes} B of RAM, and up to {code} KiB of code."
        )
    }
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (stored, model) = saved::open(&args.model)?;
    let Description { text, json } = model.describe()?;
    let footprint = Export::as_saved(&stored).ok().map(|export| export.footprint());
    Ok(console.print(&Report { text, model: json, footprint })?)
}
