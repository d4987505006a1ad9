//! Regions and alarms in the units of the log.

use std::fmt;

use itertools::Itertools;
use learnlet_core::density::Interval;
use learnlet_core::density::detector::{Learned, Snapshot, Verdict, Views};
use serde::Serialize;

use super::{Label, Units};

/// A number that prints as briefly as it can, with an exponent only when it is very large or small.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Quantity(pub f64);

impl Quantity {
    /// Drops the digits that are much finer than `precision`.
    fn rounded(value: f64, precision: f64) -> Self {
        let digits = (value.abs().log10().floor() - precision.log10().floor()).clamp(2.0, 14.0);
        let digits = if digits.is_nan() { 14 } else { digits as usize };
        Self(format!("{value:.digits$e}").parse().unwrap_or(value))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = self.0 == 0.0 || (1e-4..1e15).contains(&self.0.abs());
        if is_plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}

/// Converts one view's integers.
struct Conversion {
    units: Units,
    precision: f64,
}

impl Conversion {
    fn new(learned: &Learned, units: Units, snapshot: &Snapshot) -> Self {
        let fine = snapshot.fine_unit();
        let scale = units.scale * f64::from(fine.gain_log2).exp2();
        let units = match learned.view {
            Views::VALUE => units,
            Views::DWELL => Units::COUNTS,
            Views::MEAN | Views::DRIFT => Units { offset: units.value(fine.origin.into()), scale },
            _ => Units { offset: 0.0, scale },
        };
        // Enough digits to tell the ends of the narrowest interval apart, and two more.
        let narrowest = learned.region.intervals().iter().map(|interval| interval.width()).min();
        Self { units, precision: f64::from(narrowest.unwrap_or(0)) / 200.0 / units.scale }
    }

    fn number(&self, reading: i32) -> Quantity {
        Quantity::rounded(self.units.value(reading.into()), self.precision)
    }

    fn interval(&self, Interval { low, high }: Interval) -> [Quantity; 2] {
        [self.number(low), self.number(high)]
    }
}

/// The values that are normal for one view.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Normal {
    /// The name of the view.
    pub view: &'static str,
    /// The ends of each interval. There is none before the view has learned anything.
    pub region: Vec<[Quantity; 2]>,
}

impl Normal {
    pub(super) fn new(learned: &Learned, units: Units, snapshot: &Snapshot) -> Self {
        let conversion = Conversion::new(learned, units, snapshot);
        let region = learned.region.intervals().iter().map(|&i| conversion.interval(i)).collect();
        Self { view: learned.view.name(), region }
    }
}

/// Prints the region.
impl fmt::Display for Normal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let intervals =
            self.region.iter().format_with(" or ", |[low, high], f| match low == high {
                true => f(low),
                false => f(&format_args!("{low} to {high}")),
            });
        if self.region.is_empty() { f.write_str("nothing yet") } else { write!(f, "{intervals}") }
    }
}

/// Why a value is in alarm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alarm<'a> {
    /// The name of the column.
    pub column: &'a str,
    /// The value in the log.
    pub value: Quantity,
    /// The view that is furthest from normal, and what it expects.
    #[serde(flatten)]
    pub normal: Normal,
    /// What that view shows.
    pub observed: Quantity,
    #[serde(skip)]
    place: &'static str,
    /// The names of all the views in alarm.
    pub reasons: Vec<&'static str>,
    /// See [`Judgement::score`](super::Judgement::score).
    pub score: f32,
}

/// The score for a severity: the distance, over the distance plus a yardstick.
pub(super) fn score(severity: i16) -> f32 {
    (1.0 + (f32::from(severity) / -256.0).exp2()).recip()
}

impl<'a> Alarm<'a> {
    pub(super) fn new(
        label: &'a Label,
        value: f64,
        verdict: Verdict,
        snapshot: &Snapshot,
    ) -> Option<Self> {
        let learned = snapshot.view(verdict.worst).filter(|_| verdict.is_alarm())?;
        let observed = match learned.view {
            Views::VALUE => Quantity(value),
            _ => Conversion::new(&learned, label.units, snapshot).number(learned.latest),
        };
        let place = match learned.region.intervals() {
            [lowest, ..] if learned.latest < lowest.low => "is low",
            [.., highest] if learned.latest > highest.high => "is high",
            // An alarm that has begun may last a little way into the margin.
            _ if learned.region.contains(learned.latest) => "is still at the edge",
            _ => "is between modes",
        };
        Some(Self {
            place,
            column: &label.name,
            value: Quantity(value),
            normal: Normal::new(&learned, label.units, snapshot),
            observed,
            reasons: verdict.reasons.iter().map(Views::name).collect(),
            score: score(verdict.severity),
        })
    }
}

impl fmt::Display for Alarm<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { column, value, normal, observed, .. } = self;
        write!(f, "{} = {value}: {}", column.escape_debug(), normal.view)?;
        if normal.view != Views::VALUE.name() {
            write!(f, " {observed}")?;
        }
        write!(f, " {}, expected {normal}", self.place)?;
        let mut others = self.reasons.iter().filter(|&&view| view != normal.view).peekable();
        match others.peek() {
            Some(_) => write!(f, " (also {})", others.format(", ")),
            None => Ok(()),
        }
    }
}
