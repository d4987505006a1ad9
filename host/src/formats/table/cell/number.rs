//! The spellings of a number.

use crate::formats::table::error::excerpt;
use crate::formats::table::{Decimal, Problem};

/// What a cell says as a number, under each decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spelling {
    /// The same under both: `12`.
    Plain(f64),
    /// A number under one only: `1.5`, `0,125`.
    Only(Decimal, f64),
    /// Another number under each: `1,250`.
    Either { point: f64, comma: f64 },
}

impl Spelling {
    /// Reads a trimmed cell. NaN is no number.
    pub(crate) fn of(cell: &str) -> Option<Self> {
        let bytes = cell.as_bytes();
        let digits = bytes.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        match (&bytes[..bytes.len() - digits], Mark::Assumed.read_usual(bytes)) {
            ([] | [b'-'], Some(value)) => return Some(Self::Plain(value)),
            ([whole @ .., b'.'], Some(point)) if digits > 0 => {
                // A point can only mark thousands between a first group and three more digits.
                let ([b'-' | b'+', first @ ..] | first) = whole;
                let may_group =
                    digits == 3 && matches!(first, [b'1'..=b'9', rest @ ..] if rest.len() < 3);
                let either = || Self::Either { point, comma: (point * 1000.0).round() };
                return Some(if may_group { either() } else { Self::Only(Decimal::Point, point) });
            }
            _ => {}
        }
        // An East Asian keyboard types digits and marks at full width.
        let narrow =
            |c: char| ('！'..='～').contains(&c).then(|| char::from((c as u32 - 0xFEE0) as u8));
        if cell.chars().any(|c| narrow(c).is_some()) {
            return Self::of(&cell.chars().map(|c| narrow(c).unwrap_or(c)).collect::<String>());
        }
        if !cell.contains(['.', ',']) {
            return parse(cell, Decimal::Point).map(Self::Plain);
        }
        match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
            (Some(point), Some(comma)) => Some(Self::Either { point, comma }),
            (Some(point), None) => Some(Self::Only(Decimal::Point, point)),
            (None, Some(comma)) => Some(Self::Only(Decimal::Comma, comma)),
            (None, None) => None,
        }
    }
}

/// What is known of a table's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// No cell has had one.
    Open,
    /// Cells such as `1.250` have been read with a decimal point, and none has proved it.
    Assumed,
    Known(Decimal),
}

impl Mark {
    /// The value of a cell, which may settle the mark for the rest of the table. A cell that has
    /// the other mark than the known one has no value.
    pub(crate) fn resolve(
        &mut self,
        spelling: Spelling,
        cell: &str,
    ) -> Result<Option<f64>, Problem> {
        let value = match (spelling, *self) {
            (Spelling::Plain(value), _) => Ok(value),
            (Spelling::Only(own, value), Self::Known(known)) if own == known => Ok(value),
            (Spelling::Only(..), Self::Known(_)) => return Ok(None),
            (Spelling::Only(own, value), Self::Open)
            | (Spelling::Only(own @ Decimal::Point, value), Self::Assumed) => {
                *self = Self::Known(own);
                Ok(value)
            }
            (Spelling::Only(..), _) => Err(Problem::MixedDecimals(excerpt(cell))),
            (Spelling::Either { point, .. }, Self::Known(Decimal::Point)) => Ok(point),
            (Spelling::Either { comma, .. }, Self::Known(Decimal::Comma)) => Ok(comma),
            _ if cell.contains(',') => Err(Problem::AmbiguousDecimal(excerpt(cell))),
            (Spelling::Either { point, .. }, _) => {
                *self = Self::Assumed;
                Ok(point)
            }
        };
        value.map(Some)
    }

    /// The value of a cell in the usual spelling, such as `-12.5`, if the mark leaves no doubt.
    #[inline]
    pub(crate) fn read_usual(self, cell: &[u8]) -> Option<f64> {
        self.read_start(cell, cell.len())
    }

    /// As [`read_usual`](Self::read_usual), for the cell of this `length` that a text starts with.
    /// It is fastest if the text goes on for a few more bytes.
    #[inline(always)]
    pub(crate) fn read_start(self, text: &[u8], length: usize) -> Option<f64> {
        let mark = match self {
            // No text holds this byte.
            Self::Open => 0xFF,
            Self::Assumed | Self::Known(Decimal::Point) => b'.',
            Self::Known(Decimal::Comma) => b',',
        };
        let sign = usize::from(*text.first().filter(|_| length > 0)? == b'-');
        let (digits, count) = (&text[sign..], length - sign);
        let decimal = match count {
            1..=8 => {
                Digits::read(digits, count, mark).filter(|it| count > 1 || it.fraction.is_none())
            }
            9..=15 => Digits::read_long(digits, count, mark),
            _ => None,
        };
        let Some(Digits { whole, fraction }) = decimal else {
            return read_general(&text[..length], mark);
        };
        // Both operands are exact below 10^15, so the quotient is correctly rounded.
        let size = whole as f64 / POWERS[fraction.unwrap_or(0)];
        Some(f64::from_bits(size.to_bits() | (sign as u64) << 63))
    }
}

