//! Keeping the control codes in users' names and values away from a terminal.

use std::io::{self, Write};

/// A writer of UTF-8 that spells out control codes, but for line ends and tabs.
pub struct Escaping<W> {
    pub inner: W,
    /// Whether to spell them as JSON does, so that a string keeps its value.
    pub is_json: bool,
}

/// Whether a terminal would act on a character, or reorder the text round it.
fn is_control(c: char) -> bool {
    c.is_control() && !matches!(c, '\n' | '\t')
        || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_odd = |byte: u8| !(b' '..0x7F).contains(&byte) && byte != b'\n';
        if !bytes.iter().fold(false, |found, &byte| found | is_odd(byte)) {
            return self.inner.write(bytes);
        }
        let mut text = String::with_capacity(bytes.len());
        for c in String::from_utf8_lossy(bytes).chars() {
            match is_control(c) {
                true if self.is_json => text += &format!("\\u{:04x}", u32::from(c)),
                true => text.extend(c.escape_default()),
                false => text.push(c),
            }
        }
        self.inner.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
