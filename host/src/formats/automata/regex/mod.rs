//! Regular expressions, in the syntax of the `regex` crate, as NFAs.
//!
//! ```
//! use learnlet::formats::automata::{regex, traces};
//!
//! let (nfa, alphabet) = regex::parse("(a|b)*abb", None)?;
//! assert!(alphabet.names().eq(["a", "b"]));
//! assert!(nfa.accepts(&traces::Syntax::new(&alphabet).parse("babb")?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod letters;
mod positions;

use std::fmt::Display;

use regex_syntax::ast::{self, Span};
use regex_syntax::hir::translate::Translator;

use crate::automata::{Alphabet, Limit, Nfa};

/// The most letters that an expression may have once its repetitions are written out.
pub const MAX_POSITIONS: usize = 100_000;
/// The most transitions that its NFA may have, or room for.
pub const MAX_TRANSITIONS: usize = 10_000_000;

/// Why an expression gives no automaton.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The expression is malformed, or does not suit the alphabet.
    #[error("at character {character} of the expression: {cause}")]
    At {
        /// Where, counted from 1.
        character: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A given input is no letter.
    #[error("the input {0:?} is not one character, as those of an expression are")]
    LongInput(String),
    /// The automaton would be too large.
    #[error("the expression is too large: {0}")]
    Limit(Limit),
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Error {
    fn at(pattern: &str, span: &Span, cause: impl Display) -> Self {
        let character = pattern[..span.start.offset].chars().count() + 1;
        Self::At { character, cause: cause.to_string() }
    }
}

/// The NFA for the words that `pattern` matches from end to end, and their alphabet: `inputs`, or
/// else the letters that the pattern names, in order.
///
/// It is Glushkov's automaton, with a start and one state for each letter or class of the
/// expression, so it is unambiguous if the expression is.
pub fn parse(pattern: &str, inputs: Option<&Alphabet>) -> Result<(Nfa, Alphabet), Error> {
    let syntax = ast::parse::Parser::new().parse(pattern);
    let syntax = syntax.map_err(|error| Error::at(pattern, error.span(), error.kind()))?;
    let meaning = Translator::new().translate(pattern, &syntax);
    let meaning = meaning.map_err(|error| Error::at(pattern, error.span(), error.kind()))?;
    let letters = letters::of(pattern, &syntax, inputs)?;
    let alphabet = Alphabet::new(letters.iter().map(char::to_string))?;
    Ok((positions::automaton(&meaning, &letters)?, alphabet))
}
