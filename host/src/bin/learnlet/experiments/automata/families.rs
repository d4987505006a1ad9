//! Section 4.5: families of languages that part the classes of automata by size.

use std::fmt;

use anyhow::{Result, ensure};
use itertools::iproduct;
use learnlet::automata::table::Algorithm;
use learnlet::automata::{Acceptor, MAX_STATES, targets};
use learnlet::formats::plot::{GREY, Layer};
use serde::Serialize;

use super::super::{Options, Report};
use super::trial::{Plan, Trial, all_finished, chart_of_sizes, or_dash};
use crate::console::Console;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy)]
pub enum Family {
    A,
    B,
    CoB,
    C,
}

impl Family {
    /// Its name, what its theorem bounds from below, and the usual and the largest n.
    fn facts(self) -> (&'static str, &'static str, usize, usize) {
        match self {
            Self::A => ("A", "an NFA or a UFA", 4, 5),
            Self::B => ("B", "a residual AFA", 6, 9),
            Self::CoB => ("co-B", "a residual AFA", 6, 9),
            Self::C => ("C", "a DFA", 2, 3),
        }
    }

    /// The thesis's automaton, and the bound of its theorem.
    fn member(self, n: usize) -> Result<(Acceptor, Option<u64>)> {
        let middle_binomial =
            || (1..=n as u64 / 2).fold(1, |product, k| product * (n as u64 + 1 - k) / k);
        Ok(match self {
            Self::A => (targets::a_n(n).0, n.is_multiple_of(2).then(middle_binomial)),
            Self::B => (targets::b_n(n).0, Some(1 << n)),
            Self::CoB => (targets::b_n(n).0.complement()?, Some(1 << n)),
            Self::C => (targets::c_n(n).0, Some(1 << (1 << n))),
        })
    }
}

#[derive(Serialize)]
struct Findings {
    /// What `bound` is the least number of states of.
    bounded: &'static str,
    members: Vec<Member>,
}

#[derive(Serialize)]
struct Member {
    n: usize,
    /// Of the thesis's automaton.
    states: usize,
    residual: Option<bool>,
    bound: Option<u64>,
    runs: Vec<Trial>,
}

pub fn run(family: Family, Args { options }: &Args, console: &Console) -> Result<()> {
    let (name, bounded, usual, largest) = family.facts();
    let count = options.count_or(usual);
    ensure!(
        count <= largest,
        "{name}_n is learned up to n = {largest}: the automata grow too fast for more"
    );
    let automata = (1..=count).map(|n| family.member(n)).collect::<Result<Vec<_>>>()?;
    let plans = Vec::from_iter(iproduct!(1..=count, Algorithm::ALL));
    let trials = options.each_target(plans.len(), console, |index, _| {
        let (n, algorithm) = plans[index];
        Plan::exact(&format!("{name}_{n}"), algorithm, options.seed.seed)
            .run_exact(&automata[n - 1].0)
    });
    options.write_csv(&trials)?;

    let members = (1..).zip(automata).zip(trials.chunks(Algorithm::ALL.len()));
    let members = Vec::from_iter(members.map(|((n, (automaton, bound)), runs)| Member {
        n,
        states: automaton.states(),
        residual: automaton.is_residual(MAX_STATES).ok(),
        bound,
        runs: runs.into(),
    }));
    options.plot.write(|| {
        let line = |size: &dyn Fn(&Member) -> Option<usize>| {
            let point = |member: &Member| Some((member.n as f64, size(member)? as f64));
            Layer::line_with_points(members.iter().filter_map(point))
        };
        let title = format!("Automata for {name}_n");
        let chart =
            chart_of_sizes(&title, "n", |own| line(&|member| member.runs[own as usize].states));
        let given = line(&|member| Some(member.states)).label("the thesis's").color(GREY);
        Ok(chart.with(given).x_ticks((1..=count).map(|n| (n as f64, n.to_string()))).to_svg()?)
    })?;
    let finished = members.iter().filter(|member| all_finished(&member.runs)).count();
    Ok(console.print(&Report { count, finished, findings: Findings { bounded, members } })?)
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " n  given  residual  bound")?;
        Algorithm::ALL.iter().try_for_each(|algorithm| write!(f, "{:>7}", algorithm.name()))?;
        writeln!(f)?;
        for Member { n, states, residual, bound, runs } in &self.members {
            let residual = or_dash(residual.map(|yes| if yes { "yes" } else { "no" }));
            write!(f, "{n:>2}{states:>7}{residual:>10}{:>7}", or_dash(*bound))?;
            runs.iter().try_for_each(|run| write!(f, "{:>7}", or_dash(run.states)))?;
            writeln!(f)?;
        }
        writeln!(
            f,
            "Numbers are states. The given automaton is the thesis's; its bound is for {}.",
            self.bounded
        )
    }
}
