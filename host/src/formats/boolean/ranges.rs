//! The limits on readings, in the table's own words and units.

use std::fmt;

use itertools::Itertools;
use learnlet_core::boolean::{Breach, Gauge, MeasuredRules};
use learnlet_core::density::Interval;
use serde::Serialize;

use super::NamedRules;
use super::measured::{Measured, range_text};
use super::spelling::shown;
use super::text::write_rest;
use crate::detector::Quantity;
use crate::formats::density::brief;

/// The number of gauges that a rejection for the budget names.
const NAMED: usize = 3;

/// All that a model demands of readings.
#[derive(Serialize)]
pub(super) struct Ranges<'a> {
    bands: Vec<Bands<'a>>,
    gauges: Vec<Sum<'a>>,
    /// In steps.
    budget: Option<f64>,
}

#[derive(Serialize)]
struct Bands<'a> {
    column: &'a str,
    intervals: Vec<[f64; 2]>,
}

/// A gauge, as a sum of values in the table's units.
#[derive(Serialize)]
struct Sum<'a> {
    #[serde(rename = "if")]
    guard: Option<String>,
    /// Each column with its factor.
    terms: Vec<(&'a str, f64)>,
    allowed: Option<[f64; 2]>,
    usual: Option<[f64; 2]>,
    step: Option<f64>,
    /// The sum is `offset` plus the gauge's value over `scale`.
    #[serde(skip)]
    offset: f64,
    #[serde(skip)]
    scale: f64,
}

impl NamedRules {
    pub(super) fn ranges(&self) -> Ranges<'_> {
        let bands = self.schema.channels().map(|(column, measured)| {
            let ends = |band: &Interval| [band.low, band.high].map(|end| measured.value(end).0);
            Bands { column, intervals: measured.bands.iter().map(ends).collect() }
        });
        let gauges = self.limits.gauges.iter().map(|gauge| self.sum(gauge)).collect();
        let budget = Some(self.limits.budget).filter(|&budget| budget < u32::MAX).map(in_steps);
        Ranges { bands: bands.collect(), gauges, budget }
    }

    fn channel(&self, channel: usize) -> (&str, &Measured) {
        let variable = self.limits.variable(self.schema.domain(), channel);
        let column = self.schema.column_of(variable).0;
        (&column.name, column.measured().expect("the last columns are the measured ones"))
    }

    fn sum(&self, gauge: &Gauge) -> Sum<'_> {
        let terms = gauge.channels.iter().zip(gauge.weights).filter(|&(_, weight)| weight != 0);
        let terms = terms.map(|(&channel, weight)| {
            let (name, Measured { units, .. }) = self.channel(channel.into());
            (name, f64::from(weight) / f64::from(Gauge::ONE) * units.scale, units.offset)
        });
        let terms = terms.collect_vec();
        let (scale, domain) = (terms[0].1, self.schema.domain());
        let sum = Sum {
            guard: gauge.guard().map(|guard| self.condition_text(domain.condition(guard))),
            terms: terms.iter().map(|term| (term.0, brief(term.1 / scale, 5).0)).collect(),
            allowed: None,
            usual: None,
            step: None,
            offset: terms.iter().map(|&(_, factor, offset)| factor / scale * offset).sum(),
            scale,
        };
        let ends = |range: Interval| [range.low, range.high].map(|end| sum.value(end).0);
        let step = f64::from(Gauge::FULL_RATE) / f64::from(gauge.rate) / scale;
        Sum {
            allowed: (gauge.allowed != Interval::ALL).then(|| ends(gauge.allowed)),
            usual: (gauge.rate > 0).then(|| ends(gauge.usual)),
            step: (gauge.rate > 0).then_some(step),
            ..sum
        }
    }

    /// Why a `cell` whose reading is in no band is rejected.
    pub(super) fn explain_reading(&self, channel: usize, cell: &str) -> String {
        let (name, measured) = self.channel(channel);
        let bands = measured.bands.iter().map(|&band| measured.range_text(band)).join(" or ");
        format!("breaks the rule: {} is {bands} (found {})", shown(name), shown(cell))
    }

    /// Why the gauges reject a row, if they do.
    pub(super) fn explain_gauges(
        &self,
        device: &MeasuredRules<'_>,
        row: &[u32],
        readings: &[i32],
    ) -> Option<String> {
        Some(match device.check_gauges(row, readings).err()? {
            Breach::Gauge { index } => {
                let gauge = &device.gauges()[index];
                let sum = self.sum(gauge);
                let found = sum.value(gauge.value(readings));
                format!("breaks the rule: {} (found {found})", sum.rule()?)
            }
            Breach::Budget { steps } => {
                let gauges = device.gauges().iter().filter(|gauge| device.applies(gauge, row));
                let spent = |gauge: &&Gauge| gauge.steps(gauge.value(readings));
                let worst = gauges.filter(|gauge| spent(gauge) > 0).k_largest_by_key(NAMED, spent);
                let mut worst = worst.filter_map(|gauge| {
                    let sum = self.sum(gauge);
                    Some(format!("{} (found {})", sum.habit()?, sum.value(gauge.value(readings))))
                });
                let (steps, budget) = (in_steps(steps), in_steps(device.budget()));
                format!(
                    "is {steps:.1} steps from the usual, over the budget of {budget:.1}: {}",
                    worst.join("; ")
                )
            }
            other => other.to_string(),
        })
    }
}

