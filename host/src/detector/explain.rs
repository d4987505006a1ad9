//! Regions in the units of the log.

use std::fmt;

use itertools::Itertools;
use learnlet_core::density::Interval;
use learnlet_core::detector::{LOG_ONE, Learned, SURPRISE_ONE, Snapshot, Views};
use serde::Serialize;

use super::{Channel, Units};

/// A number that prints as briefly as it can, with an exponent only when it is very large or small.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Quantity(pub f64);

impl Quantity {
    /// Drops the digits that are much finer than `precision`.
    pub(crate) fn rounded(value: f64, precision: f64) -> Self {
        let digits = (value.abs().log10().floor() - precision.log10().floor()).clamp(2.0, 14.0);
        let digits = if digits.is_nan() { 14 } else { digits as usize };
        Self::with_digits(value, digits + 1)
    }

    /// Keeps two digits, or three from 100 on.
    pub(crate) fn brief(value: f64) -> Self {
        Self::with_digits(value, if value.abs() < 100.0 { 2 } else { 3 })
    }

    /// Keeps two digits.
    pub(super) fn rough(value: f64) -> Self {
        Self::with_digits(value, 2)
    }

    fn with_digits(value: f64, digits: usize) -> Self {
        Self(format!("{value:.*e}", digits - 1).parse().unwrap_or(value))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 != 0.0 && !(1e-4..1e15).contains(&self.0.abs()) {
            return write!(f, "{:e}", self.0);
        }
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(self.0);
        f.write_str(digits.strip_suffix(".0").unwrap_or(digits))
    }
}

/// Converts one view's integers.
pub(crate) struct Conversion {
    units: Units,
    is_logarithm: bool,
    precision: f64,
}

impl Conversion {
    pub(crate) fn new(learned: &Learned, channel: &Channel) -> Self {
        let (units, fine) = (channel.label().units, channel.snapshot().fine_unit());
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

    /// Adds the digits that it takes to tell the view's latest value from the nearest limit.
    pub(super) fn telling_apart(self, learned: &Learned) -> Self {
        let ends = learned.region.intervals().iter().flat_map(|it| [it.low, it.high]);
        let distances = ends.map(|end| (self.exact(end) - self.exact(learned.latest)).abs());
        let nearest = distances.filter(|distance| *distance > 0.0).fold(f64::INFINITY, f64::min);
        Self { precision: self.precision.min(nearest / 2.0), ..self }
    }

    pub(super) fn number(&self, reading: i32) -> Quantity {
        Quantity::rounded(self.exact(reading), self.precision)
    }

    pub(crate) fn exact(&self, reading: i32) -> f64 {
        let mut reading = f64::from(reading);
        if self.is_logarithm {
            // The core's logarithm is linear between powers of two.
            let log2 = reading / f64::from(LOG_ONE);
            reading = log2.floor().exp2() * (1.0 + log2 - log2.floor());
        }
        self.units.value(reading).min(f64::MAX)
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
    pub(super) fn new(learned: &Learned, conversion: &Conversion) -> Self {
        let region =
            learned.region.intervals().iter().map(|&i| conversion.interval(i)).collect_vec();
        let seen = learned.seen.filter(|_| region.is_empty()).map(|seen| conversion.interval(seen));
        Self { view: learned.view.name(), octave: learned.octave, region, seen }
    }

    /// What each of a detector's views has learned.
    pub(super) fn all(channel: &Channel) -> Vec<Self> {
        let snapshot = &channel.snapshot();
        let views = snapshot.views().map(|it| Self::new(&it, &Conversion::new(&it, channel)));
        let missing =
            snapshot.config().views.contains(Views::MISSING).then(|| Self::missing(snapshot));
        views.chain(missing).collect()
    }

    pub(super) fn missing(snapshot: &Snapshot) -> Self {
        let region = vec![[Quantity(0.0), Quantity(snapshot.missing().1.into())]];
        Self { view: Views::MISSING.name(), octave: 0, region, seen: None }
    }

    /// Whether the view has not seen enough to know its range, and so is not judged.
    pub(crate) fn is_waiting(&self) -> bool {
        self.region.is_empty()
    }

    /// The view's name and, above octave 0, the readings in each of its samples: `miss/4`.
    pub(crate) fn name(&self) -> String {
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
