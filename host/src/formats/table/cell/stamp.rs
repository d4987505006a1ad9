//! Dates and times of day, in the spellings that loggers and spreadsheets use.
//!
//! A stamp is recognised by its shape alone, so `125:07:33` of uptime is one. Only turning a date
//! into seconds needs the calendar.

use std::ops::Range;

use jiff::civil;

use super::words::lists;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Zones by name are passed over: only differences between stamps matter.
const ZONES: &str = "z utc gmt wet bst cet cest eet eest msk ist jst kst aest aedt est edt cst cdt mst \
                     mdt pst pdt";
/// What may stand between the names and the numbers of a date.
const GAPS: &[char] = &[' ', '-', '/', '.', ','];
/// Stands in for a year that is not written. It has a 29 February.
const SOME_YEAR: i32 = 2000;
pub(crate) const DAY: f64 = 86_400.0;

/// A date, a time of day, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp {
    pub date: Option<Date>,
    /// The seconds since midnight, less the zone's offset.
    pub time: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    year: i32,
    month: i32,
    day: i32,
    /// Whether it was written as `01/02/2024`, so that the day and the month may be swapped.
    may_swap: bool,
}

impl Date {
    /// The seconds from 1970 to the start of the day, if the calendar has it.
    pub(crate) fn seconds(self, is_month_first: bool) -> Option<f64> {
        let swaps = self.may_swap && is_month_first;
        let (month, day) = if swaps { (self.day, self.month) } else { (self.month, self.day) };
        let date = civil::Date::new(
            self.year.try_into().ok()?,
            month.try_into().ok()?,
            day.try_into().ok()?,
        );
        Some(date.ok()?.duration_since(civil::date(1970, 1, 1)).as_secs_f64())
    }
}

impl Stamp {
    /// The stamp that a whole cell spells, with or without square brackets.
    pub(crate) fn of(cell: &str) -> Option<Self> {
        let (stamp, rest) = Self::leading(cell.trim_start_matches('[').trim_end_matches(']'))?;
        rest.is_empty().then_some(stamp)
    }

    /// The stamp at the start of a text, and what follows it.
    pub(crate) fn leading(text: &str) -> Option<(Self, &str)> {
        // A digit comes within a weekday and a month, and only gaps stand between those.
        let is_before_digits =
            |&byte: &u8| byte.is_ascii_alphabetic() || GAPS.contains(&byte.into());
        text.bytes().take(24).find(|byte| !is_before_digits(byte)).filter(u8::is_ascii_digit)?;
        let mut text = Text(text);
        let mut date = text.attempt(Text::date);
        let time = text.attempt(|text| {
            let is_joined = date.is_some() && text.skip(&['T', ' ', '_', ',', '-', ':']);
            (is_joined || date.is_none()).then(|| text.time(date.is_some()))?
        });
        match &mut date {
            // C's `ctime` puts the year last. Without a year or a time, `May 5` may be anything.
            Some(Date { year: year @ 0, .. }) => {
                time?;
                *year = text.attempt(Text::late_year).unwrap_or(SOME_YEAR);
            }
            Some(_) => {}
            None => _ = time?,
        }
        (!text.0.starts_with(|c: char| c.is_ascii_digit())).then_some((Self { date, time }, text.0))
    }
}

/// Where a text has the stamp whose first `colon` this is. Among other words, a stamp needs a date
/// or seconds, since `ch 1:21` is a named value. `AA:12:34:56` is an address.
pub(crate) fn around(text: &str, colon: usize) -> Option<Range<usize>> {
    /// More than a weekday, a date and the hour take.
    const LONGEST_START: usize = 40;
    let bytes = text.as_bytes();
    let [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..] = bytes[colon.checked_sub(1)?..] else {
        return None;
    };
    let starts_word = |&at: &usize| {
        bytes[at].is_ascii_alphanumeric() && !text[..at].ends_with(char::is_alphanumeric)
    };
    (colon.saturating_sub(LONGEST_START)..colon).filter(starts_word).find_map(|start| {
        let (stamp, rest) = Stamp::leading(&text[start..])?;
        let end = text.len() - rest.len();
        let is_address = text[..start].ends_with(':')
            || rest.strip_prefix(':').is_some_and(|it| it.starts_with(char::is_alphanumeric));
        let has_seconds = matches!(text[start..end].matches(':').count(), 2 | 3);
        (end > colon && (stamp.date.is_some() || has_seconds && !is_address)).then_some(start..end)
    })
}

