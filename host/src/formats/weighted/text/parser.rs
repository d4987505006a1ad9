//! What the two grammars share: a cursor in the tokens, and the variables.

use std::fmt::Display;

use indexmap::IndexSet;

use super::Error;
use super::tokens::{Kind, Token, tokens};
use crate::automata::weighted::MAX_VARIABLES;

pub(super) struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    names: IndexSet<String>,
    /// Whether `names` is complete from the start.
    closed: bool,
}

impl<'a> Parser<'a> {
    /// Reads the line of variables, if there is one.
    pub(super) fn new(text: &'a str) -> Result<Self, Error> {
        let mut parser =
            Self { tokens: tokens(text), at: 0, names: IndexSet::new(), closed: false };
        if let [first, colon, ..] = parser.tokens[..]
            && first.text.eq_ignore_ascii_case("variables")
            && colon.kind == Kind::Else
        {
            parser.at = 2;
            while parser.next().line == first.line && parser.next().kind != Kind::End {
                if parser.names.contains(parser.next().text) {
                    return Err(
                        parser.error(format_args!("`{}` is listed twice", parser.next().text))
                    );
                }
                parser.variable("a variable")?;
                parser.takes(Kind::Comma);
            }
            parser.closed = true;
        } else {
            parser.number_variables()?;
        }
        Ok(parser)
    }

    pub(super) fn variables(&self) -> usize {
        self.names.len()
    }

    pub(super) fn into_names(self) -> Vec<String> {
        self.names.into_iter().collect()
    }

    /// Passes the next token, if it is of this kind.
    pub(super) fn takes(&mut self, kind: Kind) -> bool {
        let found = self.next().kind == kind;
        self.at += usize::from(found && kind != Kind::End);
        found
    }

    pub(super) fn expect(&mut self, kind: Kind, wanted: &str) -> Result<(), Error> {
        if self.takes(kind) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    pub(super) fn constant(&mut self) -> Option<bool> {
        [false, true].into_iter().find(|&value| self.takes(Kind::Constant(value)))
    }

    /// Passes a name, and returns its variable's number.
    pub(super) fn variable(&mut self, wanted: &str) -> Result<usize, Error> {
        let Token { kind: Kind::Name, text, .. } = self.next() else {
            return Err(self.unexpected(wanted));
        };
        let number = match self.names.get_index_of(text) {
            Some(number) => number,
            None if self.closed => {
                return Err(self.error(format_args!("`{text}` is not in the line of variables")));
            }
            None if self.names.len() == MAX_VARIABLES => return Err(self.too_many()),
            None => self.names.insert_full(text.into()).0,
        };
        self.at += 1;
        Ok(number)
    }

    /// The error for something wrong at the next token.
    pub(super) fn error(&self, cause: impl Display) -> Error {
        let Token { line, column, .. } = self.next();
        crate::formats::Position { line: line as u32, column: column as u32 }.error(cause)
    }

    /// If all names are one stem and a number, lists them from 1, or 0 if it occurs, to the highest.
    fn number_variables(&mut self) -> Result<(), Error> {
        let names = self.tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Name);
        let numbered = names.map(|(at, token)| {
            let stem = token.text.trim_end_matches(|digit: char| digit.is_ascii_digit());
            let digits = &token.text[stem.len()..];
            let number = digits.parse::<usize>().ok().filter(|number| number.to_string() == digits);
            Some((stem, number?, at))
        });
        let Some(all) = numbered.collect::<Option<Vec<_>>>() else { return Ok(()) };
        let (Some(&(stem, lowest, _)), Some(&(last_stem, highest, at))) =
            (all.iter().min(), all.iter().max())
        else {
            return Ok(());
        };
        if stem == last_stem {
            if highest - lowest.min(1) >= MAX_VARIABLES {
                self.at = at;
                return Err(self.too_many());
            }
            self.names =
                (lowest.min(1)..=highest).map(|number| format!("{stem}{number}")).collect();
        }
        Ok(())
    }

    fn next(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    fn too_many(&self) -> Error {
        self.error(format_args!("there are over {MAX_VARIABLES} variables"))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        match self.next() {
            Token { kind: Kind::End, .. } => {
                self.error(format_args!("expected {wanted}, but the text ends"))
            }
            Token { text, .. } => self.error(format_args!("expected {wanted}, but found {text:?}")),
        }
    }
}
