//! The input of `levels`, `modes` and `density`: columns of numbers, with weights.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use learnlet::density::{Points, Resolution, Sample};
use learnlet::formats::density::brief;
use learnlet::formats::file;
use learnlet::formats::table::Numbers;
use serde::Serialize;

use crate::console::Console;
use crate::options::TableFormat;

#[derive(clap::Args)]
pub struct Source {
    /// A table or a list of numbers; `-` is standard input
    file: PathBuf,
    /// A column to read, by name or position [default: every numeric one]
    #[arg(long, value_name = "C")]
    column: Vec<String>,
    /// A column of weights; whole numbers count as repeated rows
    #[arg(long, value_name = "C", alias = "weight")]
    weights: Option<String>,
    /// The width that one reading stands for; 0 means exact points [default: inferred from ties]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    resolution: Option<f64>,
    #[command(flatten)]
    format: TableFormat,
}

/// The columns that were read.
pub struct Readings {
    pub names: Vec<String>,
    /// Whether the names came from a header.
    pub named: bool,
    file: String,
    columns: Vec<Vec<f64>>,
    weights: Option<Vec<f64>>,
    resolution: Option<f64>,
    skipped: u64,
}

/// What every report says of its input.
#[derive(Serialize)]
pub struct Summary {
    rows: usize,
    skipped: u64,
    /// `None` if it varies.
    resolution: Option<f64>,
}

impl Source {
    pub fn read(&self, console: &Console) -> Result<Readings> {
        self.read_from(&self.file, &self.column, true, console)
    }

    /// Reads the same column from another file, or else its only one. Weights are used if there.
    pub fn read_like(&self, other: &Readings, file: &Path, console: &Console) -> Result<Readings> {
        ensure!(
            file != "-" || self.file != *"-",
            "only one of the two files can be standard input"
        );
        self.read_from(file, if other.named { &other.names } else { &self.column }, false, console)
    }

    fn read_from(
        &self,
        path: &Path,
        wanted: &[String],
        strict: bool,
        console: &Console,
    ) -> Result<Readings> {
        let mut table = self.format.open(path)?;
        let weights = match self.weights.as_deref().map(|name| table.find(name)) {
            Some(Err(_)) if !strict => None,
            found => found.transpose()?,
        };
        let without_weights = |mut indices: Vec<usize>| {
            indices.retain(|&index| Some(index) != weights);
            indices
        };
        let mut wanted = wanted.to_vec();
        if !strict && table.select(&[""; 0]).is_ok_and(|all| without_weights(all).len() == 1) {
            wanted.clear();
        }
        if let Some(name) = self.weights.as_ref().filter(|_| weights.is_some()) {
            let indices = without_weights(table.select(&wanted)?);
            ensure!(!indices.is_empty(), "{}: there is no column but the weights", table.name());
            wanted = indices.iter().map(|&index| table.columns()[index].name.clone()).collect();
            wanted.push(name.clone());
        }
        let Numbers { mut names, mut columns, skipped } = table.numbers(&wanted)?;
        let weights = weights.and_then(|_| names.pop().and(columns.pop()));
        let file = file::name(path);
        table.note().into_iter().for_each(|note| console.note(note));
        if skipped > 0 {
            console.note(format_args!(
                "{file}: rows left out for a missing or infinite value: {skipped}"
            ));
        }
        let (named, resolution) = (table.has_header(), self.resolution);
        Ok(Readings { names, named, file, columns, weights, resolution, skipped })
    }
}

impl Readings {
    /// The only column. Its values are given up, since a large sample is then held only once.
    pub fn sample(&mut self) -> Result<(Sample, Summary)> {
        let [values] = self.columns.as_mut_slice() else {
            let (file, names) = (&self.file, self.names.join(", "));
            bail!("{file} has several numeric columns ({names}): choose one with --column");
        };
        let values = std::mem::take(values);
        let resolution = self.resolution.map_or(Resolution::Inferred, Resolution::Width);
        let sample = match self.weights.take() {
            Some(weights) => Sample::weighted(&values, &weights, resolution),
            None => Sample::new(&values, resolution),
        };
        let sample = sample.with_context(|| self.file.clone())?;
        let summary =
            Summary { rows: values.len(), skipped: self.skipped, resolution: sample.resolution() };
        Ok((sample, summary))
    }

    /// All the columns.
    pub fn points(&self) -> Result<(Points, Summary)> {
        let exact = self.resolution.is_none_or(|width| width == 0.0);
        ensure!(exact, "--resolution needs a single column; rows of several are exact points");
        let rows = self.columns[0].len();
        let coordinates =
            (0..rows).flat_map(|row| self.columns.iter().map(move |column| column[row]));
        let points = Points::new(coordinates.collect(), self.columns.len());
        let points = match &self.weights {
            Some(weights) => points.and_then(|points| points.weighted(weights)),
            None => points,
        };
        let summary = Summary { rows, skipped: self.skipped, resolution: Some(0.0) };
        Ok((points.with_context(|| self.file.clone())?, summary))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {} {}", self.rows, if self.rows == 1 { "row" } else { "rows" })?;
        match self.resolution {
            Some(0.0) => writeln!(f),
            Some(width) => writeln!(f, " at resolution {}", brief(width, 6)),
            None => writeln!(f, ", unevenly rounded"),
        }
    }
}
