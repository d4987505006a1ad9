//! Putting named values into columns, of which there may be more as a log goes on.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::pairs::Pairs;
use super::prefix::Parts;
use super::split::Buffer;
use crate::formats::table::{Kind, MAX_COLUMNS};

/// A name that comes this often has a column. One that comes less often is part of a message or of
/// a boot banner, such as `load:0x3f18`.
pub(crate) const RECURRENCES: u64 = 8;
/// The cell for a name that a line does not have. Its text is empty.
pub(crate) const ABSENT: &str = "\0";
/// The most names without a column that are counted.
const MAX_STRANGERS: usize = 1024;

/// The names that have columns.
#[derive(Default)]
pub(crate) struct Names {
    known: IndexSet<String, FxBuildHasher>,
    /// How often each other name has come, in a line that was a row and in any line.
    strangers: IndexMap<String, (u64, u64), FxBuildHasher>,
    /// For each column, the place of its value in the line at hand.
    places: Vec<Option<usize>>,
}

impl Names {
    pub(crate) fn new(known: impl IntoIterator<Item = String>) -> Self {
        Self { known: known.into_iter().collect(), ..Self::default() }
    }

    /// Gives a name the next column, unless it has one or there is no room.
    pub(crate) fn add(&mut self, name: &str) -> bool {
        self.known.len() < MAX_COLUMNS && self.known.insert(name.into())
    }

    /// The columns that the line at hand has values for.
    pub(crate) fn present(&self) -> impl Iterator<Item = usize> {
        self.places.iter().positions(Option::is_some)
    }

    /// The column of a name. Words may stray in before it, as in `temp: 60 HIGH hum: 40`.
    fn column(&self, name: &str) -> Option<usize> {
        let is_remark =
            |word: &str| word.bytes().all(|byte| !byte.is_ascii_lowercase()) && word.len() > 2;
        self.known.get_index_of(name).or_else(|| {
            let (_, rest) = name.split_once(' ').filter(|(word, _)| is_remark(word))?;
            self.known.get_index_of(rest)
        })
    }

    pub(crate) fn knows_any(&self, pairs: &Pairs) -> bool {
        pairs.iter().any(|(name, _)| self.column(name).is_some())
    }

    /// The names of a line that have a number and no column.
    pub(crate) fn new_in<'p>(&self, pairs: &'p Pairs) -> impl Iterator<Item = (&'p str, &'p str)> {
        pairs.iter().filter(move |&(name, value)| {
            self.column(name).is_none() && Kind::of(value) == Kind::Number
        })
    }

    /// Whether a name has come often enough, with this time and those in the lines `ahead`.
    pub(crate) fn recurs(&self, name: &str, ahead: &str) -> bool {
        let is_name = |&(at, _): &(usize, &str)| {
            !ahead[..at].ends_with(char::is_alphanumeric)
                && ahead[at + name.len()..].trim_start_matches(' ').starts_with([':', '='])
        };
        let earlier = self.strangers.get(name).map_or(0, |&(_, count)| count);
        earlier + 1 + ahead.match_indices(name).filter(is_name).count() as u64 >= RECURRENCES
    }

    /// Fills in a cell for each column. Returns `false` if a name comes twice, as it does where two
    /// lines have run together.
    pub(crate) fn arrange(&mut self, pairs: &Pairs, parts: Parts, cells: &mut Buffer) -> bool {
        self.places.clear();
        self.places.resize(self.known.len(), None);
        for (place, (name, _)) in pairs.iter().enumerate() {
            if self.column(name).is_some_and(|column| self.places[column].replace(place).is_some())
            {
                return false;
            }
        }
        let mut prefix = parts.pick([&pairs.time, &pairs.source]);
        for place in &self.places {
            let value = place.map_or(ABSENT, |place| pairs.value(place));
            cells.push(prefix.next().map_or(value, |part| part));
        }
        true
    }

    /// Counts the names of a line that have no column.
    pub(crate) fn count_strangers(&mut self, pairs: &Pairs, is_row: bool) {
        if self.present().count() == pairs.iter().count() {
            return;
        }
        for (name, _) in pairs.iter() {
            if self.column(name).is_none() {
                if self.strangers.len() >= MAX_STRANGERS && !self.strangers.contains_key(name) {
                    self.strangers.pop();
                }
                let (in_rows, anywhere) = self.strangers.entry(name.into()).or_default();
                (*in_rows, *anywhere) = (*in_rows + u64::from(is_row), *anywhere + 1);
            }
        }
    }

    /// The names whose values were left out of rows.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = &str> {
        let in_rows = self.strangers.iter().filter(|(_, (in_rows, _))| *in_rows > 0);
        in_rows.map(|(name, _)| name.as_str()).filter(|name| !self.known.contains(*name))
    }
}
