//! The `table` verb.

use std::path::PathBuf;

use learnlet::formats::table::Preview;

use crate::console::Console;
use crate::options::TableFormat;

/// Show how a table or a log would be read: its layout, its columns and its first rows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet table examples/board.log")]
pub struct Args {
    /// A table or a log; `-` is standard input
    file: PathBuf,
    /// How many rows to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    rows: usize,
    #[command(flatten)]
    format: TableFormat,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<()> {
    Ok(console.print(&Preview::new(&mut args.format.open(&args.file)?, args.rows)?)?)
}
