//! A saved multiplicity automaton.

use std::fmt;

use anyhow::{Context, Result};
use itertools::Itertools;
use learnlet::Generator;
use learnlet::automata::weighted::{Automaton, Representation, Runner, Sampler, Shape, Sparse};
use learnlet::automata::{Alphabet, Symbol};
use learnlet::field::Field;
use learnlet::formats::automata::traces::{self, Syntax};
use learnlet::formats::model::ModelFile;
use learnlet::formats::weighted::{dot, stored};
use serde::Serialize;

use super::traces::check_traces;
use super::{Description, Input, Samples, Saved, Tally};

/// The most edges that `show` lists.
const MAX_LISTED: usize = 1000;

struct Weighted {
    automaton: Automaton,
    alphabet: Alphabet,
}

pub fn open(stored: &ModelFile) -> Result<Box<dyn Saved>> {
    let (automaton, alphabet) = stored::read(stored)?;
    Ok(Box::new(Weighted { automaton, alphabet }))
}

impl Saved for Weighted {
    fn describe(&self) -> Result<Description> {
        let Self { automaton, alphabet } = self;
        let (sparse, shape) = (Sparse::flattening(automaton), automaton.shape());
        let ends = |end: usize| {
            sparse
                .ends()
                .iter()
                .map(|ends| ends[end])
                .enumerate()
                .filter(|end| end.1 != 0)
                .collect()
        };
        let edges =
            sparse.edges().iter().map(|e| (e.from, alphabet.name(e.symbol), e.to, e.weight));
        Description::of(&Report {
            kind: "weighted",
            prime: automaton.field().prime().get(),
            states: automaton.dimension(),
            inputs: alphabet.names().collect(),
            length: (shape != Shape::AnyLength).then(|| shape.last()),
            initial: ends(0),
            finals: ends(1),
            edge_count: edges.len(),
            edges: (edges.len() <= MAX_LISTED).then(|| edges.collect()),
        })
    }

    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()> {
        let syntax = Syntax::new(&self.alphabet);
        let (mut word, mut scratch) = (Vec::new(), vec![0; self.automaton.scratch_words()]);
        let mut runner = Runner::new(&self.automaton, &mut scratch)?;
        check_traces(input, &self.alphabet, tally, |line| {
            match syntax.parse_into(line, &mut word) {
                Err(unknown) => Some(unknown.to_string()),
                Ok(()) => self.fault(&mut runner, &word),
            }
        })
    }

    fn sample(&self, count: u64, generator: &mut Generator) -> Result<Samples> {
        let mut sampler = Sampler::new(&self.automaton)?.context("the model accepts no trace")?;
        let syntax = Syntax::new(&self.alphabet);
        let lines = (0..count).map(|_| sampler.draw(generator).map(|word| syntax.spell(&word)));
        Ok(Samples { header: None, lines: lines.try_collect()? })
    }

    fn dot(&self) -> Result<String> {
        Ok(dot::write(&self.automaton, &self.alphabet).to_string())
    }
}

impl Weighted {
    /// Why a word is rejected, if it is.
    fn fault(&self, runner: &mut Runner<Automaton>, word: &[Symbol]) -> Option<String> {
        let shape = self.automaton.shape();
        if !shape.allows(word.len()) {
            return Some(format!("the trace has {} inputs, not {}", word.len(), shape.last()));
        }
        runner.reset();
        for (step, &symbol) in (1..).zip(word) {
            runner.step(symbol);
            if runner.is_dead() {
                let name = self.alphabet.name(symbol);
                return Some(format!("step {step}: no accepted trace goes on with {name:?}"));
            }
        }
        (!runner.accepts()).then(|| "the trace ends with weight 0".into())
    }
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
        writeln!(f, "inputs   {}", self.inputs.iter().map(|name| traces::quote(name)).join(" "))?;
        writeln!(f, "initial  {}", sum(self.initial.iter().copied()))?;
        writeln!(f, "final    {}", sum(self.finals.iter().copied()))?;
        let Some(edges) = &self.edges else {
            return writeln!(f, "{edge_count} edges, which `export --format dot` lists");
        };
        edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).try_for_each(|edges| {
            let (from, input, ..) = edges[0];
            let to = sum(edges.iter().map(|&(.., to, weight)| (to, weight)));
            writeln!(f, "s{from} on {}: {to}", traces::quote(input))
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
