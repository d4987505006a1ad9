//! Reading a table of good rows.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::cells::Cells;
use super::column::Column;
use super::schema::Labels;
use super::spelling::quoted;
use super::survey::{Wish, survey};
use super::{Error, Problem, Reason, Schema};
use crate::boolean::{self, Examples};
use crate::formats::table::Table;

/// Which columns to learn from, and how, by name or position. The default infers everything.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// If there are any: only these, with `words` and `categories`, whatever they look like.
    pub only: Vec<String>,
    /// Not these.
    pub ignored: Vec<String>,
    /// These are status words, even in decimal.
    pub words: Vec<String>,
    /// These are categories, even if they look like ids or words.
    pub categories: Vec<String>,
}

/// A column that no rule will speak of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why.
    pub reason: Reason,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.column, self.reason)
    }
}

/// A table of good rows, ready to be learned from.
#[derive(Clone, Debug)]
pub struct Sample {
    /// What its columns are.
    pub schema: Schema,
    /// Its rows.
    pub examples: Examples,
    /// The columns that were left out without being asked to.
    pub left_out: Vec<LeftOut>,
    /// The number of rows that were left out because a status word was missing.
    pub skipped: usize,
}

impl Sample {
    /// Reads the rest of a table.
    pub fn read(table: &mut Table<'_>, selection: &Selection) -> Result<Self, Error> {
        let wishes = selection.wishes(table)?;
        let mut cells = wishes.iter().map(|_| Cells::new()).collect_vec();
        let mut rows = 0;
        while let Some(row) = table.next_row()? {
            for (&(position, _), cells) in wishes.iter().zip(&mut cells) {
                cells.push(row.word(position)?, row.line());
            }
            rows += 1;
        }
        Self::from_cells(table, wishes.into_iter().zip(cells), rows).map_err(|p| p.of(table))
    }

    /// What a user should know of how the table was read.
    pub fn notes(&self) -> Vec<String> {
        let columns = self.left_out.iter().map(|column| format!("left out: {column}"));
        let rows = (self.skipped > 0)
            .then(|| format!("left out: {} of the rows, which lack a status word", self.skipped));
        let look_alikes = self.schema.labels.columns.iter().filter_map(|column| {
            let [first, second] = column.look_alikes()?.map(quoted);
            Some(format!(
                "column {:?} has both {first} and {second}, which count as two values",
                column.name
            ))
        });
        columns.chain(rows).chain(look_alikes).collect()
    }

    fn from_cells(
        table: &Table<'_>,
        read: impl Iterator<Item = ((usize, Wish), Cells)>,
        rows: usize,
    ) -> Result<Self, Problem> {
        if rows == 0 {
            return Err(boolean::Error::NoExamples.into());
        }
        let (mut columns, mut kept, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for ((position, wish), cells) in read {
            let name = table.columns()[position].name.clone();
            match survey(&table.columns()[position], &cells, wish)? {
                Ok(values) => {
                    columns.push(Column { name, position, values });
                    kept.push(cells);
                }
                Err(reason) => left_out.push(LeftOut { column: name, reason }),
            }
        }
        if let Some(name) = columns.iter().map(|column| &column.name).duplicates().next() {
            return Err(Problem::SameName(name.clone()));
        }
        if columns.is_empty() {
            let reasons = left_out.iter().take(4).map(|column| format!("; {column}")).join("");
            return Err(Problem::NoColumns(reasons));
        }
        let (table_width, named) = (table.columns().len(), table.has_header());
        let schema = Schema::new(Labels { columns, table_width, named })?;

        let mut examples = Examples::new(schema.domain());
        let mut row = vec![0; schema.domain().row_words()];
        let mut fields =
            schema.fields().into_iter().zip(kept.iter().map(Cells::iter)).collect_vec();
        for _ in 0..rows {
            row.fill(0);
            let unreadable =
                fields.iter_mut().map(|(field, cells)| field.encode(cells.next()?, &mut row));
            if unreadable.filter(Option::is_none).count() == 0 {
                examples.push(&row);
            }
        }
        Ok(Self { skipped: rows - examples.len(), schema, examples, left_out })
    }
}

impl Selection {
    /// The columns to read, from the left.
    fn wishes(&self, table: &Table<'_>) -> Result<Vec<(usize, Wish)>, Error> {
        let mut wishes = vec![self.only.is_empty().then_some(Wish::None); table.columns().len()];
        for (names, wish) in [
            (&self.only, Some(Wish::Included)),
            (&self.words, Some(Wish::Word)),
            (&self.categories, Some(Wish::Category)),
            (&self.ignored, None),
        ] {
            for name in names {
                wishes[table.find(name)?] = wish;
            }
        }
        Ok((0..).zip(wishes).filter_map(|(position, wish)| Some((position, wish?))).collect())
    }
}
