//! What each column holds, and how its numbers are written.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::head::Cut;
use crate::formats::table::cell::number::{Mark, Spelling};
use crate::formats::table::cell::{formula, quantity, unit, words};
use crate::formats::table::syntax::prefix;
use crate::formats::table::{Column, Decimal, Kind, unnamed_column};

/// A column whose last cells in the head are this many numbers holds readings, whatever came first.
pub(crate) const SETTLED: usize = 16;

/// Describes column `index`, with the name and the unit that its header gives it.
pub(crate) fn column(rows: &[Cut], index: usize, name: &str, header_unit: &str) -> Column {
    let cells = rows.iter().map(|row| row.get(index));
    let cells = cells.filter(|&(cell, kind)| {
        kind == Kind::Number || kind != Kind::Unknown && !words::is_failure(cell)
    });
    let units = cells
        .clone()
        .map(|(cell, kind)| (kind == Kind::Number).then(|| unit_of(cell))?)
        .collect_vec();
    let mut counts = FxHashMap::<_, usize>::default();
    let runs = units.iter().flatten().copied().dedup_with_count().collect_vec();
    runs.iter().for_each(|&(count, unit)| *counts.entry(unit).or_default() += count);
    let usual =
        runs.iter().map(|&(_, unit)| unit).rev().max_by_key(|unit| counts[unit]).unwrap_or("");
    // `2nd` and `3rd` are words, since neither ending is the column's unit.
    let is_number = |unit: &&Option<&str>| {
        unit.is_some_and(|it| it.is_empty() || it == usual || unit::is_known(it))
    };
    let numbers = units.iter().filter(is_number).count();
    let times = cells.clone().filter(|&(_, kind)| kind == Kind::Time).count();
    let kind = match units.len() - numbers - times {
        _ if units.is_empty() => Kind::Unknown,
        _ if units.iter().rev().take_while(is_number).count() >= SETTLED => Kind::Number,
        text if numbers >= text.max(times) => Kind::Number,
        text if times >= text => Kind::Time,
        _ => Kind::Text,
    };
    let name = match name.strip_prefix('#').filter(|rest| !rest.is_empty()).unwrap_or(name) {
        "" => unnamed_column(index),
        name => formula::unguard(name).into(),
    };
    let unit = if usual.is_empty() || kind != Kind::Number { header_unit } else { usual };
    Column { name, kind, unit: unit.into() }
}

/// The unit of a cell that holds a number.
fn unit_of(cell: &str) -> Option<&str> {
    let is_bare = cell.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b'-'));
    if is_bare && cell.ends_with(|c: char| c.is_ascii_digit()) {
        Some("")
    } else {
        Some(quantity(cell)?.1)
    }
}

/// Names the readings of rows such as `temp 21.5 hum 40`, each by the words that always precede it.
pub(crate) fn name_by_words(rows: &[Cut], columns: &mut [Column]) {
    let is_constant = |index: &usize| {
        let alike =
            rows.iter().filter(|row| row.get(*index).0 == rows[rows.len() / 2].get(*index).0);
        let Column { name, kind, .. } = &columns[*index];
        *kind == Kind::Text && name != prefix::SOURCE && 10 * alike.count() >= 9 * rows.len()
    };
    let name = |index: usize| {
        let before = (0..index).rev().take_while(is_constant).collect_vec();
        let words = before
            .iter()
            .rev()
            .map(|&at| rows[rows.len() / 2].get(at).0.trim_matches([':', '=', ',', ';']));
        let follows_number = before.len() < index;
        let words = words.enumerate().filter(|&(place, word)| {
            let is_unit = place == 0 && follows_number && before.len() > 1 && unit::is_known(word);
            !is_unit
                && word.contains(char::is_alphabetic)
                && !words::lists("is and", word)
                && !words::is_log_level(word)
        });
        Some((index, words.map(|(_, word)| word).join(" "))).filter(|(_, name)| !name.is_empty())
    };
    let readings = columns.iter().positions(|column| column.kind == Kind::Number);
    let names: Option<Vec<_>> = readings.map(name).collect();
    let are_sound = |names: &Vec<(usize, String)>| {
        names.len() > 1 && names.iter().map(|(_, name)| name).all_unique()
    };
    for (index, name) in names.filter(are_sound).into_iter().flatten() {
        columns[index].name = name;
    }
}

/// The decimal mark that the numbers show, and whether a comma is still in doubt.
pub(crate) fn decimal_mark(rows: &[Cut], columns: &[Column]) -> (Mark, bool) {
    let cells = rows.iter().flat_map(|row| row.iter().zip(columns));
    let cells = cells.filter(|((cell, kind), column)| {
        *kind == Kind::Number && column.kind == Kind::Number && cell.contains(['.', ','])
    });
    let (mut points, mut commas, mut is_in_doubt) = (0, 0, false);
    let is_grouped = |cell: &str| {
        cell.contains('.') && matches!(quantity(cell), Some((Spelling::Either { .. }, _)))
    };
    let first_row = || rows.iter().take(1).flat_map(|row| &row.cells);
    // A table that starts with `1.250` and no comma is read with a point, and may not change to one.
    let assumes_point =
        first_row().any(|cell| is_grouped(cell)) && !first_row().any(|cell| cell.contains(','));
    for ((cell, _), _) in cells {
        match quantity(cell) {
            Some((Spelling::Only(Decimal::Point, _), _)) => points += 1,
            Some((Spelling::Only(Decimal::Comma, _), _)) => commas += 1,
            Some((Spelling::Either { .. }, _)) => is_in_doubt |= cell.contains(','),
            _ => {}
        }
    }
    match points + commas {
        0 => (Mark::Open, is_in_doubt),
        _ if points >= commas => (Mark::Known(Decimal::Point), false),
        _ if assumes_point && commas == 1 => (Mark::Open, false),
        _ => (Mark::Known(Decimal::Comma), false),
    }
}
