//! What a merge says: which units differ from the rest.

use std::fmt;

use itertools::Itertools;
use learnlet_core::detector::Views;
use serde::Serialize;

use crate::detector::explain::Conversion;
use crate::detector::{Channel, Monitor, Normal, Quantity};
use crate::escape::Escaped;

/// Fewer units than this have no rest to differ from.
const LEAST_UNITS: usize = 3;
/// A unit differs if it is this many median deviations from the median. Normal scatter gets that
/// far in one unit of 20,000.
const DEVIATIONS: f64 = 6.0;
/// Among near copies that would be a trifle. So a level must also differ by this share of the
/// usual range, and a size by this factor.
const LEAST_SHIFT: f64 = 0.1;
const LEAST_FACTOR: f64 = 1.3;
/// The most differences that are printed.
const SHOWN: usize = 20;

/// A channel's level, its range and its noise, in the units of the log. NaN is not known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits([f64; 3]);

const TRAITS: [&str; 3] = ["level", "range", "noise"];

impl Traits {
    pub(crate) fn of(channel: &Channel) -> Self {
        let snapshot = channel.snapshot();
        let usual = |view| {
            let learned = snapshot.view(view).filter(|learned| learned.seen.is_some());
            learned.map_or(f64::NAN, |it| Conversion::new(&it, channel).exact(it.usual))
        };
        let seen = snapshot.view(Views::VALUE).and_then(|value| value.seen);
        let range =
            seen.map_or(f64::NAN, |seen| f64::from(seen.width()) / channel.label().units.scale);
        Self([usual(Views::VALUE), range, usual(Views::RMS)])
    }
}

/// One way in which a unit differs from most.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The name of the unit.
    pub unit: String,
    /// The name of the column.
    pub column: String,
    /// `level`, its mean; `range`, from its lowest value to its highest; or `noise`, its usual step.
    pub measure: &'static str,
    /// What the unit has.
    pub value: Quantity,
    /// The median of the units.
    pub median: Quantity,
    /// The distance from that, in times the distance that is allowed.
    #[serde(skip)]
    excess: f64,
}

/// What has been merged. It prints as text and serialises as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The number of models.
    pub models: usize,
    /// Those of them that were single units, and so could be compared.
    pub compared: usize,
    /// How some differ from the rest, the greatest difference first.
    pub differing: Vec<Difference>,
    /// For each column, its name and what the fleet's views have learned.
    pub columns: Vec<Column>,
}

/// One column of a fleet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its name.
    pub name: String,
    /// What each view has learned.
    pub views: Vec<Normal>,
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = values.filter(|value| value.is_finite()).collect_vec();
    let middle = (values.len() >= LEAST_UNITS).then(|| (values.len() - 1) / 2)?;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

impl Report {
    pub(super) fn new(fleet: &Monitor, models: &[(String, Option<Vec<Traits>>)]) -> Self {
        let units =
            models.iter().filter_map(|(name, traits)| Some((name, traits.as_ref()?))).collect_vec();
        let mut differing = Vec::new();
        for ((place, channel), (index, measure)) in
            fleet.channels().iter().enumerate().cartesian_product(TRAITS.into_iter().enumerate())
        {
            let all = |index: usize| units.iter().map(move |(_, traits)| traits[place].0[index]);
            // Sizes are compared by their ratios.
            let scaled =
                |value: f64| if index == 0 { value } else { value.max(f64::MIN_POSITIVE).ln() };
            let Some(usual) = median(all(index)) else { continue };
            let distance = |value: f64| {
                if value.is_nan() { value } else { (scaled(value) - scaled(usual)).abs() }
            };
            let least = if index == 0 {
                LEAST_SHIFT * median(all(1)).unwrap_or(0.0)
            } else {
                LEAST_FACTOR.ln()
            };
            let allowed = least.max(DEVIATIONS * median(all(index).map(distance)).unwrap_or(0.0));
            let far = units.iter().zip(all(index)).filter(|&(_, value)| distance(value) > allowed);
            differing.extend(far.map(|((unit, _), value)| {
                let rounded = |number| Quantity::rounded(number, (value - usual).abs() / 20.0);
                Difference {
                    unit: (*unit).clone(),
                    column: channel.label().name.clone(),
                    measure,
                    value: rounded(value),
                    median: rounded(usual),
                    excess: distance(value) / allowed,
                }
            }));
        }
        differing.sort_by(|a, b| b.excess.total_cmp(&a.excess));
        let column = |channel: &Channel| Column {
            name: channel.label().name.clone(),
            views: channel.normals(),
        };
        let columns = fleet.channels().iter().map(column).collect();
        Self { models: models.len(), compared: units.len(), differing, columns }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Models merged: {}.", self.models)?;
        for Column { name, views } in &self.columns {
            let waiting = views.iter().filter(|view| view.is_waiting()).count();
            let (name, value, all) = (Escaped(name), &views[0], views.len());
            writeln!(f, "  {name}: {value}; {waiting} of {all} views wait")?;
        }
        if self.compared < LEAST_UNITS {
            return writeln!(
                f,
                "It takes {LEAST_UNITS} single units to tell which of them differ."
            );
        }
        match self.differing.iter().unique_by(|it| &it.unit).count() {
            0 => writeln!(f, "No unit differs much from the rest.")?,
            count => writeln!(
                f,
                "Units that differ from the rest, and widen what the fleet accepts: {count}."
            )?,
        }
        for Difference { unit, column, measure, value, median, .. } in
            self.differing.iter().take(SHOWN)
        {
            let (unit, column) = (Escaped(unit), Escaped(column));
            writeln!(
                f,
                "  {unit}: the {measure} of {column} is {value}, where most have about {median}"
            )?;
        }
        match self.differing.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => writeln!(f, "  and {more} smaller differences"),
        }
    }
}
