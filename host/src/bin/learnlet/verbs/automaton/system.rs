//! The `automaton` verb: running systems.

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {}

impl Options {
    /// Whether these options name the source.
    pub fn is_given(&self) -> bool {
        false
    }
}
