//! Cells that are spelled differently and mean the same.

use std::borrow::Cow;

use crate::formats::table;

/// Pairs that mean false and true in any column, and in place of each other.
const WORDS: [[&str; 2]; 4] = [["0", "1"], ["false", "true"], ["no", "yes"], ["off", "on"]];
/// Pairs that may as well be the initials of something else.
const LETTERS: [[&str; 2]; 2] = [["n", "y"], ["f", "t"]];

/// Whether a category's cell is missing. Some marks of a missing number are ordinary values here.
pub(super) fn is_missing(cell: &str) -> bool {
    let values = ["-", "--", ".", "none", "nil", "missing", "undefined"];
    table::is_missing(cell) && !values.iter().any(|value| value.eq_ignore_ascii_case(cell))
}

/// A whole number without the `.0` that it gains in a column of floats; any other cell as it is.
pub(super) fn canonical(cell: &str) -> &str {
    let mantissa = cell.strip_suffix("e+00").or(cell.strip_suffix("E+00"));
    let number = mantissa.unwrap_or(cell);
    let digits = number.trim_end_matches('0');
    // `1,000` may be a thousand.
    let is_fraction = mantissa.is_some() || !matches!(number.len() - digits.len(), 0 | 3);
    let whole = digits.strip_suffix(['.', ',']).filter(|_| is_fraction);
    whole.filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)
}

/// What is left of a value without the differences that are usually slips of the hand.
pub(super) fn likeness(value: &str) -> String {
    value.trim_end_matches('.').to_lowercase()
}

fn truth_in(pair: [&str; 2], cell: &str) -> Option<bool> {
    pair.iter().position(|word| word.eq_ignore_ascii_case(canonical(cell))).map(|place| place == 1)
}

/// What `cell` says in a column that spells one of its two values as `example`.
pub(super) fn truth(example: &str, cell: &str) -> Option<bool> {
    match LETTERS.into_iter().find(|&pair| truth_in(pair, example).is_some()) {
        Some(pair) => truth_in(pair, cell),
        None => WORDS.into_iter().find_map(|pair| truth_in(pair, cell)),
    }
}

/// How a column spells false and true, if all its cells are of one pair. One that it never shows gets
/// the usual spelling.
pub(super) fn flag_spellings(cells: &[&str]) -> Option<[String; 2]> {
    let mut pairs = WORDS.into_iter().chain(LETTERS);
    let pair = pairs.find(|&pair| cells.iter().all(|cell| truth_in(pair, cell).is_some()))?;
    Some([false, true].map(|value| {
        let own = cells.iter().find(|cell| truth_in(pair, cell) == Some(value));
        own.map_or(pair[usize::from(value)], |cell| canonical(cell)).into()
    }))
}

/// A name or value for a line of text: in quotes if it is empty or could disturb a terminal.
pub(super) fn shown(text: &str) -> Cow<'_, str> {
    let is_plain = !text.is_empty() && !text.contains(char::is_control);
    if is_plain { text.into() } else { format!("{text:?}").into() }
}

/// A cell for a message: in quotes, and cut if it is long.
pub(super) fn quoted(cell: &str) -> String {
    let start = &cell[..cell.floor_char_boundary(80)];
    format!("{start:?}{}", if start.len() < cell.len() { "…" } else { "" })
}
