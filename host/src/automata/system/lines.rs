//! Systems that take a line and answer with one.

use std::fmt::Write;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::link::{Link, Tcp, serial};
use super::{Error, MAX_LINE_BYTES, SILENCE, System, describe};
use crate::automata::{Alphabet, Symbol, Word};

/// The least time that a system has for its very first line, since it may still be starting.
const START_UP: Duration = Duration::from_secs(2);
/// After its first reset, a system's old output and banner are skipped until it is this quiet.
const QUIET: Duration = Duration::from_millis(50);

/// How often a wait for an answer looks whether it has been interrupted.
const POLL: Duration = Duration::from_millis(100);

/// Where a system is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// A shell command, spoken to on its standard input and output. Unix only.
    Command(String),
    /// A serial port and its baud rate, with 8 data bits, no parity and one stop bit. It needs the
    /// feature `serial`.
    Serial(String, u32),
    /// A TCP server, as `host:port`.
    Tcp(String),
}

/// How a system is spoken to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The line that resets it, which it answers. Without one, it is restarted or reconnected.
    pub reset: Option<String>,
    /// Whether it writes a line when it starts or is connected to.
    pub greeting: bool,
    /// How long it has for an answer, after which the output is [`SILENCE`].
    pub timeout: Duration,
    /// How long to wait for more after each line. The lines of one output are joined by ` & `.
    pub linger: Option<Duration>,
    /// What follows each input. Its last byte also ends each output.
    pub line_ending: &'static str,
}

impl Default for Dialect {
    fn default() -> Self {
        let timeout = Duration::from_secs(1);
        Self { reset: None, greeting: false, timeout, linger: None, line_ending: "\n" }
    }
}

/// A program, a serial port or a server, as a [`System`]. Outputs lose their outer white space.
pub struct LineSystem {
    name: String,
    link: Box<dyn Link>,
    inputs: Alphabet,
    dialect: Dialect,
    /// Whether the link still has to be opened.
    closed: bool,
    /// Whether it has ever been reset.
    begun: bool,
    /// What it has been sent since its reset.
    sent: Word,
    /// How many inputs have met silence, and may yet be answered.
    unanswered: usize,
    received: Vec<u8>,
    output: String,
    interrupted: Arc<AtomicBool>,
}

impl LineSystem {
    /// Prepares to speak to a system. Nothing is started or sent before the first reset.
    pub fn new(endpoint: &Endpoint, inputs: Alphabet, dialect: Dialect) -> Result<Self, Error> {
        let (name, link) = match endpoint {
            Endpoint::Command(command) => (format!("`{command}`"), process(command)),
            Endpoint::Serial(port, baud) => (port.clone(), serial(port, *baud)),
            Endpoint::Tcp(address) => (address.clone(), Ok(Box::new(Tcp::new(address)) as _)),
        };
        let link = link.map_err(|cause| Error::Open { name: name.clone(), cause })?;
        let mut lines = inputs.names().chain(dialect.reset.as_deref());
        if let Some(broken) = lines.find(|line| line.contains(['\r', '\n'])) {
            return Err(Error::Other(format!("{broken:?} cannot be sent as one line").into()));
        }
        drop(lines);
        let closed = !matches!(endpoint, Endpoint::Serial(..));
        let (begun, sent, unanswered, received, output, interrupted) = Default::default();
        Ok(Self {
            name,
            link,
            inputs,
            dialect,
            closed,
            begun,
            sent,
            unanswered,
            received,
            output,
            interrupted,
        })
    }

    fn after(&self) -> String {
        describe(self.sent.iter().map(|&input| self.inputs.name(input)))
    }

    fn gone(&self, cause: io::Error) -> Error {
        Error::Gone { cause: cause.to_string(), after: self.after() }
    }

