//! Where two models differ.

use std::borrow::Cow;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::{Model, row_diff};
use crate::Error;
use crate::automata::transducer::Transducer;
use crate::automata::weighted::{self, Edge, Representation, Sparse};
use crate::automata::{Acceptor, Afa, Alphabet, Formula, MAX_STATES, StateId, Symbol};
use crate::formats::names::quote;

/// How two automata are compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// What the report calls the two.
    pub names: [String; 2],
    /// The most differences between Mealy or Moore machines, level sets or rules. Other kinds give only one.
    pub count: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { names: ["a", "b"].map(String::from), count: 5 }
    }
}

/// What a comparison found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The name of the first automaton.
    pub a: String,
    /// The name of the second.
    pub b: String,
    /// Whether nothing tells the two apart.
    pub equivalent: bool,
    /// Inputs that do, shortest first.
    pub differences: Vec<Difference>,
    /// The inputs that only the first machine has. The comparison leaves them out.
    pub only_in_a: Vec<String>,
    /// The inputs that only the second has.
    pub only_in_b: Vec<String>,
    /// Whether the models judge rows, so that inputs are columns and a difference is one row.
    #[serde(skip)]
    pub(super) of_rows: bool,
}

/// A sequence of inputs on which two automata differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The inputs.
    pub inputs: Vec<String>,
    /// What the first automaton says after the last input.
    pub a: String,
    /// What the second says.
    pub b: String,
}

impl Difference {
    fn new(word: &[Symbol], inputs: &Alphabet, [a, b]: [String; 2]) -> Self {
        Self { inputs: word.iter().map(|&input| inputs.name(input).into()).collect(), a, b }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.of_rows {
            return row_diff::write(self, f);
        }
        let spell = |names: &[String]| names.iter().map(|name| quote(name)).join(" ");
        for (name, only) in [(&self.a, &self.only_in_a), (&self.b, &self.only_in_b)] {
            if !only.is_empty() {
                writeln!(f, "only {name} has the inputs {}", spell(only))?;
            }
        }
        let width = self.a.chars().count().max(self.b.chars().count());
        for Difference { inputs, a, b } in &self.differences {
            writeln!(
                f,
                "after {}",
                if inputs.is_empty() { "no input".into() } else { spell(inputs) }
            )?;
            writeln!(f, "  {:width$}  {a}\n  {:width$}  {b}", self.a, self.b)?;
        }
        match (self.equivalent, self.differences.is_empty()) {
            (true, _) => writeln!(f, "the two are equivalent"),
            (_, true) => writeln!(f, "on the inputs that both have, the two are equivalent"),
            _ => Ok(()),
        }
    }
}

impl Model {
    /// Finds the shortest inputs on which two automata differ. A finite automaton can be compared
    /// with a weighted one, as giving the weight 1 to the words that it accepts. For two level sets,
    /// or two sets of rules, it finds rows that only one accepts.
    ///
    /// Inputs and outputs are matched by name. An input that only one of two Mealy or Moore machines
    /// has is listed, and left out of the search. Other automata reject an input that they lack.
    pub fn diff(&self, other: &Self, options: &Options) -> Result<Report, Error> {
        let [a, b] = options.names.clone();
        let (mut only_in_a, mut only_in_b) = (Vec::new(), Vec::new());
        let differences = match (self, other) {
            (Self::Transducer(a), Self::Transducer(b)) => {
                (only_in_a, only_in_b) =
                    (only_in(&a.inputs, &b.inputs), only_in(&b.inputs, &a.inputs));
                between_transducers(a, b, options.count.max(1))?
            }
            (Self::Acceptor(a, of_a), Self::Acceptor(b, of_b)) => {
                between_acceptors([(a, of_a), (b, of_b)])?
            }
            (Self::Weighted(a, of_a), Self::Weighted(b, of_b)) => {
                between_weights([(a, of_a), (b, of_b)])?
            }
            (Self::Weighted(a, of_a), Self::Acceptor(b, of_b)) => {
                between_weights([(a, of_a), (&as_weights(b, a)?, of_b)])?
            }
            (Self::Acceptor(a, of_a), Self::Weighted(b, of_b)) => {
                between_weights([(&as_weights(a, b)?, of_a), (b, of_b)])?
            }
            (Self::Levels(_), Self::Levels(_)) | (Self::Rules(_), Self::Rules(_)) => {
                return row_diff::between(self, other, options);
            }
            _ => return Err(Error::Incomparable { a: (a, self.kind()), b: (b, other.kind()) }),
        };
        let equivalent = differences.is_empty() && only_in_a.is_empty() && only_in_b.is_empty();
        Ok(Report { a, b, equivalent, differences, only_in_a, only_in_b, of_rows: false })
    }
}

