//! How long work keeps in touch with its caller.

use std::fmt;

/// Where a long piece of work is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being counted, in the plural: `"resamples"`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

/// The callback that long work reports to, from any of its threads. `&|_| ()` ignores it.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync);

/// Hears from long work while it runs, from any of its threads. `&()` ignores everything.
pub trait Observer: Sync {
    /// Is told how far the work has come.
    fn progress(&self, _progress: Progress) {}

    /// Is told something that the user should know, and that is not part of the result.
    fn note(&self, _note: Note) {}

    /// Whether to stop early. Only work that can still give a useful result asks.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Something that the user should know, and that is not part of the result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// A sentence that suits any interface, such as one on rows that were left out.
    Remark(String),
    /// A log was shared among sensors, most of which had too few rows to be judged.
    ShortSensors,
    /// A running system often takes its whole time-out to answer.
    SlowAnswers,
    /// A running system's outputs keep differing only in some fields, such as ids or times.
    VaryingFields {
        /// Two such outputs.
        examples: [String; 2],
        /// The [masks](crate::automata::system::Dialect::masks) that leave those fields out.
        masks: Vec<String>,
    },
}

impl<T: Into<String>> From<T> for Note {
    fn from(remark: T) -> Self {
        Self::Remark(remark.into())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remark(remark) => f.write_str(remark),
            Self::ShortSensors => {
                f.write_str("most sensors had too few rows to end their training")
            }
            Self::SlowAnswers => {
                f.write_str("answers are slow or missing: check that the system flushes each line")
            }
            Self::VaryingFields { examples: [one, other], .. } => {
                write!(f, "outputs keep differing only in a field, as {one:?} and {other:?} do")
            }
        }
    }
}
