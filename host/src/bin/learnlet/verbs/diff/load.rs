//! An automaton of any kind, from a saved model or from DOT.

use std::fmt;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use learnlet::automata::transducer::Transducer;
use learnlet::automata::{Acceptor, Alphabet, weighted};
use learnlet::formats::dot::{self, Graph, Style};
use learnlet::formats::model::ModelFile;
use learnlet::formats::{
    automata as acceptors, file, transducer as transducers, weighted as weights,
};
use learnlet_core::model::{self, Kind};

pub enum Automaton {
    Transducer(Transducer),
    Acceptor(Acceptor, Alphabet),
    Weighted(weighted::Automaton, Alphabet),
}

impl fmt::Display for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transducer(_) => Kind::Transducer.fmt(f),
            Self::Acceptor(..) => Kind::Acceptor.fmt(f),
            Self::Weighted(..) => Kind::Weighted.fmt(f),
        }
    }
}

/// Reads a saved model or DOT in one pass, since it may come through a pipe.
pub fn load(path: &Path) -> Result<Automaton> {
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
        Kind::Weighted => {
            weights::stored::read(stored).map(|(a, inputs)| Automaton::Weighted(a, inputs))?
        }
        kind => bail!("the model is {kind}, and only automata can be compared"),
    })
}

fn from_text(bytes: &[u8]) -> Result<Automaton> {
    let graph = Graph::parse(str::from_utf8(bytes).context("neither a model nor DOT in UTF-8")?)?;
    Ok(if weights::dot::is_weighted(&graph) {
        let (sparse, inputs) = weights::dot::read(&graph)?;
        Automaton::Weighted(sparse.minimized()?, inputs)
    } else if graph.style() == Style::Acceptor {
        acceptors::dot::read(&graph, None).map(|(a, inputs)| Automaton::Acceptor(a, inputs))?
    } else {
        Automaton::Transducer(transducers::dot::read(&graph, None)?)
    })
}
