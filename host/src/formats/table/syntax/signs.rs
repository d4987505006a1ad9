//! Signs that stand apart from their numbers, as a balance prints them: `-   3.82 g`.
//!
//! Such a dash looks like a missing cell, or like the end of a logger's prefix. It is known for a sign
//! by the line before or after, which has a plus or a blank in its place.

use std::ops::Range;

use itertools::Itertools;

/// Anything narrower may as well be a sum, such as `3 + 4`.
const LEAST_WIDTH: usize = "+ 1.5".len();

/// The widths of a log's numbers that have their signs apart, from the sign to the last digit.
#[derive(Default)]
pub(crate) struct Signs(Vec<usize>);

impl Signs {
    /// Adds those that the first lines show.
    pub(crate) fn learn<'l>(&mut self, lines: impl Iterator<Item = &'l str>) {
        let neighbours = lines.tuple_windows().filter(|(a, b)| a.len() == b.len());
        for (line, other) in neighbours.flat_map(|(a, b)| [(a, b), (b, a)]) {
            let mut has_extra_word = None;
            let count = |line: &str| line.split_ascii_whitespace().count();
            for Range { start, end } in fields(line) {
                let is_sign = match (line.as_bytes()[start], other.as_bytes()[start]) {
                    (b'+', b'+' | b'-') => true,
                    (b'-', b' ') => {
                        *has_extra_word.get_or_insert_with(|| count(line) > count(other))
                    }
                    _ => false,
                };
                let width = end - start;
                if is_sign
                    && width >= LEAST_WIDTH
                    && field_end(other, start) == Some(end)
                    && !self.0.contains(&width)
                {
                    self.0.push(width);
                }
            }
        }
    }

    /// Moves each of these signs up to its digits. Nothing else changes its place.
    pub(crate) fn join(&self, text: &mut String) {
        if self.0.is_empty() {
            return;
        }
        for field in fields(text).filter(|it| self.0.contains(&it.len())).collect_vec() {
            let (sign, digits) = text[field.clone()].split_at(1);
            let joined = format!("{:>1$}", [sign, digits.trim_start()].concat(), field.len());
            text.replace_range(field, &joined);
        }
    }
}

/// Each plus or minus that has spaces and a number after it, with those.
fn fields(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr2_iter(b'+', b'-', text.as_bytes())
        .filter(|&at| {
            text[at + 1..].starts_with(' ') && !text[..at].ends_with(char::is_alphanumeric)
        })
        .filter_map(|at| Some(at..field_end(text, at)?))
}

/// The end of the unsigned number that comes next after the place of a `sign`.
fn field_end(text: &str, sign: usize) -> Option<usize> {
    /// More than an instrument pads a number to.
    const WIDEST: usize = 24;
    let field = text.as_bytes()[sign + 1..].iter().take(WIDEST);
    let padding = field.clone().take_while(|&&byte| byte == b' ').count();
    let digits = field.skip(padding).take_while(|&&byte| byte.is_ascii_digit() || byte == b'.');
    Some(digits.count()).filter(|&count| count > 0).map(|count| sign + 1 + padding + count)
}
