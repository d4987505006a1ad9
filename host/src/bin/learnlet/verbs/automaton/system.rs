//! The options that reach a running system, and that bound a run.

use std::path::PathBuf;
use std::time::Duration;

use learnlet::Error;
use learnlet::automata::Alphabet;
use learnlet::automata::system::{Budget, Dialect, Endpoint, LineSystem};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Running systems")]
pub struct Args {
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
    pub initial_output: Option<String>,
    /// Keep every answer in this file, and ask nothing that it holds
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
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

impl Args {
    /// The system that the options name.
    pub fn open(&self, inputs: Alphabet) -> Result<LineSystem, Error> {
        let serial = self.serial.clone().map(|port| Endpoint::Serial(port, self.baud));
        let endpoint = self
            .exec
            .clone()
            .map(Endpoint::Command)
            .or(serial)
            .or(self.tcp.clone().map(Endpoint::Tcp));
        let Self { greeting, timeout, linger, .. } = *self;
        let line_ending = match self.line_ending {
            LineEnding::Lf => "\n",
            LineEnding::Crlf => "\r\n",
            LineEnding::Cr => "\r",
        };
        let dialect = Dialect { reset: self.reset.clone(), greeting, timeout, linger, line_ending };
        Ok(LineSystem::new(&endpoint.expect("a source is required"), inputs, dialect)?)
    }

    /// The words of the command that may be its files, such as a script.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.exec.iter().flat_map(|command| command.split([' ', '<', ';', '|', '&']));
        words
            .map(|word| PathBuf::from(word.trim_matches(['"', '\''])))
            .filter(|path| path.is_file())
    }

    pub fn budget(&self) -> Budget {
        Budget { queries: self.max_queries, symbols: self.budget }
    }
}