const POWERS: [f64; 16] =
    [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

fn read_general(cell: &[u8], mark: u8) -> Option<f64> {
    (mark == b'.').then(|| fast_float2::parse(cell).ok())?.filter(|value: &f64| !value.is_nan())
}

/// Digits as one whole number, and how many of them follow the decimal mark if there is one.
struct Digits {
    whole: i64,
    fraction: Option<usize>,
}

impl Digits {
    /// Reads the first `count` bytes of a text, from 1 to 8, all at once in one integer.
    #[inline(always)]
    fn read(text: &[u8], count: usize, mark: u8) -> Option<Self> {
        const ONES: u64 = u64::MAX / 0xFF;
        let bytes = text
            .first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)));
        // Each digit becomes its value, and the last one the top byte. Zeros come in before them.
        let mut word = (u64::from_le_bytes(bytes) ^ (ONES * u64::from(b'0'))) << (64 - 8 * count);
        let unmarked = word ^ (ONES * u64::from(mark ^ b'0'));
        let marks = unmarked.wrapping_sub(ONES) & !unmarked & (ONES << 7);
        let place = marks.trailing_zeros() as usize / 8;
        if marks != 0 {
            // The digits before the first mark move up into its place.
            let before = (1 << (8 * place)) - 1;
            word = (word & before) << 8 | word & !before << 8;
        }
        if (word | word.wrapping_add(6 * ONES)) & (0xF0 * ONES) != 0 {
            return None;
        }
        let pairs = (word * 10 + (word >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        let whole = (fours & 0xFFFF) * 10_000 + (fours >> 32);
        Some(Self { whole: whole as i64, fraction: (marks != 0).then(|| 7 - place) })
    }

    /// The same for 9 to 15 bytes.
    fn read_long(text: &[u8], count: usize, mark: u8) -> Option<Self> {
        let (high, low) =
            (Self::read(text, count - 8, mark)?, Self::read(&text[count - 8..], 8, mark)?);
        match (high.fraction, low.fraction) {
            (Some(_), Some(_)) => None,
            (_, Some(_)) => Some(Self { whole: high.whole * 10_000_000 + low.whole, ..low }),
            (fraction, None) => Some(Self {
                whole: high.whole * 100_000_000 + low.whole,
                fraction: fraction.map(|it| it + 8),
            }),
        }
    }
}

fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    const MINUS: [char; 3] = ['-', '−', '–'];
    let bracketed = || cell.strip_prefix('(')?.strip_suffix(')');
    let after_minus = cell.strip_prefix(MINUS).map(str::trim_start);
    match after_minus.or_else(|| cell.strip_suffix(MINUS)).or_else(bracketed) {
        Some(size) => parse_unsigned(size, decimal).map(|size| -size),
        None => parse_unsigned(cell.strip_prefix('+').map_or(cell, str::trim_start), decimal),
    }
}

fn parse_unsigned(text: &str, decimal: Decimal) -> Option<f64> {
    if ["inf", "infinity", "∞"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return Some(f64::INFINITY);
    }
    if let [b'0', base @ (b'x' | b'X' | b'b' | b'B'), digits @ ..] = text.as_bytes() {
        let radix = if base.eq_ignore_ascii_case(&b'x') { 16 } else { 2 };
        let digits = digits.iter().filter(|&&byte| byte != b'_');
        let digits = digits.map(|&byte| char::from(byte).to_digit(radix).map(f64::from));
        return digits.reduce(|value, digit| Some(value? * f64::from(radix) + digit?))?;
    }
    let (mark, other) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let groups_digits = |c| c == other || matches!(c, ' ' | '\u{A0}' | '\u{202F}' | '\'' | '’');
    let (whole, fraction) = text.split_at(text.find(mark).unwrap_or(text.len()));
    if let Some((first, rest)) = whole.split_once(groups_digits) {
        let is_group = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let leads = (1..=3).contains(&first.len()) && is_group(first) && !first.starts_with('0');
        if !leads || !rest.split(groups_digits).all(|group| group.len() == 3 && is_group(group)) {
            return None;
        }
    } else if decimal == Decimal::Point {
        return fast_float2::parse(text).ok();
    }
    fast_float2::parse(whole.replace(groups_digits, "") + &fraction.replacen(mark, ".", 1)).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_point_marks_thousands_just_where_the_general_rule_says(cell in r"[-+]?[0-9]{0,4}\.[0-9]{1,4}") {
            let expected = match (parse(&cell, Decimal::Point).unwrap(), parse(&cell, Decimal::Comma)) {
                (point, Some(comma)) => Spelling::Either { point, comma },
                (point, None) => Spelling::Only(Decimal::Point, point),
            };
            prop_assert_eq!(Spelling::of(&cell), Some(expected));
        }

        #[test]
        fn the_usual_spelling_reads_as_the_standard_library_reads_it(
            cell in r"-?[0-9]{0,10}\.?[0-9]{0,10}(e-?[0-9])?|[-./0-9:]{0,12}",
        ) {
            let expected = cell.parse().ok().map(f64::to_bits);
            let read = Mark::Known(Decimal::Point).read_usual(cell.as_bytes());
            prop_assert_eq!(read.map(f64::to_bits), expected);
            let read = Mark::Assumed.read_start(format!("{cell},1.234567").as_bytes(), cell.len());
            prop_assert_eq!(read.map(f64::to_bits), expected);
        }
    }
}
