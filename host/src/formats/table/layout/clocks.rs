//! Telling clocks and row counters from readings, by how they behave.
//!
//! A name only sets how much proof it takes. `time` must not wander, `t` or `seq` must also keep
//! moving, and any other column must advance in even steps.

use itertools::Itertools;

use super::head::Cut;
use super::motion::Motion;
use crate::formats::table::cell::number::Mark;
use crate::formats::table::cell::stamp::{DAY, Stamp};
use crate::formats::table::cell::words;
use crate::formats::table::{Column, Kind};

/// Fewer steps than this show no behaviour.
const LEAST_STEPS: usize = 7;

/// The column that tells the time of each row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clock {
    pub column: usize,
    pub face: Face,
    pub is_newest_first: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Face {
    /// Dates or times of day, which may be spread over several columns: a date and a time, or the year and so on.
    Stamps { parts: Vec<usize>, is_month_first: Option<bool> },
    /// Numbers, with the seconds that one stands for if that is known.
    Numbers(Option<f64>),
    /// The number of the row.
    Rows,
}

/// A column of numbers that is taken for a clock or a counter, for as long as it behaves as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub column: usize,
    pub proof: Proof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    /// It was chosen, or is named as a clock and counts from 1970.
    Certain,
    /// It has a fitting name or size, and keeps its direction.
    Direction,
    /// Its steps are even.
    Steps,
}

/// The columns of numbers that behave as clocks or counters.
pub(crate) fn counters(
    rows: &[Cut],
    columns: &[Column],
    names: &[String],
    mark: Mark,
) -> Vec<Counter> {
    let is_shared = columns.iter().any(|column| column.kind == Kind::Text);
    let numbers = columns.iter().positions(|column| column.kind == Kind::Number).collect_vec();
    let has_stamps = columns.iter().any(|column| column.kind == Kind::Time);
    // An oscilloscope has its settings beside the first rows.
    let is_filled = |column: &&usize| {
        2 * rows.iter().filter(|row| row.get(**column).1 == Kind::Number).count() > rows.len()
    };
    let first = numbers.iter().find(is_filled).or(numbers.first());
    let proof = |column: usize| {
        let (motion, name) = (Motion::of_numbers(rows, column, mark), names.get(column));
        let is_time = name.is_some_and(|name| words::names_time(name));
        let may_count = name.is_some_and(|name| words::may_name_counter(name));
        let (is_epoch, is_whole) =
            (motion.epoch_unit().is_some(), motion.values.iter().all(|it| it.fract() == 0.0));
        let moves = 4 * motion.count(|step| step != 0.0) >= motion.steps.len();
        let leads = Some(&column) == first && !has_stamps;
        // Beside a clock, the ids of a fleet count up too, as its sensors take their turns.
        if !leads
            && !may_count
            && name.is_some_and(|it| words::names_sensor(it) && words::names_id(it))
        {
            return None;
        }
        if is_time && is_epoch {
            return Some(Proof::Certain);
        }
        if motion.steps.len() < LEAST_STEPS {
            let starts = may_count && matches!(motion.values.first(), Some(0.0 | 1.0));
            let is_named =
                is_time || starts || may_count && is_whole && !motion.steps.is_empty() && moves;
            let rises = motion.count(|step| step < 0.0) == 0;
            return (is_named && rises).then_some(Proof::Direction);
        }
        let is_fine = || is_whole || motion.even_share(0.25, is_shared) >= 0.5;
        if motion.keeps_direction()
            && (is_time || is_epoch || may_count && (moves || is_shared) && is_fine())
        {
            return Some(Proof::Direction);
        }
        let is_even = match motion.usual_step()? {
            1.0 if is_whole => motion.even_share(0.0, is_shared && leads) >= 0.97,
            step if step < 0.0 || !leads => false,
            // A meter or a ramp under its own name may rise nearly as evenly as a clock.
            _ if name.is_some() && !is_whole => motion.even_share(1e-6, is_shared) >= 0.97,
            _ => motion.even_share(0.2, is_shared) >= 0.9 && motion.count(|step| step < 0.0) <= 2,
        };
        is_even.then_some(Proof::Steps)
    };
    // Hexadecimal and binary numbers are status words.
    let is_decimal = |counter: &Counter| {
        !rows.iter().any(|row| row.get(counter.column).0.contains(['x', 'X', 'b', 'B']))
    };
    let counters =
        numbers.iter().filter_map(|&column| Some(Counter { column, proof: proof(column)? }));
    counters.filter(is_decimal).collect()
}

