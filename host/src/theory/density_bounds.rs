//! The error of a learner against the sample size, beside what the bounds demand.

use std::fmt;

use rand::RngExt;
use serde::Serialize;

use super::{Batch, Report, to_csv};
use crate::density::framework::{Closeness, Mixture, Part, closeness_error, maximiser_bound};
use crate::density::whole::{self, FromOracle, IntervalLearner};
use crate::density::{self, Count, Error, Goal, Reference, Resolution, Sample};
use crate::formats::plot::{ALARM, Chart, Layer, Scale};
use crate::{Generator, Observer};

const SIZES: [usize; 7] = [100, 300, 1000, 3000, 10_000, 30_000, 100_000];
const EPSILON: f64 = 0.1;
const DELTA: f64 = 0.05;
const LEVEL: f64 = 0.1;
const RHO: f64 = 0.02;
/// The targets have two modes, so their levels are unions of this many intervals.
const INTERVALS: usize = 2;

/// A target's error at each size, and the samples that the theorem demands for it.
type Outcome = Result<(Vec<f64>, f64), Error>;

/// What the experiment found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// What the errors measure.
    pub error: String,
    /// The theorem that bounds them.
    pub theorem: &'static str,
    /// The error that is aimed at.
    pub epsilon: f64,
    /// The share of targets that may miss it.
    pub delta: f64,
    /// The samples that the theorem demands for that.
    pub samples_demanded: f64,
    /// The first size at which all but δ of the targets were within ε.
    pub samples_that_sufficed: Option<usize>,
    /// A row for each sample size.
    pub sizes: Vec<AtSize>,
}

/// All the targets at one sample size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AtSize {
    /// That size.
    pub samples: usize,
    /// The median error.
    pub median_error: f64,
    /// The error that δ of the targets exceed.
    pub high_error: f64,
    /// The share of targets whose error is at most ε.
    pub within_epsilon: f64,
}

#[derive(Serialize)]
struct Run {
    target: usize,
    samples: usize,
    error: f64,
}

/// Theorem 5.21: how far the set with the largest excess mass is from a true level.
pub fn level_error(
    batch: Batch,
    observer: &dyn Observer,
) -> Result<Report<Findings>, crate::Error> {
    let error = format!("length misjudged at level {LEVEL} ± {RHO}");
    run(batch, observer, ("Theorem 5.21", error), 100, level_errors)
}

/// Theorem 5.10: how far the density that is rebuilt from levels is from the true one.
pub fn density_error(
    batch: Batch,
    observer: &dyn Observer,
) -> Result<Report<Findings>, crate::Error> {
    run(batch, observer, ("Theorem 5.10", "L1 error".into()), 20, density_errors)
}

