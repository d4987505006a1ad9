//! How long work says where it is.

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
