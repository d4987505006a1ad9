//! Rules with the names of their columns: what a model file holds.

use std::sync::Arc;

use learnlet_core::model::{self, Kind};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::Schema;
use super::column::Field;
use crate::boolean::{Form, Rules};
use crate::formats::model::ModelFile;

/// Rules that can read a table and be read by people.
///
/// In JSON they are `form`, `terms` and `forbidden`. The last two are lists of objects, from column
/// to value, and the one that is not in use is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedRules {
    pub(super) schema: Schema,
    // There may be millions of rules, and a model and its report both hold them.
    pub(super) rules: Arc<Rules>,
    pub(super) stored: Arc<ModelFile>,
}

impl NamedRules {
    /// Joins rules with the schema of the examples that they were learned from.
    ///
    /// # Panics
    /// If they are over another domain.
    pub fn new(schema: Schema, rules: Rules) -> Self {
        assert_eq!(schema.domain(), rules.domain(), "the rules are over another domain");
        let stored = ModelFile::new(Kind::Rules, rules.to_body(), &schema.labels).into();
        Self { schema, rules: rules.into(), stored }
    }

    /// Opens a model. One without labels gets numbered columns.
    pub fn from_model(stored: &ModelFile) -> Result<Self, model::Error> {
        let malformed = |_| model::Error::Malformed;
        stored.as_model().body_of(Kind::Rules)?;
        let schema = stored.labels()?.map(Schema::new).transpose().map_err(malformed)?;
        let rules = Rules::from_model(&stored.as_model(), schema.as_ref().map(Schema::domain))?;
        let schema =
            schema.map_or_else(|| Schema::unnamed(rules.domain()), Ok).map_err(malformed)?;
        Ok(Self { schema, rules: rules.into(), stored: stored.clone().into() })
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

    /// A line for each column, that says which bits of a row a device sets for it.
    pub fn layout(&self) -> Vec<String> {
        self.schema.fields().iter().map(Field::layout).collect()
    }

    /// Packed rows as lines of CSV, after a line of column names.
    pub fn lines(&self, rows: impl Iterator<Item: AsRef<[u32]>>) -> impl Iterator<Item = String> {
        let fields = self.schema.fields();
        let header = csv_line(fields.iter().map(|field| field.column.name.as_str()));
        let rows =
            rows.map(move |row| csv_line(fields.iter().map(|field| field.decode(row.as_ref()))));
        std::iter::once(header).chain(rows)
    }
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
        let mut object = serializer.serialize_struct("NamedRules", 3)?;
        object.serialize_field("form", &self.rules.form())?;
        object.serialize_field("terms", &PatternsIf(self, Form::Terms))?;
        object.serialize_field("forbidden", &PatternsIf(self, Form::Clauses))?;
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
