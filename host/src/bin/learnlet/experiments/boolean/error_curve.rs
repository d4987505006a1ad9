//! Theorem 3.5: the error of k terms against the number of examples, beside the bound.

use std::fmt::{self, Display};

use anyhow::Result;
use clap::value_parser;
use itertools::Itertools;
use learnlet::Generator;
use learnlet::boolean::{self, Difference, Domain, Examples, MAX_WIDTH, SampleSizes};
use learnlet::formats::plot::{Chart, Layer, Scale};
use learnlet::oracle::Accuracy;
use serde::Serialize;

use crate::console::Console;
use crate::experiments::{Options, Report};

/// The confidence parameter of the bound, and so the quantile that it is compared with.
const DELTA: f64 = 0.05;
/// The errors for which the bound is printed.
const EPSILONS: [f64; 4] = [0.99, 0.5, 0.1, 0.01];

/// Theorem 3.5: the error of a k-term DNF against the number of examples, beside the bound
///
/// Targets have terms of 4 to 6 literals, and examples are uniform over the target. Errors are
/// relative, and exact.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet experiment dnf-error --variables 64 --terms 4")]
pub struct Args {
    /// Number of variables
    #[arg(long, value_name = "D", default_value_t = 32)]
    variables: usize,
    /// Number of terms
    #[arg(long, value_name = "K", default_value_t = 3,
          value_parser = value_parser!(u8).range(1..=MAX_WIDTH as i64))]
    terms: u8,
    /// Numbers of examples
    #[arg(long, value_name = "N,…", value_delimiter = ',',
          default_value = "25,50,100,200,400,800,1600,3200",
          value_parser = value_parser!(u32).range(1..=10_000_000))]
    examples: Vec<u32>,
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Run {
    target: usize,
    examples: u32,
    error: f64,
    exact: bool,
    false_positives: bool,
}

#[derive(Serialize)]
struct Findings {
    variables: usize,
    terms: u8,
    sizes: Vec<Size>,
    bound: Vec<Demand>,
}

/// All the targets at one number of examples.
#[derive(Serialize)]
struct Size {
    examples: u32,
    mean_error: f64,
    /// The error that all but δ of the targets stay within.
    high_error: f64,
    exact: usize,
    false_positives: usize,
}

/// What the theorem asks for.
#[derive(Serialize)]
struct Demand {
    error: f64,
    examples: f64,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let Args { variables, terms, ref options, .. } = *args;
    let (count, domain) = (options.count_or(100), Domain::bits(variables)?);
    let sizes = args.examples.iter().copied().sorted().dedup().collect_vec();
    let runs = options.each_target(count, console, |target, generator| {
        learn_target(target, &domain, terms.into(), &sizes, generator)
    });
    let runs: Vec<Vec<Run>> = runs.into_iter().try_collect()?;

    let demand = |error| {
        let sizes = SampleSizes::new(variables, terms.into(), 1.0, Accuracy::new(error, DELTA)?);
        anyhow::Ok(Demand { error, examples: sizes.total() })
    };
    let at = |size: usize| Size::of(&runs.iter().map(|runs| &runs[size]).collect_vec());
    let (sizes, bound) = ((0..sizes.len()).map(at).collect(), EPSILONS.into_iter().map(demand));
    let findings = Findings { variables, terms, sizes, bound: bound.try_collect()? };
    options.write_csv(runs.iter().flatten())?;
    options.plot.write(|| Ok(findings.chart().to_svg()?))?;
    Ok(console.print(&Report { count, finished: runs.len(), findings })?)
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
