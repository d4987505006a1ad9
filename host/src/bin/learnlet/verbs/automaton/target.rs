//! What the `automaton` verb is to learn.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use learnlet::automata::{Acceptor, Alphabet, Nfa};
use learnlet::formats::automata::{dot, regex};
use learnlet::formats::dot::{Graph, Style};
use learnlet::formats::{file, weighted};

use super::Args;

/// The source that the options name, read once, since it may be standard input.
pub struct Target {
    pub source: Source,
    /// The alphabet of `--inputs`.
    pub inputs: Option<Alphabet>,
    has_outputs: bool,
}

pub enum Source {
    /// `--target`.
    Diagram(Graph, PathBuf),
    /// `--regex`, as its position automaton.
    Expression(Nfa, Alphabet),
    /// A running system.
    System,
    /// A source that only one kind's options know.
    Other,
}

impl Source {
    pub fn diagram(path: &Path) -> Result<Self> {
        Ok(Self::Diagram(Graph::read(path)?, path.into()))
    }
}

impl Target {
    pub fn load(args: &Args) -> Result<Self> {
        let inputs = args.inputs.as_deref().map(alphabet).transpose()?;
        let source = if let Some(path) = &args.target {
            Source::diagram(path)?
        } else if let Some(pattern) = &args.regex {
            let (nfa, alphabet) = regex::parse(pattern, inputs.as_ref())?;
            Source::Expression(nfa, alphabet)
        } else if args.system.is_given() {
            Source::System
        } else {
            Source::Other
        };
        Ok(Self::new(source, inputs))
    }

    pub fn new(source: Source, inputs: Option<Alphabet>) -> Self {
        let has_outputs = match &source {
            Source::Diagram(graph, _) => graph.style() != Style::Acceptor,
            source => matches!(source, Source::System),
        };
        Self { source, inputs, has_outputs }
    }

    /// Whether it has outputs, as a system is taken to.
    pub fn is_transducer(&self) -> bool {
        self.has_outputs
    }

    /// Whether it is the diagram of a weighted automaton.
    pub fn is_weighted(&self) -> bool {
        matches!(&self.source, Source::Diagram(graph, _) if weighted::dot::is_weighted(graph))
    }

    /// The automaton of a diagram or an expression that stands for a language.
    pub fn acceptor(&self) -> Result<(Acceptor, Alphabet)> {
        match &self.source {
            Source::Diagram(_, path) if self.is_weighted() => {
                bail!("{} is a weighted automaton: learn it with --as weighted", file::name(path))
            }
            // With accepting states, the slashes in its labels are taken for parts of names.
            Source::Diagram(graph, path)
                if self.is_transducer() && !graph.nodes.iter().any(|node| node.accepting) =>
            {
                bail!(
                    "{} is a machine with outputs, not a language: learn it with --as mealy or moore, whose learner is lsharp",
                    file::name(path)
                )
            }
            Source::Diagram(graph, path) => {
                Ok(dot::read(graph, self.inputs.as_ref()).map_err(|error| error.in_file(path))?)
            }
            Source::Expression(nfa, alphabet) => Ok((nfa.clone().into(), alphabet.clone())),
            Source::System | Source::Other => bail!("this needs --target or --regex"),
        }
    }
}

/// The alphabet of `--inputs`.
pub fn alphabet(names: &[String]) -> Result<Alphabet> {
    // `a, b` means `a,b`, but a space alone is a letter.
    let names = names.iter().map(|name| if name == " " { name } else { name.trim() });
    ensure!(!names.clone().contains(""), "--inputs has an empty name");
    if let Some(name) = names.clone().duplicates().next() {
        bail!("--inputs names {name:?} twice");
    }
    Ok(Alphabet::new(names)?)
}
