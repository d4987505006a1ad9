//! An axis: its range, its ticks and their labels.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Evenly.
    #[default]
    Linear,
    /// By their logarithm. Values that are not positive are left out.
    Log,
}

/// What a caller says about an axis.
#[derive(Clone, Debug, Default)]
pub(super) struct Request {
    pub label: String,
    pub scale: Scale,
    pub range: Option<Range<f64>>,
    pub ticks: Vec<(f64, String)>,
}

/// An axis that is ready to draw. Its coordinate runs from 0 to 1, so that no range of values,
/// however wide or narrow, reaches the drawing code.
#[derive(Clone)]
pub(super) struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

impl Scale {
    fn apply(self, value: f64) -> f64 {
        if self == Self::Log { value.log10() } else { value }
    }
}

impl Axis {
    pub(super) fn new(
        request: &Request,
        values: impl Iterator<Item = f64>,
        most_ticks: usize,
    ) -> Self {
        let scale = request.scale;
        let given =
            request.range.as_ref().map(|range| (scale.apply(range.start), scale.apply(range.end)));
        let (low, high) = given
            .filter(|(low, high)| low < high && (high - low).is_finite())
            .unwrap_or_else(|| {
                let finite =
                    values.map(|value| scale.apply(value)).filter(|value| value.is_finite());
                let (low, high) = finite
                    .map(|v| v.clamp(-1e307, 1e307))
                    .minmax()
                    .into_option()
                    .unwrap_or((0.0, 1.0));
                let margin = if high - low > 1e-300 {
                    (high - low) * 0.03
                } else {
                    (low.abs() * 0.05).max(0.5)
                };
                (
                    if low == 0.0 && high > 0.0 && scale == Scale::Linear {
                        low
                    } else {
                        low - margin
                    },
                    high + margin,
                )
            });
        let mut axis = Self { scale, low, high, ticks: Vec::new() };
        let ticks = if request.ticks.is_empty() {
            axis.round_ticks(most_ticks)
        } else {
            request.ticks.clone()
        };
        let placed = ticks.into_iter().map(|(value, label)| (axis.place(value), label));
        axis.ticks = placed.filter(|(place, _)| (0.0..=1.0).contains(place)).collect();
        axis
    }

    /// Where a value falls: from 0 to 1 if it is on the axis.
    pub(super) fn place(&self, value: f64) -> f64 {
        (self.scale.apply(value) - self.low) / (self.high - self.low)
    }

    /// The number of characters in the longest tick label.
    pub(super) fn longest_label(&self) -> usize {
        self.ticks.iter().map(|tick| tick.1.chars().count()).max().unwrap_or(0)
    }

    fn round_ticks(&self, most: usize) -> Vec<(f64, String)> {
        let (mut low, mut high) = (self.low, self.high);
        if self.scale == Scale::Log {
            if high - low >= 1.0 {
                let leads: &[f64] = if high - low < 3.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
                let powers =
                    (low.floor() as i32..=high as i32).step_by(1 + (high - low) as usize / most);
                let values = powers
                    .cartesian_product(leads)
                    .map(|(power, lead)| (lead * 10f64.powi(power), power));
                return values.map(|(value, power)| (value, spell(value, power))).collect();
            }
            (low, high) = (10f64.powf(low), 10f64.powf(high));
        }
        let least = (high - low) / most as f64;
        let power = least.log10().floor();
        let lead = [1.0, 2.0, 5.0].into_iter().find(|lead| lead * 10f64.powf(power) >= least);
        let (lead, power) = lead.map_or((1.0, power + 1.0), |lead| (lead, power));
        let step = lead * 10f64.powf(power);
        let values = (0..=most).map(|index| ((low / step).ceil() + index as f64) * step);
        values.map(|value| (value, spell(value, power as i32))).collect()
    }
}

/// Writes a multiple of 10^`power` with the digits that it needs.
fn spell(value: f64, power: i32) -> String {
    match power {
        _ if value == 0.0 => "0".into(),
        -5..=5 => format!("{value:.*}", (-power).max(0) as usize),
        _ => format!(
            "{value:.*e}",
            (value.abs().log10().floor() as i32).saturating_sub(power).clamp(0, 16) as usize
        ),
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_minor = hint.weight().allow_light_points();
        if is_minor { Vec::new() } else { self.ticks.iter().map(|tick| tick.0).collect() }
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, place: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.0 == *place)
            .map(|tick| tick.1.clone())
            .unwrap_or_default()
    }
}