fn only_in(mine: &Alphabet, theirs: &Alphabet) -> Vec<String> {
    mine.names().filter(|name| theirs.symbol(name).is_none()).map_into().collect()
}

fn between_transducers(
    a: &Transducer,
    b: &Transducer,
    most: usize,
) -> Result<Vec<Difference>, Error> {
    let both = a.aligned(b)?;
    let difference = |word: &Vec<Symbol>| {
        let said = both.each_ref().map(|Transducer { machine, outputs, .. }| {
            machine
                .outputs(StateId::START, word)
                .last()
                .map_or("", |last| outputs.name(last))
                .into()
        });
        Difference::new(word, &both[0].inputs, said)
    };
    Ok(both[0].machine.differences(&both[1].machine, most)?.iter().map(difference).collect())
}

/// A word with a letter that an automaton lacks is not in its language.
fn between_acceptors(both: [(&Acceptor, &Alphabet); 2]) -> Result<Vec<Difference>, Error> {
    let inputs = Alphabet::new(both.iter().flat_map(|(_, inputs)| inputs.names()))?;
    let [a, b] = both.map(|(automaton, own)| {
        if *own == inputs {
            return Cow::Borrowed(automaton);
        }
        let afa = automaton.to_afa();
        let transition = |state, input| match own.symbol(inputs.name(input)) {
            Some(input) => afa.transition(state, input),
            None => Formula::any([]),
        };
        let accepting = |state| afa.is_accepting(state);
        let widened =
            Afa::from_fn(inputs.len(), afa.states(), afa.initial(), accepting, transition);
        Cow::Owned(widened.into())
    });
    let said = |word: &[Symbol]| {
        [&a, &b].map(|one| if one.accepts(word) { "accepts" } else { "rejects" }.into())
    };
    let word = a.difference(&b, MAX_STATES)?;
    Ok(word.iter().map(|word| Difference::new(word, &inputs, said(word))).collect())
}

/// The weight 1 for each accepted word, in the field of `other`.
fn as_weights(
    acceptor: &Acceptor,
    other: &weighted::Automaton,
) -> Result<weighted::Automaton, Error> {
    Ok(weighted::language(&acceptor.to_nfa(MAX_STATES)?, other.field(), MAX_STATES)?.0)
}

/// A word with a letter that an automaton lacks has the weight 0.
fn between_weights(both: [(&weighted::Automaton, &Alphabet); 2]) -> Result<Vec<Difference>, Error> {
    let inputs = Alphabet::new(both.iter().flat_map(|(_, inputs)| inputs.names()))?;
    let [a, b] = both.map(|(automaton, own)| {
        if *own == inputs {
            return Ok(Cow::Borrowed(automaton));
        }
        let sparse = Sparse::flattening(automaton);
        let rename =
            |edge: &Edge| Some(Edge { symbol: inputs.symbol(own.name(edge.symbol))?, ..*edge });
        let edges = sparse.edges().iter().filter_map(rename).collect();
        Sparse::new(automaton.field(), inputs.len(), sparse.ends().to_vec(), edges)?
            .minimized()
            .map(Cow::Owned)
    });
    let (a, b) = (a?, b?);
    let said = |word: &[Symbol]| [&a, &b].map(|one| format!("weight {}", one.weight(word)));
    let word = weighted::witness(&*a, &*b)?;
    Ok(word.iter().map(|word| Difference::new(word, &inputs, said(word))).collect())
}
