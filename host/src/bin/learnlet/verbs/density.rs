//! The `density` verb.

use std::fmt;

use anyhow::{Result, ensure};
use learnlet::density::whole::{self, EllipsoidLearner, IntervalLearner, Options, Staircase};
use learnlet::density::{Count, Ellipsoid, Error, Intervals, LevelSet, Shape};
use learnlet::formats::density::{brief, plot};
use serde::Serialize;
use serde_json::{Value, json};

use super::levels::readings::{Source, Summary};
use crate::console::Console;
use crate::options::{Plot, Seed};

/// The text shows the density on this many equally wide stretches.
const LINES: u32 = 20;
const LONGEST_BAR: f64 = 40.0;
/// Each ellipsoid is a search of its own, and finer steps would only follow its noise.
const ELLIPSOID_STEPS: u32 = 8;

/// Rebuild a sample's whole density from its levels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet density examples/latency.csv --plot density.svg")]
pub struct Args {
    /// The L1 error to aim at
    #[arg(long, value_name = "E", default_value_t = Options::default().epsilon)]
    epsilon: f64,
    /// The probability with which a guarantee may fail
    #[arg(long, value_name = "D", default_value_t = Options::default().delta)]
    delta: f64,
    /// Levels from one level to its double; 0 takes as many as the guarantee needs [default: 24
    /// for one column, 8 for more]
    #[arg(long, value_name = "N")]
    steps: Option<u32>,
    /// The most intervals of a level [default: as many as the data support]
    #[arg(long, value_name = "K")]
    intervals: Option<usize>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Report {
    columns: Vec<String>,
    /// Whether each level is the exact maximiser.
    exact: bool,
    /// Of the density before it was normalised.
    integral: f64,
    missing_mass: f64,
    range: [f64; 2],
    range_error: f64,
    epsilon: f64,
    /// The ε-variation, with levels in multiples of `unit`.
    variation: Option<f64>,
    unit: f64,
    guaranteed: bool,
    samples_demanded: Option<f64>,
    /// The normalised density, for one column.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<Piece>,
    levels: Vec<Value>,
    #[serde(flatten)]
    input: Summary,
}

#[derive(Serialize)]
struct Piece {
    from: f64,
    to: f64,
    density: f64,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let mut readings = args.source.read(console)?;
    let Args { epsilon, delta, .. } = args;
    let on_line = readings.names.len() == 1 || args.intervals.is_some();
    let steps =
        args.steps.or(if on_line { Options::default().steps } else { Some(ELLIPSOID_STEPS) });
    let options = Options { epsilon, delta, steps: steps.filter(|&steps| steps > 0) };
    let on_progress = |progress| console.progress(progress);
    let report = if on_line {
        let (sample, input) = readings.sample()?;
        let mut learner =
            IntervalLearner::new(sample, args.intervals.map_or(Count::FromData, Count::AtMost))?;
        let found = whole::approximate(&mut learner, &options, &on_progress);
        let has_width = found.as_ref().map_or_else(|e| *e != Error::Flat, |g| g.integral() > 0.0);
        ensure!(
            has_width,
            "the mass lies in single points, which have no density: give them a width with --resolution"
        );
        let found = found?;
        args.plot.write(|| Ok(plot::density(&readings.names[0], learner.sample(), &found)?))?;
        let piece = |([from, to], level): ([f64; 2], f64)| Piece {
            from,
            to,
            density: level / found.integral(),
        };
        let describe = |intervals: &Intervals| json!({ "intervals": intervals });
        let pieces = found.pieces().into_iter().map(piece).collect();
        Report {
            pieces,
            exact: true,
            ..Report::new(readings.names, &found, epsilon, describe, input)
        }
    } else {
        let (points, input) = readings.points()?;
        let mut learner = EllipsoidLearner { points, seed: args.seed.seed };
        let found = whole::approximate(&mut learner, &options, &on_progress)?;
        args.plot.write(|| Ok(plot::contours(&readings.names, &learner.points, &found)?))?;
        let describe = |shape: &Option<Ellipsoid>| {
            let shape = shape.as_ref();
            json!({ "centre": shape.map(Ellipsoid::centre), "matrix": shape.map(Ellipsoid::matrix) })
        };
        Report::new(readings.names, &found, epsilon, describe, input)
    };
    Ok(console.print(&report)?)
}

impl Report {
    fn new<S: Shape>(
        columns: Vec<String>,
        found: &Staircase<S>,
        epsilon: f64,
        describe: impl Fn(&S) -> Value,
        input: Summary,
    ) -> Self {
        let level = |set: &LevelSet<S>| {
            let mut level = describe(&set.shape);
            level["level"] = json!(set.level);
            level["density"] = json!(set.level / found.integral());
            level["mass"] = json!(set.mass);
            level
        };
        let sets = found.sets();
        Self {
            columns,
            exact: false,
            integral: found.integral(),
            missing_mass: (1.0 - found.integral()).max(0.0),
            range: [sets[0].level, sets[sets.len() - 1].level],
            range_error: found.range_error(),
            epsilon,
            variation: found.variation(epsilon),
            unit: found.unit(),
            guaranteed: found.guaranteed(),
            samples_demanded: found.demanded(),
            pieces: Vec::new(),
            levels: sets.iter().map(level).collect(),
            input,
        }
    }

