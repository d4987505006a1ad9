//! What `show`, `check`, `sample` and `export` do with each kind of saved model.

mod acceptor;
mod detector;
mod levels;
mod rules;
mod tally;
mod traces;
mod transducer;
mod weighted;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use learnlet::Generator;
use learnlet::formats::file;
use learnlet::formats::model::ModelFile;
use learnlet::formats::table::{self, Table};
use learnlet_core::model::Kind;
use serde::Serialize;

use crate::options::TableFormat;

pub use tally::Tally;

/// A model that has been read from a file.
pub trait Saved {
    /// The model, for people and for programs.
    fn describe(&self) -> Result<Description>;

    /// Judges each row or trace of `input`.
    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()>;

    /// Draws rows or traces that the model accepts, as lines that `check` reads.
    fn sample(&self, _count: u64, _generator: &mut Generator) -> Result<Samples> {
        bail!("this kind of model cannot be sampled")
    }

    /// The model as a Graphviz graph.
    fn dot(&self) -> Result<String> {
        bail!("only an automaton can be written as DOT")
    }
}

/// What `check` judges.
#[derive(clap::Args)]
pub struct Input {
    /// A table, or for an automaton one trace a line; `-` is standard input
    pub file: PathBuf,
    #[command(flatten)]
    format: TableFormat,
}

impl Input {
    pub fn table(&self) -> Result<Table<'static>, table::Error> {
        self.format.open(&self.file)
    }
}

/// What `show` prints.
pub struct Description {
    pub text: String,
    pub json: serde_json::Value,
}

impl Description {
    pub fn of(report: &(impl Serialize + Display)) -> Result<Self> {
        Ok(Self { text: report.to_string(), json: serde_json::to_value(report)? })
    }
}

/// What `sample` prints.
pub struct Samples {
    /// The line of column names, if the samples are rows of a table.
    pub header: Option<String>,
    pub lines: Vec<String>,
}

/// Reads a model of any kind.
pub fn open(path: &Path) -> Result<(ModelFile, Box<dyn Saved>)> {
    let stored = ModelFile::read(path)?;
    let open = match stored.kind {
        Kind::Detector => detector::open,
        Kind::Levels => levels::open,
        Kind::Rules => rules::open,
        Kind::Acceptor => acceptor::open,
        Kind::Weighted => weighted::open,
        Kind::Transducer => transducer::open,
    };
    let saved = open(&stored).with_context(|| file::name(path))?;
    Ok((stored, saved))
}
