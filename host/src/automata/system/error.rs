//! Why a system gives no answer.

use std::io;
use std::time::Duration;

use super::{MAX_LINE_BYTES, SILENCE};
use crate::automata::Limit;

/// Why a system gives no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system cannot be started or reached.
    #[error("cannot open {name}: {cause}")]
    Open {
        /// The command, port or address.
        name: String,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The process has ended, or the connection has broken.
    #[error("the system {cause} after {after}")]
    Gone {
        /// What happened: `closed the connection`.
        cause: String,
        /// What it had been sent since its reset.
        after: String,
    },
    /// An output is too long to be a line.
    #[error("the system wrote over {MAX_LINE_BYTES} bytes without a line break after {after}")]
    LongLine {
        /// What it had been sent since its reset.
        after: String,
    },
    /// An output is still going on at the time-out.
    #[error(
        "the system began the output {begun:?} after {after}, but did not end it within {timeout:?}"
    )]
    Unfinished {
        /// The start of the output.
        begun: String,
        /// What it had been sent since its reset.
        after: String,
        /// How long it had.
        timeout: Duration,
    },
    /// There are more lines than inputs, so that they cannot be matched up.
    #[error(
        "the system wrote the extra line {line:?} after {after}: use --linger if an output has \
         several lines, --greeting if the system speaks first, or a longer --timeout"
    )]
    ExtraLine {
        /// The line.
        line: String,
        /// What it had been sent since its reset.
        after: String,
    },
    /// The same inputs give different outputs, and none has a clear majority.
    #[error(
        "the system is not deterministic: after {after} it answered {:?} {} times and {:?} {} times{}",
        first.0, first.1, second.0, second.1,
        if first.0 == SILENCE || second.0 == SILENCE { "; a longer time-out may help" } else { "" }
    )]
    Conflict {
        /// The inputs since the reset.
        after: String,
        /// The commonest output, and its votes.
        first: (String, u32),
        /// The next one, and its votes.
        second: (String, u32),
    },
    /// An output means nothing for the kind of model that is being learned.
    #[error(
        "the system answered {output:?} after {after}, but this kind of model needs {expected}"
    )]
    Unfit {
        /// The output.
        output: String,
        /// The inputs since the reset.
        after: String,
        /// What would fit.
        expected: String,
    },
    /// An earlier answer is in doubt, so what was learned from it must be learned again, as
    /// [`Session::until_settled`](super::Session::until_settled) does.
    #[error("an earlier answer of the system has been put in doubt")]
    Revised,
    /// The budget is spent.
    #[error("the budget is spent")]
    Budget,
    /// The run was asked to stop.
    #[error("the run was interrupted")]
    Interrupted,
    /// There are too many different outputs.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// A system or a journal failed in a way of its own.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

/// What messages call a sequence of inputs.
pub(super) fn describe<'a>(inputs: impl ExactSizeIterator<Item = &'a str>) -> String {
    match inputs.len() {
        0 => "a reset".into(),
        1 => format!("the input `{}`", inputs.collect::<String>()),
        _ => format!("the inputs `{}`", inputs.collect::<Vec<_>>().join(" ")),
    }
}
