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

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use itertools::Itertools;

use crate::automata::{Alphabet, Symbol, Word};
use crate::formats::file;
use crate::formats::lines::{self, Joiner};
use crate::formats::names::{
    EMPTY_TRACE, Names, in_quotes, is_empty_trace, quote, quoted, separates,
};

/// The length of the longest line that is read, in bytes.
const MAX_LINE_BYTES: usize = 64 << 20;

/// The lines of a file that are not blank.
pub(crate) struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    name: String,
    joiner: Joiner,
    /// The whole lines that have arrived, and where the first unused one starts.
    whole: Vec<u8>,
    start: usize,
    number: u64,
    blank: u64,
    /// What a blank line consists of, as a spreadsheet's empty row does.
    filler: Vec<u8>,
    comments: bool,
    keeps_colours: bool,
    traces: u64,
    /// If the lines were gathered from a table: the first row of each, its id, and what was left out.
    origins: Vec<(u64, String)>,
    notes: Vec<String>,
}

impl<'a> Lines<'a> {
    /// Lines that begin with `#` are skipped, and so are those of separators alone, unless the
    /// names of the `inputs` need them. Messages call the text `name`.
    pub(crate) fn new(text: Box<dyn Read + Send + 'a>, name: String, inputs: &Alphabet) -> Self {
        let is_filler = |&byte: &u8| !inputs.names().any(|name| name.as_bytes() == [byte]);
        let input = BufReader::with_capacity(1 << 16, text);
        Self {
            input,
            name,
            joiner: Joiner::default(),
            whole: Vec::new(),
            start: 0,
            number: 0,
            blank: 0,
            filler: b" \t,;".iter().copied().filter(is_filler).collect(),
            comments: !inputs.names().any(|name| name.starts_with('#')),
            keeps_colours: false,
            traces: 0,
            origins: Vec::new(),
            notes: Vec::new(),
        }
        .with_colours_of(inputs)
    }

    /// Colour codes are dropped, unless some of these `names` have them too.
    pub(crate) fn with_colours_of(mut self, names: &Alphabet) -> Self {
        self.keeps_colours |= names.names().any(|name| name.as_bytes().contains(&lines::ESCAPE));
        self
    }

    /// Says which line of a table each of these started on, with its id, and what to note of the table.
    pub(crate) fn gathered(self, origins: Vec<(u64, String)>, notes: Vec<String>) -> Self {
        Self { origins, notes, ..self }
    }

    /// Where the line of this number is in the file, and its id if it has one.
    pub(crate) fn origin(&self, number: u64) -> (u64, Option<&str>) {
        self.origins.get(number as usize - 1).map_or((number, None), |(line, id)| (*line, Some(id)))
    }

    /// The next line, with its number and without its ending.
    pub(crate) fn next_line(&mut self) -> Result<Option<(u64, &str)>, file::Error> {
        while let Some(place) = self.read_line().map_err(|cause| self.error(cause))? {
            let line = &self.whole[place.clone()];
            if line.iter().all(|byte| self.filler.contains(byte)) {
                self.blank += 1;
            } else if !(self.comments && line.starts_with(b"#")) {
                self.traces += 1;
                let text = str::from_utf8(&self.whole[place]);
                let text =
                    text.map_err(|_| self.error("this is not UTF-8; save the file as that"))?;
                return Ok(Some((self.number, text)));
            }
        }
        Ok(None)
    }

    /// The place of the next line in `whole`.
    fn read_line(&mut self) -> io::Result<Option<Range<usize>>> {
        self.number += 1;
        while self.start == self.whole.len() {
            self.whole.clear();
            self.start = 0;
            let read = self.input.fill_buf()?;
            let (length, piece) =
                (read.len(), if read.is_empty() { self.joiner.last_piece() } else { read });
            if piece.is_empty() {
                return Ok(None);
            } else if self.joiner.partial.len() + lines::first_end(piece) > MAX_LINE_BYTES {
                return Err(io::Error::other(format!("it is over {} MiB", MAX_LINE_BYTES >> 20)));
            }
            self.joiner.push(piece, &mut self.whole);
            self.input.consume(length);
            if !self.keeps_colours {
                lines::remove_colours(&mut self.whole);
            }
        }
        let line = self.start..self.start + lines::first_end(&self.whole[self.start..]);
        self.start = line.end + 1;
        Ok(Some(line))
    }

    /// Whether the next line may have to be waited for, as on a pipe.
    pub(crate) fn may_wait(&self) -> bool {
        self.whole[self.start..].trim_ascii_start().is_empty()
    }

    /// What to tell the user at the end, such as of blank lines or a file without a trace.
    pub(crate) fn notes(self) -> Vec<String> {
        let lines = if self.blank == 1 { "line" } else { "lines" };
        let note = || format!("skipped {} blank {lines}; the empty trace is written ε", self.blank);
        let empty = || (self.traces == 0).then(|| "there is no trace".into());
        let own = (self.blank > 0).then(note).or_else(empty);
        self.notes.into_iter().chain(own).collect()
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
    names: Names<'a>,
    all_letters: bool,
}

impl<'a> Syntax<'a> {
    /// The syntax for words over `alphabet`.
    pub fn new(alphabet: &'a Alphabet) -> Self {
        Self {
            alphabet,
            names: Names::new(alphabet, |name| name.trim_matches(separates).contains(separates)),
            all_letters: alphabet.names().all(|name| name.chars().count() == 1),
        }
    }

    /// The word on a line.
    pub fn parse(&self, line: &str) -> Result<Word, UnknownInput> {
        let mut word = Word::new();
        self.parse_into(line, &mut word).map(|()| word)
    }

    /// As [`parse`](Self::parse), into a word that is used again.
    pub(crate) fn parse_into(&self, line: &str, word: &mut Word) -> Result<(), UnknownInput> {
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
                push(&self.names.take(&mut rest, separates))?;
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
            let begins_another = self.names.punctuated.iter().any(|other| {
                other.strip_prefix(name).is_some_and(|rest| rest.starts_with(separates))
            });
            if begins_another { in_quotes(name).into() } else { quote(name) }
        });
        names.join(separator.unwrap_or("\u{a0}"))
    }
}

fn letters(text: &str) -> impl Iterator<Item = &str> {
    text.matches(|letter| !separates(letter))
}
