//! The `levels` verb.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use learnlet::density::Goal;
use learnlet::detector::Units;
use learnlet::learn::{self, levels};

use crate::console::Console;
use crate::options::{Numbers, Plot, Save, Seed, check_outputs, choice};

/// Find where a sample is dense, or denser than another
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("goal").required(true),
    after_help = "Examples:\n  learnlet levels examples/latency.csv --mass 0.9\n  \
        learnlet levels examples/infected.csv --against examples/population.csv --weights 2 --level 1.5\n  \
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
    /// The most ellipsoids, for several columns [default: one for each cluster]
    #[arg(long, value_name = "K", conflicts_with = "intervals")]
    ellipsoids: Option<usize>,
    /// The kind of set for several columns [default: ellipsoid]
    #[arg(long, conflicts_with_all = ["intervals", "against", "scale", "offset"], value_parser = choice::<levels::Shape>(SHAPES))]
    shape: Option<levels::Shape>,
    /// A reference sample: a stretch then costs its share of these rows, not its length
    ///
    /// Its column must have the same name, or be its only numeric one. Its weights are used if it
    /// has that column too.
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
    numbers: Numbers,
}

const SHAPES: &[&str] =
    &["In any dimension, by a heuristic search", "Convex, in the plane, and exact"];

pub fn run(args: Args, console: &Console) -> Result<()> {
    check_outputs(
        args.against.iter().chain([&args.numbers.file]),
        &[&args.save.save, &args.plot.plot],
    )?;
    let goal = args.mass.map(Goal::Mass).or(args.level.map(Goal::Level)).expect("one is required");
    // Before the input, which may take long to read.
    goal.validate()?;
    let readings = args
        .numbers
        .read(if args.shape == Some(levels::Shape::Polygon) { 2 } else { 1 }, console)?;
    let against = args.against.map(|path| args.numbers.read_reference(&readings, &path, console));
    let options = levels::Options {
        goal,
        intervals: args.intervals,
        ellipsoids: args.ellipsoids,
        shape: args.shape,
        against: against.transpose()?.map(Arc::new),
        units: Units::given(args.scale, args.offset),
        seed: args.seed.seed,
    };
    let learned = learn::levels(readings, &options, console)?;
    args.plot.write(|| learned.report.plot())?;
    args.save.write(&learned.model)?;
    Ok(console.print(&learned.report)?)
}
