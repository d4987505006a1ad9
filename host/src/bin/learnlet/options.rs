//! Options that several verbs share.

use std::path::PathBuf;

use anyhow::Result;
use learnlet::Generator;
use learnlet::formats::file;
use learnlet::formats::model::ModelFile;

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
