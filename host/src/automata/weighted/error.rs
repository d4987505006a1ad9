//! Why an automaton cannot be built.

use learnlet_core::storage::Full;

use super::{MAX_WIDTH, MAX_WORDS};
use crate::automata::{Limit, Word};

/// Why an automaton cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A layer would have more than [`MAX_WIDTH`] states.
    #[error("the weighted automaton is past the dimension limit of {MAX_WIDTH} states in a layer")]
    TooWide,
    /// The weights would take more than [`MAX_WORDS`] words.
    #[error("the weighted automaton is past the limit of {} MiB of weights", MAX_WORDS >> 18)]
    TooLarge,
    /// A construction on the way met its limit.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// Two automata cannot be combined.
    #[error("the automata differ in their {0}")]
    Mismatch(&'static str),
    /// An NFA is more ambiguous than was claimed.
    #[error("a word of {} symbols has more than {paths} accepting paths", word.len())]
    TooAmbiguous {
        /// How many paths were allowed.
        paths: usize,
        /// A shortest word that has more.
        word: Word,
    },
    /// A state, a symbol or a variable is out of range.
    #[error("there is no {0} number {1}")]
    NoSuch(&'static str, usize),
}

impl From<Full> for Error {
    fn from(Full: Full) -> Self {
        Self::TooLarge
    }
}

impl Error {
    pub(super) fn unless_below(what: &'static str, number: usize, end: usize) -> Result<(), Self> {
        if number < end { Ok(()) } else { Err(Self::NoSuch(what, number)) }
    }
}
