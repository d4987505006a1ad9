//! Weighted automata.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::automata::weighted::{Automaton, Representation, Runner, Sampler, Shape, Sparse};
use crate::automata::{self, Alphabet, Symbol};
use crate::field::Field;
use crate::formats::automata::traces::{Lines, Syntax};
use crate::formats::names::quote;
use crate::model::check::Tally;
use crate::model::{Description, Samples};
use crate::{Error, Generator};

/// The most edges that a description lists.
const MAX_LISTED: usize = 1000;

pub(crate) fn describe(automaton: &Automaton, alphabet: &Alphabet) -> Description {
    let (sparse, shape) = (Sparse::flattening(automaton), automaton.shape());
    let ends = |end: usize| {
        sparse.ends().iter().map(|ends| ends[end]).enumerate().filter(|end| end.1 != 0).collect()
    };
    let edges = sparse.edges().iter().map(|e| (e.from, alphabet.name(e.symbol), e.to, e.weight));
    let report = Report {
        kind: "weighted",
        prime: automaton.field().prime().get(),
        states: automaton.dimension(),
        inputs: alphabet.names().collect(),
        length: (shape != Shape::AnyLength).then(|| shape.last()),
        initial: ends(0),
        finals: ends(1),
        edge_count: edges.len(),
        edges: (edges.len() <= MAX_LISTED).then(|| edges.collect()),
    };
    Description { is_abridged: report.edges.is_none(), ..Description::of(&report) }
}

pub(in crate::model) fn check(
    automaton: &Automaton,
    alphabet: &Alphabet,
    lines: Lines,
    tally: &mut Tally,
) -> Result<(), Error> {
    let syntax = Syntax::new(alphabet);
    let (mut word, mut scratch) = (Vec::new(), vec![0; automaton.scratch_words()]);
    let mut runner = Runner::new(automaton, &mut scratch).map_err(automata::Error::from)?;
    tally.judge_traces(lines, |line| match syntax.parse_into(line, &mut word) {
        Err(unknown) => Some(unknown.to_string()),
        Ok(()) => fault(automaton, alphabet, &mut runner, &word),
    })
}

pub(crate) fn sample(
    automaton: &Automaton,
    alphabet: &Alphabet,
    count: usize,
    generator: &mut Generator,
) -> Result<Samples, Error> {
    let mut sampler = Sampler::new(automaton)?.ok_or(Error::EmptyLanguage)?;
    let syntax = Syntax::new(alphabet);
    let lines = (0..count).map(|_| sampler.draw(generator).map(|word| syntax.spell(&word)));
    Ok(Samples { header: None, lines: lines.try_collect()? })
}

/// Why a word is rejected, if it is.
fn fault(
    automaton: &Automaton,
    alphabet: &Alphabet,
    runner: &mut Runner<Automaton>,
    word: &[Symbol],
) -> Option<String> {
    let shape = automaton.shape();
    if !shape.allows(word.len()) {
        return Some(format!("the trace has {} inputs, not {}", word.len(), shape.last()));
    }
    runner.reset();
    for (step, &symbol) in (1..).zip(word) {
        runner.step(symbol);
        if runner.is_dead() {
            let name = alphabet.name(symbol);
            return Some(format!("step {step}: no accepted trace goes on with {name:?}"));
        }
    }
    (!runner.accepts()).then(|| "the trace ends with weight 0".into())
}

#[derive(Serialize)]
struct Report<'a> {
    kind: &'static str,
    prime: u32,
    states: usize,
    inputs: Vec<&'a str>,
    /// That of every accepted trace, if it is fixed.
    length: Option<usize>,
    /// States with their weights.
    initial: Vec<(usize, u32)>,
    #[serde(rename = "final")]
    finals: Vec<(usize, u32)>,
    edge_count: usize,
    edges: Option<Vec<(usize, &'a str, usize, u32)>>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prime, states, edge_count, .. } = self;
        let length = self.length.map_or(String::new(), |length| format!(" of length {length}"));
        writeln!(f, "a weighted automaton of dimension {states}, modulo {prime}")?;
        writeln!(f, "it accepts the traces{length} whose weight is not 0")?;
        writeln!(f, "inputs   {}", self.inputs.iter().map(|name| quote(name)).join(" "))?;
        writeln!(f, "initial  {}", sum(self.initial.iter().copied()))?;
        writeln!(f, "final    {}", sum(self.finals.iter().copied()))?;
        let Some(edges) = &self.edges else {
            return writeln!(f, "{edge_count} edges");
        };
        edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).try_for_each(|edges| {
            let (from, input, ..) = edges[0];
            let to = sum(edges.iter().map(|&(.., to, weight)| (to, weight)));
            writeln!(f, "s{from} on {}: {to}", quote(input))
        })
    }
}

/// A vector, as `s0 + 3 s2`.
fn sum(terms: impl Iterator<Item = (usize, u32)>) -> String {
    let term = |(state, weight)| {
        if weight == 1 { format!("s{state}") } else { format!("{weight} s{state}") }
    };
    Some(terms.map(term).join(" + ")).filter(|sum| !sum.is_empty()).unwrap_or("0".into())
}
