//! A known target, as the weights to learn.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use learnlet::automata::Alphabet;
use learnlet::automata::weighted::{self, Automaton, Representation, SatDnf};
use learnlet::field::{Field, Vectorized};
use learnlet::formats::file;
use learnlet::formats::weighted::{dot, text};

use super::Options;
use crate::verbs::automaton::target::{Source, Target};

/// The function to learn.
pub struct Goal {
    pub automaton: Automaton,
    pub alphabet: Alphabet,
    /// What the target is, and so which construction made the automaton.
    pub class: String,
    /// What the symbols of a word are the values of.
    pub variables: Vec<String>,
}

impl Goal {
    pub fn of(options: &Options, target: &Target, max_states: usize) -> Result<Self> {
        let field = options.prime.unwrap_or(Vectorized::BINARY);
        if let Some(path) = &options.formula {
            let (formula, variables) = parse(path, text::formula)?;
            let class = formula.overlap().map_or("DNF".into(), |k| format!("Sat-{k}-DNF"));
            return Self::boolean(&formula, field, class, variables);
        }
        if let Some(path) = &options.tree {
            let (tree, variables) = parse(path, text::tree)?;
            return Self::boolean(tree.formula(), field, "decision tree".into(), variables);
        }
        let (automaton, alphabet, class) = match &target.source {
            Source::Diagram(graph, path) if target.is_weighted() => {
                ensure!(
                    target.inputs.is_none(),
                    "a weighted target names its own inputs: leave out --inputs"
                );
                let (sparse, alphabet) = dot::read(graph).map_err(|error| error.in_file(path))?;
                let automaton = sparse.minimized()?;
                ensure!(
                    options.prime.is_none_or(|field| field == automaton.field()),
                    "the weights of {} are modulo {}: leave out --prime",
                    file::name(path),
                    automaton.field().prime().get()
                );
                (automaton, alphabet, "weighted automaton".into())
            }
            _ => {
                let (acceptor, alphabet) = target.acceptor()?;
                let (automaton, route) =
                    weighted::language(&acceptor.to_nfa(max_states)?, field, max_states)?;
                (automaton, alphabet, format!("{route} NFA"))
            }
        };
        Ok(Self { automaton, alphabet, class, variables: Vec::new() })
    }

    fn boolean(
        formula: &SatDnf,
        field: Vectorized,
        class: String,
        variables: Vec<String>,
    ) -> Result<Self> {
        Ok(Self {
            automaton: formula.automaton(field)?,
            alphabet: Alphabet::numbered(2),
            class,
            variables,
        })
    }
}

fn parse<T>(path: &Path, parse: fn(&str) -> Result<T, text::Error>) -> Result<T> {
    parse(&file::read_text(path, text::MAX_BYTES)?).with_context(|| file::name(path))
}
