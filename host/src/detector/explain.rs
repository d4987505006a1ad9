//! Regions and alarms in the units of the log.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use learnlet_core::density::Interval;
use learnlet_core::detector::{
    DEFAULT_THRESHOLD, LOG_ONE, Learned, SURPRISE_ONE, Snapshot, Verdict, Views,
};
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
    is_logarithm: bool,
    precision: f64,
}

impl Conversion {
    fn new(learned: &Learned, units: Units, snapshot: &Snapshot) -> Self {
        let fine = snapshot.fine_unit();
        let scale = units.scale * f64::from(fine.gain_log2).exp2();
        let units = match learned.view {
            Views::VALUE => units,
            Views::DWELL | Views::STUCK | Views::MISSING => Units::COUNTS,
            Views::SURPRISE => Units { offset: 0.0, scale: SURPRISE_ONE.into() },
            Views::MEAN | Views::DRIFT | Views::LEVEL => {
                Units { offset: units.value(fine.origin.into()), scale }
            }
            _ => Units { offset: 0.0, scale },
        };
        let is_logarithm = learned.view.intersects(Views::UNREST | Views::NOISE | Views::BAND);
        // Enough digits to tell the ends of the narrowest interval apart, and two more.
        let intervals = learned.region.intervals().iter();
        let narrowest = intervals.min_by_key(|interval| interval.width()).or(learned.seen.as_ref());
        let precision = match narrowest {
            _ if is_logarithm => f64::INFINITY,
            narrowest => f64::from(narrowest.map_or(0, |it| it.width())) / 200.0 / units.scale,
        };
        Self { units, is_logarithm, precision }
    }

    fn number(&self, reading: i32) -> Quantity {
        let mut reading = f64::from(reading);
        if self.is_logarithm {
            // The core's logarithm is linear between powers of two.
            let log2 = reading / f64::from(LOG_ONE);
            reading = log2.floor().exp2() * (1.0 + log2 - log2.floor());
        }
        Quantity::rounded(self.units.value(reading).min(f64::MAX), self.precision)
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
    /// Each of its samples is the mean of 2 to this power readings.
    pub octave: u8,
    /// The ends of each interval. There is none while the view waits to know its range.
    pub region: Vec<[Quantity; 2]>,
    /// While the view waits, the lowest and the highest value that it has seen, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<[Quantity; 2]>,
}

impl Normal {
    fn new(learned: &Learned, units: Units, snapshot: &Snapshot) -> Self {
        let conversion = Conversion::new(learned, units, snapshot);
        let region =
            learned.region.intervals().iter().map(|&i| conversion.interval(i)).collect_vec();
        let seen = learned.seen.filter(|_| region.is_empty()).map(|seen| conversion.interval(seen));
        Self { view: learned.view.name(), octave: learned.octave, region, seen }
    }

    /// What each of a detector's views has learned.
    pub(super) fn all(units: Units, snapshot: &Snapshot) -> Vec<Self> {
        let views = snapshot.views().map(|learned| Self::new(&learned, units, snapshot));
        let missing =
            snapshot.config().views.contains(Views::MISSING).then(|| Self::missing(snapshot));
        views.chain(missing).collect()
    }

    fn missing(snapshot: &Snapshot) -> Self {
        let region = vec![[Quantity(0.0), Quantity(snapshot.missing().1.into())]];
        Self { view: Views::MISSING.name(), octave: 0, region, seen: None }
    }

    /// Whether the view has not seen enough to know its range, and so is not judged.
    pub fn is_waiting(&self) -> bool {
        self.region.is_empty()
    }

    /// The view's name and, above octave 0, the readings in each of its samples: `miss/4`.
    pub fn name(&self) -> String {
        match self.octave {
            0 => self.view.into(),
            octave => format!("{}/{}", self.view, 1u32 << octave),
        }
    }
}

/// Prints the region or, while there is none, what has been seen.
impl fmt::Display for Normal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let intervals = self.region.iter().chain(&self.seen);
        let intervals = intervals.format_with(" or ", |[low, high], f| match low == high {
            true => f(low),
            false => f(&format_args!("{low} to {high}")),
        });
        match (self.is_waiting(), self.seen) {
            (true, None) => f.write_str("nothing yet"),
            (true, _) => write!(f, "about {intervals}"),
            (false, _) => write!(f, "{intervals}"),
        }
    }
}

/// Why a value is in alarm.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alarm<'a> {
    /// The name of the column.
    pub column: &'a str,
    /// The value in the log.
    pub value: Quantity,
    /// The view that explains the alarm best, and what it expects.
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

/// The core's score, from zero towards one. From a half on, a reading is in alarm by default.
#[inline]
pub(super) fn score(score: u32) -> f32 {
    let root = ((score % DEFAULT_THRESHOLD) as f32).sqrt();
    (root / (root + 2048.0) + (score / DEFAULT_THRESHOLD) as f32) / 2.0
}

impl<'a> Alarm<'a> {
    pub(super) fn new(
        label: &'a Label,
        value: f64,
        verdict: Verdict,
        snapshot: &Snapshot,
    ) -> Option<Self> {
        let (normal, observed, place) = if !verdict.is_alarm() {
            return None;
        } else if verdict.worst == Views::MISSING {
            (Normal::missing(snapshot), Quantity(snapshot.missing().0.into()), "in a row")
        } else {
            let octaves = snapshot.views().filter(|learned| learned.view == verdict.worst);
            let learned =
                octaves.max_by_key(|learned| (is_outside(learned), Reverse(learned.octave)))?;
            let observed = match learned.view {
                Views::VALUE => Quantity(value),
                _ => Conversion::new(&learned, label.units, snapshot).number(learned.latest),
            };
            let is_record = verdict.raised && learned.view == Views::VALUE && !is_outside(&learned);
            let place = if is_record { "is a new record" } else { place(&learned) };
            (Normal::new(&learned, label.units, snapshot), observed, place)
        };
        Some(Self {
            column: &label.name,
            value: Quantity(value),
            normal,
            observed,
            place,
            reasons: verdict.reasons.iter().map(Views::name).collect(),
            score: score(verdict.score),
        })
    }
}

fn is_outside(learned: &Learned) -> bool {
    !learned.region.intervals().is_empty() && !learned.region.contains(learned.latest)
}

fn place(learned: &Learned) -> &'static str {
    let intervals = match learned.region.intervals() {
        [] => learned.seen.as_slice(),
        intervals => intervals,
    };
    match intervals {
        [lowest, ..] if learned.latest < lowest.low => "is low",
        [.., highest] if learned.latest > highest.high => "is high",
        _ if is_outside(learned) => "is between modes",
        // The alarm of a lasting fault stays on through a few normal readings.
        _ => "has just come back",
    }
}

impl fmt::Display for Alarm<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { column, value, normal, observed, .. } = self;
        write!(f, "{} = {value}: {}", column.escape_debug(), normal.name())?;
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
