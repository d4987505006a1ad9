//! A window of whole lines over a stream.

use std::io::{ErrorKind, Read};

use memchr::{memchr2, memrchr2};

use super::{Error, MAX_LINE_BYTES, Problem};

const CHUNK_BYTES: usize = 1 << 16;

/// The whole lines that have arrived and are not yet used. Each ends in `\n`, however it was saved.
pub struct Lines<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// What messages call the input.
    pub name: String,
    pub text: String,
    /// Where the first unused line starts in `text`, and its number.
    pub start: usize,
    pub line: u64,
    chunk: Box<[u8]>,
    /// The start of a line whose end has not arrived.
    partial: Vec<u8>,
    after_return: bool,
    ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: Box<dyn Read + Send + 'a>, name: String) -> Self {
        Self {
            input,
            name,
            text: String::new(),
            start: 0,
            line: 1,
            chunk: vec![0; CHUNK_BYTES].into(),
            partial: Vec::new(),
            after_return: false,
            ended: false,
        }
    }

    /// The unused lines.
    pub fn rest(&self) -> &str {
        &self.text[self.start..]
    }

    /// Marks the next `bytes`, which hold `lines` lines, as used.
    pub fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.line += lines;
    }

    pub fn error(&self, line: u64, problem: Problem) -> Error {
        Error::new(&self.name, Some(line), problem)
    }

    /// Drops the used lines and waits for at least one more. Returns `false` at the end.
    pub fn extend(&mut self) -> Result<bool, Error> {
        self.text.drain(..self.start);
        self.start = 0;
        let before = self.text.len();
        while self.text.len() == before && !self.ended {
            match self.input.read(&mut self.chunk) {
                Ok(length) => self.take(length)?,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(Error::read(&self.name, cause)),
            }
        }
        Ok(self.text.len() > before)
    }

    fn take(&mut self, length: usize) -> Result<(), Error> {
        self.ended = length == 0;
        let mut new =
            if self.ended && !self.partial.is_empty() { b"\n" } else { &self.chunk[..length] };
        if self.after_return {
            new = new.strip_prefix(b"\n").unwrap_or(new);
        }
        self.after_return = new.ends_with(b"\r");
        if self.partial.len() + memchr2(b'\n', b'\r', new).unwrap_or(new.len()) > MAX_LINE_BYTES {
            let line = self.line + self.text.matches('\n').count() as u64;
            return Err(self.error(line, Problem::LongLine));
        }
        let (whole, rest) = new.split_at(memrchr2(b'\n', b'\r', new).map_or(0, |end| end + 1));
        if !whole.is_empty() {
            append_with_line_feeds(whole, &mut self.partial);
            // A garbled byte on a serial line must cost one cell, not the stream.
            match str::from_utf8(&self.partial) {
                Ok(text) => self.text.push_str(text),
                Err(_) => self.text.push_str(&String::from_utf8_lossy(&self.partial)),
            }
            self.partial.clear();
        }
        self.partial.extend_from_slice(rest);
        Ok(())
    }
}

fn append_with_line_feeds(bytes: &[u8], to: &mut Vec<u8>) {
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', bytes) {
        to.extend_from_slice(&bytes[start..at]);
        if bytes.get(at + 1) != Some(&b'\n') {
            to.push(b'\n');
        }
        start = at + 1;
    }
    to.extend_from_slice(&bytes[start..]);
}
