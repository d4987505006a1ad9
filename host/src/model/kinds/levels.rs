//! Level sets.

use itertools::Itertools;

use crate::detector::{Quantity, Units};
use crate::formats::density::{Levels, Set};
use crate::formats::table::Table;
use crate::model::check::Tally;
use crate::model::{Description, Samples};
use crate::{Error, Generator};

pub(crate) fn describe(levels: &Levels) -> Description {
    let mut text = levels.to_string();
    if let Set::Intervals(_, units) = levels.set.shape
        && units != Units::COUNTS
    {
        let (offset, scale) = (Quantity(units.offset), Quantity(units.scale));
        text += &format!("a device reads round((value - {offset}) × {scale})\n");
    }
    Description::new(text, levels.to_json())
}

pub(in crate::model) fn check(
    levels: &Levels,
    mut table: Table,
    tally: &mut Tally,
) -> Result<(), Error> {
    let columns = locate(levels, &table)?;
    let mut point = Vec::with_capacity(columns.len());
    loop {
        while let Some(row) = table.buffered_row()? {
            point.clear();
            for &column in &columns {
                point.push(row.number(column)?.unwrap_or(f64::NAN));
            }
            if let Some(missing) = point.iter().position(|value| value.is_nan()) {
                tally.reject(row.line(), format_args!("{} is missing", levels.columns[missing]))?;
            } else if levels.shape().contains(&point) {
                tally.accept();
            } else {
                tally.reject(row.line(), levels.reason(&point))?;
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

pub(crate) fn sample(
    levels: &Levels,
    count: usize,
    generator: &mut Generator,
) -> Result<Samples, Error> {
    let are_counts = matches!(&levels.set.shape, Set::Intervals(intervals, Units::COUNTS)
            if intervals.ends().iter().flatten().all(|end| end.fract() == 0.0));
    let cell = |&value: &f64| Quantity(if are_counts { value.round() + 0.0 } else { value });
    let draw = |_| Some(levels.shape().draw(generator)?.iter().map(cell).join(","));
    let lines = (0..count).map(draw).collect::<Option<_>>();
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(&levels.columns).expect("memory takes any text");
    let header = header.into_inner().expect("memory takes any text");
    let header = String::from_utf8_lossy(&header).trim_end().to_owned();
    Ok(Samples { header: levels.named.then_some(header), lines: lines.ok_or(Error::EmptySet)? })
}

/// The model's columns in a table: by name if both have names, else the numeric ones in order.
fn locate(levels: &Levels, table: &Table) -> Result<Vec<usize>, Error> {
    let by_name = table.select(&levels.columns);
    // Columns without a header are named by their position, which may fit too.
    if (levels.named && table.has_header()) || by_name.is_ok() {
        return Ok(by_name?);
    }
    let numeric = table.select(&[""; 0])?;
    let (found, wanted) = (numeric.len(), levels.columns.len());
    if found != wanted {
        return Err(Error::Columns { name: table.name().into(), found, wanted });
    }
    Ok(numeric)
}
