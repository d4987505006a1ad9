//! The time of each row, from a column of stamps.

use crate::formats::table::cell::number::Mark;
use crate::formats::table::cell::stamp::{DAY, Stamp};

/// Follows a column of dates or times of day.
///
/// Most stamps differ from the one before only in a later time of day. Comparing their text shows
/// that, so a stamp in the usual spelling is parsed in full only when the day changes.
#[derive(Clone)]
pub(crate) struct Stamps {
    latest: Vec<u8>,
    /// Room to join a date and a time.
    joined: String,
    /// Where the time of day starts in `latest`.
    time_start: usize,
    /// The seconds at the start of that day, if the time of day has the usual spelling.
    midnight: Option<f64>,
    /// How to read `01/02/2024`, once a date has shown it.
    is_month_first: Option<bool>,
    /// What is added to a stamp's seconds: a day for each midnight that a time of day has passed.
    offset: f64,
    /// The latest stamp that could be read, if `latest` cannot.
    last_sound: Option<Stamp>,
}

impl Stamps {
    pub(crate) fn new(is_month_first: Option<bool>) -> Self {
        let (latest, joined) = Default::default();
        Self {
            latest,
            joined,
            time_start: usize::MAX,
            midnight: None,
            is_month_first,
            offset: 0.0,
            last_sound: None,
        }
    }

    pub(crate) fn is_month_first(&self) -> Option<bool> {
        self.is_month_first
    }

    /// The latest stamp, as it is written.
    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.latest).unwrap_or_default()
    }

    /// The latest stamp in seconds: since 1970 if it has a date, or else since the first midnight.
    pub(crate) fn seconds(&self) -> Option<f64> {
        let usual = self.midnight.and_then(|midnight| Some(midnight + self.usual_time()?));
        let parsed = || seconds(Stamp::of(self.text())?, self.is_month_first == Some(true));
        Some(usual.or_else(parsed)? + self.offset)
    }

    /// The seconds of the latest time of day, if it is like `12:30:05` or `12:30:05.25Z`.
    fn usual_time(&self) -> Option<f64> {
        let time = self.latest.get(self.time_start..)?;
        let (&[h, hh, b':', m, mm, b':', s, ss], fraction) = time.split_first_chunk()? else {
            return None;
        };
        let digit = |byte: u8| char::from(byte).to_digit(10);
        let pair = |tens, ones| Some(10 * digit(tens)? + digit(ones)?);
        let fraction = match fraction.strip_suffix(b"Z").unwrap_or(fraction) {
            [] => 0.0,
            fraction @ [b'.', ..] => Mark::Assumed.read_usual(fraction)?,
            _ => return None,
        };
        Some(f64::from(3600 * pair(h, hh)? + 60 * pair(m, mm)? + pair(s, ss)?) + fraction)
    }

    /// Takes the next stamp, and returns whether time has run backwards. Its `parts` are one column, a
    /// date and a time, or the year, the month and so on down.
    #[inline]
    pub(crate) fn push<'c>(&mut self, parts: &[usize], cell: impl Fn(usize) -> &'c str) -> bool {
        let first = cell(parts[0]);
        if parts.len() == 1 && !is_packed(first) {
            return self.push_whole(first);
        }
        self.push_joined(first, parts[1..].iter().map(|&part| cell(part)))
    }

    #[inline(never)]
    fn push_joined<'c>(
        &mut self,
        first: &'c str,
        later: impl ExactSizeIterator<Item = &'c str>,
    ) -> bool {
        let mut joined = std::mem::take(&mut self.joined);
        joined.clear();
        match later.len() {
            0 => {
                let pairs = (4..first.len()).step_by(2).map(|at| &first[at..at + 2]);
                join_calendar([&first[..4]].into_iter().chain(pairs), &mut joined);
            }
            1 => joined.extend([first, " "].into_iter().chain(later)),
            _ => join_calendar([first].into_iter().chain(later), &mut joined),
        }
        let runs_backwards = self.push_whole(&joined);
        self.joined = joined;
        runs_backwards
    }

    #[inline]
    fn push_whole(&mut self, stamp: &str) -> bool {
        let (new, old) = (stamp.as_bytes(), &mut self.latest[..]);
        if let (Some(new_end), Some(old_end), true) =
            (new.last_chunk(), old.last_chunk(), new.len() == old.len())
        {
            // The first eight bytes that differ, or else the last eight, decide.
            let (news, olds) = (new.as_chunks().0, old.as_chunks().0);
            let (start, [a, b]) = match news.iter().zip(olds).position(|(a, b)| a != b) {
                Some(chunk) => (8 * chunk, [news[chunk], olds[chunk]].map(u64::from_be_bytes)),
                None => (new.len() - 8, [*new_end, *old_end].map(u64::from_be_bytes)),
            };
            if a >= b && start + (a ^ b).leading_zeros() as usize / 8 >= self.time_start {
                old.copy_from_slice(new);
                return false;
            }
        }
        self.is_earlier(stamp)
    }

    fn is_earlier(&mut self, stamp: &str) -> bool {
        let old = Stamp::of(self.text()).or(self.last_sound);
        stamp.as_bytes().clone_into(&mut self.latest);
        self.last_sound = old;
        let Some(new) = Stamp::of(stamp) else {
            self.time_start = usize::MAX;
            return false;
        };
        self.time_start = stamp.find(':').map_or(usize::MAX, |colon| colon.saturating_sub(2));
        if self.is_month_first.is_none() {
            self.settle_order(old.unwrap_or(new), new);
        }
        let at = |stamp| seconds(stamp, self.is_month_first == Some(true));
        self.midnight = at(new).zip(self.usual_time()).map(|(all, time)| (all - time).round());
        let Some((old, new_seconds)) = old.and_then(at).zip(at(new)) else { return false };
        let has_passed_midnight = new.date.is_none() && old < DAY && old - new_seconds > DAY / 2.0;
        if has_passed_midnight {
            self.offset += DAY;
        }
        new_seconds < old && !has_passed_midnight
    }

    /// Chooses the order of day and month in which two dates exist and are nearest, if one is better.
    fn settle_order(&mut self, old: Stamp, new: Stamp) {
        let gap = |order| Some((seconds(new, order)? - seconds(old, order)?).abs());
        let [day_first, month_first] =
            [false, true].map(|order| gap(order).unwrap_or(f64::INFINITY));
        if day_first != month_first {
            self.is_month_first = Some(month_first < day_first);
        }
        // The rows so far were read day first, and the seconds must go on from theirs.
        if let (Some(true), Some(was), Some(is)) =
            (self.is_month_first, seconds(old, false), seconds(old, true))
        {
            self.offset += was - is;
        }
    }
}

