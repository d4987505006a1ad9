//! What the `automaton` verb reports for every kind.

use std::fmt;

use learnlet::automata::{Cost, Statistics};
use serde::Serialize;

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
