//! A level set as a stored model.
//!
//! The body is the core's [`Region`] or its ellipsoids, in a device's units. The labels are [`Levels`].

use std::fmt::{self, Display};

use itertools::Itertools;
use learnlet_core::density::Region;
use learnlet_core::model::{Error, Kind};
use serde::{Deserialize, Serialize};

use super::{brief, device};
use crate::density::{Axis, Ellipsoid, Ellipsoids, Intervals, LevelSet, Polygon, Shape};
use crate::detector::{Quantity, Units};
use crate::formats::model::ModelFile;

/// The body of a set that only a host runs, which the core refuses.
const HOST_ONLY: [u32; 1] = [0];

/// A level set with the names of its columns. The order of the fields is part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    /// The name of each coordinate.
    pub columns: Vec<String>,
    /// Whether the names came from a header, and so can be looked up in another table.
    pub named: bool,
    /// The set and its standing in the sample.
    pub set: LevelSet<Set>,
}

/// A set of any class. The order of the variants is part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Set {
    /// Intervals, and how a device reads their values.
    Intervals(Intervals, Units),
    /// A convex polygon.
    Polygon(Polygon),
    /// An ellipsoid, or nothing.
    Ellipsoid(Option<Ellipsoid>),
    /// Several ellipsoids.
    Ellipsoids(Ellipsoids),
}

impl Set {
    /// The ellipsoids, of which a set of another class has none.
    pub(crate) fn ellipsoids(&self) -> &[Ellipsoid] {
        match self {
            Self::Ellipsoid(one) => one.as_slice(),
            Self::Ellipsoids(several) => &several.0,
            _ => &[],
        }
    }
}

impl From<Ellipsoids> for Set {
    fn from(mut all: Ellipsoids) -> Self {
        if all.0.len() > 1 { Self::Ellipsoids(all) } else { Self::Ellipsoid(all.0.pop()) }
    }
}

impl Levels {
    /// The set, whatever its class.
    pub fn shape(&self) -> &dyn Shape {
        match &self.set.shape {
            Set::Intervals(intervals, _) => intervals,
            Set::Polygon(polygon) => polygon,
            Set::Ellipsoid(ellipsoid) => ellipsoid,
            Set::Ellipsoids(ellipsoids) => ellipsoids,
        }
    }

    /// The stored form.
    pub(crate) fn to_model(&self) -> ModelFile {
        ModelFile::new(Kind::Levels, self.body(), self)
    }

    /// Opens a stored level set. One without labels is a bare region, in a device's own units.
    pub fn from_model(stored: &ModelFile) -> Result<Self, Error> {
        let body = stored.as_model().body_of(Kind::Levels)?;
        let Some(levels) = stored.labels::<Self>()? else {
            let region = Region::from_words(body)?;
            let ends = region.intervals().iter().map(|i| [i.low.into(), i.high.into()]);
            let shape = Set::Intervals(ends.collect(), Units::COUNTS);
            let set = LevelSet { shape, level: f64::NAN, mass: f64::NAN, measure: f64::NAN };
            return Ok(Self { columns: vec!["reading".into()], named: false, set });
        };
        let columns = levels.columns.len();
        let is_sound = match &levels.set.shape {
            Set::Intervals(..) => columns == 1,
            Set::Polygon(_) => columns == 2,
            other => {
                let fits = |shape: &Ellipsoid| shape.is_sound() && shape.centre().len() == columns;
                columns > 0 && other.ellipsoids().iter().all(fits)
            }
        };
        // The last bit of an ellipsoid's body may depend on the host, and release 0.1.0 wrote none.
        let is_runnable = || {
            let stored = learnlet_core::density::Ellipsoids::from_model(&stored.as_model());
            body == HOST_ONLY || stored.is_ok_and(|stored| stored.channels() == columns)
        };
        let agrees = || match levels.set.shape.ellipsoids() {
            [] => levels.body() == body,
            _ => is_runnable(),
        };
        if is_sound && agrees() { Ok(levels) } else { Err(Error::Malformed) }
    }

    fn body(&self) -> Vec<u32> {
        match &self.set.shape {
            Set::Intervals(intervals, units) => device::region(intervals, *units),
            other => device::ellipsoids(other.ellipsoids()).map_or(HOST_ONLY.into(), |both| both.1),
        }
    }

    /// How a device reads each column. `None` if only a host can run the set.
    pub(crate) fn units(&self) -> Option<Vec<Units>> {
        match &self.set.shape {
            Set::Intervals(_, units) => Some(vec![*units]),
            other => Some(device::ellipsoids(other.ellipsoids())?.0),
        }
    }

