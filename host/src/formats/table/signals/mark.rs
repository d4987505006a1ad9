//! What a sensor's rows have in a column that may name it.

use crate::formats::table::Row;
use crate::formats::table::cell::{is_missing, words};
use crate::formats::table::layout::sensors::are_alike;

/// Damage explains this many rows that differ from a mark, and one in a hundred besides.
const FEW_STRAYS: u64 = 32;
/// A mark that comes back for exactly one row this often is taking turns with other names.
const LEAST_TURNS: u32 = 4;

pub(super) struct Mark {
    pub column: usize,
    /// It is empty until a row has shown it.
    pub text: String,
    /// The latest cell that has differed, and how many have.
    stray: String,
    strays: u64,
    /// The number of rows before that cell, and the turns that the mark has taken up to there.
    latest: u64,
    turns: u32,
    /// How often the turns have not gone on. After a few times, they would do so by chance.
    breaks: u32,
}

impl Mark {
    pub(super) fn new(column: usize, text: &str) -> Self {
        Self {
            column,
            text: text.into(),
            stray: String::new(),
            strays: 0,
            latest: 0,
            turns: 0,
            breaks: 0,
        }
    }

    /// Whether a `row` may be from the sensor with this mark.
    pub(super) fn fits(&self, row: &Row) -> bool {
        let cell = telling_cell(row, self.column);
        self.text.is_empty() || cell.is_empty() || are_alike(cell, &self.text)
    }

    /// Whether a `row` has this very text. If there was none so far, it takes the row's.
    #[inline]
    pub(super) fn is_in(&mut self, row: &Row) -> bool {
        if self.text.is_empty() {
            self.text.push_str(telling_cell(row, self.column));
        }
        self.is_exactly_in(row)
    }

    #[inline]
    pub(super) fn is_exactly_in(&self, row: &Row) -> bool {
        row.cells.bytes(self.column) == self.text.as_bytes()
    }

    /// Whether a `row` has what the last row that did not fit had.
    pub(super) fn strays_as_before(&self, row: &Row) -> bool {
        telling_cell(row, self.column) == self.stray
    }

    /// Counts a `row` that does not fit, after this many `earlier` ones. If it `shares_time` with the
    /// last of those, one turn is enough.
    pub(super) fn count_stray(&mut self, row: &Row, earlier: u64, shares_time: bool) -> Habit {
        let is_as_before = self.strays_as_before(row);
        self.turns = match earlier - std::mem::replace(&mut self.latest, earlier) {
            2 => self.turns + 1,
            1 if !is_as_before => self.turns,
            _ => 0,
        };
        self.breaks += u32::from(self.turns == 0 && is_as_before);
        if earlier == 2 && is_as_before {
            // It is the first row that was damaged.
            self.text = std::mem::take(&mut self.stray);
        } else {
            telling_cell(row, self.column).clone_into(&mut self.stray);
            self.strays += 1;
        }
        if self.turns >= if shares_time { 1 } else { LEAST_TURNS } && self.breaks <= 1 {
            Habit::TakesTurns
        } else if self.strays > FEW_STRAYS + earlier / 100 {
            Habit::Varies
        } else {
            Habit::Steady
        }
    }
}

/// How a column behaves in the rows that have been taken for one sensor's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Habit {
    /// It keeps its mark, but for damage.
    Steady,
    /// Other sensors have joined in.
    TakesTurns,
    /// It tells a state, or holds remarks.
    Varies,
}

/// A cell, which is empty if the line does not have it.
pub(super) fn cell<'t>(row: &Row<'t>, column: usize) -> &'t str {
    if row.has(column) { row.text(column) } else { "" }
}

/// A cell, which is empty if it cannot tell a sensor. A state such as `ERR` cannot, or the rows of
/// a fault would go to a signal of their own, which has learned nothing.
pub(super) fn telling_cell<'t>(row: &Row<'t>, column: usize) -> &'t str {
    let cell = cell(row, column);
    if is_missing(cell) || words::is_state(cell) { "" } else { cell }
}