/// Whether a cell is such as `20240131`, with or without the hour, the minute and the second.
#[inline]
pub(crate) fn is_packed(cell: &str) -> bool {
    matches!(cell.len(), 8 | 10 | 12 | 14)
        && (cell.starts_with("19") || cell.starts_with("20"))
        && cell.bytes().all(|byte| byte.is_ascii_digit())
        && cell.get(8..10) <= Some("24")
}

/// Spells `24`, `3`, `1` and `9` as `2024-03-01 09:00`.
fn join_calendar<'c>(parts: impl Iterator<Item = &'c str>, stamp: &mut String) {
    for (part, mark) in parts.zip(["", "-", "-", " ", ":", ":"]) {
        let padding = match part.len() {
            1 => "0",
            2 if stamp.is_empty() => "20",
            _ => "",
        };
        stamp.extend([mark, padding, part]);
    }
    if stamp.contains(' ') && !stamp.contains(':') {
        stamp.push_str(":00");
    }
}

fn seconds(stamp: Stamp, is_month_first: bool) -> Option<f64> {
    Some(
        stamp.date.map_or(Some(0.0), |date| date.seconds(is_month_first))?
            + stamp.time.unwrap_or(0.0),
    )
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_stamp_has_the_seconds_that_parsing_it_alone_gives() {
        let mut generator = crate::generator(0);
        for ending in ["", ".125", ".5Z", ",250", " PM", "+02:00"] {
            let (mut stamps, mut time) = (Stamps::new(None), 0);
            for _ in 0..2000 {
                time += generator.random_range(0..500);
                let [day, hour, minute, second] =
                    [1 + time / 43_200, time / 3600 % 12, time / 60 % 60, time % 60];
                let text = format!("2024-03-{day:02} {hour:02}:{minute:02}:{second:02}{ending}");
                stamps.push(&[0], |_| &text);
                assert_eq!(
                    stamps.seconds(),
                    Stamp::of(&text).and_then(|it| seconds(it, false)),
                    "{text}"
                );
            }
        }
    }
}