fn run(
    batch: Batch,
    observer: &dyn Observer,
    (theorem, error): (&'static str, String),
    count: usize,
    measure: fn(&mut Generator) -> Outcome,
) -> Result<Report<Findings>, crate::Error> {
    let count = batch.count_or(count)?;
    let outcomes = batch.each_target(count, observer, |_, generator| measure(generator));
    let outcomes = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?;
    let csv = to_csv(outcomes.iter().enumerate().flat_map(|(target, (errors, _))| {
        SIZES.iter().zip(errors).map(move |(&samples, &error)| Run { target, samples, error })
    }));

    let at_size = |(index, &samples): (usize, &usize)| {
        let mut errors: Vec<f64> = outcomes.iter().map(|(errors, _)| errors[index]).collect();
        errors.sort_by(f64::total_cmp);
        AtSize {
            samples,
            median_error: errors[count / 2],
            high_error: errors[count - 1 - (DELTA * count as f64) as usize],
            within_epsilon: errors.partition_point(|&e| e <= EPSILON) as f64 / count as f64,
        }
    };
    let sizes: Vec<_> = SIZES.iter().enumerate().map(at_size).collect();
    let findings = Findings {
        error,
        theorem,
        epsilon: EPSILON,
        delta: DELTA,
        samples_demanded: outcomes.iter().fold(0.0, |most, outcome| outcome.1.max(most)),
        samples_that_sufficed: sizes.iter().find(|s| s.high_error <= EPSILON).map(|s| s.samples),
        sizes,
    };
    let picture = findings.chart().into();
    Ok(Report { count, finished: outcomes.len(), findings, csv, picture })
}

/// Two parts side by side, each Gaussian, uniform or triangular.
fn target(generator: &mut Generator) -> Result<Mixture, Error> {
    Mixture::new([0.0, 5.0].map(|centre| {
        let reach = generator.random_range(1.0..2.0);
        let (low, high) = (centre - reach, centre + reach);
        let part = match generator.random_range(0..3) {
            0 => Part::Gaussian { mean: centre, deviation: reach / 2.0 },
            1 => Part::Uniform { low, high },
            _ => Part::Triangular { low, peak: generator.random_range(low..high), high },
        };
        (generator.random_range(1.0..2.0), part)
    }))
}

fn level_errors(generator: &mut Generator) -> Outcome {
    let truth = target(generator)?;
    let error = |&samples: &usize| {
        let sample = Sample::new(&truth.draw(samples, generator), Resolution::EXACT)?;
        let count = Count::AtMost(INTERVALS);
        let set = density::intervals(&sample, Goal::Level(LEVEL), count, Reference::Length)?;
        Ok(closeness_error(&set.shape, LEVEL, RHO, |level| truth.level_set(level), |x| x))
    };
    let errors = SIZES.iter().map(error).collect::<Result<_, _>>()?;
    Ok((errors, maximiser_bound(2 * INTERVALS, Closeness::new(EPSILON, RHO)?, DELTA)?))
}

fn density_errors(generator: &mut Generator) -> Outcome {
    let truth = target(generator)?;
    let mut approximate = |budget: usize, steps| {
        let mut oracle = FromOracle::new(budget, |samples| {
            let sample = Sample::new(&truth.draw(samples, generator), Resolution::EXACT)?;
            IntervalLearner::new(sample, Count::AtMost(INTERVALS))
        })?;
        let options = whole::Options { epsilon: EPSILON, delta: DELTA, steps };
        whole::approximate(&mut oracle, &options, &|_| ())
    };
    // What is demanded depends on the number of levels, so it is read off the thesis's own ladder.
    let demanded = approximate(SIZES[2], None)?.demanded().expect("intervals have a bound");
    let steps = whole::Options::default().steps;
    let error = |&budget: &usize| Ok(truth.distance(approximate(budget, steps)?.pieces()));
    Ok((SIZES.iter().map(error).collect::<Result<_, Error>>()?, demanded))
}

impl Findings {
    fn chart(&self) -> Chart {
        let curve = |error: fn(&AtSize) -> f64| {
            Layer::line_with_points(
                self.sizes.iter().map(|size| (size.samples as f64, error(size))),
            )
        };
        let demand = Layer::points([(self.samples_demanded, self.epsilon)]).size(6).color(ALARM);
        Chart::new(self.theorem, "samples", &self.error)
            .x_scale(Scale::Log)
            .with(curve(|size| size.median_error).label("median"))
            .with(curve(|size| size.high_error).label("95th percentile"))
            .with(demand.label(format!("what the theorem demands for {}", self.epsilon)))
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { error, theorem, epsilon, delta, samples_demanded, .. } = self;
        writeln!(f, "The {error}, on random mixtures of two parts")?;
        writeln!(f, "samples  median  95th percentile  within {epsilon}")?;
        for AtSize { samples, median_error, high_error, within_epsilon } in &self.sizes {
            let within = 100.0 * within_epsilon;
            writeln!(f, "{samples:>7}  {median_error:>6.3}  {high_error:>15.3}  {within:>9.0}%")?;
        }
        write!(
            f,
            "For ε = {epsilon} and δ = {delta}, {theorem} demands {samples_demanded:.1e} samples"
        )?;
        match self.samples_that_sufficed {
            Some(samples) => writeln!(f, "; {samples} sufficed."),
            None => writeln!(f, "; none of these sizes sufficed."),
        }
    }
}
