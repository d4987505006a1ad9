//! The verdicts of `check`, in one form for every kind of model.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use crate::console::Console;

/// Counts verdicts and prints each rejection as it comes.
pub struct Tally<'a> {
    console: &'a Console,
    out: BufWriter<StdoutLock<'static>>,
    rows: u64,
    rejected: u64,
}

impl<'a> Tally<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self { console, out: console.stream(), rows: 0, rejected: 0 }
    }

    /// Counts a row that the model accepts.
    pub fn accept(&mut self) {
        self.rows += 1;
    }

    /// Counts and prints a row that the model rejects. `line` is its place in the file.
    pub fn reject(&mut self, line: u64, reason: impl Display) -> io::Result<()> {
        self.rows += 1;
        self.rejected += 1;
        if !self.console.json {
            return writeln!(self.out, "line {line}: {reason}");
        }
        let before = if self.rejected == 1 { r#"{"rejections":["# } else { "," };
        let rejection =
            serde_json::json!({ "row": self.rows, "line": line, "reason": reason.to_string() });
        write!(self.out, "{before}{rejection}")
    }

    /// Sends the rejections so far, before a wait for more input.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Prints a line that is not part of the result.
    pub fn note(&self, note: impl Display) {
        self.console.note(note);
    }

    /// Prints the totals, and returns the number of rejected rows.
    pub fn finish(mut self) -> io::Result<u64> {
        let Self { rows, rejected, .. } = self;
        if self.console.json {
            let before = if rejected == 0 { r#"{"rejections":["# } else { "" };
            writeln!(self.out, r#"{before}],"rows":{rows},"rejected":{rejected}}}"#)?;
        } else {
            writeln!(self.out, "{rejected} of {rows} rejected")?;
        }
        self.out.flush()?;
        Ok(rejected)
    }
}
