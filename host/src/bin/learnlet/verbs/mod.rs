//! The verbs. Each parses its arguments, calls the library and prints.

pub mod automaton;
mod check;
mod completions;
mod density;
mod diff;
mod experiment;
mod export;
mod levels;
mod merge;
mod modes;
mod rules;
mod sample;
mod show;
mod table;
mod watch;

use anyhow::Result;

use crate::console::Console;

/// How a verb that met no error ended.
pub enum Outcome {
    Done,
    /// `check` rejected something, or `diff` found a difference.
    Rejected,
}

// Each verb's help is the doc comment of its `Args`.
#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one, for the life of the process")]
pub enum Verb {
    Watch(watch::Args),
    Levels(levels::Args),
    Modes(modes::Args),
    Density(density::Args),
    Rules(rules::Args),
    Automaton(automaton::Args),
    Diff(diff::Args),
    Check(check::Args),
    Merge(merge::Args),
    Show(show::Args),
    Sample(sample::Args),
    Export(export::Args),
    Table(table::Args),
    Experiment(experiment::Args),
    Completions(completions::Args),
}

impl Verb {
    pub fn run(self, console: &Console) -> Result<Outcome> {
        match self {
            Self::Check(args) => return check::run(args, console),
            Self::Diff(args) => return diff::run(args, console),
            Self::Watch(args) => watch::run(args, console),
            Self::Levels(args) => levels::run(args, console),
            Self::Modes(args) => modes::run(args, console),
            Self::Density(args) => density::run(args, console),
            Self::Rules(args) => rules::run(args, console),
            Self::Automaton(args) => automaton::run(args, console),
            Self::Merge(args) => merge::run(args, console),
            Self::Show(args) => show::run(args, console),
            Self::Sample(args) => sample::run(args, console),
            Self::Export(args) => export::run(args, console),
            Self::Table(args) => table::run(args, console),
            Self::Experiment(args) => experiment::run(args, console),
            Self::Completions(args) => completions::run(args, console),
        }
        .map(|()| Outcome::Done)
    }
}
