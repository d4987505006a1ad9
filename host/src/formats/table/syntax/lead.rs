//! The words or marks that run into the first reading of each row, as `DATA` does in `DATA 21.5,40`.

use crate::formats::table::Separator;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lead(String);

impl Lead {
    /// The lead of a message, and the last word of its first cell.
    pub(crate) fn of(message: &str, separator: Separator) -> (Self, &str) {
        let cell = message.split(char::from(separator.byte())).next().unwrap_or("").trim_end();
        let lead = cell.trim_end_matches(|c: char| c.is_alphanumeric() || ".,+-%°".contains(c));
        (Self(lead.trim_end().into()), &cell[lead.len()..])
    }

    /// The cells of a message. One that lacks the lead is no row.
    pub(crate) fn strip<'m>(&self, message: &'m str) -> Option<&'m str> {
        message.strip_prefix(&self.0)
    }
}
