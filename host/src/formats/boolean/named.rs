//! Rules with the names of their columns: what a model file holds.

use std::sync::Arc;

use itertools::Itertools;
use learnlet_core::model::{self, Kind};
use rand::Rng;
use rand::distr::Distribution;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Schema;
use super::column::{Column, Field, Values};
use crate::bits::BitSet;
use crate::boolean::measured::{self, Limits};
use crate::boolean::{self, Assignments, Form, Rules};
use crate::detector::Units;
use crate::formats::model::ModelFile;

/// A row is drawn this often before its readings are given up.
const MOST_DRAWS: usize = 1000;

/// Rules that can read a table and be read by people.
///
/// In JSON they are `form`, `terms` and `forbidden`. The last two are lists of objects, from column
/// to value, and the one that is not in use is empty. Measured columns add `measured`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedRules {
    pub(super) schema: Schema,
    // There may be millions of rules, and a model and its report both hold them.
    pub(super) rules: Arc<Rules>,
    pub(super) limits: Limits,
    pub(super) stored: Arc<ModelFile>,
}

impl NamedRules {
    /// Joins rules with the schema of the examples that they were learned from.
    ///
    /// # Panics
    /// If they are over another domain.
    pub fn new(schema: Schema, rules: Rules) -> Self {
        let limits = Limits::new(schema.bands());
        Self::with_limits(schema, rules, limits)
    }

    /// The same with more limits on readings than their bands.
    pub(crate) fn with_limits(schema: Schema, rules: Rules, limits: Limits) -> Self {
        assert_eq!(schema.domain(), rules.domain(), "the rules are over another domain");
        let stored = ModelFile::new(Kind::Rules, limits.to_body(&rules), &schema.labels).into();
        Self { schema, rules: rules.into(), limits, stored }
    }

    /// Opens a model. One without labels gets numbered columns.
    pub fn from_model(stored: &ModelFile) -> Result<Self, model::Error> {
        let malformed = |_| model::Error::Malformed;
        stored.as_model().body_of(Kind::Rules)?;
        let schema = stored.labels()?.map(Schema::new).transpose().map_err(malformed)?;
        let (limits, rules) =
            Limits::from_model(&stored.as_model(), schema.as_ref().map(Schema::domain))?;
        let schema = schema
            .map_or_else(|| Schema::unnamed(rules.domain(), &limits.bands), Ok)
            .map_err(malformed)?;
        let is_sound = schema.bands() == limits.bands
            && schema.domain() == rules.domain()
            && schema.labels.columns.is_sorted_by_key(|column| column.measured().is_some())
            && schema.channels().all(|(_, measured)| measured.is_sound());
        if !is_sound {
            return Err(model::Error::Malformed);
        }
        Ok(Self { schema, rules: rules.into(), limits, stored: stored.clone().into() })
    }

    /// The model, for saving.
    pub fn model(&self) -> &ModelFile {
        &self.stored
    }

    /// The rules themselves.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The columns.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The measured columns in the order of their channels, each with its conversion to readings.
    pub(crate) fn channels(&self) -> Vec<(&str, Units)> {
        self.schema.channels().map(|(name, measured)| (name, measured.units)).collect()
    }

    pub(crate) fn column_names(&self) -> impl Iterator<Item = &str> {
        self.schema.labels.columns.iter().map(|column| column.name.as_str())
    }

    /// For each of the two that accepts more than the other, a packed row that shows it. `None` if
    /// they pack rows differently or have readings, or the search is too long.
    pub(crate) fn rows_that_differ(&self, other: &Self) -> Option<Vec<BitSet>> {
        let meanings = |named: &Self| {
            let columns = named.schema.labels.columns.iter();
            columns.map(|column| (column.name.clone(), column.values.clone())).collect_vec()
        };
        if meanings(self) != meanings(other) || !self.limits.bands.is_empty() {
            return None;
        }
        let rows = [(self, other), (other, self)].map(|(a, b)| a.rules.row_outside(&b.rules));
        rows.into_iter().flatten_ok().try_collect().ok()
    }

    /// Whether they accept every row whose cells can be read at all.
    pub fn accept_everything(&self) -> bool {
        let is_bits = |column: &Column| match &column.values {
            Values::Category { is_flag, names, .. } => *is_flag && names.len() == 2,
            values => !matches!(values, Values::Measured(_)),
        };
        self.say_nothing() && self.schema.labels.columns.iter().all(is_bits)
    }

