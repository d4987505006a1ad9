//! The `levels` verb.

pub mod readings;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use learnlet::density::{self, Count, Goal, Reference};
use learnlet::detector::Units;
use learnlet::formats::density::{Levels, Set, brief, plot, units_for};
use serde::Serialize;

use crate::console::Console;
use crate::options::{Plot, Save, Seed};
use readings::{Readings, Source, Summary};

/// A set that holds this much more than was asked for is pointed out.
const OVERSHOOT: f64 = 0.01;

/// Find where a sample is dense, or denser than another
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("goal").required(true),
    after_help = "Examples:\n  learnlet levels examples/latency.csv --mass 0.9\n  \
        learnlet levels examples/infected.csv --against examples/population.csv --weights people --level 1.5\n  \
        learnlet levels examples/operating-points.csv --shape polygon --mass 0.9 --plot set.svg"
)]
pub struct Args {
    /// The smallest level set that holds at least this share of the rows
    #[arg(long, value_name = "P", group = "goal", allow_negative_numbers = true)]
    mass: Option<f64>,
    /// The set where the density, or its ratio to the reference's, is at least this
    #[arg(long, value_name = "S", group = "goal", allow_negative_numbers = true)]
    level: Option<f64>,
    /// The most intervals [default: as many as the data support]
    #[arg(long, value_name = "K")]
    intervals: Option<usize>,
    /// The kind of set for several columns [default: ellipsoid]
    #[arg(long, conflicts_with_all = ["intervals", "against", "scale", "offset"])]
    shape: Option<Class>,
    /// A reference sample: a stretch then costs its share of these rows, not its length
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A device reads round((value - offset) × scale) [default: 1 for whole numbers, else a power of ten]
    #[arg(long, value_name = "X")]
    scale: Option<f64>,
    /// The value that a device reads as zero [default: 0 with --scale]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    offset: Option<f64>,
    #[command(flatten)]
    save: Save,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Class {
    /// In any dimension, by a heuristic search
    Ellipsoid,
    /// Convex, in the plane, and exact
    Polygon,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip)]
    levels: Levels,
    #[serde(flatten)]
    json: serde_json::Value,
    wanted_mass: Option<f64>,
    overshoots: bool,
    #[serde(flatten)]
    input: Summary,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let goal = args.mass.map(Goal::Mass).or(args.level.map(Goal::Level)).expect("one is required");
    goal.validate()?;
    let readings = args.source.read(console)?;
    let on_line = readings.names.len() == 1
        || args.intervals.is_some()
        || args.against.is_some()
        || args.units()?.is_some();
    let (levels, input) = match args.shape {
        None if on_line => intervals(&args, goal, readings, console)?,
        class => shape(&args, class.unwrap_or(Class::Ellipsoid), goal, readings, console)?,
    };
    args.save.write(|| Ok(levels.to_model()))?;
    let overshoots = args.mass.is_some_and(|wanted| levels.set.mass > wanted + OVERSHOOT);
    let json = levels.to_json();
    Ok(console.print(&Report { levels, json, wanted_mass: args.mass, overshoots, input })?)
}

impl Args {
    fn units(&self) -> Result<Option<Units>> {
        let units = Units { offset: self.offset.unwrap_or(0.0), scale: self.scale.unwrap_or(1.0) };
        let valid = units.scale.is_normal() && units.scale > 0.0 && units.offset.is_finite();
        ensure!(valid, "--scale must be finite and above 0, and --offset finite");
        Ok((self.scale.is_some() || self.offset.is_some()).then_some(units))
    }
}

fn intervals(
    args: &Args,
    goal: Goal,
    mut readings: Readings,
    console: &Console,
) -> Result<(Levels, Summary)> {
    let (sample, input) = readings.sample()?;
    let read =
        |file: &PathBuf| anyhow::Ok(args.source.read_like(&readings, file, console)?.sample()?.0);
    let against = args.against.as_ref().map(read).transpose()?;
    let count = args.intervals.map_or(Count::FromData, Count::AtMost);
    let reference = against.as_ref().map_or(Reference::Length, Reference::Sample);
    let set = density::intervals(&sample, goal, count, reference)?;
    args.plot
        .write(|| Ok(plot::intervals(&readings.names[0], &sample, &set, against.as_ref())?))?;
    let units = args.units()?.unwrap_or_else(|| units_for(&sample));
    let set = set.map(|intervals| Set::Intervals(intervals, units));
    Ok((Levels { columns: readings.names, named: readings.named, set }, input))
}

fn shape(
    args: &Args,
    class: Class,
    goal: Goal,
    readings: Readings,
    console: &Console,
) -> Result<(Levels, Summary)> {
    let (points, input) = readings.points()?;
    let on_progress = |progress| console.progress(progress);
    let set = match class {
        Class::Polygon => density::polygon(&points, goal, &on_progress)?.map(Set::Polygon),
        Class::Ellipsoid => {
            let generator = &mut args.seed.generator();
            density::ellipsoid(&points, goal, generator, &on_progress)?.map(Set::Ellipsoid)
        }
    };
    let levels = Levels { columns: readings.names, named: readings.named, set };
    args.plot.write(|| Ok(plot::shape(&levels, &points)?))?;
    Ok((levels, input))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.levels)?;
        if let Some(wanted) = self.wanted_mass.filter(|_| self.overshoots) {
            writeln!(f, "this overshoots {}: the mass jumps at this level", brief(wanted, 6))?;
        }
        write!(f, "{}", self.input)
    }
}
