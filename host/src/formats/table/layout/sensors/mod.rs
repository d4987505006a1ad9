//! Finding the columns that say which sensor a row is from, as the first of `temp,21.5` does.
//!
//! A column of states, such as `OK` and `FAIL`, must not be taken for one: the rows of a fault
//! would then go to a signal of their own, which has learned nothing.

mod choice;
mod evidence;
mod shares;

use std::cmp::Reverse;

use itertools::Itertools;

use crate::formats::table::Kind;
use crate::formats::table::cell::unit;
pub(super) use evidence::Evidence;

/// How many columns are followed, row by row, in case they name sensors.
const MOST_CANDIDATES: usize = 16;

/// How the rows of a log are shared among sensors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sensors {
    /// The columns that name the sensor. There are none if all rows are from one.
    pub columns: Vec<usize>,
    /// The columns that have told no sensors apart so far, but may yet. The likeliest come first.
    pub candidates: Vec<Candidate>,
    /// The one column of values, if its name adds nothing to the sensor's.
    pub value: Option<usize>,
    /// Whether the header calls that column no more than `value`, so another must say of what.
    pub values_need_names: bool,
    /// Whether each row of a sensor has had a time of its own.
    pub has_fine_clock: bool,
    /// Whether the sensors are surely different things, which must not be pooled.
    pub are_distinct: bool,
}

/// A column that may name sensors if it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub column: usize,
    /// Whether nothing marks it as such a column. Then a change is not enough: time must start
    /// again there, or its words must take turns.
    pub needs_proof: bool,
    /// Whether it can hold no readings. Numbers that may be either are read as both.
    holds_names: bool,
}

impl Sensors {
    /// The columns that behave or are named as those of sensors, or the chosen one.
    pub(super) fn find(evidence: &Evidence) -> Self {
        let Evidence { columns: all, value, chosen, .. } = *evidence;
        let found = match chosen {
            Some(column) => vec![column],
            None => evidence.naming_columns(),
        };
        // Named readings need no name of a sensor for as long as there is only one.
        let needs_name = chosen.is_some() || value.is_some() || evidence.count(&found) > 1;
        let columns = if needs_name { evidence.fewest_of(&found) } else { Vec::new() };

        let candidate =
            |column: usize| {
                // A number that tells no further sensors apart may as well be a reading.
                let is_name =
                    all[column].kind == Kind::Text || value.is_some() || evidence.is_id(column);
                let is_sure = found.contains(&column) && evidence.is_marked(column) && is_name
                    || value.is_some() && evidence.is_units(column);
                let is_text = all[column].kind == Kind::Text && !evidence.is_units(column);
                let has_ids = evidence.has_steady_ids(column);
                let holds_names = is_sure || has_ids && evidence.is_id(column);
                (is_sure || (is_text || has_ids) && !evidence.is_remark(column))
                    .then_some(Candidate { column, needs_proof: !is_sure, holds_names })
            };
        let others = (0..all.len())
            .filter(|it| chosen.is_none() && !columns.contains(it) && Some(*it) != value)
            .filter_map(candidate);
        let candidates = others
            .sorted_by_cached_key(|it| Reverse(evidence.merit(it.column)))
            .take(MOST_CANDIDATES)
            .collect_vec();

        let values_need_names = evidence.values_need_names();
        let is_timed = values_need_names && evidence.clock.is_some();
        let are_distinct = match &columns[..] {
            [] => is_timed && !candidates.is_empty() && evidence.values.len() == 1,
            _ if value.is_some() && columns.iter().any(|&it| evidence.is_named(it)) => {
                2 * evidence.count(&columns) <= evidence.rows.len()
            }
            _ => is_timed,
        };
        let has_fine_clock = !candidates.is_empty() && evidence.has_own_times(&columns);
        Self { columns, candidates, value, values_need_names, has_fine_clock, are_distinct }
    }

    /// Whether a column holds names of sensors, and no readings, even if they are numbers.
    pub(crate) fn holds_names(&self, column: usize) -> bool {
        self.columns.contains(&column)
            || self.candidates.iter().any(|it| it.column == column && it.holds_names)
    }
}

/// Whether each name is nearly always followed by one and the same other name.
pub(crate) fn take_turns<'n>(names: impl Iterator<Item = &'n str> + Clone) -> bool {
    let pairs = names.clone().tuple_windows::<(_, _)>().filter(|(a, b)| a != b).counts();
    let usual =
        pairs.into_iter().map(|((first, _), count)| (first, count)).into_grouping_map().max();
    5 * usual.values().sum::<usize>() >= 4 * names.count().saturating_sub(1)
}

/// Whether two names may be one sensor's. A meter that changes its range gives `mV` for `V`.
pub(crate) fn are_alike(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || unit::convert(1.0, a, b).is_some()
}
