//! Results to standard output; notes and progress to standard error.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use learnlet::Progress;
use serde::Serialize;

use crate::escape::Escaping;

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

/// Where a verb's words go.
pub struct Console {
    /// Whether the result is one JSON object instead of text.
    pub json: bool,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Console {
    pub fn new(json: bool) -> Self {
        Self { json, started: Instant::now(), bar: OnceLock::new() }
    }

    /// Prints a verb's result. Its text form ends in a line break.
    pub fn print(&self, report: &(impl Serialize + Display)) -> io::Result<()> {
        let mut out = self.stream();
        let written = match self.json {
            true => serde_json::to_writer(&mut out, report)
                .map_err(io::Error::from)
                .and_then(|()| writeln!(out)),
            false => write!(out, "{report}"),
        };
        unless_closed(written.and_then(|()| out.flush()))
    }

    /// Standard output, for a result that is written as it comes. The caller flushes it.
    pub fn stream(&self) -> BufWriter<Escaping<Stdout>> {
        self.clear();
        BufWriter::with_capacity(1 << 16, self.stdout())
    }

    /// Standard output, without a buffer.
    pub fn stdout(&self) -> Escaping<Stdout> {
        Escaping { inner: io::stdout(), is_json: self.json }
    }

    /// Takes the progress off a terminal that results are about to be written to.
    pub fn make_room(&self) {
        if self.bar.get().is_some() && io::stdout().is_terminal() {
            self.clear();
        }
    }

    /// Prints a line that is not part of the result.
    pub fn note(&self, note: impl Display) {
        self.clear();
        // With standard error gone, there is nowhere left to complain.
        let _ = Escaping { inner: io::stderr(), is_json: false }
            .write_all(format!("{note}\n").as_bytes());
    }

    /// Shows progress, on a terminal.
    pub fn progress(&self, progress: Progress) {
        if self.started.elapsed() < PATIENCE {
            return;
        }
        let bar =
            self.bar.get_or_init(|| ProgressBar::no_length().with_finish(ProgressFinish::AndClear));
        if bar.is_finished() || bar.message() != progress.unit || bar.length() != progress.total {
            bar.reset();
            let template = match progress.total {
                Some(total) => {
                    bar.set_length(total);
                    "{bar:30} {human_pos} of {human_len} {msg}, {eta} left"
                }
                None => {
                    bar.unset_length();
                    "{spinner} {human_pos} {msg}, {elapsed}"
                }
            };
            bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            bar.set_message(progress.unit);
        }
        bar.set_position(progress.done);
    }

    fn clear(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

/// Forgives a write whose reader has gone, as `head` does, so that the exit status stays the verb's.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

/// A result that is the text of a file.
#[derive(Serialize)]
pub struct Source {
    pub source: String,
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}
