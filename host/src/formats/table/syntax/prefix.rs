//! What a logger puts before each message: a time, a level and a source.

use std::ops::Range;

use crate::formats::table::Kind;
use crate::formats::table::cell::stamp::{self, Stamp};
use crate::formats::table::cell::words;

/// The names of the columns that a prefix makes.
pub(crate) const TIME: &str = "log time";
pub(crate) const SOURCE: &str = "log source";
/// What may stand between two items of a prefix.
const GAPS: [char; 7] = [' ', '\t', ':', '|', '>', ',', ';'];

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
        Self::after("", line.trim_start())
    }

    /// The same for what follows a `time`.
    fn after(time: &'a str, message: &'a str) -> Self {
        let mut line = Self { time, source: "", message };
        while let Some(rest) = line.take_item() {
            line.message = skip_gap(rest);
        }
        line
    }

    /// Also takes off a source that stands before the time, as in `COM3 12:00:01 21.5,40`, or that
    /// ends in a colon, as in `main: 21.5,40`. In a line of named values, either may be a name.
    pub(crate) fn with_source(line: &'a str) -> Self {
        let line = Self::new(line);
        let line = line.behind_words().unwrap_or(line);
        match line.message.rsplit_once(": ") {
            Some((source, message)) => Self { source, message, ..line },
            None => line,
        }
    }

    /// The line, if its time has only words before it.
    fn behind_words(self) -> Option<Self> {
        let (words, line) = Self::at_first_stamp(self.message).filter(|_| self.time.is_empty())?;
        let has_reading = words.split(GAPS).any(|word| is_count(word.trim_start_matches('-')));
        let source = if line.source.is_empty() { words } else { line.source };
        (!has_reading).then_some(Self { source, ..line })
    }

    fn at_first_stamp(text: &'a str) -> Option<(&'a str, Self)> {
        let first_cell = text.split([',', ';', '\t', '=']).next()?;
        first_cell.match_indices(':').find_map(|(colon, _)| Self::at_stamp(text, colon))
    }

    /// If this `colon` is the first of a time stamp: the words before that, and the line from there.
    pub(crate) fn at_stamp(text: &'a str, colon: usize) -> Option<(&'a str, Self)> {
        let Range { start, end } = stamp::around(text, colon)?;
        let words = text[..start].trim_end_matches(['[', '(', '<']).trim_end_matches(GAPS);
        let rest = skip_gap(text[end..].trim_start_matches([']', ')']));
        Some((words, Self::after(&text[start..end], rest)))
    }

    /// Notes the item that the message starts with, and returns what follows it.
    fn take_item(&mut self) -> Option<&'a str> {
        let text = self.message;
        if let Some((inner, rest)) = bracketed(text) {
            self.note_bracketed(inner);
            return Some(rest);
        }
        // Python prints the bytes from a serial port as `b'21.5\r\n'`. Their end passes for a unit.
        if let Some(rest) = text.strip_prefix("b'") {
            return Some(rest);
        }
        if let Some((_, rest)) = Stamp::leading(text) {
            self.note_time(&text[..text.len() - rest.len()]);
            return Some(rest);
        }
        if let Some((place, rest)) = self.place_in_code() {
            self.note_source(place);
            return Some(rest);
        }
        let (word, rest) = first_word(text);
        // A terminal has a prompt, as `00>` is in SEGGER's viewer.
        if word.ends_with('>') && rest.starts_with(' ') {
            return Some(rest);
        }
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

    /// The file or the module that the message starts with, and what follows its line number:
    /// `main.c:42: `, `app:loop:42 - `, `app::env: `. A process's number may come between it and the time.
    fn place_in_code(&self) -> Option<(&'a str, &'a str)> {
        let is_skipped = |c: char| !self.time.is_empty() && (c == ' ' || c.is_ascii_digit());
        let text = self.message.trim_start_matches(is_skipped);
        let (word, rest) = text.split_at(ahead(text).find(' ')?);
        let bare = word.strip_suffix([':', ']']).or(rest.starts_with(" - ").then_some(word))?;
        let (place, line) = bare.rsplit_once(':')?;
        let is_numbered = is_count(line) && (words::is_source_file(place) || place.contains(':'));
        let is_name = word.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !word.contains([',', ';', '=']);
        let place = if is_numbered { place } else { bare };
        (is_name && (is_numbered || bare.contains("::"))).then_some((place, rest))
    }

    fn note_bracketed(&mut self, inner: &'a str) {
        if is_count(inner.trim_end_matches(['m', 'u', 's', ' '])) || Stamp::of(inner).is_some() {
            self.note_time(inner);
        } else if let Some((words, line)) = Self::at_first_stamp(inner) {
            // Rust's `env_logger` has all in one pair: `[2024-01-31T12:00:01Z INFO app]`.
            self.note_time(line.time);
            [words, line.message].into_iter().for_each(|words| self.note_source(words));
        } else {
            self.note_source(inner);
        }
    }

    fn note_source(&mut self, words: &'a str) {
        if words.len() > 1 && !words::is_log_level(words) {
            self.source = words;
        }
    }

    fn note_time(&mut self, time: &'a str) {
        if is_better_time(time, self.time) {
            self.time = time;
        }
    }
}

/// A line's first time counts. But a number before a stamp may be a process's, or syslog's `<14>`.
pub(crate) fn is_better_time(later: &str, first: &str) -> bool {
    first.is_empty() || is_count(first) && later.contains(':')
}

/// As much of a text as is looked at without being used up. With no bound, a long line that has no
/// spaces would take quadratic time.
pub(crate) fn ahead(text: &str) -> &str {
    &text[..text.floor_char_boundary(256)]
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', '\t', ':']).unwrap_or(text.len()))
}

/// Whether what follows a word makes it the name of one number, as in `error: 0.5`.
fn names_number(rest: &str) -> bool {
    let value = ahead(rest).trim_start().strip_prefix([':', '=']).map(str::trim_start);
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
    let (open, close) = match text.as_bytes().first()? {
        b'[' => ('[', ']'),
        b'(' => ('(', ')'),
        b'<' => ('<', '>'),
        _ => return None,
    };
    // Stopping at the next opening keeps a line that is full of them from taking quadratic time.
    let (inner, rest) = text[1..].split_at(text[1..].find([open, close])?);
    let rest = rest.strip_prefix(close)?;
    // `[temp: 21]` has a reading, but ESPHome's `[sensor:094]` the number of a line.
    let has_reading = inner.contains(['{', '='])
        || inner.split_once(':').is_some_and(|(name, value)| {
            name.starts_with(char::is_alphabetic)
                && Kind::of(value.trim()) == Kind::Number
                && value.contains([' ', '.'])
        });
    let is_prefix = !rest.trim().is_empty() && !rest.starts_with(',') && !has_reading;
    is_prefix.then(|| (inner.trim(), rest))
}

/// Passes over the spaces and marks between two items. A minus sign stays with its number.
fn skip_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(GAPS);
        match ["->", "- ", "=>"].iter().find_map(|mark| text.strip_prefix(mark)) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}
