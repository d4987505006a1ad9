//! Finding the columns that say which sensor a row is from, as the first of `temp,21.5` does.
//!
//! A column of states, such as `OK` and `FAIL`, must not be taken for one: the rows of a fault
//! would then go to a signal of their own, which has learned nothing.

use std::cmp::Reverse;

use itertools::Itertools;

use super::head::Cut;
use crate::formats::table::cell::{unit, words};
use crate::formats::table::syntax::names::ABSENT;
use crate::formats::table::syntax::prefix;
use crate::formats::table::{Column, Kind};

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
}

impl Sensors {
    /// Whether a column holds names of sensors, and no readings, even if they are numbers.
    pub(crate) fn holds_names(&self, column: usize) -> bool {
        self.columns.contains(&column)
            || self.candidates.contains(&Candidate { column, needs_proof: false })
    }

    /// The columns that behave or are named as those of sensors, or the `chosen` one.
    pub(crate) fn find(
        rows: &[Cut],
        columns: &[Column],
        has_names: bool,
        clock: Option<usize>,
        chosen: Option<usize>,
    ) -> Self {
        let names = |column: usize| {
            rows.iter()
                .map(move |row| row.get(column).0)
                .filter(|cell| !cell.is_empty() && *cell != ABSENT)
        };
        let is_named = |column: usize| has_names && words::names_sensor(&columns[column].name);
        let is_id = |column: usize| {
            is_named(column)
                && names(column).all(|cell| cell.parse::<u64>().is_ok() || cell.starts_with("0x"))
        };
        let is_value = |column: &usize| {
            let Column { name, kind, .. } = &columns[*column];
            Some(*column) != chosen
                && (columns[*column].may_hold_readings() && !is_id(*column)
                    || *kind == Kind::Text && words::names_value(name))
        };
        let values = (0..columns.len()).filter(is_value).collect_vec();
        let numbers =
            values.iter().copied().filter(|&it| columns[it].kind == Kind::Number).collect_vec();
        let generic = |among: &[usize]| {
            among
                .iter()
                .copied()
                .filter(|&it| !has_names || words::names_value(&columns[it].name))
                .exactly_one()
                .ok()
        };
        let value = generic(&numbers)
            .filter(|_| numbers.len() == 1 || has_names)
            .or_else(|| generic(&values).filter(|_| has_names && numbers.is_empty()));

        let is_units = |column: usize| {
            let is_unit = |cell| !is_letter(cell) && unit::is_known(cell);
            columns[column].kind == Kind::Text
                && (has_names && words::names_unit(&columns[column].name)
                    || names(column).all(is_unit))
        };
        let is_kinds = |column: usize| has_names && words::names_kind(&columns[column].name);
        let is_remark = |column: usize| {
            !is_named(column)
                && (has_names && words::names_remark(&columns[column].name)
                    || names(column).any(words::is_state))
        };
        let is_sensor = |&column: &usize| {
            let Column { name, kind, .. } = &columns[column];
            let is_word = *kind == Kind::Text;
            if Some(column) == value || !is_word && (*kind != Kind::Number || !is_id(column)) {
                return false;
            }
            let count = names(column).unique().count();
            let recur = 2 * count <= names(column).count();
            if is_units(column) {
                let differ = names(column).tuple_windows().any(|(a, b)| !are_alike(a, b));
                return value.is_some() && differ && recur && take_turns(names(column));
            }
            if is_remark(column) {
                return false;
            }
            let alternate = count > 1
                && recur
                && (take_turns(names(column))
                    || clock.is_some_and(|it| share_times(rows, column, it)));
            match value {
                _ if name == prefix::SOURCE => alternate && share_values(rows, column, &numbers),
                _ if alternate => true,
                Some(_) if is_named(column) => recur || is_word && name.to_lowercase() != "id",
                Some(_) if is_kinds(column) => recur,
                Some(value) => {
                    is_word
                        && recur
                        && column + 1 == value
                        && names(column).all(|cell| cell.starts_with(char::is_alphabetic))
                }
                None => {
                    is_named(column)
                        && recur
                        && (is_word || name.len() > 2 && name.to_lowercase().ends_with("id"))
                }
            }
        };
        let found =
            chosen.map_or_else(|| (0..columns.len()).filter(is_sensor).collect(), |it| vec![it]);
        // A further column counts only if it tells more sensors apart.
        let count = |among: &[usize]| {
            rows.iter()
                .map(|row| among.iter().map(|&it| row.get(it).0).collect_vec())
                .unique()
                .count()
        };
        let merit = |&it: &usize| {
            let nearness = Reverse(value.map(|value| value.abs_diff(it)));
            let is_word = columns[it].kind == Kind::Text;
            (count(&[it]), !is_units(it), is_word, is_named(it), nearness, it)
        };
        // Named readings need no name of a sensor for as long as there is only one.
        let needs_name = chosen.is_some() || value.is_some() || count(&found) > 1;
        let best = found.iter().copied().max_by_key(merit).filter(|_| needs_name);
        let mut kept = Vec::from_iter(best);
        for &column in &found {
            if count(&[&kept[..], &[column]].concat()) > count(&kept) {
                kept.push(column);
            }
        }
        kept.sort_unstable();

        let is_sure = |column: usize| {
            found.contains(&column) && (is_named(column) || is_kinds(column))
                || value.is_some() && is_units(column)
        };
        let is_steady = |column: usize| {
            let is_number = || {
                (is_named(column) || numbers.len() > 1 && numbers[0] == column)
                    && names(column).all(|cell| cell.parse::<u64>().is_ok())
            };
            let kind = columns[column].kind;
            clock.is_some()
                && (kind == Kind::Text && !is_units(column) || kind == Kind::Number && is_number())
                && !is_remark(column)
        };
        let others = (0..columns.len())
            .filter(|it| chosen.is_none() && !kept.contains(it) && Some(*it) != value)
            .filter(|&it| is_sure(it) || is_steady(it));
        let candidates = others
            .sorted_by_cached_key(|it| Reverse(merit(it)))
            .take(MOST_CANDIDATES)
            .map(|column| Candidate { column, needs_proof: !is_sure(column) })
            .collect_vec();
        let values_need_names = value.is_some() && has_names;
        let are_distinct = match best {
            Some(best) if value.is_some() && is_named(best) => 2 * count(&kept) <= rows.len(),
            Some(_) => values_need_names && clock.is_some(),
            None => values_need_names && !candidates.is_empty() && values.len() == 1,
        };
        Self { columns: kept, candidates, value, values_need_names, are_distinct }
    }
}

