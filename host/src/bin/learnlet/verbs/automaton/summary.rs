//! What the `automaton` verb reports for every kind.

use std::fmt;

use anyhow::Result;
use learnlet::automata::{Cost, Statistics};
use learnlet::formats::dot::{self, Graph};
use learnlet::formats::plot::{Chart, Layer};
use serde::Serialize;

use super::system::Stop;
use crate::console::Console;

/// The keys that every report has. A kind flattens it into a report of its own.
#[derive(Serialize)]
pub struct Summary {
    /// As `--as` calls it.
    kind: &'static str,
    learner: &'static str,
    oracle: &'static str,
    states: usize,
    inputs: usize,
    membership_queries: u64,
    symbols: u64,
    equivalence_queries: u64,
    learning: Cost,
    testing: Cost,
}

impl Summary {
    /// `names` are those of the kind, the learner and the oracle.
    pub fn new(names: [&'static str; 3], states: usize, inputs: usize, asked: Statistics) -> Self {
        let [kind, learner, oracle] = names;
        let Statistics { learning, testing, equivalence_queries } = asked;
        let Cost { queries: membership_queries, symbols } = asked.total();
        Self {
            kind,
            learner,
            oracle,
            states,
            inputs,
            membership_queries,
            symbols,
            equivalence_queries,
            learning,
            testing,
        }
    }
}

/// Lines of a label in 21 columns and a value, to which a kind may add its own.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let split = |learning, testing| match testing {
            0 => String::new(),
            _ => format!(" ({learning} learning, {testing} testing)"),
        };
        let Self { learning, testing, .. } = self;
        writeln!(f, "learned              {}, by {}", self.kind, self.learner)?;
        writeln!(f, "states               {}", self.states)?;
        writeln!(f, "inputs               {}", self.inputs)?;
        let queries = split(learning.queries, testing.queries);
        writeln!(f, "membership queries   {}{queries}", self.membership_queries)?;
        let symbols = split(learning.symbols, testing.symbols);
        writeln!(f, "symbols              {}{symbols}", self.symbols)?;
        writeln!(f, "equivalence queries  {} ({})", self.equivalence_queries, self.oracle)
    }
}

/// How a run ended. It closes every kind's report.
#[derive(Serialize)]
pub struct Ending<Tests> {
    finished: bool,
    stopped: Option<Stop>,
    /// What the model has passed, unless the oracle was exact.
    tested: Option<Tests>,
    /// How many answers conflicted with others, and went to a vote.
    conflicts: u64,
}

impl<Tests> Ending<Tests> {
    pub fn new(stopped: Option<Stop>, tested: Option<Tests>, conflicts: u64) -> Self {
        Self { finished: stopped.is_none(), stopped, tested, conflicts }
    }
}

impl<Tests: fmt::Display> fmt::Display for Ending<Tests> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(tested) = &self.tested {
            writeln!(f, "tested               {tested}")?;
        }
        if self.conflicts > 0 {
            writeln!(f, "conflicts            {}, settled by majority", self.conflicts)?;
        }
        if !self.finished {
            writeln!(f, "unfinished           this is the best model so far")?;
        }
        Ok(())
    }
}

/// The state diagram, or for one that nobody could read, the `growth`: the states in each round.
pub fn picture(diagram: &Graph, growth: &[usize], console: &Console) -> Result<String> {
    match diagram.svg() {
        Err(dot::Error::TooLargeToDraw(_)) => {
            console.note("the automaton is too large to draw, so the plot shows how it grew");
            let points = (1..).map(f64::from).zip(growth.iter().map(|&states| states as f64));
            let chart =
                Chart::new("The hypothesis, round by round", "equivalence queries", "states");
            Ok(chart.with(Layer::line_with_points(points)).to_svg()?)
        }
        drawn => Ok(drawn?),
    }
}
