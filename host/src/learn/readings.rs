//! The input of `levels`, `modes` and `density`: columns of numbers, with weights.

use std::fmt;

use serde::Serialize;

use super::Unsuitable;
use crate::density::{Points, Resolution, Sample};
use crate::error::Within;
use crate::formats::density::brief;
use crate::formats::table::{self, Account, Numbers, Table};
use crate::{Error, Observer};

/// Which columns of a table to read, by name or position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// The columns of values. If there are none, every numeric column is read.
    pub values: Vec<String>,
    /// A column of weights. Whole numbers count as repeated rows.
    pub weights: Option<String>,
    /// How many columns of values are needed, as two are for a polygon. If fewer hold readings,
    /// columns that look like counters are read too.
    pub at_least: usize,
}

/// Columns of numbers, all of one length.
#[derive(Clone, Debug)]
pub struct Readings {
    pub(super) names: Vec<String>,
    /// Whether the names came from a header.
    pub(super) named: bool,
    /// What messages call them.
    origin: String,
    columns: Vec<Vec<f64>>,
    weights: Option<Vec<f64>>,
    pub(super) resolution: Option<f64>,
    skipped: u64,
    account: Option<Account>,
}

/// What a report says of its [`Readings`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The rows that were used.
    pub rows: usize,
    /// The rows that were left out for a missing or infinite value.
    pub skipped: u64,
    /// The width that a reading stands for; `None` if it varies.
    pub resolution: Option<f64>,
    /// How their table was read, and what was left out of it.
    #[serde(rename = "input", skip_serializing_if = "Option::is_none")]
    pub account: Option<Account>,
}

impl Readings {
    /// Columns that are already in memory, each with its name. If the names are empty, a model
    /// takes the columns of a table in their order.
    pub fn new(
        columns: impl IntoIterator<Item = (impl Into<String>, Vec<f64>)>,
    ) -> Result<Self, Error> {
        let (mut names, columns): (Vec<String>, _) =
            columns.into_iter().map(|(name, all)| (name.into(), all)).unzip();
        let named = !names.iter().all(String::is_empty);
        if !named {
            names = (0..names.len()).map(table::unnamed_column).collect();
        }
        let (origin, weights, resolution) = ("the sample".into(), None, None);
        Self { names, named, origin, columns, weights, resolution, skipped: 0, account: None }
            .checked()
    }

