//! The list of a log's signals, and which may join it.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::name::Name;
use crate::formats::table::{ColumnReason, Table};

pub(crate) struct Signal {
    pub name: String,
    pub set: usize,
    /// Its cells so far, and those of them that held no number.
    pub cells: u64,
    pub skipped: u64,
}

/// A column or a sensor that was asked for.
struct Wish {
    name: String,
    column: Option<usize>,
    is_met: bool,
}

enum Admission {
    /// Any signal that one of these names, or any at all if there are none.
    Open(Vec<Wish>),
    /// Only the signals that are listed already, each under a name in lower case.
    Closed(FxHashMap<String, usize>),
}

pub(super) struct Roster {
    pub signals: Vec<Signal>,
    pub sets: Vec<Range<usize>>,
    pub values: Vec<f64>,
    /// The names, in lower case, that signals or sensors are expected to have.
    pub expected: FxHashSet<String>,
    /// Counts each new signal, and each new name of one.
    pub revision: u64,
    admission: Admission,
}

impl Roster {
    pub(crate) fn open(table: &Table, wanted: &[String]) -> Self {
        let wish = |name: &String| Wish {
            name: name.clone(),
            column: table.find(name).ok(),
            is_met: false,
        };
        Self::new(wanted, Admission::Open(wanted.iter().map(wish).collect()))
    }

    fn new(expected: &[String], admission: Admission) -> Self {
        let (signals, sets, values) = Default::default();
        let expected = expected.iter().map(|name| name.to_lowercase()).collect();
        Self { signals, sets, values, expected, revision: 0, admission }
    }

    /// The signals of these `names`, which the log calls `sought`.
    pub(crate) fn closed(sought: &[String], names: Vec<String>, sets: Vec<Range<usize>>) -> Self {
        let places =
            sets.iter().enumerate().flat_map(|(set, range)| range.clone().map(move |_| set));
        let signal = |(name, set)| Signal { name, set, cells: 0, skipped: 0 };
        let admission =
            Admission::Closed(sought.iter().map(|name| name.to_lowercase()).zip(0..).collect());
        let values = vec![f64::NAN; names.len()];
        Self {
            signals: names.into_iter().zip(places).map(signal).collect(),
            sets,
            values,
            ..Self::new(sought, admission)
        }
    }

    /// The place for the signal of this `name`, which a `sensor` has in a `column`. A new one starts
    /// a set, or else joins the last.
    pub(crate) fn admit(
        &mut self,
        name: String,
        sensor: &Name,
        column: usize,
        starts_set: bool,
    ) -> Result<usize, ColumnReason> {
        let lower = name.to_lowercase();
        let wishes = match &mut self.admission {
            Admission::Closed(places) => {
                return places.remove(&lower).ok_or(ColumnReason::NotInModel);
            }
            Admission::Open(wishes) => wishes,
        };
        let mut is_wanted = wishes.is_empty();
        for wish in wishes {
            let named = wish.name.to_lowercase();
            if wish.column == Some(column)
                || named == lower
                || sensor.spellings().any(|it| it == named)
            {
                (wish.is_met, is_wanted) = (true, true);
            }
        }
        if !is_wanted {
            return Err(ColumnReason::NotChosen);
        }
        let place = self.signals.len();
        match self.sets.last_mut() {
            Some(set) if !starts_set => set.end += 1,
            _ => self.sets.push(place..place + 1),
        }
        self.signals.push(Signal { name, set: self.sets.len() - 1, cells: 0, skipped: 0 });
        self.values.push(f64::NAN);
        self.revision += 1;
        Ok(place)
    }

    /// Gives a signal another name, unless a model has named it.
    pub(crate) fn rename(&mut self, signal: usize, name: String) {
        if matches!(self.admission, Admission::Open(_)) && self.signals[signal].name != name {
            self.signals[signal].name = name;
            self.revision += 1;
        }
    }

    pub(crate) fn expects_any(&self, mut names: impl Iterator<Item = String>) -> bool {
        !self.expected.is_empty() && names.any(|name| self.expected.contains(&name.to_lowercase()))
    }

    /// Whether a model has a signal of this `name`, which no column feeds so far.
    pub(crate) fn awaits(&self, name: &str) -> bool {
        matches!(&self.admission, Admission::Closed(places) if places.contains_key(&name.to_lowercase()))
    }

    /// Keeps any other column from becoming this signal.
    pub(crate) fn claim(&mut self, signal: usize) {
        if let Admission::Closed(places) = &mut self.admission {
            places.remove(&self.signals[signal].name.to_lowercase());
        }
    }

    /// The first name that was asked for and has not come. A model may miss some, but not all.
    pub(crate) fn unmet(&self) -> Option<&str> {
        match &self.admission {
            Admission::Open(wishes) => {
                wishes.iter().find(|wish| !wish.is_met).map(|wish| &*wish.name)
            }
            Admission::Closed(places) => {
                let first = self.signals.first().filter(|_| places.len() == self.signals.len());
                first.map(|signal| &*signal.name)
            }
        }
    }
}
