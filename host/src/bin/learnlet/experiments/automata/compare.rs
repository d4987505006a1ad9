//! The table learners on the user's own targets.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::{Itertools, iproduct};
use learnlet::automata::table::Algorithm;
use learnlet::automata::{Acceptor, Alphabet};
use learnlet::formats::automata::regex;
use learnlet::formats::plot::Layer;
use serde::Serialize;

use super::super::{Options, Report};
use super::trial::{Plan, Trial, all_finished, chart_of_sizes, or_dash};
use crate::console::Console;
use crate::verbs::automaton::tables::{self, OracleName};
use crate::verbs::automaton::target::{self, Source, Target};

/// The table learners on your own targets: a row for each target, learner and seed
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("targets").required(true).multiple(true),
    after_help = "Example:\n  learnlet experiment compare a.dot b.dot --regex '(a|b)*abb' --oracle random --seeds 10 --csv runs.csv"
)]
pub struct Args {
    /// Automata in DOT
    #[arg(value_name = "FILE", group = "targets")]
    files: Vec<PathBuf>,
    /// One more automaton in DOT; may be repeated
    #[arg(long, value_name = "FILE", group = "targets")]
    target: Vec<PathBuf>,
    /// An expression; may be repeated
    #[arg(long, value_name = "RE", group = "targets", allow_hyphen_values = true)]
    regex: Vec<String>,
    /// The alphabet [default: the inputs that each target names]
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', allow_hyphen_values = true)]
    inputs: Option<Vec<String>>,
    /// The learners [default: all five]
    #[arg(long, value_name = "L,L", value_delimiter = ',', ignore_case = true)]
    learner: Vec<Algorithm>,
    /// The equivalence oracle
    #[arg(long, value_name = "O", default_value = "exact", ignore_case = true)]
    oracle: OracleName,
    /// The number of seeds, from --seed on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    seeds: u64,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    tables: tables::Options,
}

#[derive(Serialize)]
struct Findings {
    runs: Vec<Trial>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let mut targets = read_targets(args)?;
    targets.truncate(args.options.count_or(usize::MAX));
    let learners = if args.learner.is_empty() { &Algorithm::ALL[..] } else { &args.learner };
    let seeds = (0..args.seeds).map(|offset| args.options.seed.seed.wrapping_add(offset));
    let plans = iproduct!(&targets, learners, seeds).collect_vec();
    let runs = args.options.each_target(plans.len(), console, |index, _| {
        let ((name, target), &algorithm, seed) = plans[index];
        let (options, oracle) = (args.tables.for_learner(), args.oracle.name());
        let plan = Plan { name, algorithm, options, oracle, seed };
        let target = match args.tables.prepare(target, algorithm, args.oracle) {
            Ok(target) => target,
            Err(limit) => return Ok(plan.refused(limit)),
        };
        // Seeded as `automaton --seed` is, so that command repeats any row.
        let generator = learnlet::generator(seed);
        let mut oracle =
            args.tables.oracle(args.oracle, Some(&target), target.inputs(), generator)?;
        Ok(plan.run(&target, &mut oracle).0)
    });
    let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;

    let by_target = runs.chunks(runs.len() / targets.len());
    args.options.write_csv(&runs)?;
    args.options.plot.write(|| {
        let chart = chart_of_sizes("What each learner makes of each target", "target", |own| {
            // Side by side, so that equal sizes do not hide each other.
            let place = |target: u32| f64::from(target) + (own as u8 as f64 - 2.0) / 12.0;
            let all = (1..)
                .zip(by_target.clone())
                .flat_map(|(target, runs)| runs.iter().map(move |run| (target, run)));
            let own = all.filter(|(_, run)| run.learner == own.name());
            Layer::points(own.filter_map(|(target, run)| Some((place(target), run.states? as f64))))
        });
        Ok(chart
            .x_ticks((1..=targets.len()).map(|target| (target as f64, target.to_string())))
            .to_svg()?)
    })?;
    let finished = by_target.filter(|runs| all_finished(*runs)).count();
    Ok(console.print(&Report { count: targets.len(), finished, findings: Findings { runs } })?)
}

fn read_targets(args: &Args) -> Result<Vec<(String, Acceptor)>> {
    let inputs: Option<Alphabet> = args.inputs.as_deref().map(target::alphabet).transpose()?;
    let diagrams = args.files.iter().chain(&args.target).map(|path| {
        let target = Target::new(Source::diagram(path)?, inputs.clone());
        Ok((path.display().to_string(), target.acceptor()?.0))
    });
    let expressions = args.regex.iter().map(|pattern| {
        let (nfa, _) = regex::parse(pattern, inputs.as_ref()).with_context(|| pattern.clone())?;
        Ok((pattern.clone(), nfa.into()))
    });
    diagrams.chain(expressions).collect()
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for runs in self.runs.chunk_by(|left, right| left.target == right.target) {
            writeln!(
                f,
                "{}\n  learner  seed  states  membership     symbols  equivalence",
                runs[0].target
            )?;
            for run in runs {
                let Trial {
                    learner, seed, membership_queries, symbols, equivalence_queries, ..
                } = run;
                let states = or_dash(run.states);
                write!(
                    f,
                    "  {learner:<7}{seed:>6}{states:>8}{membership_queries:>12}{symbols:>12}{equivalence_queries:>13}"
                )?;
                match (&run.stopped, run.correct) {
                    (Some(cause), _) => writeln!(f, "  {cause}"),
                    (_, Some(true)) => writeln!(f),
                    (_, Some(false)) => writeln!(f, "  wrong"),
                    (_, None) => writeln!(f, "  too large to verify"),
                }?;
            }
        }
        Ok(())
    }
}