    /// Gives each row a weight. Whole numbers count as repeated rows.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self, Error> {
        Self { weights: Some(weights), ..self }.checked()
    }

    /// Sets the width that one reading stands for. 0 means exact points, and `None` infers it from ties.
    pub fn with_resolution(self, resolution: Option<f64>) -> Self {
        Self { resolution, ..self }
    }

    /// Leaves out each row with a missing or infinite value, and notes how many there were.
    pub fn without_missing(mut self, observer: &dyn Observer) -> Self {
        let all = || self.columns.iter().chain(&self.weights);
        if !all().all(|column| column.iter().fold(true, |all, value| all & value.is_finite())) {
            let rows = 0..self.columns[0].len();
            let are_whole =
                Vec::from_iter(rows.map(|row| all().all(|column| column[row].is_finite())));
            for column in self.columns.iter_mut().chain(&mut self.weights) {
                let mut are_whole = are_whole.iter();
                column.retain(|_| are_whole.next() == Some(&true));
            }
            self.skipped += (are_whole.len() - self.columns[0].len()) as u64;
        }
        self.noted(observer)
    }

    fn noted(self, observer: &dyn Observer) -> Self {
        if let Self { origin, skipped: skipped @ 1.., .. } = &self {
            observer.note(
                format!("{origin}: rows left out for a missing or infinite value: {skipped}")
                    .into(),
            );
        }
        self
    }

    fn checked(self) -> Result<Self, Error> {
        let rows = self.columns.first().ok_or(Unsuitable::Lengths)?.len();
        let is_even = self.columns.iter().chain(&self.weights).all(|column| column.len() == rows);
        if is_even { Ok(self) } else { Err(Unsuitable::Lengths.into()) }
    }

    /// Reads the rest of a table. A row with a missing or infinite value is left out, and noted.
    pub fn read(
        table: &mut Table,
        wanted: &Columns,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let mut names = wanted.values.clone();
        if let Some(weights) = &wanted.weights {
            let place = table.find(weights)?;
            let mut places = match names[..] {
                [] => table.select_beside(Some(place), wanted.at_least.max(1)).unwrap_or_default(),
                _ => table.select(&names)?,
            };
            places.retain(|&other| other != place);
            if places.is_empty() {
                return Err(Unsuitable::OnlyWeights(table.name().into()).into());
            }
            names = places.iter().map(|&place| table.columns()[place].name.clone()).collect();
            names.push(weights.clone());
        } else if names.is_empty()
            && table.select(&names).is_ok_and(|found| found.len() < wanted.at_least)
        {
            let places = table.select_beside(None, wanted.at_least)?;
            names = places.iter().map(|&place| table.columns()[place].name.clone()).collect();
        }
        let Numbers { mut names, mut columns, skipped } = table.numbers(&names)?;
        let weights = wanted.weights.as_ref().and_then(|_| names.pop().and(columns.pop()));

        let (origin, named) = (table.name().to_owned(), table.has_header());
        let account = table.account();
        account.notes().into_iter().for_each(|note| observer.note(note.into()));
        Ok(Self {
            names,
            named,
            origin,
            columns,
            weights,
            resolution: None,
            skipped,
            account: Some(account),
        }
        .noted(observer))
    }

    /// Reads a sample to hold these readings against: the same column of another table, or else its
    /// only one. `wanted` is what these were read with; its weights are used if the table has them.
    pub fn read_reference(
        &self,
        table: &mut Table,
        wanted: &Columns,
        observer: &dyn Observer,
    ) -> Result<Sample, Error> {
        let place = wanted.weights.as_ref().and_then(|name| table.find(name).ok());
        let values = match table.select_beside(place, 1).unwrap_or_default().len() {
            1 => Vec::new(),
            _ if self.named => self.names.clone(),
            _ => wanted.values.clone(),
        };
        let wanted = Columns { values, weights: place.and(wanted.weights.clone()), at_least: 1 };
        Ok(Self::read(table, &wanted, observer)?.with_resolution(self.resolution).sample()?.0)
    }

    /// The only column. Its values are given up, so that a large sample is held only once.
    pub(super) fn sample(&mut self) -> Result<(Sample, Summary), Error> {
        let [values] = self.columns.as_mut_slice() else {
            let (name, columns) = (self.origin.clone(), self.names.clone());
            return Err(Unsuitable::SeveralColumns { name, columns }.into());
        };
        let values = std::mem::take(values);
        let resolution = self.resolution.map_or(Resolution::Inferred, Resolution::Width);
        let sample = match self.weights.take() {
            Some(weights) => Sample::weighted(&values, &weights, resolution),
            None => Sample::new(&values, resolution),
        };
        let sample = sample.within(&self.origin)?;
        let summary = Summary {
            rows: values.len(),
            skipped: self.skipped,
            resolution: sample.resolution(),
            account: self.account.clone(),
        };
        Ok((sample, summary))
    }

    /// All the columns.
    pub(super) fn points(&self) -> Result<(Points, Summary), Error> {
        if self.resolution.is_some_and(|width| width != 0.0) {
            return Err(Unsuitable::Resolution.into());
        }
        let rows = self.columns[0].len();
        let coordinates =
            (0..rows).flat_map(|row| self.columns.iter().map(move |column| column[row]));
        let points = Points::new(coordinates.collect(), self.columns.len());
        let points = match &self.weights {
            Some(weights) => points.and_then(|points| points.weighted(weights)),
            None => points,
        };
        let summary = Summary {
            rows,
            skipped: self.skipped,
            resolution: Some(0.0),
            account: self.account.clone(),
        };
        Ok((points.within(&self.origin)?, summary))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {} {}", self.rows, if self.rows == 1 { "row" } else { "rows" })?;
        match self.resolution {
            Some(0.0) => writeln!(f),
            Some(width) => writeln!(f, " at resolution {}", brief(width, 6)),
            None => writeln!(f, ", unevenly rounded"),
        }
    }
}
