//! A window of whole lines over a stream.

use std::io::{self, Cursor, ErrorKind, Read};
use std::mem;

use super::syntax::signs::Signs;
use super::{Error, MAX_LINE_BYTES, MAX_REVERSED_BYTES, Problem};
use crate::formats::lines::{self, Joiner};
use crate::formats::stream::Stream;

const CHUNK_BYTES: usize = 1 << 16;

/// What the latest wait for lines has brought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Lines,
    /// No line has come yet, but the stream is live and more may.
    Lull,
    End,
}

/// The whole lines that have arrived. Each ends in `\n`, however it was saved, and has lost its
/// colour codes.
pub(crate) struct Window<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// What messages call the input.
    pub name: String,
    pub text: String,
    /// Where the first unused line starts in `text`, and its number.
    pub start: usize,
    pub line: u64,
    /// What is added to the number for each line: 1, or −1 once the lines are reversed.
    step: i64,
    pub flow: Flow,
    /// Whether used lines stay in `text`, so that they can be read again.
    pub keeps_used: bool,
    /// Whether a line that is too long is an error. Otherwise it reads as a short garbled one.
    pub refuses_long_lines: bool,
    signs: Signs,
    chunk: Box<[u8]>,
    joiner: Joiner,
    /// The lines of the latest chunk, on their way to `text`.
    whole: Vec<u8>,
    is_overlong: bool,
}

impl<'a> Window<'a> {
    pub(crate) fn new(input: Box<dyn Read + Send + 'a>, name: String) -> Self {
        Self {
            input,
            name,
            text: String::new(),
            start: 0,
            line: 1,
            step: 1,
            flow: Flow::Lines,
            keeps_used: false,
            refuses_long_lines: true,
            signs: Signs::default(),
            chunk: vec![0; CHUNK_BYTES].into(),
            joiner: Joiner::default(),
            whole: Vec::new(),
            is_overlong: false,
        }
    }

    /// The unused lines.
    pub(crate) fn rest(&self) -> &str {
        &self.text[self.start..]
    }

    /// Marks the next `bytes`, which hold `lines` lines, as used.
    #[inline]
    pub(crate) fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.line = self.line.wrapping_add_signed(self.step * lines as i64);
    }

    /// If this many of the unused lines show signs that stand apart from their numbers, joins the
    /// two in these and in all later lines.
    pub(crate) fn join_signs(&mut self, lines: usize) {
        self.signs.learn(self.text[self.start..].lines().take(lines));
        self.signs.join(&mut self.text);
    }

    pub(crate) fn error(&self, line: u64, problem: Problem) -> Error {
        Error::new(&self.name, Some(line), problem)
    }

    /// Drops the used lines, and waits for one more, a lull or the end. A reader tells of a lull
    /// by [`ErrorKind::WouldBlock`], and of an end that cuts a line off by
    /// [`ErrorKind::ConnectionAborted`].
    pub(crate) fn extend(&mut self) -> Result<Flow, Error> {
        if !self.keeps_used {
            self.text.drain(..self.start);
            self.start = 0;
        }
        let before = self.text.len();
        while self.text.len() == before && self.flow != Flow::End {
            self.flow = Flow::Lines;
            match self.input.read(&mut self.chunk).map_err(|cause| (cause.kind(), cause)) {
                Ok(length) => self.take(length)?,
                Err((ErrorKind::Interrupted, _)) => {}
                Err((ErrorKind::ConnectionAborted, _)) => self.flow = Flow::End,
                Err((ErrorKind::WouldBlock, _)) => {
                    self.flow = Flow::Lull;
                    break;
                }
                Err((_, cause)) => return Err(Error::read(&self.name, cause)),
            }
        }
        Ok(self.flow)
    }

    /// Reads all the rest, and from then on gives its lines from the last to the first.
    pub(crate) fn reverse(&mut self) -> Result<(), Error> {
        while self.extend()? != Flow::End {
            if self.text.len() > MAX_REVERSED_BYTES {
                return Err(Error::new(&self.name, None, Problem::TooLargeToReverse));
            }
        }
        let reversed: String = self.rest().split_inclusive('\n').rev().collect();
        *self = Self {
            line: (self.line + count(&reversed)).saturating_sub(1),
            step: -1,
            refuses_long_lines: false,
            ..Self::new(Box::new(Cursor::new(reversed)), self.name.clone())
        };
        Ok(())
    }

    fn take(&mut self, length: usize) -> Result<(), Error> {
        let mut new = &self.chunk[..length];
        if length == 0 {
            self.flow = Flow::End;
            new = self.joiner.last_piece();
        }
        let first_end = lines::first_end(new);
        if self.is_overlong || self.joiner.partial.len() + first_end > MAX_LINE_BYTES {
            if self.refuses_long_lines {
                return Err(self.error(self.line + count(self.rest()), Problem::LongLine));
            }
            self.joiner.partial = "\u{FFFD} \u{FFFD}".into();
            new = &new[first_end..];
            self.is_overlong = new.is_empty();
        }
        self.joiner.push(new, &mut self.whole);
        lines::remove_colours(&mut self.whole);
        // A garbled byte on a serial line must cost one cell, not the stream.
        let mut lines = String::from_utf8(mem::take(&mut self.whole))
            .unwrap_or_else(|garbled| String::from_utf8_lossy(garbled.as_bytes()).into_owned());
        make_padding_plain(&mut lines);
        self.signs.join(&mut lines);
        if self.text.is_empty() {
            mem::swap(&mut self.text, &mut lines);
        } else {
            self.text.push_str(&lines);
        }
        lines.clear();
        self.whole = lines.into_bytes();
        Ok(())
    }
}

/// A stream that can be told to end.
pub(crate) struct Until<F> {
    pub stream: Stream,
    pub should_stop: F,
}

impl<F: Fn() -> bool> Read for Until<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.should_stop)() {
            Err(ErrorKind::ConnectionAborted.into())
        } else {
            self.stream.read(buffer)
        }
    }
}

/// The number of line ends in a text.
pub(crate) fn count(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// Web pages and mail pad with non-breaking spaces. One that stands alone may group digits, and stays.
fn make_padding_plain(whole: &mut String) {
    const SPACES: [char; 2] = [' ', '\u{A0}'];
    let (mut lines, mut text) = (whole.as_str(), String::new());
    while let Some(at) = memchr::memmem::find(lines.as_bytes(), "\u{A0}".as_bytes()) {
        let (before, after) = (&lines[..at], lines[at..].trim_start_matches(SPACES));
        let run = &lines[at..lines.len() - after.len()];
        text.push_str(before);
        match run.chars().count() {
            1 if !before.is_empty() && !before.ends_with([' ', '\n']) => text.push_str(run),
            count => text.extend(std::iter::repeat_n(' ', count)),
        }
        lines = after;
    }
    if !text.is_empty() {
        *whole = text + lines;
    }
}
