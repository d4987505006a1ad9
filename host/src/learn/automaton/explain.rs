//! Each round's table and counterexample.

use std::fmt;

use itertools::{Itertools, iproduct};
use learnlet_core::bits;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::automata::table::{self, TableLearner};
use crate::automata::{Alphabet, Round, StateId, Symbol};
use crate::formats::automata::traces::Syntax;

/// Tables with more cells than this are cut off, since they grow with every round.
const MAX_CELLS: usize = 100_000;

/// A round of a table learner: its table and its counterexample, as text or JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Explained {
    round: u64,
    states: usize,
    /// Whether the oracle judged the automaton of all the upper rows, for AL**.
    certificate: bool,
    suffixes: Vec<String>,
    upper: Vec<Row>,
    lower: Vec<Row>,
    rows_left_out: usize,
    counterexample: Option<String>,
    /// Whether the counterexample is in the target's language.
    member: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
struct Row {
    prefix: String,
    /// `+` or `-` for each suffix, or `.` where nothing was asked.
    cells: String,
    /// The state of the learned automaton that this row is.
    state: Option<usize>,
}

impl Explained {
    pub(super) fn new(round: &Round<'_, TableLearner>, alphabet: &Alphabet) -> Self {
        let (learner, syntax) = (round.learner, Syntax::new(alphabet));
        let table = learner.table();
        let row = |word: &[Symbol], row: &[u32], state| {
            let cell = |column| match (table.is_asked(row, column), bits::get(row, column)) {
                (false, _) => '.',
                (_, member) => {
                    if member {
                        '+'
                    } else {
                        '-'
                    }
                }
            };
            Row {
                prefix: syntax.spell(word),
                cells: (0..table.columns()).map(cell).collect(),
                state,
            }
        };
        let (states, room) = (StateId::all(table.states()), MAX_CELLS / table.columns());
        let numbers: FxHashMap<_, _> = learner.basis().iter().copied().zip(0..).collect();
        let upper = states.clone().take(room).map(|state| {
            row(&table::prefix(table, state), table.upper(state), numbers.get(&state).copied())
        });
        let upper = upper.collect_vec();
        let promoted: FxHashSet<_> =
            states.clone().filter_map(|state| table.parent(state)).collect();
        let lower = iproduct!(states, alphabet.symbols()).filter(|step| !promoted.contains(step));
        let lower = lower.take(room - upper.len()).map(|(state, symbol)| {
            row(
                &[table::prefix(table, state), vec![symbol]].concat(),
                table.lower(state, symbol),
                None,
            )
        });
        let lower = lower.collect_vec();
        Self {
            round: round.statistics.equivalence_queries,
            states: learner.hypothesis().states(),
            certificate: learner.is_certifying(),
            suffixes: (0..table.columns())
                .map(|column| syntax.spell(table.suffix(column)))
                .collect(),
            rows_left_out: 1 + table.states() * table.inputs() - upper.len() - lower.len(),
            upper,
            lower,
            counterexample: round.counterexample.map(|word| syntax.spell(word)),
            member: round.counterexample.map(|word| !learner.hypothesis().accepts(word)),
        }
    }

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |text: &String| text.chars().count();
        let prefixes =
            self.upper.iter().chain(&self.lower).map(|row| width(&row.prefix)).max().unwrap_or(0);
        let names = format!("s{}", self.states).len();
        let header = self.suffixes.join(" | ");
        writeln!(f, "  {:names$} {:prefixes$} | {header}", "", "")?;
        for part in [&self.upper, &self.lower].into_iter().filter(|part| !part.is_empty()) {
            writeln!(f, "  {}", "-".repeat(names + prefixes + 4 + width(&header)))?;
            for Row { prefix, cells, state } in part {
                let name = state.map(|state| format!("s{state}")).unwrap_or_default();
                let mut cells = (cells.chars().zip(&self.suffixes))
                    .map(|(cell, suffix)| format!("{cell:0$}", width(suffix)));
                writeln!(
                    f,
                    "  {name:names$} {prefix:prefixes$} | {}",
                    cells.join(" | ").trim_end()
                )?;
            }
        }
        if self.rows_left_out > 0 {
            writeln!(f, "  and {} more rows", self.rows_left_out)?;
        }
        Ok(())
    }
}

impl fmt::Display for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = if self.states == 1 { "state" } else { "states" };
        write!(f, "round {}: {} {states}", self.round, self.states)?;
        if self.certificate {
            writeln!(f, ", one for each upper row of the same table")?;
        } else {
            writeln!(f)?;
            self.write_table(f)?;
        }
        match (&self.counterexample, self.member) {
            (Some(word), Some(true)) => {
                writeln!(f, "counterexample: {word} (the target accepts it)")
            }
            (Some(word), _) => writeln!(f, "counterexample: {word} (the target rejects it)"),
            (None, _) => writeln!(f, "no counterexample"),
        }
    }
}
