//! The `automaton` verb: reaching a running system, and what bounds a run.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use learnlet::Progress;
use learnlet::automata::system::{self, Budget, Dialect, Endpoint, LineSystem, Session, System};
use learnlet::automata::{Alphabet, Error, Run, Symbol, Word};
use learnlet::formats::transducer::journal::JournalFile;
use serde::Serialize;

use super::Target;
use crate::console::Console;

/// A run whose inputs have by then taken over a tenth of the time-out each gets the advice.
const ADVICE_AFTER: Duration = Duration::from_secs(5);
const ADVICE: &str = "answers are slow or missing: check that the system flushes each line; if it \
    is meant to be silent at times, a shorter --timeout saves the wait";

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Running systems")]
pub struct Options {
    /// Learn this shell command, which answers each line of input with one line
    #[arg(long, value_name = "CMD", group = "source", requires = "inputs")]
    exec: Option<String>,
    /// Learn the device on this serial port
    #[arg(long, value_name = "PORT", group = "source", requires_all = ["inputs", "reset"])]
    serial: Option<String>,
    /// The speed of the serial port
    #[arg(long, value_name = "N", default_value_t = 115_200, value_parser = clap::value_parser!(u32).range(1..))]
    baud: u32,
    /// Learn the server at this address
    #[arg(long, value_name = "HOST:PORT", group = "source", requires = "inputs")]
    tcp: Option<String>,
    /// The line that resets the system, and is answered [default: restart or reconnect]
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    reset: Option<String>,
    /// The system writes a line when it starts or is connected to
    #[arg(long)]
    greeting: bool,
    /// How long to wait before the output is silence, in seconds or as 50ms
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = duration)]
    timeout: Duration,
    /// Wait this long after each line for more lines of the same output
    #[arg(long, value_name = "TIME", value_parser = duration)]
    linger: Option<Duration>,
    /// What ends a line
    #[arg(long, value_name = "END", default_value = "lf", ignore_case = true)]
    line_ending: LineEnding,
    /// The output before any input, for kinds other than mealy [default: the answer to a reset]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    initial_output: Option<String>,
    /// Keep every answer in this file, and ask nothing that it holds
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Stop after this many inputs, with the best model so far
    #[arg(long, value_name = "N", visible_alias = "max-symbols")]
    budget: Option<u64>,
    /// Stop after this many resets, with the best model so far
    #[arg(long, value_name = "N", visible_alias = "max-resets")]
    max_queries: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LineEnding {
    Lf,
    Crlf,
    Cr,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = || (text.strip_suffix('s').unwrap_or(text), 1.0);
    let (number, unit) = text.strip_suffix("ms").map_or_else(seconds, |number| (number, 1e-3));
    let seconds = number.trim().parse::<f64>().map(|number| number * unit);
    let seconds = seconds.ok().filter(|seconds| (1e-3..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a time from 1ms to 3600s")
}

impl Options {
    /// Whether these options name the source.
    pub fn is_given(&self) -> bool {
        self.endpoint().is_some()
    }

    /// Whether queries must go through a session: to reach a system, or for a journal or a budget.
    pub fn need_session(&self) -> bool {
        self.is_given() || self.journal.is_some() || self.budget.or(self.max_queries).is_some()
    }

    /// A session with a known function of words, as if it were a running system.
    pub fn simulate<'a>(
        &self,
        inputs: &Alphabet,
        value: impl FnMut(&[Symbol]) -> u32 + 'a,
        console: &'a Console,
    ) -> Result<Session<'a>> {
        let system =
            Simulated { inputs: inputs.clone(), value, word: Word::new(), output: String::new() };
        self.equip(Session::moore(system), console)
    }

    fn endpoint(&self) -> Option<Endpoint> {
        let serial = self.serial.clone().map(|port| Endpoint::Serial(port, self.baud));
        self.exec.clone().map(Endpoint::Command).or(serial).or(self.tcp.clone().map(Endpoint::Tcp))
    }

    /// A session with the running system. Every kind but a Mealy machine needs a `moore` one.
    pub fn open<'a>(
        &self,
        target: &Target,
        moore: bool,
        console: &'a Console,
    ) -> Result<Session<'a>> {
        let (endpoint, inputs) = (self.endpoint().zip(target.inputs.clone()))
            .context("this needs --exec, --serial or --tcp, with --inputs")?;
        let Self { greeting, timeout, linger, .. } = *self;
        let line_ending = match self.line_ending {
            LineEnding::Lf => "\n",
            LineEnding::Crlf => "\r\n",
            LineEnding::Cr => "\r",
        };
        let dialect = Dialect { reset: self.reset.clone(), greeting, timeout, linger, line_ending };
        let system = LineSystem::new(&endpoint, inputs, dialect)?;
        let session = match (moore, &self.initial_output) {
            (false, _) => Session::mealy(system),
            (true, None) => Session::moore(system),
            (true, Some(first)) => Session::moore_from(system, first)?,
        };
        self.equip(session, console)
    }

    /// Adds the journal, the budget, progress and Ctrl-C to a session.
    pub fn equip<'a>(&self, mut session: Session<'a>, console: &'a Console) -> Result<Session<'a>> {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Relaxed) {
                std::process::exit(2);
            }
        })?;
        if let Some(path) = &self.journal {
            let mut journal = JournalFile::open(path, session.inputs())?;
            if !journal.is_empty() {
                let path = path.display();
                console.note(format_args!(
                    "going on from {path}; if the system has changed, use a new journal"
                ));
            }
            session = session.with_journal(journal)?;
        }
        let (start, timeout, mut shown, mut may_advise) =
            (Instant::now(), self.timeout, 0, self.is_given());
        let budget = Budget { queries: self.max_queries, symbols: self.budget };
        Ok(session.with_budget(budget).with_watcher(move |cost| {
            if std::mem::replace(&mut shown, cost.queries) != cost.queries {
                console.progress(Progress { unit: "inputs sent", done: cost.symbols, total: None });
            }
            if may_advise && start.elapsed() > ADVICE_AFTER {
                may_advise = false;
                if timeout.mul_f64(cost.symbols as f64) < 10 * ADVICE_AFTER {
                    console.note(ADVICE);
                }
            }
            if INTERRUPTED.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }))
    }
}

