//! `check` on a file of traces, for every kind of automaton.

use std::fmt::Display;

use anyhow::Result;
use learnlet::automata::Alphabet;
use learnlet::formats::automata::traces::Lines;

use super::{Input, Tally};

/// Rejects each trace in which `fault` finds something wrong.
pub fn check_traces<Reason: Display>(
    input: &Input,
    inputs: &Alphabet,
    tally: &mut Tally,
    mut fault: impl FnMut(&str) -> Option<Reason>,
) -> Result<()> {
    let mut lines = Lines::open(&input.file, inputs)?;
    while let Some((number, line)) = lines.next_line()? {
        match fault(line) {
            Some(reason) => tally.reject(number, reason)?,
            None => tally.accept(),
        }
        if lines.may_wait() {
            tally.flush()?;
        }
    }
    lines.note().into_iter().for_each(|note| tally.note(note));
    Ok(())
}
