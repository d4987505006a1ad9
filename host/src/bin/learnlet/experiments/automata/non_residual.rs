//! Lemma 4.23: AL* can end in an AFA that is not residual.

use std::fmt;

use anyhow::{Context, Result};
use itertools::Itertools;
use learnlet::automata::MAX_STATES;
use learnlet::automata::table::{self, Algorithm, Basis};
use learnlet::automata::targets::NonResidual;
use learnlet::formats::automata::dot;
use learnlet::formats::automata::traces::Syntax;
use serde::Serialize;

use super::super::{Options, Report};
use super::trial::{Plan, Trial, all_finished};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// How the learners choose their states
    #[arg(long, value_name = "HOW", default_value = "pruned")]
    basis: Basis,
}

#[derive(Serialize)]
struct Findings {
    runs: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    #[serde(flatten)]
    trial: Trial,
    residual: bool,
    /// The rows of the states that are not.
    not_residual: Vec<String>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let lemma = NonResidual::default();
    let syntax = Syntax::new(&lemma.alphabet);
    let (mut runs, mut automata) = (Vec::new(), Vec::new());
    for algorithm in [Algorithm::AlStar, Algorithm::AlStarStar] {
        let mut plan = Plan::exact("L_2", algorithm, args.options.seed.seed);
        plan.options.basis = args.basis;
        let (trial, learner) = plan.run(&lemma.target, &mut &lemma);
        let prefixes = learner.hypothesis().residual_prefixes(MAX_STATES)?;
        let rows = prefixes.iter().positions(Option::is_none).map(|state| learner.basis()[state]);
        let not_residual =
            rows.map(|row| syntax.spell(&table::prefix(learner.table(), row))).collect_vec();
        runs.push(Outcome { trial, residual: not_residual.is_empty(), not_residual });
        automata.push(learner.into_automaton());
    }
    args.options.write_csv(runs.iter().map(|run| &run.trial))?;
    args.options
        .plot
        .write(|| dot::write(&automata[0], &lemma.alphabet).svg().context("the AFA of AL*"))?;
    let finished = all_finished(runs.iter().map(|run| &run.trial)).into();
    Ok(console.print(&Report { count: 1, finished, findings: Findings { runs } })?)
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Outcome { trial, residual, not_residual } in &self.runs {
            let (learner, states) = (trial.learner, super::trial::or_dash(trial.states));
            write!(
                f,
                "{learner:<4}  {states} states, {} equivalence queries: ",
                trial.equivalence_queries
            )?;
            if *residual {
                writeln!(f, "residual")?;
            } else {
                writeln!(f, "not residual in the state of {}", not_residual.join(", "))?;
            }
        }
        Ok(())
    }
}
