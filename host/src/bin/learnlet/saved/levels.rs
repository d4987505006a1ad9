//! Saved models: level sets.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use learnlet::Generator;
use learnlet::detector::{Quantity, Units};
use learnlet::formats::density::{Levels, Set};
use learnlet::formats::model::ModelFile;
use learnlet::formats::table::Table;

use super::{Description, Input, Samples, Saved, Tally};

pub fn open(stored: &ModelFile) -> Result<Box<dyn Saved>> {
    Ok(Box::new(Levels::from_model(stored)?))
}

impl Saved for Levels {
    fn describe(&self) -> Result<Description> {
        let mut text = self.to_string();
        if let Set::Intervals(_, units) = self.set.shape
            && units != Units::COUNTS
        {
            let (offset, scale) = (Quantity(units.offset), Quantity(units.scale));
            text += &format!("a device reads round((value - {offset}) × {scale})\n");
        }
        Ok(Description { text, json: self.to_json() })
    }

    fn check(&self, input: &Input, tally: &mut Tally) -> Result<()> {
        let mut table = input.table()?;
        let columns = locate(self, &table)?;
        let mut point = Vec::with_capacity(columns.len());
        loop {
            while let Some(row) = table.buffered_row()? {
                point.clear();
                for &column in &columns {
                    point.push(row.number(column)?.unwrap_or(f64::NAN));
                }
                if let Some(missing) = point.iter().position(|value| value.is_nan()) {
                    tally
                        .reject(row.line(), format_args!("{} is missing", self.columns[missing]))?;
                } else if self.shape().contains(&point) {
                    tally.accept();
                } else {
                    tally.reject(row.line(), self.reason(&point))?;
                }
            }
            tally.flush()?;
            if !table.wait()? {
                break;
            }
        }
        table.note().into_iter().for_each(|note| tally.note(note));
        Ok(())
    }

    fn sample(&self, count: u64, generator: &mut Generator) -> Result<Samples> {
        let are_counts = matches!(&self.set.shape, Set::Intervals(intervals, Units::COUNTS)
            if intervals.ends().iter().flatten().all(|end| end.fract() == 0.0));
        let cell = |&value: &f64| Quantity(if are_counts { value.round() + 0.0 } else { value });
        let draw = |_| Some(self.shape().draw(generator)?.iter().map(cell).join(","));
        let lines = (0..count).map(draw).collect::<Option<_>>();
        let mut header = csv::Writer::from_writer(Vec::new());
        header.write_record(&self.columns)?;
        let header = String::from_utf8(header.into_inner()?)?.trim_end().to_owned();
        Ok(Samples {
            header: self.named.then_some(header),
            lines: lines.context("the set is empty, so there is nothing to draw")?,
        })
    }
}

/// The model's columns in a table: by name if both have names, else the numeric ones in order.
fn locate(levels: &Levels, table: &Table) -> Result<Vec<usize>> {
    let by_name = table.select(&levels.columns);
    // Columns without a header are named by their position, which may fit too.
    if (levels.named && table.has_header()) || by_name.is_ok() {
        return Ok(by_name?);
    }
    let numeric = table.select(&[""; 0])?;
    let (file, found, wanted) = (table.name(), numeric.len(), levels.columns.len());
    ensure!(found == wanted, "{file} has {found} numeric columns, but the model has {wanted}");
    Ok(numeric)
}
