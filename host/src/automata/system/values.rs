//! A system as the membership oracle of a learner that wants one value for each word.

use super::{Error, Session};
use crate::automata::{Cost, Membership, Symbol};

/// The outputs that say whether the inputs so far are accepted, as messages list them.
pub const VERDICTS: &str = "1 or 0, true or false, yes or no, or accept or reject";

/// Whether an output says that the inputs so far are accepted.
pub(crate) fn verdict(output: &str) -> Option<bool> {
    match output.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "accept" | "accepted" | "+" => Some(true),
        "0" | "false" | "no" | "reject" | "rejected" | "-" => Some(false),
        _ => None,
    }
}

/// Answers a word with the value of its last output. The session must be a Moore session.
pub(crate) struct Values<'s, 'a, F> {
    /// The session.
    pub session: &'s mut Session<'a>,
    /// Reads an output.
    pub parse: F,
    /// The field's size, if it reads weights as well as verdicts. For messages.
    pub prime: Option<u32>,
}

impl<A, F: FnMut(&str) -> Option<A>> Membership for Values<'_, '_, F> {
    type Answer = A;
    type Error = Error;

    fn query(&mut self, word: &[Symbol]) -> Result<A, Error> {
        let last = self.session.query(word)?.pop();
        let output = last.map_or(super::SILENCE, |last| self.session.outputs().name(last));
        (self.parse)(output).ok_or_else(|| {
            let (output, after) = (output.into(), self.session.describe(word));
            Error::Unfit { output, after, prime: self.prime, at_start: word.is_empty() }
        })
    }

    fn cost(&self) -> Cost {
        self.session.cost()
    }
}
