//! Options that several verbs share.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, StyledStr, TypedValueParser};
use learnlet::density::Sample;
use learnlet::detector::Monitor;
use learnlet::formats::table::{self, Decimal, Form, Separator, Table};
use learnlet::formats::{file, traces};
use learnlet::learn::{Columns, Readings};
use learnlet::{Choice, Error, Model};

use crate::console::Console;

/// Fails if one of the `outputs` that were given cannot be written, or would replace one of the
/// `inputs` or another output.
pub fn check_outputs<'p>(
    inputs: impl IntoIterator<Item = &'p PathBuf>,
    outputs: &[&'p Option<PathBuf>],
) -> Result<(), file::Error> {
    file::check_outputs(
        inputs.into_iter().map(PathBuf::as_path),
        outputs.iter().filter_map(|path| path.as_deref()),
    )
}

#[derive(clap::Args)]
pub struct Seed {
    /// Seed of the random choices; the same seed gives the same output
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(clap::Args)]
pub struct Save {
    /// Save the model, for `check`, `show` and `export`
    #[arg(long, value_name = "MODEL")]
    pub save: Option<PathBuf>,
}

impl Save {
    /// Writes the model, if it was asked for.
    pub fn write(&self, model: &Model) -> Result<(), Error> {
        self.save.as_ref().map_or(Ok(()), |path| model.save(path))
    }
}

#[derive(clap::Args)]
pub struct UnitsOf {
    /// Read a device's dump with the names and units of the detector that it was exported from
    #[arg(long, value_name = "MODEL")]
    pub units: Option<PathBuf>,
}

impl UnitsOf {
    /// Opens a model of any kind, or with this option a detector.
    pub fn open(&self, path: &Path) -> Result<Model, Error> {
        match self.units {
            Some(_) => self.open_detector(path).map(Model::Detector),
            None => Model::open(path),
        }
    }

    pub fn open_detector(&self, path: &Path) -> Result<Monitor, Error> {
        let exported =
            self.units.as_ref().map(|path| Model::open_detector(path, None)).transpose()?;
        Model::open_detector(path, exported.as_ref())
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
    pub fn write(&self, svg: impl FnOnce() -> Result<String, Error>) -> Result<(), Error> {
        self.plot.as_ref().map_or(Ok(()), |path| Ok(file::replace(path, svg()?)?))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading a table (all inferred by default)")]
pub struct TableFormat {
    /// How a line holds its values: separated, prefixed, aligned or named
    #[arg(long, value_name = "FORM")]
    layout: Option<Form>,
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
    /// The column that tells the time, or none
    #[arg(long, value_name = "C")]
    clock: Option<table::Role>,
    /// The column that says which sensor a row is from, or none
    #[arg(long, value_name = "C")]
    sensor: Option<table::Role>,
    /// Do not turn round a log whose newest row comes first
    #[arg(long)]
    keep_order: bool,
}

impl TableFormat {
    pub fn open(&self, path: &Path) -> Result<Table<'static>, table::Error> {
        Table::open(path, &self.options())
    }

    pub fn options(&self) -> table::Options {
        table::Options {
            form: self.layout,
            separator: self.separator,
            decimal: self.decimal,
            header: (self.header || self.no_header).then_some(self.header),
            skip: self.skip.unwrap_or(0),
            clock: self.clock.clone().unwrap_or_default(),
            sensor: self.sensor.clone().unwrap_or_default(),
            labels: None,
            keep_order: self.keep_order,
            only_rows: false,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading traces (all inferred by default)")]
pub struct TraceFormat {
    /// Whether a line is a trace of words, a trace of letters, or a row of a table
    #[arg(long, value_name = "FORM", value_parser = choice::<traces::Form>(&[]))]
    read_as: Option<traces::Form>,
    /// The column that says which trace a row belongs to
    #[arg(long, value_name = "C")]
    id: Option<String>,
    /// The column of events, or of inputs
    #[arg(long, value_name = "C")]
    event: Option<String>,
    /// The column of outputs
    #[arg(long, value_name = "C")]
    output: Option<String>,
}

impl TraceFormat {
    pub fn options(&self, table: &TableFormat) -> traces::Options {
        traces::Options {
            form: self.read_as,
            id: self.id.clone(),
            event: self.event.clone(),
            output: self.output.clone(),
            table: table.options(),
            ..traces::Options::default()
        }
    }
}

#[derive(clap::Args)]
pub struct Numbers {
    /// A table or a list of numbers; `-` is standard input
    pub file: PathBuf,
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

impl Numbers {
    /// Reads the columns, of which `at_least` so many are needed.
    pub fn read(&self, at_least: usize, console: &Console) -> Result<Readings, Error> {
        let columns = Columns { at_least, ..self.columns() };
        let readings = Readings::read(&mut self.format.open(&self.file)?, &columns, console)?;
        Ok(readings.with_resolution(self.resolution))
    }

    /// Reads the sample in `path` that `readings` are held against.
    pub fn read_reference(
        &self,
        readings: &Readings,
        path: &Path,
        console: &Console,
    ) -> Result<Sample> {
        ensure!(
            path != "-" || self.file != *"-",
            "only one of the two files can be standard input"
        );
        Ok(readings.read_reference(&mut self.format.open(path)?, &self.columns(), console)?)
    }

    fn columns(&self) -> Columns {
        Columns { values: self.column.clone(), weights: self.weights.clone(), at_least: 1 }
    }
}

/// A parser for the values of `T`, which lists them with these lines of help.
pub fn choice<T: Choice + Send + Sync>(
    help: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    let values = T::VALUES.iter().enumerate().map(|(index, value)| {
        let help = help.get(index).map(|line| StyledStr::from(*line));
        PossibleValue::new(value.word()).aliases(&value.words()[1..]).help(Resettable::from(help))
    });
    PossibleValuesParser::new(values).map(|word| T::parse(&word).expect("it is a possible value"))
}
