//! Section 4.4.2: the learners on random AFAs.

use std::fmt;

use anyhow::Result;
use itertools::Itertools;
use learnlet::Generator;
use learnlet::automata::table::{self, Algorithm, Basis, TableLearner};
use learnlet::automata::{Acceptor, MAX_STATES, Sampling, Simulator, Words, learn};
use learnlet::formats::plot::Layer;
use serde::Serialize;

use super::super::{Options, Report};
use super::trial::{Plan, Trial, all_finished, as_in_thesis, chart_of_sizes, or_dash};
use crate::console::Console;

const COUNT: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// The number of words on which the random oracle tries each hypothesis
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    tests: u64,
    /// How AL* and AL** choose their states
    #[arg(long, value_name = "HOW", default_value = "cover")]
    basis: Basis,
}

/// Each learner's run with the exact oracle, and whether its run with the random one ended wrong.
struct Target {
    trials: [Trial; 5],
    misled: [bool; 5],
}

#[derive(Serialize)]
struct Findings {
    learners: Vec<Medians>,
    tests: u64,
    /// The share of targets on which AL** took just one equivalence query more than AL*.
    one_more_query: f64,
}

#[derive(Serialize)]
struct Medians {
    learner: &'static str,
    median_states: Option<u64>,
    most_states: Option<usize>,
    median_membership_queries: Option<u64>,
    median_equivalence_queries: Option<u64>,
    /// The share of targets on which the random oracle passed a wrong result.
    random_oracle_errs: f64,
}

pub fn run(
    name: &str,
    draw: fn(&mut Generator) -> Acceptor,
    args: &Args,
    console: &Console,
) -> Result<()> {
    let count = args.options.count_or(COUNT);
    let targets = args.options.each_target(count, console, |index, generator| {
        learn_all(&format!("{name} {index}"), &draw(generator), args, generator)
    });
    args.options.write_csv(targets.iter().flat_map(|target| &target.trials))?;
    args.options.plot.write(|| {
        let title = format!("What each learner makes of {count} {name} targets");
        let chart = chart_of_sizes(&title, "share of the targets, smallest results first", |own| {
            let sizes =
                targets.iter().filter_map(|target| target.trials[own as usize].states).sorted();
            Layer::line(
                (1..).zip(sizes).map(|(rank, size)| (f64::from(rank) / count as f64, size as f64)),
            )
        });
        Ok(chart.to_svg()?)
    })?;

    let share = |holds: &dyn Fn(&Target) -> bool| {
        targets.iter().filter(|target| holds(target)).count() as f64 / count as f64
    };
    let medians = |algorithm: Algorithm| {
        let trials = targets.iter().map(|target| &target.trials[algorithm as usize]);
        let finished = trials.filter(|trial| trial.stopped.is_none());
        let median = |of: fn(&Trial) -> u64| {
            let values = finished.clone().map(of).sorted().collect_vec();
            values.get(values.len() / 2).copied()
        };
        Medians {
            learner: algorithm.name(),
            median_states: median(|trial| trial.states.unwrap_or(0) as u64),
            most_states: finished.clone().filter_map(|trial| trial.states).max(),
            median_membership_queries: median(|trial| trial.membership_queries),
            median_equivalence_queries: median(|trial| trial.equivalence_queries),
            random_oracle_errs: share(&|target| target.misled[algorithm as usize]),
        }
    };
    let one_more_query = share(&|Target { trials: [.., plain, residual], .. }| {
        all_finished([plain, residual])
            && residual.equivalence_queries == plain.equivalence_queries + 1
    });
    let findings = Findings {
        learners: Algorithm::ALL.map(medians).into(),
        tests: args.tests,
        one_more_query,
    };
    let finished = targets.iter().filter(|target| all_finished(&target.trials)).count();
    Ok(console.print(&Report { count, finished, findings })?)
}

fn learn_all(name: &str, afa: &Acceptor, args: &Args, generator: &mut Generator) -> Target {
    // Two DFAs are compared fastest. The other classes are compared backwards, with the AFA.
    let dfa = afa.to_dfa(MAX_STATES).map(Acceptor::from);
    let form =
        |algorithm| dfa.as_ref().ok().filter(|_| algorithm == Algorithm::LStar).unwrap_or(afa);
    let options = table::Options { basis: args.basis, ..as_in_thesis() };
    let trials = Algorithm::ALL.map(|algorithm| {
        Plan { options, ..Plan::exact(name, algorithm, args.options.seed.seed) }
            .run_exact(form(algorithm))
    });
    let misled = Algorithm::ALL.map(|algorithm| {
        let mut oracle = Sampling::random(Words::new(afa.inputs()), args.tests, &mut *generator);
        let mut learner = TableLearner::with_options(algorithm, afa.inputs(), options);
        let passed = learn(&mut learner, &mut Simulator::new(afa), &mut oracle).finished().is_ok();
        passed
            && matches!(form(algorithm).difference(learner.hypothesis(), MAX_STATES), Ok(Some(_)))
    });
    Target { trials, misled }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "         states           median queries       wrong after")?;
        writeln!(f, "       median    most  membership  equivalence  {} random words", self.tests)?;
        for row in &self.learners {
            writeln!(
                f,
                "{:<5}{:>8}{:>8}{:>12}{:>13}{:>8.1}%",
                row.learner,
                or_dash(row.median_states),
                or_dash(row.most_states),
                or_dash(row.median_membership_queries),
                or_dash(row.median_equivalence_queries),
                100.0 * row.random_oracle_errs
            )?;
        }
        let share = 100.0 * self.one_more_query;
        writeln!(
            f,
            "AL** took just one equivalence query more than AL* on {share:.1}% of the targets"
        )
    }
}