fn in_steps(steps: u32) -> f64 {
    f64::from(steps) / f64::from(Gauge::STEP)
}

impl Sum<'_> {
    fn value(&self, value: i32) -> Quantity {
        brief(self.offset + f64::from(value) / self.scale, 12)
    }

    fn formula(&self) -> String {
        let later = self.terms[1..].iter().map(|&(name, factor)| {
            let sign = if factor < 0.0 { '-' } else { '+' };
            match factor.abs() {
                1.0 => format!(" {sign} {}", shown(name)),
                size => format!(" {sign} {} × {}", Quantity(size), shown(name)),
            }
        });
        format!("{}{}", shown(self.terms[0].0), later.format(""))
    }

    /// What it allows, unless that is anything.
    fn rule(&self) -> Option<String> {
        let start = self.guard.as_ref().map(|guard| format!("if {guard} then "));
        let range = range_text(self.allowed?);
        Some(format!("{}{} is {range}", start.unwrap_or_default(), self.formula()))
    }

    /// What is usual, if it counts steps.
    fn habit(&self) -> Option<String> {
        let step = self.step?;
        let usual = self.usual?.map(|end| Quantity::rounded(end, step / 10.0).0);
        Some(format!("{} is usually {}", self.formula(), range_text(usual)))
    }
}

impl Ranges<'_> {
    /// Writes the ranges and the budget, each in up to `most_lines` lines.
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, most_lines: usize) -> fmt::Result {
        let mut list = |title: String, lines: Vec<String>| {
            if !lines.is_empty() {
                writeln!(f, "{title}")?;
            }
            lines.iter().take(most_lines).try_for_each(|line| writeln!(f, "  {line}"))?;
            write_rest(f, lines.len().saturating_sub(most_lines))
        };
        let bands = self.bands.iter().map(|Bands { column, intervals }| {
            format!(
                "{} is {}",
                shown(column),
                intervals.iter().copied().map(range_text).join(" or ")
            )
        });
        let rules = bands.chain(self.gauges.iter().filter_map(Sum::rule));
        list("A good row keeps these ranges:".into(), rules.collect())?;
        let Some(budget) = self.budget else { return Ok(()) };
        let habit =
            |sum: &Sum| Some(format!("{}; a step is {}", sum.habit()?, brief(sum.step?, 2)));
        list(
            format!(
                "Its distances from these usual ranges, each capped at 2 steps, add up to at most {budget:.1}:"
            ),
            self.gauges.iter().filter_map(habit).collect(),
        )
    }
}
