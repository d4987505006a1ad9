//! Whole columns of numbers, for work that needs them all at once.

use itertools::Itertools;

use super::cell::quantity;
use super::layout::clocks::Proof;
use super::signals::pace::Pace;
use super::{Cell, Error, Kind, Problem, Row, Signals, Table, columns};

/// Columns of finite numbers, all of one length and none empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers {
    /// The name of each column.
    pub names: Vec<String>,
    /// The values of each column.
    pub columns: Vec<Vec<f64>>,
    /// How many rows were left out, since one of their cells was missing or infinite.
    pub skipped: u64,
}

/// A column as it is read. A cell without a number is NaN.
struct Load {
    column: usize,
    values: Vec<f64>,
    has_number: bool,
    /// Whether it is dropped if it turns out to hold no numbers.
    is_optional: bool,
}

impl Table<'_> {
    /// Reads the rest of the columns that [`select`](Self::select) gives for `wanted`. In a log
    /// with one sensor a row, `wanted` may name a sensor.
    ///
    /// A column that was not asked for by name is dropped if it turns out to hold no numbers.
    pub fn numbers(&mut self, wanted: &[impl AsRef<str>]) -> Result<Numbers, Error> {
        let sensors = &self.layout().sensors;
        let (names, mut columns) = match self.select(wanted) {
            Err(_) if !wanted.is_empty() && self.layout().may_have_sensors(wanted) => {
                self.load_sensor(wanted)?
            }
            _ if sensors.are_distinct && wanted.is_empty() => self.load_sensor(wanted)?,
            selected => self.load_columns(&selected?, wanted.is_empty())?,
        };
        if let Some(empty) =
            columns.iter().position(|values| !values.iter().any(|it| it.is_finite()))
        {
            return Err(self.error(Problem::NoNumbers(names[empty].clone())));
        }
        let skipped = keep_complete_rows(&mut columns);
        if columns[0].is_empty() {
            return Err(self.error(Problem::NoCompleteRow));
        }
        Ok(Numbers { names, columns, skipped })
    }

    fn load_columns(
        &mut self,
        selected: &[usize],
        are_inferred: bool,
    ) -> Result<(Vec<String>, Vec<Vec<f64>>), Error> {
        // A column that began by counting evenly is loaded too, in case it does not keep it up.
        let unsure = self.layout().counters.iter().filter(|it| {
            are_inferred && it.proof == Proof::Steps && !selected.contains(&it.column)
        });
        let unsure = unsure.map(|counter| counter.column).collect_vec();
        let load = |&column: &usize| {
            let is_optional = are_inferred && self.columns()[column].kind == Kind::Unknown;
            Load { column, values: Vec::new(), has_number: false, is_optional }
        };
        let mut loads = selected.iter().chain(&unsure).map(load).collect_vec();
        while let Some(row) = self.next_row()? {
            if !push_row(&mut loads, &row)? {
                let line = row.line();
                self.take_back(line);
            }
        }
        let counts = |load: &Load| {
            let mut pace = Pace::new(Proof::Steps);
            unsure.contains(&load.column) && load.values.iter().all(|&value| pace.push(value))
        };
        loads.retain(|load| (load.has_number || !load.is_optional) && !counts(load));
        if are_inferred {
            loads.sort_by_key(|load| load.column);
        }
        let name = |column: usize| self.columns()[column].name.clone();
        if loads.is_empty() {
            return Err(self.error(Problem::NoNumbers(name(selected[0]))));
        }
        let mut is_loaded = vec![false; self.columns().len()];
        loads.iter().for_each(|load| is_loaded[load.column] = true);
        let loaded = loads.into_iter().map(|load| (name(load.column), load.values)).unzip();
        let others = is_loaded.iter().positions(|is_loaded| !is_loaded);
        self.leave_out(
            others.map(|column| self.layout().left_out(column, !are_inferred)).collect(),
        );
        Ok(loaded)
    }

    /// The readings of the one sensor that is `wanted`, or that the log has.
    fn load_sensor(
        &mut self,
        wanted: &[impl AsRef<str>],
    ) -> Result<(Vec<String>, Vec<Vec<f64>>), Error> {
        let mut signals = Signals::new(self, wanted)?;
        let mut columns: Vec<Vec<f64>> = Vec::new();
        while let Some(row) = self.next_row()? {
            signals.read(&row)?;
            if signals.present().contains(&0) {
                let values = &signals.values()[signals.sets()[0].clone()];
                if columns.is_empty() {
                    columns = vec![Vec::new(); values.len()];
                }
                columns.iter_mut().zip(values).for_each(|(column, &value)| column.push(value));
            }
        }
        signals.finish(self)?;
        if signals.sets().len() > 1 {
            return Err(self.error(Problem::SeveralSensors(columns::listed(signals.names()))));
        }
        self.leave_out(signals.columns_left_out(self));
        Ok((signals.names().map(String::from).collect(), columns))
    }
}

/// Adds a row's values, unless it is damaged.
#[inline]
fn push_row(loads: &mut [Load], row: &Row) -> Result<bool, Error> {
    for place in 0..loads.len() {
        let load = &mut loads[place];
        let value = match row.cell(load.column)? {
            Cell::Number(value) => {
                load.has_number = true;
                value
            }
            Cell::Missing => f64::NAN,
            Cell::Text if is_placeholder(load, row) => f64::NAN,
            Cell::Text if is_damaged(row.text(load.column)) => {
                loads[..place].iter_mut().for_each(|load| _ = load.values.pop());
                return Ok(false);
            }
            Cell::Text => return Err(row.not_a_number(load.column)),
        };
        load.values.push(value);
    }
    Ok(true)
}

/// Whether a word stands for a reading, as `warming` may before a sensor's first.
fn is_placeholder(load: &Load, row: &Row) -> bool {
    let is_word = !row.text(load.column).contains(char::is_numeric);
    !load.has_number && (load.is_optional || is_word) || is_word && row.columns().len() == 1
}

/// Whether a cell is a number that something has run into. Other text is the user's to mend.
fn is_damaged(cell: &str) -> bool {
    !cell.starts_with(char::is_alphabetic) && !matches!(quantity(cell), Some((_, "")))
}

/// Drops the rows that are not finite in every column, and counts them.
fn keep_complete_rows(columns: &mut [Vec<f64>]) -> u64 {
    let mut complete = vec![true; columns[0].len()];
    for column in &*columns {
        complete
            .iter_mut()
            .zip(column)
            .for_each(|(complete, value)| *complete &= value.is_finite());
    }
    let skipped = complete.iter().filter(|&&complete| !complete).count();
    if skipped > 0 {
        for column in columns {
            let mut complete = complete.iter();
            column.retain(|_| complete.next() == Some(&true));
        }
    }
    skipped as u64
}
