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

use crate::automata::{Alphabet, Nfa};
use crate::formats::Error;

/// The most letters that an expression may have once its repetitions are written out.
pub(crate) const MAX_POSITIONS: usize = 100_000;
/// The most transitions that its NFA may have, or room for.
pub(crate) const MAX_TRANSITIONS: usize = 10_000_000;

fn error_at(pattern: &str, span: &Span, cause: impl Display) -> Error {
    let character = pattern[..span.start.offset].chars().count() + 1;
    Error::Expression { character, cause: cause.to_string() }
}

/// The NFA for the words that `pattern` matches from end to end, and their alphabet: `inputs`, or
/// else the letters that the pattern names, in order.
///
/// It is Glushkov's automaton, with a start and one state for each letter or class of the
/// expression, so it is unambiguous if the expression is.
pub fn parse(pattern: &str, inputs: Option<&Alphabet>) -> Result<(Nfa, Alphabet), Error> {
    let syntax = ast::parse::Parser::new().parse(pattern);
    let syntax = syntax.map_err(|error| error_at(pattern, error.span(), error.kind()))?;
    let meaning = Translator::new().translate(pattern, &syntax);
    let meaning = meaning.map_err(|error| error_at(pattern, error.span(), error.kind()))?;
    let letters = letters::of(pattern, &syntax, inputs)?;
    let alphabet =
        Alphabet::new(letters.iter().map(char::to_string)).map_err(Error::LargeExpression)?;
    Ok((positions::automaton(&meaning, &letters).map_err(Error::LargeExpression)?, alphabet))
}
