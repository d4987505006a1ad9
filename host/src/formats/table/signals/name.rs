//! The name of a sensor, and the names of its signals.

use std::fmt;

use super::roster::Roster;
use crate::formats::table::Layout;

/// The cells that name a sensor, such as its device and its quantity. The only sensor has none.
#[derive(Clone, Debug, Default)]
pub(super) struct Name(Vec<String>);

impl Name {
    /// What the signal in a `column` is called.
    pub(super) fn of_signal(&self, layout: &Layout, column: usize) -> String {
        match &layout.columns[column].name {
            own if self.is_empty() => own.clone(),
            _ if layout.sensors.value == Some(column) => self.to_string(),
            own => format!("{self} {own}"),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ways to ask for this sensor, in lower case: by its whole name, or by one of its cells.
    pub(super) fn spellings(&self) -> impl Iterator<Item = String> {
        self.0.iter().cloned().chain([self.to_string()]).map(|it| it.to_lowercase())
    }

    /// Whether this sensor, or one of its signals, has been asked for.
    pub(super) fn is_expected(&self, layout: &Layout, roster: &Roster) -> bool {
        let signals = (0..layout.columns.len()).map(|column| self.of_signal(layout, column));
        roster.expects_any(signals.chain([self.to_string()]))
    }
}

impl<'a> FromIterator<&'a str> for Name {
    fn from_iter<I: IntoIterator<Item = &'a str>>(cells: I) -> Self {
        Self(cells.into_iter().filter(|cell| !cell.is_empty()).map(String::from).collect())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}