    /// The next whole line that comes within `timeout`.
    fn line(&mut self, timeout: Duration) -> Result<Option<String>, Error> {
        let ending = self.dialect.line_ending.bytes().last().unwrap_or(b'\n');
        let (start, mut searched, mut last_try) = (Instant::now(), 0, false);
        loop {
            if let Some(length) = memchr::memchr(ending, &self.received[searched..]) {
                let line = text(self.received[..searched + length].trim_ascii());
                self.received.drain(..=searched + length);
                return Ok(Some(line));
            } else if self.received.len() > MAX_LINE_BYTES {
                return Err(Error::LongLine { after: self.after() });
            } else if self.interrupted.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            } else if last_try {
                return Ok(None);
            }
            let (left, mut buffer) = (timeout.saturating_sub(start.elapsed()), [0; 1024]);
            let count =
                self.link.receive(&mut buffer, left.min(POLL)).map_err(|cause| self.gone(cause))?;
            (searched, last_try) = (self.received.len(), left.is_zero());
            self.received.extend(&buffer[..count]);
        }
    }

    /// Reads one output: a line, and those that follow it at gaps below `linger`.
    fn listen(
        &mut self,
        timeout: Duration,
        linger: Option<Duration>,
    ) -> Result<Vec<String>, Error> {
        let (start, prompt) = (Instant::now(), self.received.len());
        let Some(first) = self.line(timeout)? else {
            if !self.received[prompt..].trim_ascii().is_empty() {
                return Err(self.unfinished(&text(&self.received), timeout));
            }
            self.unanswered += 1;
            return Ok(vec![SILENCE.into()]);
        };
        let (mut bytes, mut lines) = (first.len(), vec![first]);
        while let Some(line) = linger.map(|linger| self.line(linger)).transpose()?.flatten() {
            bytes += line.len() + 1;
            if bytes > MAX_LINE_BYTES || start.elapsed() > timeout + linger.unwrap_or_default() {
                return Err(self.unfinished(&lines[0], timeout));
            }
            lines.push(line);
        }
        Ok(lines)
    }

    fn unfinished(&self, begun: &str, timeout: Duration) -> Error {
        Error::Unfinished { begun: format!("{begun:.60}"), after: self.after(), timeout }
    }

    /// Drops answers that came too late. Any other line would be taken for the next answer.
    fn catch_up(&mut self) -> Result<(), Error> {
        while let Some(line) = self.line(Duration::ZERO)? {
            let extra = || Error::ExtraLine { line: format!("{line:.60}"), after: self.after() };
            self.unanswered = self.unanswered.checked_sub(1).ok_or_else(extra)?;
        }
        Ok(())
    }

    fn send(&mut self, line: String) -> Result<(), Error> {
        let line = line + self.dialect.line_ending;
        self.link.send(line.as_bytes()).map_err(|cause| self.gone(cause))
    }

    /// Reads an output as the answer that is handed out.
    fn answer(&mut self, timeout: Duration) -> Result<&str, Error> {
        self.output = self.listen(timeout, self.dialect.linger)?.join(" & ");
        Ok(&self.output)
    }
}

impl System for LineSystem {
    fn inputs(&self) -> &Alphabet {
        &self.inputs
    }

    fn outputs(&self) -> Alphabet {
        Alphabet::new([SILENCE]).unwrap_or_default()
    }

    fn timeout(&self) -> Option<Duration> {
        Some(self.dialect.timeout)
    }

    fn interrupt_on(&mut self, flag: Arc<AtomicBool>) {
        self.interrupted = flag;
    }

    fn reset(&mut self) -> Result<&str, Error> {
        let Dialect { timeout, linger, greeting, .. } = self.dialect;
        let begun = std::mem::replace(&mut self.begun, true);
        if begun {
            self.catch_up()?;
        }
        self.sent.clear();
        self.unanswered = self.unanswered.min(1);
        self.output = SILENCE.into();
        if std::mem::take(&mut self.closed) || self.dialect.reset.is_none() {
            self.link.reopen().map_err(|cause| Error::Open { name: self.name.clone(), cause })?;
            (self.received, self.unanswered) = Default::default();
            if greeting {
                self.answer(timeout.max(START_UP))?;
            }
        }
        let Some(reset) = self.dialect.reset.clone() else { return Ok(&self.output) };
        self.send(reset)?;
        if begun {
            return self.answer(timeout);
        }
        let mut lines = self.listen(timeout.max(START_UP), linger.max(Some(QUIET)))?;
        self.output =
            lines.split_off(if linger.is_some() { 0 } else { lines.len() - 1 }).join(" & ");
        Ok(&self.output)
    }

    fn step(&mut self, input: Symbol) -> Result<&str, Error> {
        self.catch_up()?;
        self.sent.push(input);
        self.send(self.inputs.name(input).into())?;
        self.answer(self.dialect.timeout)
    }
}

#[cfg(unix)]
fn process(command: &str) -> io::Result<Box<dyn Link>> {
    Ok(Box::new(super::process::Process::new(command)?))
}

#[cfg(not(unix))]
fn process(_: &str) -> io::Result<Box<dyn Link>> {
    Err(io::Error::other("commands can be learned only on Unix; serve it over TCP"))
}

/// Bytes that are no UTF-8 become `\xNN`, so that different outputs stay different.
fn text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        let _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    text
}
