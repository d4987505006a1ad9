//! Units beside a number.

use super::number::Spelling;
use super::words::{entries, lists};

/// Units that take a prefix, as in `mV`.
const METRIC: &str = "s Hz V A W Wh VA Ohm Ω Pa bar g N Nm m l L B J T Ah";
const OTHERS: &str = "- % %RH %rh ° °C °F ℃ *C *F oC degC degF deg degrees Celsius rad C F K sec min h \
                      rpm RPM psi m/s m/s2 m/s^2 m/s² km/h rad/s deg/s dps l/min L/min m3/h ppm ppb \
                      dB dBm lux lx ug/m3 µg/m³ Volt Volts volts Second counts bytes";
const PREFIXES: [(char, i32); 10] = [
    ('n', -9),
    ('u', -6),
    ('µ', -6),
    ('μ', -6),
    ('m', -3),
    ('c', -2),
    ('h', 2),
    ('k', 3),
    ('M', 6),
    ('G', 9),
];

/// Whether a word is a well-known unit, or stands in brackets as units do in a header.
pub(crate) fn is_unit(word: &str) -> bool {
    word.starts_with(['[', '(']) && word.ends_with([']', ')'])
        || is_known(word)
        || word.len() > 3 && lists(OTHERS, &word.replace(' ', ""))
}

pub(crate) fn is_known(word: &str) -> bool {
    metric(word).is_some() || entries(OTHERS).any(|unit| unit == word.as_bytes())
}

/// A unit without its prefix, and the power of ten that the prefix stands for.
fn metric(unit: &str) -> Option<(&str, i32)> {
    let prefixed =
        PREFIXES.iter().filter_map(|&(prefix, power)| Some((unit.strip_prefix(prefix)?, power)));
    prefixed
        .chain([(unit, 0)])
        .find(|(base, _)| entries(METRIC).any(|known| known == base.as_bytes()))
}

/// A value in another unit, if the two differ by no more than a metric prefix. A value without a
/// unit is taken to be in the wanted one.
pub(crate) fn convert(value: f64, from: &str, to: &str) -> Option<f64> {
    if from == to || from.is_empty() {
        return Some(value);
    }
    let ((from, up), (to, down)) = (metric(from)?, metric(to)?);
    // Dividing by an exact power keeps 980 mV at 0.98 V, where multiplying by 0.001 may not.
    let factor = 10f64.powi((up - down).abs());
    (from == to).then(|| if up > down { value * factor } else { value / factor })
}

/// Takes apart a number with a unit, such as `21.5 °C` or `$12`. The punctuation that a device
/// puts round its rows, as in `(21.5` or `40;`, counts as a unit too.
pub(crate) fn split(cell: &str) -> Option<(Spelling, &str)> {
    let rest = cell.trim_start_matches(['$', '€', '£', '¥', '(', '[', '{', '<', '>', '\'']);
    let before = &cell[..cell.len() - rest.len()];
    let rest = rest.trim_start();
    let (number, spaced) = rest.split_at(Some(number_length(rest)).filter(|&length| length > 0)?);
    // The checksum at the end of an NMEA sentence differs from row to row.
    let after = match spaced.as_bytes() {
        [b'*', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => "*",
        _ => spaced.trim_start(),
    };
    let is_power = |(at, digit): (usize, &str)| {
        matches!(digit, "2" | "3") && after[..at].ends_with(['m', 's', '^'])
    };
    let is_hex = spaced.bytes().all(|byte| byte.is_ascii_hexdigit()) && !after.is_empty();
    let is_unit = after.len() <= if after.contains(' ') { 6 } else { 12 }
        && after.match_indices(char::is_numeric).all(is_power)
        && !after.contains([':', '=', '\t'])
        && !after.strip_suffix([',', ';']).unwrap_or(after).contains([',', ';', '|'])
        && !after.starts_with(['.', '-'])
        && (!is_hex || is_known(after));
    let unit = if after.is_empty() { before } else { after };
    Some((Spelling::of(number).filter(|_| is_unit && !unit.is_empty())?, unit))
}

/// How much of the start of a text may belong to a number. It ends in a digit.
fn number_length(text: &str) -> usize {
    let mut length = 0;
    for (at, c) in text.char_indices() {
        match c {
            '0'..='9' => length = at + 1,
            '.' | ',' | '+' | '-' | '−' | 'e' | 'E' | ' ' | '\u{A0}' => {}
            _ => break,
        }
    }
    length
}
