//! The `diff` verb.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use learnlet::automata::transducer::Transducer;
use learnlet::automata::{Acceptor, Afa, Alphabet, Formula, MAX_STATES, StateId, Symbol};
use learnlet::formats::automata::traces::quote;
use learnlet::formats::dot::{self, Graph, Style};
use learnlet::formats::model::ModelFile;
use learnlet::formats::{automata as acceptors, file, transducer as transducers};
use learnlet_core::model::{self, Kind};
use serde::Serialize;

use super::Outcome;
use crate::console::Console;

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

enum Automaton {
    Transducer(Transducer),
    Acceptor(Acceptor, Alphabet),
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
        (one, other) => bail!("{a} is {one} and {b} is {other}, so they cannot be compared"),
    };
    let equivalent =
        differences.is_empty() && Vec::is_empty(&only_in_a) && Vec::is_empty(&only_in_b);
    console.print(&Report { a, b, equivalent, differences, only_in_a, only_in_b })?;
    Ok(if equivalent { Outcome::Done } else { Outcome::Rejected })
}

impl fmt::Display for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transducer(_) => Kind::Transducer.fmt(f),
            Self::Acceptor(..) => Kind::Acceptor.fmt(f),
        }
    }
}

/// Reads a saved model or DOT in one pass, since it may come through a pipe.
fn load(path: &Path) -> Result<Automaton> {
    let mut bytes = Vec::new();
    let read = file::open_text(path)?.take(dot::MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| file::Error::read(path, cause))? as u64 > dot::MAX_BYTES {
        bail!(file::Error::TooLarge { name: file::name(path), limit: dot::MAX_BYTES });
    }
    match ModelFile::from_bytes(&bytes) {
        Err(model::Error::NotAModel) => from_text(&bytes),
        stored => stored.map_err(Into::into).and_then(|stored| from_model(&stored)),
    }
    .with_context(|| file::name(path))
}

fn from_model(stored: &ModelFile) -> Result<Automaton> {
    Ok(match stored.kind {
        Kind::Transducer => Automaton::Transducer(transducers::stored::read(stored)?),
        Kind::Acceptor => {
            acceptors::stored::read(stored).map(|(a, inputs)| Automaton::Acceptor(a, inputs))?
        }
        kind => bail!("the model is {kind}, and only automata can be compared"),
    })
}

fn from_text(bytes: &[u8]) -> Result<Automaton> {
    let graph = Graph::parse(str::from_utf8(bytes).context("neither a model nor DOT in UTF-8")?)?;
    Ok(if graph.style() == Style::Acceptor {
        acceptors::dot::read(&graph, None).map(|(a, inputs)| Automaton::Acceptor(a, inputs))?
    } else {
        Automaton::Transducer(transducers::dot::read(&graph, None)?)
    })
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
    let [x, y] = [a.to_dfa(MAX_STATES)?, b.to_dfa(MAX_STATES)?]
        .map(|dfa| Transducer::from_dfa(&dfa, inputs.clone()));
    let word = x.machine.differences(&y.machine, 1)?.pop();
    Ok(word.iter().map(|word| Difference::new(word, &inputs, said(word))).collect())
}
