//! The `diff` verb.

mod load;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use learnlet::automata::transducer::Transducer;
use learnlet::automata::weighted::{self, Edge, Representation, Sparse};
use learnlet::automata::{Acceptor, Afa, Alphabet, Formula, MAX_STATES, StateId, Symbol};
use learnlet::formats::automata::traces::quote;
use learnlet::formats::file;
use serde::Serialize;

use super::Outcome;
use crate::console::Console;
use load::{Automaton, load};

/// Find the shortest inputs on which two automata differ; exit with 1 if there are any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  learnlet diff intended.dot release.model")]
pub struct Args {
    /// A saved automaton or a DOT file; `-` is standard input
    a: PathBuf,
    /// Another, of a comparable kind
    b: PathBuf,
    /// Show up to this many differences between Mealy or Moore machines
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
}

#[derive(Serialize)]
struct Report {
    a: String,
    b: String,
    equivalent: bool,
    differences: Vec<Difference>,
    /// The inputs that only one machine has. The comparison leaves them out.
    only_in_a: Vec<String>,
    only_in_b: Vec<String>,
}

#[derive(Serialize)]
struct Difference {
    inputs: Vec<String>,
    /// What each says after the last input.
    a: String,
    b: String,
}

impl Difference {
    fn new(word: &[Symbol], inputs: &Alphabet, [a, b]: [String; 2]) -> Self {
        Self { inputs: word.iter().map(|&input| inputs.name(input).into()).collect(), a, b }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    ensure!([&args.a, &args.b] != [Path::new("-"); 2], "only one of the two can be standard input");
    let [a, b] = [&args.a, &args.b].map(|path| file::name(path));
    let (mut only_in_a, mut only_in_b) = Default::default();
    let differences = match (load(&args.a)?, load(&args.b)?) {
        (Automaton::Transducer(a), Automaton::Transducer(b)) => {
            (only_in_a, only_in_b) = (only_in(&a.inputs, &b.inputs), only_in(&b.inputs, &a.inputs));
            between_transducers(&a, &b, args.count.into())?
        }
        (Automaton::Acceptor(a, of_a), Automaton::Acceptor(b, of_b)) => {
            between_acceptors([(a, of_a), (b, of_b)])?
        }
        (Automaton::Weighted(a, of_a), Automaton::Weighted(b, of_b)) => {
            between_weights([(a, of_a), (b, of_b)])?
        }
        (Automaton::Weighted(a, of_a), Automaton::Acceptor(b, of_b)) => {
            let b = as_weights(&b, &a)?;
            between_weights([(a, of_a), (b, of_b)])?
        }
        (Automaton::Acceptor(a, of_a), Automaton::Weighted(b, of_b)) => {
            between_weights([(as_weights(&a, &b)?, of_a), (b, of_b)])?
        }
        (one, other) => bail!("{a} is {one} and {b} is {other}, so they cannot be compared"),
    };
    let equivalent =
        differences.is_empty() && Vec::is_empty(&only_in_a) && Vec::is_empty(&only_in_b);
    console.print(&Report { a, b, equivalent, differences, only_in_a, only_in_b })?;
    Ok(if equivalent { Outcome::Done } else { Outcome::Rejected })
}

fn only_in(mine: &Alphabet, theirs: &Alphabet) -> Vec<String> {
    mine.names().filter(|name| theirs.symbol(name).is_none()).map_into().collect()
}

fn between_transducers(a: &Transducer, b: &Transducer, most: usize) -> Result<Vec<Difference>> {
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
fn between_acceptors(both: [(Acceptor, Alphabet); 2]) -> Result<Vec<Difference>> {
    let inputs = Alphabet::new(both.iter().flat_map(|(_, inputs)| inputs.names()))?;
    let [a, b] = both.map(|(automaton, own)| {
        if own == inputs {
            return automaton;
        }
        let afa = automaton.to_afa();
        let transition = |state, input| match own.symbol(inputs.name(input)) {
            Some(input) => afa.transition(state, input),
            None => Formula::any([]),
        };
        let accepting = |state| afa.is_accepting(state);
        Afa::from_fn(inputs.len(), afa.states(), afa.initial(), accepting, transition).into()
    });
    let said = |word: &[Symbol]| {
        [&a, &b].map(|one| if one.accepts(word) { "accepts" } else { "rejects" }.into())
    };
    let word = a.difference(&b, MAX_STATES)?;
    Ok(word.iter().map(|word| Difference::new(word, &inputs, said(word))).collect())
}

/// The weight 1 for each accepted word, in the field of `other`.
fn as_weights(acceptor: &Acceptor, other: &weighted::Automaton) -> Result<weighted::Automaton> {
    Ok(weighted::language(&acceptor.to_nfa(MAX_STATES)?, other.field(), MAX_STATES)?.0)
}

/// A word with a letter that an automaton lacks has the weight 0.
fn between_weights(both: [(weighted::Automaton, Alphabet); 2]) -> Result<Vec<Difference>> {
    let inputs = Alphabet::new(both.iter().flat_map(|(_, inputs)| inputs.names()))?;
    let [a, b] = both.map(|(automaton, own)| {
        if own == inputs {
            return Ok(automaton);
        }
        let sparse = Sparse::flattening(&automaton);
        let rename =
            |edge: &Edge| Some(Edge { symbol: inputs.symbol(own.name(edge.symbol))?, ..*edge });
        let edges = sparse.edges().iter().filter_map(rename).collect();
        Sparse::new(automaton.field(), inputs.len(), sparse.ends().to_vec(), edges)?.minimized()
    });
    let (a, b) = (a?, b?);
    let said = |word: &[Symbol]| [&a, &b].map(|one| format!("weight {}", one.weight(word)));
    let word = weighted::witness(&a, &b)?;
    Ok(word.iter().map(|word| Difference::new(word, &inputs, said(word))).collect())
}
