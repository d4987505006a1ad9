//! Time stamps that have a column for each part: `year,month,day,hour`.

use itertools::Itertools;

use super::clocks::Motion;
use super::head::Cut;
use crate::formats::table::cell::words;
use crate::formats::table::{Column, Kind};

const NAMES: [&str; 6] = [
    "year yr yy yyyy",
    "month mon mo mm",
    "day dy dd",
    "hour hr hh",
    "minute min mn mi mm",
    "second sec ss",
];

/// The columns that are named as the parts of a date, and then of a time, from the year down. There
/// are none unless they spell dates that keep their direction, and leave the table some readings.
pub(super) fn parts(rows: &[Cut], columns: &[Column]) -> Vec<usize> {
    let numbers = || columns.iter().positions(|column| column.kind == Kind::Number);
    let mut parts = Vec::new();
    for names in NAMES {
        let is_part = |it: &usize| words::lists(names, &columns[*it].name) && !parts.contains(it);
        // A `min` that stands apart from the hour is a least reading.
        let follows =
            |it: &usize| parts.len() < 3 || parts.iter().any(|part| part.abs_diff(*it) == 1);
        let Some(part) = numbers().filter(is_part).find(follows) else { break };
        parts.push(part);
    }
    let spells_dates = || {
        let (motion, _) = Motion::of_stamps(rows, &parts);
        10 * motion.len() >= 9 * rows.len() && (motion.keeps_direction() || motion.stands_still())
    };
    if (3..numbers().count()).contains(&parts.len()) && spells_dates() { parts } else { Vec::new() }
}