    /// The mean density on equally wide stretches, as bars.
    fn write_bars(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(first), Some(last)) = (self.pieces.first(), self.pieces.last()) else {
            return Ok(());
        };
        let width = (last.to - first.from) / f64::from(LINES);
        let bar = |line: u32| {
            let from = first.from + f64::from(line) * width;
            let share =
                |p: &Piece| p.density * (p.to.min(from + width) - p.from.max(from)).max(0.0);
            (from + width / 2.0, self.pieces.iter().map(share).sum::<f64>() / width)
        };
        let bars: Vec<_> = (0..LINES).map(bar).collect();
        let tallest = bars.iter().fold(0.0, |tallest, bar| bar.1.max(tallest));
        let digits = 2 + (first.from.abs().max(last.to.abs()) / width).log10().min(14.0) as usize;
        for (middle, density) in bars {
            let bar = "#".repeat((LONGEST_BAR * density / tallest).round() as usize);
            let [middle, density] =
                [brief(middle, digits), brief(density, 3)].map(|x| x.to_string());
            writeln!(f, "{}", format!("{middle:>10} {density:>9}  {bar}").trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lowest, highest] = self.range.map(|level| brief(level, 3));
        let (names, levels) = (self.columns.join(", "), self.levels.len());
        writeln!(f, "{names}: a density of {levels} levels, from {lowest} to {highest}")?;
        if !self.exact {
            writeln!(f, "each level is an ellipsoid from a heuristic search; --json lists them")?;
        }
        self.write_bars(f)?;
        let Self { integral, missing_mass, range_error, epsilon, .. } = self;
        writeln!(
            f,
            "normalised from an integral of {integral:.3}; missing mass {missing_mass:.3}"
        )?;
        write!(f, "range error {range_error:.3}")?;
        if let Some(variation) = self.variation {
            let (variation, unit) = (brief(variation, 3), brief(self.unit, 3));
            write!(f, "; {epsilon}-variation {variation}, around level {unit}")?;
        }
        match (self.guaranteed, self.samples_demanded) {
            (true, _) => writeln!(f, "\nbefore normalising, the L1 error is at most {epsilon}")?,
            (false, Some(rows)) => {
                writeln!(f, "\nno guarantee: Theorem 5.10 demands {rows:.1e} rows or more")?
            }
            (false, None) => writeln!(f, "\nthese are estimates, with no guarantee")?,
        }
        write!(f, "{}", self.input)
    }
}