/// The best clock among the columns of the kind [`Kind::Time`], or the `chosen` one, with the
/// seconds between the `rows` if it tells them. The `calendar` has the columns of a date's parts.
pub(crate) fn clock(
    rows: &[Cut],
    columns: &[Column],
    mark: Mark,
    calendar: &[usize],
    chosen: Option<usize>,
) -> Option<(Clock, Option<f64>)> {
    let times = || columns.iter().positions(|column| column.kind == Kind::Time);
    let stamp = |column: usize| rows.iter().rev().find_map(|row| Stamp::of(row.get(column).0));
    let merit = |&column: &usize| {
        let is_named = words::names_time(&columns[column].name);
        let rank = match stamp(column) {
            Some(Stamp { time: Some(_), .. }) => 3,
            Some(_) => 1,
            None if is_named
                || seconds_in(&columns[column], &Motion::of_numbers(rows, column, mark))
                    .is_some() =>
            {
                2
            }
            None => 0,
        };
        (rank, is_named)
    };
    let column = chosen.or_else(|| times().rev().max_by_key(merit))?;
    // The parts of a date tell more than the number of a row.
    if calendar.contains(&column) || !calendar.is_empty() && merit(&column).0 == 0 {
        return Some(of_stamps(rows, calendar.into()));
    }
    let Some(own) = stamp(column) else {
        let motion = Motion::of_numbers(rows, column, mark);
        let unit = seconds_in(&columns[column], &motion);
        let is_time =
            unit.is_some() || chosen.is_some() || words::names_time(&columns[column].name);
        let is_ordered = is_time || words::may_name_counter(&columns[column].name);
        let counts_rows = !is_time && motion.usual_step().is_none_or(|step| step.abs() == 1.0);
        let face = if counts_rows { Face::Rows } else { Face::Numbers(unit) };
        let period = unit.zip(motion.period()).map(|(unit, period)| unit * period);
        return Some((
            Clock { column, face, is_newest_first: is_ordered && motion.falls(LEAST_STEPS) },
            period,
        ));
    };
    let is_date = |&other: &usize| stamp(other).is_some_and(|it| it.time.is_none());
    let date = match times().find(is_date) {
        _ if own.date.is_some() => Vec::new(),
        Some(date) => vec![date],
        None => calendar.iter().copied().take(3).collect(),
    };
    Some(of_stamps(rows, [date, vec![column]].concat()))
}

fn of_stamps(rows: &[Cut], parts: Vec<usize>) -> (Clock, Option<f64>) {
    let (motion, is_month_first) = Motion::of_stamps(rows, &parts);
    let (column, is_newest_first) = (parts[parts.len() - 1], motion.falls(3));
    (
        Clock { column, face: Face::Stamps { parts, is_month_first }, is_newest_first },
        motion.period(),
    )
}

/// The seconds in one count of a clock, by its unit, its size or its name.
fn seconds_in(column: &Column, motion: &Motion) -> Option<f64> {
    const UNITS: [(&str, f64); 7] = [
        ("ns", 1e-9),
        ("us µs μs micros usec", 1e-6),
        ("ms millis msec milliseconds", 1e-3),
        ("s sec secs second seconds", 1.0),
        ("min minute minutes", 60.0),
        ("h hour hours", 3600.0),
        ("day days", DAY),
    ];
    let unit =
        |word| UNITS.iter().find(|(names, _)| words::lists(names, word)).map(|(_, unit)| *unit);
    let named = words::words(&column.unit).chain(words::words(&column.name).rev()).find_map(unit);
    // Spreadsheets count the days since 1900.
    let are_days = motion.values.iter().all(|day| (3e4..8e4).contains(day))
        && (column.name.to_lowercase().contains("date") || motion.has_fractions_of_days());
    let has_fractions =
        words::names_time(&column.name) && motion.values.iter().any(|it| it.fract() != 0.0);
    named.or(motion.epoch_unit()).or(are_days.then_some(DAY)).or(has_fractions.then_some(1.0))
}