    /// Why a point that the set does not contain is rejected.
    pub(crate) fn reason(&self, point: &[f64]) -> String {
        let named = self.columns.iter().zip(point);
        let row =
            named.format_with(", ", |(name, &x), f| f(&format_args!("{name} = {}", Quantity(x))));
        match &self.set.shape {
            Set::Intervals(intervals, _) if let Some([low, high]) = intervals.nearest(point[0]) => {
                let side = if point[0] < low { "below" } else { "above" };
                format!(
                    "{row} is {side} the nearest interval, {} to {}",
                    Quantity(low),
                    Quantity(high)
                )
            }
            Set::Polygon(_) => format!("{row} is outside the polygon"),
            other => {
                let all = other.ellipsoids();
                let which = if all.len() > 1 { "nearest ellipsoid" } else { "ellipsoid" };
                match all.iter().map(|ellipsoid| ellipsoid.distance(point)).reduce(f64::min) {
                    Some(distance) => {
                        let distance = brief(distance, 3);
                        format!("{row} is outside the {which}, at {distance} times its radius")
                    }
                    None => format!("{row} is outside the set, which is empty"),
                }
            }
        }
    }

    /// The set for programs.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        use serde_json::json;
        let mut json = match &self.set.shape {
            Set::Intervals(intervals, units) => {
                json!({ "shape": "intervals", "exact": true, "intervals": intervals, "units": units })
            }
            Set::Polygon(polygon) => {
                json!({ "shape": "polygon", "exact": true, "vertices": polygon })
            }
            other => {
                let form = |one: Option<&Ellipsoid>| {
                    json!({
                        "centre": one.map(Ellipsoid::centre),
                        "matrix": one.map(Ellipsoid::matrix),
                        "axes": one.map(Ellipsoid::axes),
                    })
                };
                let all = other.ellipsoids();
                let mut json = form(all.iter().exactly_one().ok());
                json["shape"] = json!(if all.len() > 1 { "ellipsoids" } else { "ellipsoid" });
                json["exact"] = json!(false);
                json["method"] = json!("heuristic");
                json["ellipsoids"] = all.iter().map(Some).map(form).collect();
                json["units"] = json!(self.units());
                json
            }
        };
        json["columns"] = json!(self.columns);
        json["level"] = json!(self.set.level);
        json["mass"] = json!(self.set.mass);
        json["measure"] = json!(self.set.measure);
        json["excess_mass"] = json!(self.set.level.is_finite().then(|| self.set.excess_mass()));
        json
    }
}

impl Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.columns.join(", ");
        let list = |parts: &[f64], digits| parts.iter().map(|&part| brief(part, digits)).join(", ");
        match &self.set.shape {
            Set::Intervals(intervals, _) => {
                match intervals.ends().len() {
                    0 => writeln!(f, "{names}: no interval reaches the level")?,
                    1 => writeln!(f, "{names}: 1 interval")?,
                    count => writeln!(f, "{names}: {count} intervals")?,
                }
                for &[low, high] in intervals.ends() {
                    writeln!(f, "  {} to {}", Quantity(low), Quantity(high))?;
                }
            }
            Set::Polygon(polygon) => {
                match polygon.vertices().len() {
                    1 => writeln!(f, "{names}: a single point")?,
                    2 => writeln!(f, "{names}: a segment, which has no area")?,
                    count => writeln!(f, "{names}: a convex polygon with {count} corners")?,
                }
                polygon.vertices().iter().try_for_each(|v| writeln!(f, "  {}", list(v, 17)))?;
            }
            Set::Ellipsoid(None) => {
                writeln!(
                    f,
                    "{names}: a heuristic search found no ellipsoid that reaches the level"
                )?;
            }
            other => {
                let (count, better) = match other.ellipsoids().len() {
                    1 => ("an ellipsoid".into(), "a better one"),
                    count => (format!("{count} ellipsoids"), "better ones"),
                };
                writeln!(f, "{names}: {count}, from a heuristic search; {better} may exist")?;
                for ellipsoid in other.ellipsoids() {
                    let axes = ellipsoid.axes();
                    let farthest = ellipsoid.centre().iter().fold(0.0, |most, x| x.abs().max(most));
                    let extra = (farthest / axes[axes.len() - 1].radius).log10().min(13.0);
                    writeln!(f, "  centre {}", list(ellipsoid.centre(), 4 + extra as usize))?;
                    for Axis { radius, direction } in axes {
                        writeln!(f, "  radius {} along {}", brief(radius, 4), list(&direction, 3))?;
                    }
                }
            }
        }
        let set = &self.set;
        if set.level.is_nan() {
            return Ok(());
        }
        let [mass, level, excess] = [set.mass, set.level, set.excess_mass()].map(|x| brief(x, 5));
        writeln!(f, "mass {mass} at level {level}; excess mass {excess}")
    }
}
