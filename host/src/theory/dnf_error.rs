//! Theorem 3.5: the error of k terms against the number of examples, beside the bound.

use std::fmt::{self, Display};

use itertools::Itertools;
use serde::Serialize;

use super::{Batch, Report, at_least, to_csv};
use crate::boolean::{self, Difference, Domain, Examples, SampleSizes};
use crate::formats::plot::{Chart, Layer, Scale};
use crate::oracle::Accuracy;
use crate::{Error, Generator, Observer};

/// The confidence parameter of the bound, and so the quantile that it is compared with.
const DELTA: f64 = 0.05;
/// The errors for which the bound is printed.
const EPSILONS: [f64; 4] = [0.99, 0.5, 0.1, 0.01];

/// The targets and the sample sizes. Terms have 4 to 6 literals, and examples are uniform over the target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The variables of each target.
    pub variables: usize,
    /// The terms of each target.
    pub terms: u8,
    /// The numbers of examples to try.
    pub examples: Vec<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self { variables: 32, terms: 3, examples: vec![25, 50, 100, 200, 400, 800, 1600, 3200] }
    }
}

#[derive(Serialize)]
struct Run {
    target: usize,
    examples: u32,
    error: f64,
    exact: bool,
    false_positives: bool,
}

/// What the experiment found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The variables of each target.
    pub variables: usize,
    /// The terms of each target.
    pub terms: u8,
    /// A row for each number of examples.
    pub sizes: Vec<Size>,
    /// What the theorem asks for, at some errors.
    pub bound: Vec<Demand>,
}

/// All the targets at one number of examples.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// The number of examples.
    pub examples: u32,
    /// The mean relative error.
    pub mean_error: f64,
    /// The error that 95% of the targets stay within.
    pub high_error: f64,
    /// The targets that were learned exactly.
    pub exact: usize,
    /// The targets for which the result accepts too much.
    pub false_positives: usize,
}

/// What the theorem asks for.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Demand {
    /// A relative error.
    pub error: f64,
    /// The examples that guarantee it.
    pub examples: f64,
}

/// Learns each target from each number of examples, and counts its errors exactly.
pub fn run(
    options: &Options,
    batch: Batch,
    observer: &dyn Observer,
) -> Result<Report<Findings>, Error> {
    let Options { variables, terms, .. } = *options;
    at_least("the number of sample sizes", options.examples.len(), 1)?;
    let (count, domain) = (batch.count_or(100)?, Domain::bits(variables)?);
    let sizes = options.examples.iter().copied().sorted().dedup().collect_vec();
    let runs = batch.each_target(count, observer, |target, generator| {
        learn_target(target, &domain, terms.into(), &sizes, generator)
    });
    let runs: Vec<Vec<Run>> = runs.into_iter().try_collect()?;

    let demand = |error| {
        let sizes = SampleSizes::new(variables, terms.into(), 1.0, Accuracy::new(error, DELTA)?);
        Ok::<_, Error>(Demand { error, examples: sizes.total() })
    };
    let at = |size: usize| Size::of(&runs.iter().map(|runs| &runs[size]).collect_vec());
    let (sizes, bound) = ((0..sizes.len()).map(at).collect(), EPSILONS.into_iter().map(demand));
    let findings = Findings { variables, terms, sizes, bound: bound.try_collect()? };
    let csv = to_csv(runs.iter().flatten());
    let picture = findings.chart().into();
    Ok(Report { count, finished: runs.len(), findings, csv, picture })
}

fn learn_target(
    number: usize,
    domain: &Domain,
    terms: usize,
    sizes: &[u32],
    generator: &mut Generator,
) -> Result<Vec<Run>, boolean::Error> {
    let target = boolean::random_dnf(domain, terms, 4..=6, generator);
    let learn = |&size: &u32| {
        let examples = Examples::drawn_from(&target, size as usize, generator)?;
        let hypothesis = boolean::learn_terms(&examples, terms, &|_| ())?.rules;
        let difference = Difference::between(&hypothesis, &target)?;
        Ok(Run {
            target: number,
            examples: size,
            error: difference.relative_error(),
            exact: difference.is_empty(),
            false_positives: difference.false_positives.bits() > 0,
        })
    };
    sizes.iter().map(learn).collect()
}

impl Size {
    fn of(runs: &[&Run]) -> Self {
        let errors = runs.iter().map(|run| run.error).sorted_by(f64::total_cmp).collect_vec();
        Self {
            examples: runs[0].examples,
            mean_error: errors.iter().sum::<f64>() / errors.len() as f64,
            high_error: errors[errors.len() - 1 - (DELTA * errors.len() as f64) as usize],
            exact: runs.iter().filter(|run| run.exact).count(),
            false_positives: runs.iter().filter(|run| run.false_positives).count(),
        }
    }
}

impl Findings {
    fn chart(&self) -> Chart {
        let measured = |error: fn(&Size) -> f64| {
            Layer::line_with_points(
                self.sizes.iter().map(|size| (size.examples.into(), error(size))),
            )
        };
        let bound = self.bound.iter().map(|demand| (demand.examples, demand.error));
        let title = format!("Learning {} terms over {} variables", self.terms, self.variables);
        Chart::new(title, "positive examples", "relative error")
            .with(measured(|size| size.mean_error).label("mean"))
            .with(measured(|size| size.high_error).label("95% of targets"))
            .with(Layer::line_with_points(bound).label("Theorem 3.5"))
            .x_scale(Scale::Log)
    }
}

impl Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} terms over {} variables", self.terms, self.variables)?;
        writeln!(f, "examples  mean error  95% within  exact  with false positives")?;
        for Size { examples, mean_error, high_error, exact, false_positives } in &self.sizes {
            writeln!(
                f,
                "{examples:8}{mean_error:12.4}{high_error:12.4}{exact:7}{false_positives:22}"
            )?;
        }
        let demands = self.bound.iter().map(|d| format!("{:.1e} for {}", d.examples, d.error));
        writeln!(f, "Examples that Theorem 3.5 asks for: {}", demands.format(", "))
    }
}
