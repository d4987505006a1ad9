//! The columns that rules speak of, and finding them in another table.

use std::borrow::Cow;

use itertools::Itertools;
use learnlet_core::density::Interval;
use serde::{Deserialize, Serialize};

use super::column::{Column, Field, Values};
use super::measured::Measured;
use super::word::Notation;
use super::{Error, Problem};
use crate::boolean::{self, Condition, Domain, Variable};
use crate::detector::Units;
use crate::formats::table::{self, Kind, Table};

/// What a model stores beside its body. The fields and their order are part of the stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Labels {
    pub columns: Vec<Column>,
    /// The number of columns in the table that the rules were learned from.
    pub table_width: usize,
    /// Whether that table had a header.
    pub named: bool,
}

/// The names and values of some columns, and the variables that stand for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    pub(super) labels: Labels,
    domain: Domain,
    /// For each column, its first variable.
    starts: Vec<usize>,
}

impl Schema {
    pub(super) fn new(labels: Labels) -> Result<Self, boolean::Error> {
        let mut variables = Vec::new();
        let mut starts = Vec::new();
        boolean::Error::check_variables(labels.columns.iter().map(|c| c.variables().len()).sum())?;
        for (index, column) in labels.columns.iter().enumerate() {
            starts.push(variables.len());
            variables.extend(column.variables());
            if starts[index] == variables.len() {
                return Err(boolean::Error::EmptyCategory(index));
            }
        }
        Ok(Self { domain: Domain::new(&variables)?, labels, starts })
    }

    /// Names for a model that has none, as one from a device: each run of bits is a word.
    pub(super) fn unnamed(
        domain: &Domain,
        bands: &[Vec<Interval>],
    ) -> Result<Self, boolean::Error> {
        let runs = domain
            .variables()
            .chunk_by(|(a, _), (b, _)| (a, b) == (&Variable::Bit, &Variable::Bit));
        let alone = runs.clone().count() == 1;
        let columns = runs.enumerate().map(|(position, run)| Column {
            name: if alone && bands.is_empty() {
                "word".into()
            } else {
                table::unnamed_column(position)
            },
            position,
            values: match run[0].0 {
                Variable::Bit => Values::Word { bits: run.len() as u16, notation: Notation::Hex },
                Variable::Category { values, .. } => Values::Category {
                    names: (0..values).map(|value| value.to_string()).collect(),
                    missing: None,
                    is_flag: false,
                },
            },
        });
        let mut columns = columns.collect_vec();
        for (column, bands) in columns.iter_mut().rev().zip(bands.iter().rev()) {
            let Values::Category { names, .. } = &column.values else { continue };
            let (bands, may_miss) = (bands.clone(), names.len() > bands.len());
            column.values = Values::Measured(Measured { units: Units::COUNTS, bands, may_miss });
        }
        Self::new(Labels { table_width: columns.len(), columns, named: false })
    }

    /// The variables.
    pub(crate) fn domain(&self) -> &Domain {
        &self.domain
    }

    /// The measured columns, in the order of their channels.
    pub(super) fn channels(&self) -> impl Iterator<Item = (&str, &Measured)> {
        self.labels.columns.iter().filter_map(|column| Some((&*column.name, column.measured()?)))
    }

    /// The bands of each channel.
    pub(super) fn bands(&self) -> Vec<Vec<Interval>> {
        self.channels().map(|(_, measured)| measured.bands.clone()).collect()
    }

    /// A condition in the table's words: a column, or `column[bit]`, and a value.
    pub(crate) fn spell(
        &self,
        Condition { variable, value }: Condition,
    ) -> (Cow<'_, str>, Cow<'_, str>) {
        let (column, place) = self.column_of(variable);
        (column.variable_name(place), column.value_name(value))
    }

    /// A variable's column, and its place among that column's variables.
    pub(super) fn column_of(&self, variable: usize) -> (&Column, usize) {
        let index = self.starts.partition_point(|&start| start <= variable) - 1;
        (&self.labels.columns[index], variable - self.starts[index])
    }

    /// How the columns are read, in a few words.
    pub fn summary(&self) -> String {
        let kinds = self.labels.columns.iter().map(|column| match column.values {
            Values::Flag(_) | Values::Category { is_flag: true, .. } => "Boolean".into(),
            Values::Category { .. } => "of categories".into(),
            Values::Measured(_) => "of measurements".into(),
            Values::Word { bits, notation } => format!("of {bits}-bit {} words", notation.name()),
        });
        let counted =
            kinds.sorted().dedup_with_count().map(|(count, kind)| format!("{count} {kind}"));
        counted.format(", ").to_string()
    }

    pub(super) fn fields(&self) -> Vec<Field<'_>> {
        let first_bits = self.starts.iter().map(|&start| self.domain.variables()[start].1.start);
        self.labels.columns.iter().zip(first_bits).map(|(c, bit)| Field::new(c, bit)).collect()
    }

    /// Where each column is in `table`: by name, or by position if there is no header.
    pub(super) fn locate(&self, table: &Table<'_>) -> Result<Vec<usize>, Error> {
        let Labels { columns, table_width, named } = &self.labels;
        let width = table.columns().len();
        if table.has_header() {
            return match self.locate_by_name(table) {
                Err(_) if !named => {
                    self.locate_lone_word(table).ok_or(Problem::UnwantedHeader.of(table))
                }
                outcome => outcome,
            };
        }
        if width == *table_width && columns.iter().all(|column| column.position < width) {
            Ok(columns.iter().map(|column| column.position).collect())
        } else if width == columns.len() {
            let before =
                |own: &Column| columns.iter().filter(|c| c.position < own.position).count();
            Ok(columns.iter().map(before).collect())
        } else {
            let problem = Problem::Positions { expected: *table_width, found: width };
            self.locate_lone_word(table).ok_or(problem.of(table))
        }
    }

    fn locate_by_name(&self, table: &Table<'_>) -> Result<Vec<usize>, Error> {
        let is_ours = |name: &str| self.labels.columns.iter().any(|column| column.name == name);
        let locate = |Column { name, .. }: &Column| {
            let index = table.find(name)?;
            // `find` also takes a number for a position, and `a` for a missing `A`.
            let found = &table.columns()[index].name;
            let is_it =
                found == name || found.to_lowercase() == name.to_lowercase() && !is_ours(found);
            if is_it { Ok(index) } else { Err(Problem::Absent(name.clone()).of(table)) }
        };
        self.labels.columns.iter().map(locate).collect()
    }

    /// Rules about one word need no name for it, if the table has nothing else but times.
    fn locate_lone_word(&self, table: &Table<'_>) -> Option<Vec<usize>> {
        let [Column { values: Values::Word { notation, .. }, .. }] = self.labels.columns[..] else {
            return None;
        };
        let others = table.columns().iter().enumerate().filter(|(_, c)| c.kind != Kind::Time);
        let (index, column) = others.exactly_one().ok()?;
        // A "header" that is a word is a row, and must not go unjudged.
        notation.parse(&column.name).is_none().then(|| vec![index])
    }
}
