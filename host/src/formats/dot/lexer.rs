//! From text to tokens.

use std::borrow::Cow;
use std::fmt;

use super::{Error, Position};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A bare name, a number or a keyword.
    Word(&'a str),
    /// A string. Of its escapes, only `\"` and continued lines are resolved.
    Quoted(Cow<'a, str>),
    /// What stands between `<` and its `>`.
    Html(&'a str),
    /// Punctuation, or an arrow.
    Sign(&'a str),
    End,
}

impl<'a> Token<'a> {
    pub(super) fn is_keyword(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    #[inline]
    pub(super) fn is_sign(&self, sign: &str) -> bool {
        matches!(self, Self::Sign(found) if *found == sign)
    }

    /// The text of a name or a value, however it is spelled.
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Word(text) | Self::Html(text) => Some(text),
            Self::Quoted(text) => Some(text),
            Self::Sign(_) | Self::End => None,
        }
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Sign(text) => write!(f, "`{text:.40}`"),
            Self::Quoted(_) | Self::Html(_) => f.write_str("a string"),
            Self::End => f.write_str("the end of the text"),
        }
    }
}

pub(super) struct Lexer<'a> {
    rest: &'a str,
    position: Position,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, position: Position { line: 1, column: 1 } }
    }

    pub(super) fn next(&mut self) -> Result<(Position, Token<'a>), Error> {
        self.skip_blanks()?;
        let position = self.position;
        let token = match self.rest.as_bytes() {
            [] => Token::End,
            [b'-', b'>' | b'-', ..] => Token::Sign(self.take(2)),
            [b'{' | b'}' | b'[' | b']' | b'=' | b';' | b',' | b':', ..] => {
                Token::Sign(self.take(1))
            }
            [b'"', ..] => Token::Quoted(self.strings()?),
            [b'<', ..] => Token::Html(self.html()?),
            &[first, ref others @ ..] if is_in_word(first) || first == b'-' => {
                Token::Word(self.take(1 + others.iter().take_while(|&&b| is_in_word(b)).count()))
            }
            &[other, ..] => {
                let other = char::from(other);
                return Err(position.error(format_args!("{other:?} must stand within quotes")));
            }
        };
        Ok((position, token))
    }

    #[inline]
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        let Position { line, column } = &mut self.position;
        for byte in taken.bytes() {
            if byte == b'\n' {
                (*line, *column) = (line.wrapping_add(1), 1);
            } else {
                // A character has one byte that continues no other.
                *column = column.wrapping_add(u32::from(byte & 0xC0 != 0x80));
            }
        }
        taken
    }

    fn skip_blanks(&mut self) -> Result<(), Error> {
        loop {
            let length = match self.rest.as_bytes() {
                [b' ' | b'\t'..=b'\r', ..] => 1,
                [0x80..=0xFF, ..] if self.rest.starts_with(char::is_whitespace) => {
                    self.rest.len() - self.rest.trim_start().len()
                }
                [b'#', ..] | [b'/', b'/', ..] => {
                    self.rest.find(['\n', '\r']).unwrap_or(self.rest.len())
                }
                [b'/', b'*', ..] => {
                    let end = self.rest[2..].find("*/");
                    4 + end.ok_or_else(|| self.position.error("this comment never ends"))?
                }
                _ => return Ok(()),
            };
            self.take(length);
        }
    }

    /// A string, with those that `+` joins to it.
    fn strings(&mut self) -> Result<Cow<'a, str>, Error> {
        let mut text = self.string()?;
        loop {
            self.skip_blanks()?;
            if !self.rest.starts_with('+') {
                return Ok(text);
            }
            self.take(1);
            self.skip_blanks()?;
            if !self.rest.starts_with('"') {
                return Err(self.position.error("expected a string after `+`"));
            }
            text.to_mut().push_str(&self.string()?);
        }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Error> {
        let start = self.position;
        self.take(1);
        let mut text = Cow::Borrowed("");
        loop {
            let stop = self.rest.bytes().position(|byte| matches!(byte, b'"' | b'\\'));
            text += self.take(stop.ok_or_else(|| start.error("this string never ends"))?);
            // A backslash protects the next one, so that a string may end in `\\`.
            let (dropped, kept) = match self.rest.as_bytes() {
                [b'"', ..] => {
                    self.take(1);
                    return Ok(text);
                }
                [_, b'"', ..] => (1, 1),
                [_, b'\\', ..] => (0, 2),
                [_, b'\n', ..] => (2, 0),
                [_, b'\r', b'\n', ..] => (3, 0),
                _ => (0, 1),
            };
            self.take(dropped);
            text += self.take(kept);
        }
    }

    fn html(&mut self) -> Result<&'a str, Error> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        let end = end.ok_or_else(|| self.position.error("this HTML label never ends"))?;
        Ok(&self.take(end + 1)[1..end])
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..)
}
