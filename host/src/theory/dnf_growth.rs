//! Theorem 3.19: without false positives, d terms need exponentially many examples.

use std::fmt::{self, Display};

use itertools::Itertools;
use serde::Serialize;

use super::{Batch, Report, at_least, examples_to_learn_a_clause, to_csv};
use crate::bits::BitSet;
use crate::{Error, Observer};

use crate::formats::plot::{Chart, Layer, Scale};
use crate::oracle::{QBounded, Uniform};

const FEWEST_VARIABLES: usize = 8;

/// The targets, which are monotone clauses on half of the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The largest number of variables, from 10 on.
    pub variables: u8,
    /// How many times as likely the assignments with few ones are, which teach the most.
    pub q: u8,
}

impl Default for Options {
    fn default() -> Self {
        Self { variables: 18, q: 1 }
    }
}

#[derive(Serialize)]
struct Run {
    target: usize,
    variables: usize,
    examples: u64,
}

/// What the experiment found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The bound on how uneven the distribution is.
    pub q: u8,
    /// A row for each number of variables.
    pub sizes: Vec<Size>,
    /// The factor by which the mean grows with each variable, from the first size to the last.
    pub growth: f64,
}

/// All the targets with one number of variables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// That number, d.
    pub variables: usize,
    /// The mean number of examples that the learner needed.
    pub mean_examples: f64,
    /// The fewest that it needed.
    pub fewest_examples: u64,
    /// 2^(d/4), which the theorem shows to be too few.
    pub bound: f64,
}

/// Counts the examples until the best safe learner's error is below the theorem's 1/(16 q).
pub fn run(
    options: &Options,
    batch: Batch,
    observer: &dyn Observer,
) -> Result<Report<Findings>, Error> {
    let (q, most) = (
        options.q,
        at_least("the number of variables", options.variables.into(), FEWEST_VARIABLES + 2)?,
    );
    let count = batch.count_or(20)?;
    let dimensions = (FEWEST_VARIABLES..=most).step_by(2).collect_vec();
    let runs = batch.each_target(count, observer, |target, generator| {
        let run = |&variables: &usize| {
            let few_ones = |x: &BitSet| f64::from(2 * x.count() < variables);
            let distribution = QBounded::new(Uniform::new(variables), q.into(), few_ones)?;
            let epsilon = 1.0 / (16.0 * f64::from(q));
            examples_to_learn_a_clause(variables, &distribution, epsilon, generator)
                .map(|examples| Run { target, variables, examples })
        };
        dimensions.iter().map(run).collect::<Result<Vec<_>, _>>()
    });
    let runs: Vec<Vec<Run>> = runs.into_iter().try_collect()?;

    let sizes = dimensions.iter().enumerate().map(|(index, &variables)| {
        let examples = || runs.iter().map(|runs| runs[index].examples);
        Size {
            variables,
            mean_examples: examples().sum::<u64>() as f64 / count as f64,
            fewest_examples: examples().min().unwrap_or_default(),
            bound: (variables as f64 / 4.0).exp2(),
        }
    });
    let sizes = sizes.collect_vec();
    let (first, last) = (&sizes[0], &sizes[sizes.len() - 1]);
    let steps = (last.variables - first.variables) as f64;
    let growth = (last.mean_examples / first.mean_examples).powf(steps.recip());
    let findings = Findings { q, sizes, growth };
    let csv = to_csv(runs.iter().flatten());
    let picture = findings.chart().into();
    Ok(Report { count, finished: runs.len(), findings, csv, picture })
}

impl Findings {
    fn chart(&self) -> Chart {
        let line = |examples: fn(&Size) -> f64| {
            Layer::line_with_points(self.sizes.iter().map(|s| (s.variables as f64, examples(s))))
        };
        Chart::new("Learning a clause without false positives", "variables", "positive examples")
            .with(line(|size| size.mean_examples).label("the best safe learner"))
            .with(line(|size| size.bound).label("Theorem 3.19"))
            .y_scale(Scale::Log)
    }
}

impl Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "variables  mean examples  fewest  2^(d/4)")?;
        for Size { variables, mean_examples, fewest_examples, bound } in &self.sizes {
            writeln!(f, "{variables:9}{mean_examples:15.1}{fewest_examples:8}{bound:9.1}")?;
        }
        writeln!(f, "Each variable multiplies the examples by {:.2}.", self.growth)
    }
}