/// Whether two names may be one sensor's. A meter that changes its range gives `mV` for `V`.
pub(crate) fn are_alike(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || unit::convert(1.0, a, b).is_some()
}

/// `A` and `V` are units, but they more often name channels.
fn is_letter(cell: &str) -> bool {
    matches!(cell.as_bytes(), [byte] if byte.is_ascii_alphabetic())
}

/// Whether each name is nearly always followed by one and the same other name.
fn take_turns<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let pairs = names.clone().tuple_windows::<(_, _)>().filter(|(a, b)| a != b).counts();
    let usual =
        pairs.into_iter().map(|((first, _), count)| (first, count)).into_grouping_map().max();
    5 * usual.values().sum::<usize>() >= 4 * (names.count() - 1)
}

/// Whether rows often have the same time, and then nearly always different names.
fn share_times(rows: &[Cut], column: usize, clock: usize) -> bool {
    let at_once = rows.iter().tuple_windows().filter(|(a, b)| a.get(clock).0 == b.get(clock).0);
    let differing = at_once.clone().filter(|(a, b)| a.get(column).0 != b.get(column).0).count();
    8 * differing >= rows.len() && 10 * differing >= 9 * at_once.count()
}

/// Whether some column has readings under several names. If none has, the columns tell the
/// sensors apart already.
fn share_values(rows: &[Cut], column: usize, values: &[usize]) -> bool {
    values.iter().any(|&value| {
        !rows
            .iter()
            .filter(|row| row.get(value).1 == Kind::Number)
            .map(|row| row.get(column).0)
            .all_equal()
    })
}
