//! Words as text: one trace a line.
//!
//! Inputs are separated by spaces, tabs, commas or semicolons, or by nothing if all are single
//! characters. A name may stand in double quotes, and `ε` alone is the empty trace.
//!
//! ```
//! use learnlet::automata::Alphabet;
//! use learnlet::formats::automata::traces::Syntax;
//!
//! let alphabet = Alphabet::new(["open", "send(1, 2)"])?;
//! let syntax = Syntax::new(&alphabet);
//! let word = syntax.parse(r#"open; send(1, 2); "open""#)?;
//! assert_eq!(syntax.spell(&word), r#"open "send(1, 2)" open"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::{self, BufRead, BufReader, Read};

use itertools::Itertools;

use crate::automata::{Alphabet, Symbol, Word};
use crate::formats::file;

/// The length of the longest line that is read, in bytes.
pub const MAX_LINE_BYTES: usize = 64 << 20;

pub(crate) const EMPTY_TRACE: &str = "ε";

/// The lines of a file that are not blank.
pub(crate) struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    name: String,
    line: Vec<u8>,
    /// Whether the last line ended in a carriage return, which a line feed may yet follow.
    after_return: bool,
    number: u64,
    blank: u64,
    /// What a blank line consists of, as a spreadsheet's empty row does.
    filler: Vec<u8>,
    comments: bool,
    traces: u64,
}

impl<'a> Lines<'a> {
    /// Lines that begin with `#` are skipped, and so are those of separators alone, unless the
    /// names of the `inputs` need them. Messages call the text `name`.
    pub fn new(text: Box<dyn Read + Send + 'a>, name: String, inputs: &Alphabet) -> Self {
        let is_filler = |&byte: &u8| !inputs.names().any(|name| name.as_bytes() == [byte]);
        let input = BufReader::with_capacity(1 << 16, text);
        Self {
            input,
            name,
            line: Vec::new(),
            after_return: false,
            number: 0,
            blank: 0,
            filler: b" \t,;".iter().copied().filter(is_filler).collect(),
            comments: !inputs.names().any(|name| name.starts_with('#')),
            traces: 0,
        }
    }

    /// The next line, with its number and without its ending.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>, file::Error> {
        while self.read_line().map_err(|cause| self.error(cause))? {
            if self.line.iter().all(|byte| self.filler.contains(byte)) {
                self.blank += 1;
            } else if !(self.comments && self.line.starts_with(b"#")) {
                self.traces += 1;
                let text = str::from_utf8(&self.line);
                let text =
                    text.map_err(|_| self.error("this is not UTF-8; save the file as that"))?;
                return Ok(Some((self.number, text)));
            }
        }
        Ok(None)
    }

    /// Reads up to LF, CR or both, and returns whether there was a line.
    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.number += 1;
        if std::mem::take(&mut self.after_return) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        loop {
            let buffer = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            self.line.extend(&buffer[..end.unwrap_or(buffer.len())]);
            if self.line.len() > MAX_LINE_BYTES {
                return Err(io::Error::other(format!("it is over {} MiB", MAX_LINE_BYTES >> 20)));
            }
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() || used == 0 {
                return Ok(end.is_some() || !self.line.is_empty());
            }
        }
    }

    /// Whether the next line may have to be waited for, as on a pipe.
    pub fn may_wait(&self) -> bool {
        memchr::memchr2(b'\n', b'\r', self.input.buffer().trim_ascii_start()).is_none()
    }

    /// What to tell the user at the end, about blank lines or a file without a trace.
    pub fn note(&self) -> Option<String> {
        let lines = if self.blank == 1 { "line" } else { "lines" };
        let note = || format!("skipped {} blank {lines}; the empty trace is written ε", self.blank);
        (self.blank > 0)
            .then(note)
            .or_else(|| (self.traces == 0).then(|| "there is no trace".into()))
    }

    fn error(&self, cause: impl std::fmt::Display) -> file::Error {
        let cause = io::Error::other(format!("line {}: {cause}", self.number));
        file::Error::Read { name: self.name.clone(), cause }
    }
}

/// A trace names something that is not in the alphabet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("step {step}: {name:?} is not an input of the model")]
pub struct UnknownInput {
    /// Its place in the trace, counted from 1.
    pub step: usize,
    /// What it is called.
    pub name: String,
}

/// How the words over one alphabet are read and written.
#[derive(Clone, Debug)]
pub struct Syntax<'a> {
    alphabet: &'a Alphabet,
    /// The names with a separator in them, longest first. They are recognised without quotes too.
    spaced: Vec<&'a str>,
    all_letters: bool,
}

impl<'a> Syntax<'a> {
    /// The syntax for words over `alphabet`.
    pub fn new(alphabet: &'a Alphabet) -> Self {
        let spaced =
            alphabet.names().filter(|name| name.trim_matches(separates).contains(separates));
        Self {
            alphabet,
            spaced: spaced.sorted_by_key(|name| Reverse(name.len())).collect(),
            all_letters: alphabet.names().all(|name| name.chars().count() == 1),
        }
    }

