//! Whole columns of numbers, for work that needs them all at once.

use super::{Error, Kind, Problem, Table};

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

impl Table<'_> {
    /// Reads the rest of the columns that [`select`](Self::select) gives for `wanted`.
    ///
    /// A column that was not asked for by name is dropped if it turns out to hold no numbers.
    pub fn numbers(&mut self, wanted: &[impl AsRef<str>]) -> Result<Numbers, Error> {
        let selected = self.select(wanted)?;
        let unproven =
            |&index: &usize| wanted.is_empty() && self.columns()[index].kind == Kind::Unknown;
        let mut loads: Vec<_> =
            selected.iter().map(|index| (*index, unproven(index), Vec::new())).collect();
        while let Some(row) = self.next_row()? {
            for (index, unproven, values) in &mut loads {
                let value = match row.number(*index) {
                    Err(_) if *unproven && row.cell(*index).is_ok() => None,
                    number => number?,
                };
                *unproven &= value.is_none();
                values.push(value.unwrap_or(f64::NAN));
            }
        }
        loads.retain(|&(_, unproven, _)| !unproven);
        let name = |index: usize| self.columns()[index].name.clone();
        let empty = loads.iter().find(|(.., values)| !values.iter().any(|value| value.is_finite()));
        if let Some(index) = empty.map(|load| load.0).or(loads.is_empty().then(|| selected[0])) {
            return Err(self.error(Problem::NoNumbers(name(index))));
        }
        let (names, mut columns): (_, Vec<_>) =
            loads.into_iter().map(|(index, _, values)| (name(index), values)).unzip();
        let skipped = keep_complete_rows(&mut columns);
        if columns[0].is_empty() {
            return Err(self.error(Problem::NoCompleteRow));
        }
        Ok(Numbers { names, columns, skipped })
    }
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
