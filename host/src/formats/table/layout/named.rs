//! The layout of a log whose values come with their names.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::form::Chosen;
use super::head::Cut;
use super::header::Top;
use crate::formats::table::cell::number::Spelling;
use crate::formats::table::cell::{quantity, words};
use crate::formats::table::syntax::Syntax;
use crate::formats::table::syntax::names::{ABSENT, RECURRENCES};
use crate::formats::table::syntax::pairs::{Envelope, Headings, Pairs, spells_object};
use crate::formats::table::syntax::prefix::Parts;
use crate::formats::table::{Decimal, Kind, MAX_COLUMNS, unnamed_column};

/// The lines as named values. A line that is no row has no cells.
pub(crate) fn choose(lines: &[&str], decimal: Option<Decimal>) -> Chosen {
    let scan = |has_decimal_commas| {
        let scan_line = |line: &&str| {
            let mut pairs = Pairs::default();
            pairs.scan(line, has_decimal_commas);
            pairs
        };
        lines.iter().map(scan_line).collect_vec()
    };
    let mut scanned = scan(false);
    let has_point = |pairs: &Pairs| {
        pairs.iter().any(|(_, value)| {
            value.contains('.')
                && matches!(
                    quantity(value),
                    Some((Spelling::Only(..) | Spelling::Either { .. }, _))
                )
        })
    };
    let with_points = scanned.iter().filter(|pairs| has_point(pairs)).count();
    let has_decimal_commas =
        decimal.map_or(8 * with_points < lines.len(), |it| it == Decimal::Comma);
    if has_decimal_commas {
        scanned = scan(true);
    }
    let headings = Headings::find(lines, &scanned);
    let mut following = headings.clone();
    let applied = lines.iter().zip(&mut scanned).map(|(line, pairs)| following.apply(line, pairs));
    let titles = applied.filter(|&is_title| is_title).count();
    let chosen = tabulate(&scanned, |parts| Syntax::Named { parts, has_decimal_commas, headings });
    Chosen { score: chosen.score + titles as f64, ..chosen }
}

/// The cells of a table as named values, if a good part of its rows hold an object with readings.
pub(crate) fn in_cells(table: &Chosen, top: &Top, decimal: Option<Decimal>) -> Option<Chosen> {
    let Syntax::Separated(separator) = table.syntax else { return None };
    let has_readings = |cell: &str| {
        let mut pairs = Pairs::default();
        pairs.scan(cell, false);
        pairs.iter().any(|(_, value)| Kind::of(value) == Kind::Number)
    };
    let rows = &table.cuts[top.start..];
    let holds_object = |row: &&Cut| {
        row.fits(table.width) && row.cells.iter().any(|it| spells_object(it) && has_readings(it))
    };
    if 4 * rows.iter().filter(holds_object).count() <= rows.len() {
        return None;
    }
    let name = |index: usize| match top.names.get(index) {
        Some(name) if !name.is_empty() && !top.names[..index].contains(name) => name.clone(),
        _ => unnamed_column(index),
    };
    let has_comma =
        |cell: &str| matches!(quantity(cell), Some((Spelling::Only(Decimal::Comma, _), _)));
    let mut cells = rows.iter().flat_map(|row| &row.cells);
    let envelope = Envelope {
        names: (0..table.width).map(name).collect(),
        has_decimal_commas: decimal
            .map_or_else(|| cells.any(|it| has_comma(it)), |it| it == Decimal::Comma),
    };
    let scan = |(index, row): (usize, &Cut)| {
        let mut pairs = Pairs::default();
        if index >= top.start {
            pairs.scan_cells(&envelope, row.cells.iter().map(|cell| &**cell));
        }
        pairs
    };
    let scanned = table.cuts.iter().enumerate().map(scan).collect_vec();
    Some(tabulate(&scanned, |_| Syntax::Nested(separator, envelope)))
}

