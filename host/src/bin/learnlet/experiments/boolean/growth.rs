//! Theorem 3.19: without false positives, d terms need exponentially many examples.

use std::fmt::{self, Display};

use anyhow::Result;
use itertools::Itertools;
use learnlet::bits::BitSet;
use learnlet::boolean::{self, MAX_CLAUSE_VARIABLES};
use learnlet::formats::plot::{Chart, Layer, Scale};
use learnlet::oracle::{QBounded, Uniform};
use serde::Serialize;

use crate::console::Console;
use crate::experiments::{Options, Report};

const FEWEST_VARIABLES: usize = 8;

/// Theorem 3.19: the examples that any safe learner of d-term DNFs needs, against d
///
/// The target is a monotone clause on half of the variables, and the learner is the best that never
/// has a false positive. It draws until its error is below the theorem's 1/(16 q).
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet experiment dnf-growth --q 4 --plot growth.svg")]
pub struct Args {
    /// Largest number of variables
    #[arg(long, value_name = "D", default_value_t = 18,
          value_parser = clap::value_parser!(u8).range(10..=MAX_CLAUSE_VARIABLES as i64))]
    variables: u8,
    /// Make the assignments that teach the most, those with few ones, Q times as likely
    #[arg(long, value_name = "Q", default_value_t = 1,
          value_parser = clap::value_parser!(u8).range(1..))]
    q: u8,
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Run {
    target: usize,
    variables: usize,
    examples: u64,
}

#[derive(Serialize)]
struct Findings {
    q: u8,
    sizes: Vec<Size>,
    /// The factor by which the mean grows with each variable, from the first size to the last.
    growth: f64,
}

#[derive(Serialize)]
struct Size {
    variables: usize,
    mean_examples: f64,
    fewest_examples: u64,
    /// 2^(d/4), which the theorem shows to be too few.
    bound: f64,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let Args { q, ref options, .. } = *args;
    let count = options.count_or(20);
    let dimensions = (FEWEST_VARIABLES..=args.variables.into()).step_by(2).collect_vec();
    let runs = options.each_target(count, console, |target, generator| {
        let run = |&variables: &usize| {
            let few_ones = |x: &BitSet| f64::from(2 * x.count() < variables);
            let distribution = QBounded::new(Uniform::new(variables), q.into(), few_ones)?;
            let epsilon = 1.0 / (16.0 * f64::from(q));
            boolean::examples_to_learn_a_clause(variables, &distribution, epsilon, generator)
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
    options.write_csv(runs.iter().flatten())?;
    options.plot.write(|| Ok(findings.chart().to_svg()?))?;
    Ok(console.print(&Report { count, finished: runs.len(), findings })?)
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
