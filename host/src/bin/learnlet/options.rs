//! Options that several verbs share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use learnlet::Generator;
use learnlet::formats::file;
use learnlet::formats::model::ModelFile;
use learnlet::formats::table::{self, Decimal, Separator, Table};

#[derive(clap::Args)]
pub struct Seed {
    /// Seed of the random choices; the same seed gives the same output
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl Seed {
    pub fn generator(&self) -> Generator {
        learnlet::generator(self.seed)
    }
}

#[derive(clap::Args)]
pub struct Save {
    /// Save the model, for `check`, `show`, `sample` and `export`
    #[arg(long, value_name = "MODEL")]
    pub save: Option<PathBuf>,
}

impl Save {
    /// Makes and writes the model, if it was asked for.
    pub fn write(&self, model: impl FnOnce() -> Result<ModelFile>) -> Result<()> {
        self.save.as_ref().map_or(Ok(()), |path| Ok(model()?.write(path)?))
    }
}

#[derive(clap::Args)]
pub struct Plot {
    /// Draw the result
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

impl Plot {
    /// Draws and writes the picture, if it was asked for.
    pub fn write(&self, svg: impl FnOnce() -> Result<String>) -> Result<()> {
        self.plot.as_ref().map_or(Ok(()), |path| Ok(file::replace(path, svg()?)?))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading a table (all inferred by default)")]
pub struct TableFormat {
    /// What stands between cells: comma, semicolon, tab, bar, space or none
    #[arg(long, value_name = "SEPARATOR")]
    separator: Option<Separator>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The first line names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first line is a row
    #[arg(long)]
    no_header: bool,
    /// Pass over this many lines first
    #[arg(long, value_name = "LINES")]
    skip: Option<u64>,
}

impl TableFormat {
    pub fn open(&self, path: &Path) -> Result<Table<'static>, table::Error> {
        let Self { separator, decimal, header, no_header, skip } = *self;
        let header = (header || no_header).then_some(header);
        Table::open(path, &table::Options { separator, decimal, header, skip: skip.unwrap_or(0) })
    }
}
