//! What a logger puts before each message: a time, a level and a source.

use crate::formats::table::cell::stamp::Stamp;
use crate::formats::table::cell::words;

/// The names of the columns that a prefix makes.
pub(crate) const TIME: &str = "log time";
pub(crate) const SOURCE: &str = "log source";

/// Which parts of a log's prefixes make columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Parts {
    pub time: bool,
    pub source: bool,
}

impl Parts {
    /// The parts that most of these prefixes have, each given as its time and its source.
    pub(crate) fn usual<'a>(prefixes: impl Iterator<Item = [&'a str; 2]> + Clone) -> Self {
        let is_usual = |part: usize| {
            2 * prefixes.clone().filter(|it| !it[part].is_empty()).count()
                > prefixes.clone().count()
        };
        Self { time: is_usual(0), source: is_usual(1) }
    }

    /// Those of a time and a source that make cells.
    pub(crate) fn pick<T>(self, [time, source]: [T; 2]) -> impl Iterator<Item = T> {
        self.time.then_some(time).into_iter().chain(self.source.then_some(source))
    }
}

/// A line, taken apart. What it lacks is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prefixed<'a> {
    pub time: &'a str,
    pub source: &'a str,
    pub message: &'a str,
}

impl<'a> Prefixed<'a> {
    /// Takes off time stamps, levels, arrows and whatever stands in brackets.
    pub(crate) fn new(line: &'a str) -> Self {
        let mut line = Self { message: line.trim_start(), ..Self::default() };
        while let Some(rest) = line.take_item() {
            line.message = skip_gap(rest);
        }
        line
    }

    /// Also takes off a source that ends in a colon, as in `main: 21.5,40`. In a line of named
    /// values, that would be a name.
    pub(crate) fn with_source(line: &'a str) -> Self {
        let line = Self::new(line);
        match line.message.rsplit_once(": ") {
            Some((source, message)) => Self { source, message, ..line },
            None => line,
        }
    }

    /// Notes the item that the message starts with, and returns what follows it.
    fn take_item(&mut self) -> Option<&'a str> {
        let text = self.message;
        if let Some((inner, rest)) = bracketed(text) {
            let is_time = is_count(inner.trim_end_matches(['m', 'u', 's', ' ']))
                || Stamp::of(inner).is_some();
            if is_time && self.time.is_empty() {
                self.time = inner;
            } else if !is_time && inner.len() > 1 && !words::is_log_level(inner) {
                self.source = inner;
            }
            return Some(rest);
        }
        // Python prints the bytes from a serial port as `b'21.5\r\n'`. Their end passes for a unit.
        if let Some(rest) = text.strip_prefix("b'") {
            return Some(rest);
        }
        if let Some((_, rest)) = Stamp::leading(text) {
            if self.time.is_empty() {
                self.time = &text[..text.len() - rest.len()];
            }
            return Some(rest);
        }
        let (word, rest) = first_word(text);
        // ESP-IDF has a letter for the level: `I (1234) main: `.
        let is_level = word.len() == 1
            && "EWIDV".contains(word)
            && bracketed(rest.trim_start()).is_some_and(|(inner, _)| is_count(inner))
            || words::is_log_level(word) && !names_number(rest);
        let is_uptime = is_count(word)
            && self.time.is_empty()
            && (rest.starts_with(": ")
                || rest.starts_with(" ->")
                || words::is_log_level(first_word(rest.trim_start()).0));
        if is_uptime {
            self.time = word;
        }
        (is_level || is_uptime).then_some(rest).filter(|rest| !rest.is_empty())
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', '\t', ':']).unwrap_or(text.len()))
}

/// Whether what follows a word makes it the name of one number, as in `error: 0.5`.
fn names_number(rest: &str) -> bool {
    let value = rest.trim_start().strip_prefix([':', '=']).map(str::trim_start);
    value.is_some_and(|value| {
        is_count(value.trim_start_matches('-').split(' ').next().unwrap_or(""))
    })
}

pub(crate) fn is_count(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// What stands in the brackets that a text starts with, and what follows them, if anything does.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let close = match text.as_bytes().first()? {
        b'[' => ']',
        b'(' => ')',
        b'<' => '>',
        _ => return None,
    };
    let (inner, rest) = text[1..].split_once(close)?;
    let is_prefix =
        !rest.trim().is_empty() && !rest.starts_with(',') && !inner.contains(['{', '=']);
    is_prefix.then(|| (inner.trim(), rest))
}

/// Passes over the spaces and marks between two items. A minus sign stays with its number.
fn skip_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', ':', '|', '>', ',', ';']);
        match ["->", "- ", "=>"].iter().find_map(|mark| text.strip_prefix(mark)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
