//! The report on a learned automaton, in one form for every kind.

use std::fmt;

use serde::Serialize;

use super::job::Ending;
use super::{Explained, Learner, Oracle};
use crate::automata::weighted::Representation;
use crate::automata::{Cost, Statistics, conformance};
use crate::formats::plot::{Chart, Layer};
use crate::learn::Learned;
use crate::{Choice, Error, Model, Observer, formats};

/// The most variables that the text lists.
const MAX_NAMED: usize = 32;

/// What was learned, what it cost, and how far it can be trusted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Each round of a table learner, if that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<Explained>,
    /// The word for the model's [`Kind`](super::Kind).
    pub kind: &'static str,
    /// The [name](Learner::name) of the learner.
    pub learner: &'static str,
    /// The word for the [`Oracle`].
    pub oracle: &'static str,
    /// The model's states.
    pub states: usize,
    /// The size of its alphabet.
    pub inputs: usize,
    /// All the words that were asked.
    pub membership_queries: u64,
    /// The inputs in those words.
    pub symbols: u64,
    /// The hypotheses that the oracle judged.
    pub equivalence_queries: u64,
    /// What the learner asked.
    pub learning: Cost,
    /// What the oracle asked.
    pub testing: Cost,
    /// What only this learner has to say.
    #[serde(flatten)]
    pub details: Details,
    /// Whether the oracle passed the model. If not, it is the best so far.
    pub finished: bool,
    /// Why it is not finished.
    pub stopped: Option<Stop>,
    /// What the model has passed, unless the oracle was exact.
    pub tested: Option<Tested>,
    /// How many answers conflicted with others, and went to a vote.
    pub conflicts: u64,
    /// For L#: all that was asked before the tests that the last model passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_after: Option<Cost>,
    /// The states of each round's hypothesis.
    #[serde(skip)]
    pub growth: Vec<usize>,
}

/// What only one learner has to say.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Details {
    /// A table learner.
    Table {
        /// The upper rows of its table.
        upper_rows: usize,
        /// The columns of its table.
        columns: usize,
    },
    /// L#.
    Machine {
        /// The different outputs.
        outputs: usize,
    },
    /// The Hankel-matrix learner.
    Weighted {
        /// The size of the field.
        prime: u32,
        /// The most states at one distance from the start, for words of a fixed length.
        widest_layer: usize,
        /// What the source is, and so which construction gave it weights.
        target: String,
        /// What the symbols of a word are the values of, for a formula or a tree.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        variables: Vec<String>,
    },
}

/// Why a run ended early, although nothing failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// The budget was spent.
    Budget,
    /// The observer asked for it.
    Interrupted,
}

/// The tests that a model has passed. They are evidence, and no proof.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "method", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tested {
    /// A fixed number of random words.
    Random {
        /// How many.
        tests: u64,
        /// Their mean length.
        mean_length: u16,
    },
    /// Enough random words for a guarantee.
    Pac {
        /// The share of such words on which the model may be wrong.
        epsilon: f64,
        /// The probability that it is wrong on more.
        delta: f64,
        /// Their mean length; `None` if they are uniform assignments.
        mean_length: Option<u16>,
    },
    /// A conformance test suite.
    #[serde(untagged)]
    Suite(conformance::Tested),
}

/// What any learner's run leaves.
pub(super) struct Outcome {
    pub(super) model: Model,
    pub(super) learner: Learner,
    pub(super) oracle: Oracle,
    pub(super) ending: Ending,
    pub(super) tested: Option<Tested>,
    pub(super) details: Details,
    pub(super) history: History,
}

/// What was seen on the way to a model.
#[derive(Default)]
pub(super) struct History {
    pub(super) growth: Vec<usize>,
    pub(super) rounds: Vec<Explained>,
    pub(super) found_after: Option<Cost>,
}

impl From<Outcome> for Learned<Report> {
    fn from(Outcome { model, learner, oracle, ending, tested, details, history }: Outcome) -> Self {
        let (kind, states, inputs) = match &model {
            Model::Acceptor(automaton, inputs) => {
                (automaton.class().name(), automaton.states(), inputs)
            }
            Model::Weighted(automaton, inputs) => ("weighted", automaton.dimension(), inputs),
            Model::Transducer(named) => {
                let kind = if named.machine.is_moore() { "moore" } else { "mealy" };
                (kind, named.machine.states(), &named.inputs)
            }
            _ => unreachable!("these learners give automata"),
        };
        let Ending { statistics, stopped, conflicts } = ending;
        let Statistics { learning, testing, equivalence_queries } = statistics;
        let Cost { queries: membership_queries, symbols } = statistics.total();
        let History { growth, rounds, found_after } = history;
        let report = Report {
            rounds,
            kind,
            learner: learner.name(),
            oracle: oracle.word(),
            states,
            inputs: inputs.len(),
            membership_queries,
            symbols,
            equivalence_queries,
            learning,
            testing,
            details,
            finished: stopped.is_none(),
            stopped,
            tested,
            conflicts,
            found_after,
            growth,
        };
        Self { model, report }
    }
}

impl Learned<Report> {
    /// The state diagram as SVG. For one too large to read, it is a chart of how the model grew.
    pub fn plot(&self, observer: &dyn Observer) -> Result<String, Error> {
        match self.model.diagram()?.svg() {
            Err(formats::Error::TooLargeToDraw(_)) => {
                observer.note(
                    "the automaton is too large to draw, so the plot shows how it grew".into(),
                );
                let sizes = self.report.growth.iter().map(|&states| states as f64);
                let chart =
                    Chart::new("The hypothesis, round by round", "equivalence queries", "states");
                Ok(chart.with(Layer::line_with_points((1..).map(f64::from).zip(sizes))).to_svg()?)
            }
            drawn => Ok(drawn?),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rounds.iter().try_for_each(|round| writeln!(f, "{round}"))?;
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
        writeln!(f, "equivalence queries  {} ({})", self.equivalence_queries, self.oracle)?;
        write!(f, "{}", self.details)?;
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

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table { upper_rows, columns } => {
                writeln!(f, "table                {upper_rows} upper rows × {columns} columns")
            }
            Self::Machine { .. } => Ok(()),
            Self::Weighted { prime, widest_layer, target, variables } => {
                writeln!(f, "prime                {prime}\ntarget               {target}")?;
                let names = match &variables[..] {
                    [] => return Ok(()),
                    [a, b, .., last] if variables.len() > MAX_NAMED => format!("{a} {b} … {last}"),
                    all => all.join(" "),
                };
                writeln!(f, "variables            {names}\nwidest layer         {widest_layer}")
            }
        }
    }
}

impl fmt::Display for Tested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = |length| format!("random words of mean length {length}");
        match *self {
            Self::Suite(suite) => return suite.fmt(f),
            Self::Random { tests, mean_length } => write!(f, "on {tests} {}", words(mean_length)),
            Self::Pac { epsilon, delta, mean_length } => {
                let words = mean_length.map_or("all assignments".into(), words);
                write!(f, "wrong on under {epsilon} of {words}, but with probability {delta}")
            }
        }?;
        write!(f, "; not proven")
    }
}