/// What is left to read.
#[derive(Clone, Copy)]
struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    /// Reads something, or else leaves the text as it was.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        read(&mut copy).inspect(|_| *self = copy)
    }

    fn run(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a str {
        let run;
        (run, self.0) = self.0.split_at(self.0.bytes().take_while(belongs).count());
        run
    }

    fn skip(&mut self, marks: &[char]) -> bool {
        !self.run(|&byte| marks.contains(&byte.into())).is_empty()
    }

    fn mark(&mut self, marks: &[char]) -> Option<char> {
        let mark = self.0.chars().next().filter(|mark| marks.contains(mark))?;
        self.0 = &self.0[mark.len_utf8()..];
        Some(mark)
    }

    /// A whole number that has one of these lengths.
    fn number(&mut self, lengths: &[usize]) -> Option<i32> {
        self.attempt(|text| {
            let digits = text.run(u8::is_ascii_digit);
            let value =
                || digits.bytes().fold(0, |value, digit| 10 * value + i32::from(digit - b'0'));
            lengths.contains(&digits.len()).then(value)
        })
    }

    /// The place, from 1, of the name in a list that the next word begins.
    fn name(&mut self, names: &[&str]) -> Option<i32> {
        self.attempt(|text| {
            let word = Some(text.run(u8::is_ascii_alphabetic)).filter(|word| word.len() >= 3)?;
            let begins = |name: &&str| {
                name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
            };
            Some(names.iter().position(begins)? as i32 + 1)
        })
    }

    fn year(&mut self) -> Option<i32> {
        self.number(&[4]).or_else(|| Some(2000 + self.number(&[2])?))
    }

    fn late_year(&mut self) -> Option<i32> {
        self.mark(&[' '])?;
        self.number(&[4]).filter(|year| (1970..2100).contains(year) && !self.0.starts_with('.'))
    }

    /// A date. Its year is 0 if none is written.
    fn date(&mut self) -> Option<Date> {
        let plain = |year, month, day| Some(Date { year, month, day, may_swap: false });
        if self.name(&WEEKDAYS).is_some() {
            self.skip(GAPS);
        }
        if let Some(month) = self.name(&MONTHS) {
            self.skip(GAPS);
            let day = self.number(&[1, 2])?;
            let year = self.attempt(|text| text.skip(GAPS).then(|| text.number(&[4]))?);
            return plain(year.unwrap_or(0), month, day);
        }
        if let Some(packed) = self.number(&[8]) {
            let is_date = self.0.starts_with(['T', '_', '-']) || self.0.get(3..4) == Some(":");
            return plain(packed / 10_000, packed / 100 % 100, packed % 100).filter(|_| is_date);
        }
        if let Some(year) = self.number(&[4]) {
            let mark = self.mark(&['-', '/', '.'])?;
            let month = self.name(&MONTHS).or_else(|| self.number(&[1, 2]))?;
            return match self.mark(&[mark]) {
                Some(_) => plain(year, month, self.number(&[1, 2])?),
                None => plain(year, month, 1).filter(|_| mark == '-' && self.0.is_empty()),
            };
        }
        let day = self.number(&[1, 2])?;
        if let Some(month) = self.attempt(|text| text.skip(GAPS).then(|| text.name(&MONTHS))?) {
            // In `1 Jan 12:00:05`, the hour is no year.
            let year = self.attempt(|text| {
                text.skip(GAPS);
                (text.0.get(2..3) != Some(":")).then(|| text.year())?
            });
            return plain(year.unwrap_or(0), month, day);
        }
        let mark = self.mark(&['-', '/', '.'])?;
        let month = self.number(&[1, 2]).filter(|&month| (1..=12).contains(&month.min(day)))?;
        match self.mark(&[mark]) {
            Some(_) => Some(Date { year: self.year()?, month, day, may_swap: mark != '.' }),
            // Android's log has the month and the day alone.
            None => plain(0, day, month).filter(|_| mark == '-'),
        }
    }

    fn time(&mut self, may_be_packed: bool) -> Option<f64> {
        let packed = if may_be_packed { self.number(&[6]) } else { None };
        let (mut hours, minutes, seconds) = match packed {
            Some(packed) => (packed / 10_000, packed / 100 % 100, packed % 100),
            None => {
                let hours = self.number(&[1, 2, 3, 4])?;
                let before = self.0.len();
                let minutes = self.mark(&[':']).and_then(|_| self.number(&[1, 2]))?;
                let seconds = self.attempt(|text| text.mark(&[':']).and(text.number(&[1, 2])));
                // `3:1` is a ratio.
                if seconds.is_none() && before - self.0.len() < ":00".len() {
                    return None;
                }
                if seconds.is_none() && !may_be_packed && self.0.starts_with('.') {
                    // A stopwatch shows `07:33.2`.
                    (0, hours, minutes)
                } else {
                    (hours, minutes, seconds.unwrap_or(0))
                }
            }
        };
        let fraction = self.attempt(Self::fraction).unwrap_or(0.0);
        // Zephyr adds the microseconds after a comma.
        let finer = self.attempt(Self::fraction).unwrap_or(0.0) / 1000.0;
        // A single letter may as well name a sensor, unless the cell ends with it.
        let halves = if matches!(self.0.trim_start(), "a" | "p") { "a p" } else { "am pm" };
        if let Some(half) = self.attempt(|text| text.word(halves)) {
            hours = hours % 12 + if half.starts_with(['p', 'P']) { 12 } else { 0 };
        }
        self.attempt(|text| text.word(ZONES));
        let offset = self.attempt(Self::offset).unwrap_or(0);
        Some(f64::from((hours * 60 + minutes - offset) * 60 + seconds) + fraction + finer)
    }

    fn fraction(&mut self) -> Option<f64> {
        let mark = self.mark(&['.', ',', ':'])?;
        let digits = self.run(u8::is_ascii_digit);
        // After a comma, the digits may as well be the next cell.
        let ends =
            self.0.is_empty() || digits.len().is_multiple_of(3) && self.0.starts_with([' ', ']']);
        let size = digits.parse::<f64>().ok().filter(|_| mark != ',' || ends)?;
        Some(size / 10f64.powi(digits.len() as i32))
    }

    /// The next word, if it is listed and names no value.
    fn word(&mut self, list: &str) -> Option<&'a str> {
        self.mark(&[' ', '\u{202F}']);
        let word = self.run(u8::is_ascii_alphabetic);
        let is_name = self.0.starts_with(|c: char| c.is_ascii_digit() || "=_".contains(c));
        (!word.is_empty() && !is_name && lists(list, word)).then_some(word)
    }

    /// A zone's offset, in minutes.
    fn offset(&mut self) -> Option<i32> {
        let is_apart = self.mark(&[' ']).is_some();
        let sign = if self.mark(&['+', '-'])? == '-' { -1 } else { 1 };
        let (hours, minutes) = match self.number(&[4]) {
            Some(packed) => (packed / 100, Some(packed % 100)),
            None => (self.number(&[2])?, self.attempt(|it| it.mark(&[':']).and(it.number(&[2])))),
        };
        // After a space, `-12` is a reading.
        let is_zone = hours <= 14 && minutes.map_or(!is_apart, |minutes| minutes % 15 == 0);
        is_zone.then_some(sign * (hours * 60 + minutes.unwrap_or(0)))
    }
}
