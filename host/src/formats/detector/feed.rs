//! The columns of a table that feed a monitor.

use crate::detector::Monitor;
use crate::formats::table::{self, Cell, Row, Table};

/// Why a table cannot feed a monitor.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The table itself failed, or lacks a column.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// Other columns were named than a model has channels.
    #[error("the model has {channels} channels, but {columns} columns were named")]
    Count {
        /// The channels of the model.
        channels: usize,
        /// The columns that were named.
        columns: usize,
    },
    /// Nothing was there to judge.
    #[error("{table}: there is no number in column {column:?}")]
    NoNumbers {
        /// The input.
        table: String,
        /// The column's name.
        column: String,
    },
}

/// Picks a monitor's values out of a table's rows, and counts the cells that hold none.
#[derive(Clone, Debug)]
pub struct Feed {
    columns: Vec<usize>,
    time: Option<usize>,
    /// Whether the columns were asked for, so that each must hold a number.
    are_named: bool,
    values: Vec<f64>,
    rows: u64,
    skipped: Vec<u64>,
}

impl Feed {
    /// The `wanted` columns, or else all that hold numbers.
    pub fn new(table: &Table, wanted: &[impl AsRef<str>]) -> Result<Self, Error> {
        let columns = table.select(wanted)?;
        let (values, skipped) = (vec![f64::NAN; columns.len()], vec![0; columns.len()]);
        let (time, are_named) = (table.time_column(), !wanted.is_empty());
        Ok(Self { columns, time, are_named, values, rows: 0, skipped })
    }

    /// The `wanted` columns, or else those that have the names of the monitor's channels.
    /// Channels without names of their own take the columns that hold numbers, in order.
    pub fn matching(table: &Table, wanted: &[String], monitor: &Monitor) -> Result<Self, Error> {
        let names: Vec<_> =
            monitor.channels().iter().map(|channel| channel.label().name.clone()).collect();
        let are_positions = (1..).zip(&names).all(|(position, name)| name.parse() == Ok(position));
        let feed =
            Self::new(table, if wanted.is_empty() && !are_positions { &names } else { wanted })?;
        match (names.len(), feed.columns.len()) {
            (channels, columns) if channels != columns => Err(Error::Count { channels, columns }),
            _ => Ok(Self { are_named: !wanted.is_empty(), ..feed }),
        }
    }

    /// The names of the columns.
    pub fn names<'t>(&self, table: &'t Table) -> impl Iterator<Item = &'t str> {
        self.columns.iter().map(|&column| table.columns()[column].name.as_str())
    }

    /// A row's values. A cell that is empty, or holds a word such as a logger's `ERR`, gives NaN.
    #[inline]
    pub fn values(&mut self, row: &Row) -> Result<&[f64], table::Error> {
        self.rows += 1;
        for ((&column, value), skipped) in
            self.columns.iter().zip(&mut self.values).zip(&mut self.skipped)
        {
            *value = match row.cell(column)? {
                Cell::Number(number) => number,
                Cell::Missing | Cell::Text => {
                    *skipped += 1;
                    f64::NAN
                }
            };
        }
        Ok(&self.values)
    }

    /// A row's timestamp, as it is written.
    pub fn time<'t>(&self, row: &Row<'t>) -> Option<&'t str> {
        self.time.map(|column| row.text(column))
    }

    /// The number of rows so far, which is also that of the latest.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// For each column, the number of its cells that held no number.
    pub fn skipped(&self) -> &[u64] {
        &self.skipped
    }

    /// Fails if no column held a number, or one that was asked for held none.
    pub fn finish(&self, table: &Table) -> Result<(), Error> {
        let empty =
            self.names(table).zip(&self.skipped).filter(|(_, skipped)| **skipped == self.rows);
        match empty.map(|(name, _)| name).collect::<Vec<_>>()[..] {
            ref empty @ [column, ..] if self.are_named || empty.len() == self.columns.len() => {
                Err(Error::NoNumbers { table: table.name().into(), column: column.into() })
            }
            _ => Ok(()),
        }
    }
}
