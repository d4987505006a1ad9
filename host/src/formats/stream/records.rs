//! A JSON array of records, as a web service exports a log, turned into a record a line.

use std::io::{self, Read};

/// An array on a shorter line is taken for one row, such as the readings of several probes.
const LEAST_BYTES: usize = 1024;

/// Whether a text that starts with these bytes is such an array.
pub(super) fn is_array(start: &[u8]) -> bool {
    let brackets = start.iter().take_while(|&&byte| byte == b'[').count();
    brackets > 0
        && start.get(brackets) == Some(&b'{')
        && start.get(..LEAST_BYTES).is_some_and(|line| !line.contains(&b'\n'))
}

/// Blanks the brackets that stand outside the records, and ends a line at each comma between them.
pub(super) struct Records<R> {
    text: R,
    /// The braces that are open.
    depth: usize,
    is_quoted: bool,
    is_escaped: bool,
}

impl<R> Records<R> {
    pub(super) fn new(text: R) -> Self {
        Self { text, depth: 0, is_quoted: false, is_escaped: false }
    }
}

impl<R: Read> Read for Records<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        for byte in &mut buffer[..length] {
            match *byte {
                // A torn line must not spoil those after it.
                b'\n' => (self.depth, self.is_quoted, self.is_escaped) = (0, false, false),
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' => self.is_escaped = true,
                b'"' => self.is_quoted = !self.is_quoted,
                _ if self.is_quoted => {}
                b'{' => self.depth += 1,
                b'}' => self.depth = self.depth.saturating_sub(1),
                b'[' | b']' if self.depth == 0 => *byte = b' ',
                b',' if self.depth == 0 => *byte = b'\n',
                _ => {}
            }
        }
        Ok(length)
    }
}
