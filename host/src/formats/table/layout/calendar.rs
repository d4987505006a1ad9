//! Time stamps that look like numbers: `year,month,day,hour`, or `202401311230`.

use itertools::Itertools;

use super::head::Cut;
use super::motion::Motion;
use crate::formats::table::cell::words;
use crate::formats::table::signals::timer::is_packed;
use crate::formats::table::{Column, Kind};

const NAMES: [&str; 6] = [
    "year yr yy yyyy",
    "month mon mo mm",
    "day dy dd",
    "hour hr hh",
    "minute min mn mi mm",
    "second sec ss",
];

/// The columns of numbers that spell a stamp, from the year down. There are none unless their dates keep
/// a direction, and they leave the table some readings.
pub(super) fn parts(rows: &[Cut], columns: &[Column]) -> Vec<usize> {
    let numbers = columns.iter().positions(|column| column.kind == Kind::Number).collect_vec();
    let is_packed =
        |it: &&usize| 2 * rows.iter().filter(|row| is_packed(row.get(**it).0)).count() > rows.len();
    let packed = numbers.iter().filter(is_packed).map(|&column| vec![column]);
    let named = Some(named(&numbers, columns)).filter(|parts| parts.len() >= 3);
    let spell_dates = |parts: &Vec<usize>| {
        let (motion, _) = Motion::of_stamps(rows, parts);
        let is_named = parts.len() > 1 || words::names_time(&columns[parts[0]].name);
        10 * motion.values.len() >= 9 * rows.len()
            && (motion.keeps_direction() || is_named && motion.values.iter().all_equal())
    };
    let mut found = named.into_iter().chain(packed).filter(|parts| parts.len() < numbers.len());
    found.find(spell_dates).unwrap_or_default()
}

/// Those of these columns that are named as the parts of a stamp, as far as none is missing.
fn named(numbers: &[usize], columns: &[Column]) -> Vec<usize> {
    let mut parts = Vec::new();
    for names in NAMES {
        let is_part = |it: &usize| words::lists(names, &columns[*it].name) && !parts.contains(it);
        // A `min` that stands apart from the hour is a least reading.
        let follows =
            |it: &usize| parts.len() < 3 || parts.iter().any(|part| part.abs_diff(*it) == 1);
        let Some(part) = numbers.iter().copied().filter(is_part).find(follows) else { break };
        parts.push(part);
    }
    parts
}