/// Puts the values of scanned lines into columns.
fn tabulate(scanned: &[Pairs], syntax: impl FnOnce(Parts) -> Syntax) -> Chosen {
    let is_torn = is_torn(scanned);
    let mut names = recurring_names(&scanned[usize::from(is_torn)..]);
    let has_numbers = names.values().any(|&is_number| is_number);
    if has_numbers {
        // The `wifi` of `wifi: connected` recurs too, but in no row.
        let is_row = |pairs: &&Pairs| {
            pairs.is_object || pairs.iter().any(|(name, _)| names.get(name) == Some(&true))
        };
        let in_rows: FxHashSet<_> =
            scanned.iter().filter(is_row).flat_map(Pairs::iter).map(|(name, _)| name).collect();
        names.retain(|name, _| in_rows.contains(name));
    }
    let mut score = 0.0;
    let mut cut = |pairs: &Pairs| {
        let known = || pairs.iter().filter(|(name, _)| names.contains_key(*name));
        let numbers = known().filter(|(name, _)| names[*name]).count();
        let is_row = numbers > 0 || known().next().is_some() && (pairs.is_object || !has_numbers);
        if pairs.is_broken || !is_row || !known().map(|(name, _)| name).all_unique() {
            return Cut::default();
        }
        score += match numbers {
            _ if pairs.is_object => 1.0,
            // Without a number, `note: none` may as well be a cell of words.
            0 if pairs.has_equals_sign && known().count() > 1 && pairs.loose_numbers == 0 => 0.6,
            0 => 0.0,
            _ => numbers as f64 / (numbers + pairs.loose_numbers) as f64,
        };
        let mut cells = vec![ABSENT; names.len()];
        known()
            .for_each(|(name, value)| cells[names.get_index_of(name).unwrap_or_default()] = value);
        let mut cut: Cut = cells.into_iter().collect();
        cut.cells
            .iter()
            .zip(&mut cut.kinds)
            .filter(|(cell, _)| *cell == ABSENT)
            .for_each(|(_, kind)| *kind = Kind::Unknown);
        cut
    };
    let mut cuts = scanned.iter().map(&mut cut).collect_vec();
    if is_torn {
        cuts[0] = Cut::default();
    }
    let rows = scanned.iter().zip(&cuts).filter(|(_, cut)| cut.width() > 0);
    let parts = Parts::usual(rows.map(|(pairs, _)| [&*pairs.time, &*pairs.source]));
    let (syntax, width) = (syntax(parts), names.len());
    Chosen {
        syntax,
        cuts,
        width,
        names: Some(names.into_keys().map(String::from).collect()),
        score,
    }
}

/// The names that make columns, each with whether it has readings. Those of a banner, or of the
/// settings above a table, come seldom.
fn recurring_names(scanned: &[Pairs]) -> IndexMap<&str, bool> {
    let mut names = IndexMap::<&str, (u64, bool, bool)>::new();
    // A line of its own may have the `error` of a controller, but what has `failed` gives no reading.
    let has_failed = |pairs: &Pairs| {
        let numbers = pairs.iter().filter(|(_, value)| Kind::of(value) == Kind::Number);
        let name = numbers.exactly_one().map_or("", |(name, _)| name);
        words::words(name).any(|word| word.eq_ignore_ascii_case("failed"))
    };
    for pairs in scanned.iter().filter(|pairs| !pairs.is_broken && !has_failed(pairs)) {
        for (name, value) in pairs.iter() {
            let (count, has_readings, is_in_object) = names.entry(name).or_default();
            *count += 1;
            *has_readings |= match Kind::of(value) {
                Kind::Number | Kind::Unknown => !value.is_empty(),
                _ => words::is_failure(value),
            };
            *is_in_object |= pairs.is_object;
        }
    }
    let most = names.values().map(|&(count, ..)| count).max().unwrap_or(0);
    let least = most.div_ceil(2).clamp(scanned.len().clamp(1, 2) as u64, RECURRENCES);
    let recurring =
        names.into_iter().filter(|(_, (count, _, is_in_object))| *count >= least || *is_in_object);
    recurring
        .map(|(name, (_, has_readings, _))| (name, has_readings))
        .take(MAX_COLUMNS + 1)
        .collect()
}

/// Whether the first line looks like the end of another: no later one begins with its first name,
/// and it has no more names than they.
fn is_torn(scanned: &[Pairs]) -> bool {
    let start = |pairs: &Pairs| {
        (pairs.iter().next().map(|(name, _)| name.to_owned()), pairs.time.is_empty())
    };
    let [first, later @ ..] = scanned else { return false };
    later.len() >= 2 && !first.is_object && later.iter().all(|pairs| start(pairs) != start(first))
}

/// Groups the `columns` that come on the same lines, but for a few damaged ones.
pub(crate) fn together(rows: &[Cut], columns: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for column in columns {
        let has = |row: &Cut, column| row.get(column).0 != ABSENT;
        let is_alike = |group: &&mut Vec<usize>| {
            let either = rows.iter().filter(|row| has(row, column) || has(row, group[0]));
            let both = either.clone().filter(|row| has(row, column) && has(row, group[0]));
            10 * both.count() >= 9 * either.count()
        };
        match groups.iter_mut().find(is_alike) {
            Some(group) => group.push(column),
            None => groups.push(vec![column]),
        }
    }
    groups
}