    /// The word on a line.
    pub fn parse(&self, line: &str) -> Result<Word, UnknownInput> {
        let mut word = Word::new();
        self.parse_into(line, &mut word).map(|()| word)
    }

    /// As [`parse`](Self::parse), into a word that is used again.
    pub fn parse_into(&self, line: &str, word: &mut Word) -> Result<(), UnknownInput> {
        word.clear();
        let mut push = |name: &str| {
            let unknown = || UnknownInput { step: word.len() + 1, name: name.into() };
            self.alphabet.symbol(name).ok_or_else(unknown).map(|symbol| word.push(symbol))
        };
        if is_empty_trace(line, |name| self.alphabet.symbol(name).is_some()) {
            return Ok(());
        }
        let mut rest = line;
        while let Some(first) = rest.chars().next() {
            let (letter, after_letter) = rest.split_at(first.len_utf8());
            if let Some((name, after)) = quoted(rest) {
                rest = after;
                match self.alphabet.symbol(&name) {
                    None if name.is_empty() => {}
                    None if self.all_letters => letters(&name).try_for_each(&mut push)?,
                    _ => push(&name)?,
                }
            } else if separates(first) && self.alphabet.symbol(letter).is_none() {
                rest = after_letter;
            } else if self.all_letters || separates(first) {
                rest = after_letter;
                push(letter)?;
            } else {
                let ends_well = |name: &&&str| rest.strip_prefix(**name).is_some_and(at_boundary);
                let spaced = self.spaced.iter().find(ends_well).map(|name| name.len());
                let length = spaced.or_else(|| rest.find(separates)).unwrap_or(rest.len());
                push(&rest[..length])?;
                rest = &rest[length..];
            }
        }
        Ok(())
    }

    /// The line for a word, which [`parse`](Self::parse) reads back.
    pub fn spell(&self, word: &[Symbol]) -> String {
        if word.is_empty() {
            let taken = self.alphabet.symbol(EMPTY_TRACE).is_some();
            return if taken { r#""""# } else { EMPTY_TRACE }.into();
        }
        let separator =
            [" ", ",", ";", "\t"].into_iter().find(|s| self.alphabet.symbol(s).is_none());
        let mut names = word.iter().map(|&symbol| {
            let name = self.alphabet.name(symbol);
            let begins_another = self.spaced.iter().any(|other| {
                other.strip_prefix(name).is_some_and(|rest| rest.starts_with(separates))
            });
            if begins_another { in_quotes(name).into() } else { quote(name) }
        });
        names.join(separator.unwrap_or("\u{a0}"))
    }
}

/// The names on a line, for a reader that knows no alphabet.
pub(crate) fn fields(line: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(separates);
        let (name, after) = quoted(rest).unwrap_or_else(|| {
            let (name, after) = rest.split_at(rest.find(separates).unwrap_or(rest.len()));
            (name.into(), after)
        });
        (!std::mem::replace(&mut rest, after).is_empty()).then_some(name)
    })
}

/// A name as one field of a line: in quotes, if it needs them.
pub fn quote(name: &str) -> Cow<'_, str> {
    let plain =
        !name.is_empty() && !name.contains(|c: char| separates(c) || c == '"' || c.is_control());
    if plain { name.into() } else { in_quotes(name).into() }
}

/// Quotes as CSV does, but line breaks and backslashes are escaped, so that a trace stays one line.
pub(crate) fn in_quotes(name: &str) -> String {
    let escaped = name.replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r");
    format!("\"{}\"", escaped.replace('"', "\"\""))
}

/// The quoted name at the start of `text`, and what follows it.
pub(crate) fn quoted(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut name = String::new();
    loop {
        let character = characters.next()?;
        let unescaped = match (character, characters.clone().next()) {
            ('"', Some('"')) | ('\\', Some('\\')) => character,
            ('\\', Some('n')) => '\n',
            ('\\', Some('r')) => '\r',
            ('"', _) => return Some((name.into(), characters.as_str())),
            _ => {
                name.push(character);
                continue;
            }
        };
        name.push(unescaped);
        characters.next();
    }
}

/// Whether a line holds only a sign for the empty trace, and that is not the name of an input.
pub(crate) fn is_empty_trace(line: &str, is_input: impl Fn(&str) -> bool) -> bool {
    let only = line.trim_matches(separates);
    [EMPTY_TRACE, "λ", r#""""#].contains(&only) && !is_input(only)
}

fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|letter| !separates(letter))
}

pub(crate) fn at_boundary(rest: &str) -> bool {
    rest.chars().next().is_none_or(separates)
}

pub(crate) fn separates(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';')
}