    /// Whether they accept every row of values that training showed.
    pub(crate) fn say_nothing(&self) -> bool {
        self.limits.bands.is_empty()
            && match self.rules.form() {
                Form::Clauses => self.rules.patterns().len() == 0,
                Form::Terms => self.rules.patterns().any(|term| term.len() == 0),
            }
    }

    /// A line for each column, that says which bits of a row a device sets for it.
    pub fn layout(&self) -> Vec<String> {
        self.schema.fields().iter().map(Field::layout).collect()
    }

    /// Packed rows as lines of CSV, after a line of column names. A reading appears as its band.
    pub fn lines(&self, rows: impl Iterator<Item: AsRef<[u32]>>) -> impl Iterator<Item = String> {
        let fields = self.schema.fields();
        let header = line(&fields, |_, field| field.column.name.clone());
        let rows = rows.map(move |row| line(&fields, |_, field| field.decode(row.as_ref()).into()));
        std::iter::once(header).chain(rows)
    }

    /// A line of column names, and then `count` rows that the rules accept.
    pub(crate) fn draw(
        &self,
        count: usize,
        generator: &mut impl Rng,
    ) -> Result<Vec<String>, boolean::Error> {
        let assignments = Assignments::of(&self.rules)?;
        let rows = assignments.uniform()?;
        let Some(device) = measured::runner(&self.stored.body) else {
            return Ok(self.lines(rows.sample_iter(generator).take(count)).collect());
        };
        let fields = self.schema.fields();
        let plain = fields.len() - self.limits.bands.len();
        let mut draw = || {
            let row = rows.sample(generator);
            let readings = measured::draw(&device, &row, generator)?;
            Some(line(&fields, |index, field| {
                match (field.decode(row.words()), field.column.measured()) {
                    (band, Some(own)) if !band.is_empty() => {
                        own.value(readings[index - plain]).to_string()
                    }
                    (cell, _) => cell.into(),
                }
            }))
        };
        let rows = (0..count).map(|_| (0..MOST_DRAWS).find_map(|_| draw()));
        let header = line(&fields, |_, field| field.column.name.clone());
        [Some(header)]
            .into_iter()
            .chain(rows)
            .collect::<Option<_>>()
            .ok_or(boolean::Error::NoReadings)
    }
}

/// A line of CSV with a cell for each field, in the order of the table that they came from.
fn line(fields: &[Field<'_>], cell: impl Fn(usize, &Field<'_>) -> String) -> String {
    let fields = fields.iter().enumerate().sorted_by_key(|(_, field)| field.column.position);
    csv_line(fields.map(|(index, field)| cell(index, field)))
}

fn csv_line(cells: impl Iterator<Item: AsRef<str>>) -> String {
    let quote = |cell: &str| match cell.contains([',', ';', '\t', '|', '"', '#', '\n', '\r', ' ']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        // A line of empty cells would not be a row.
        false if cell.is_empty() => "NA".into(),
        false => cell.into(),
    };
    itertools::join(cells.map(|cell| quote(&crate::formats::table::guard(cell.as_ref()))), ",")
}

impl Serialize for NamedRules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("NamedRules", 4)?;
        object.serialize_field("form", &self.rules.form())?;
        object.serialize_field("terms", &PatternsIf(self, Form::Terms))?;
        object.serialize_field("forbidden", &PatternsIf(self, Form::Clauses))?;
        if !self.limits.bands.is_empty() {
            object.serialize_field("measured", &self.ranges())?;
        }
        object.end()
    }
}

/// The patterns, if the rules have this form. There may be millions, so no tree of them is built.
struct PatternsIf<'a>(&'a NamedRules, Form);

struct Pattern<'a>(&'a NamedRules, usize);

impl Serialize for PatternsIf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(named, form) = self;
        let count = if named.rules.form() == form { named.rules.patterns().len() } else { 0 };
        serializer.collect_seq((0..count).map(|index| Pattern(named, index)))
    }
}

impl Serialize for Pattern<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(NamedRules { schema, rules, .. }, index) = self;
        serializer.collect_map(rules.pattern(index).map(|condition| schema.spell(condition)))
    }
}