/// A system that shows the value of its inputs so far.
struct Simulated<F> {
    inputs: Alphabet,
    value: F,
    word: Word,
    output: String,
}

impl<F: FnMut(&[Symbol]) -> u32> Simulated<F> {
    fn show(&mut self) -> &str {
        self.output = (self.value)(&self.word).to_string();
        &self.output
    }
}

impl<F: FnMut(&[Symbol]) -> u32> System for Simulated<F> {
    fn inputs(&self) -> &Alphabet {
        &self.inputs
    }

    fn reset(&mut self) -> Result<&str, system::Error> {
        self.word.clear();
        Ok(self.show())
    }

    fn step(&mut self, input: Symbol) -> Result<&str, system::Error> {
        self.word.push(input);
        Ok(self.show())
    }
}

/// Why a run ended early, although nothing failed.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Budget,
    Interrupted,
}

impl Stop {
    /// Sorts the end of a run into completion, a stop that leaves a model, and an error.
    pub fn of(run: Run<system::Error>, console: &Console) -> Result<Option<Self>> {
        let (stop, cause) = match run.stopped {
            None => return Ok(None),
            Some(Error::System(cause @ system::Error::Budget)) => (Self::Budget, cause),
            Some(Error::System(cause @ system::Error::Interrupted)) => (Self::Interrupted, cause),
            Some(error) => return Err(error.into()),
        };
        console.note(format_args!("{cause}: learning is not finished"));
        Ok(Some(stop))
    }
}
