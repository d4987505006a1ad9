//! Level sets.

use itertools::Itertools;

use crate::detector::{Quantity, Units};
use crate::formats::density::{Levels, Set};
use crate::formats::table::{self, Cell, Row, Signals, Table};
use crate::model::check::Tally;
use crate::model::{Description, Samples};
use crate::{Error, Generator};

pub(crate) fn describe(levels: &Levels) -> Description {
    let mut text = levels.to_string();
    for (name, units) in levels.columns.iter().zip(levels.units().unwrap_or_default()) {
        let value = if levels.columns.len() == 1 { "value" } else { name };
        let (offset, scale) = (Quantity(units.offset), Quantity(units.scale));
        if units != Units::COUNTS {
            text += &format!("a device reads round(({value} - {offset}) × {scale})\n");
        }
    }
    Description::new(text, levels.to_json())
}

pub(in crate::model) fn check(
    levels: &Levels,
    mut table: Table,
    tally: &mut Tally,
) -> Result<(), Error> {
    // A model of columns that had no names takes the table's in order.
    let by_order = !levels.named && table.select(&levels.columns).is_err();
    let names = match by_order {
        true => (1..=levels.columns.len()).map(|position| position.to_string()).collect(),
        false => levels.columns.clone(),
    };
    if let Some(columns) = table.keep_columns_like(&names)? {
        check_points(levels, &mut table, tally, |row, point| {
            for (value, &column) in point.iter_mut().zip(&columns) {
                *value = if let Cell::Number(value) = row.cell(column)? { value } else { f64::NAN };
            }
            Ok(true)
        })?;
        tally.account(table.account());
    } else {
        let all = std::iter::once(0..names.len()).collect();
        let mut signals = Signals::like(&mut table, &[], names, all)?;
        check_points(levels, &mut table, tally, |row, point| {
            signals.read(row)?;
            point.copy_from_slice(signals.values());
            Ok(!signals.present().is_empty())
        })?;
        tally.account(signals.account(&table));
    }
    Ok(())
}

/// Checks the point that `read` finds in each row. It returns whether the row has one.
fn check_points(
    levels: &Levels,
    table: &mut Table,
    tally: &mut Tally,
    mut read: impl FnMut(&Row, &mut [f64]) -> Result<bool, table::Error>,
) -> Result<(), Error> {
    let (mut point, shape) = (vec![f64::NAN; levels.columns.len()], levels.shape());
    loop {
        while let Some(row) = table.buffered_row()? {
            if !read(&row, &mut point)? {
                continue;
            } else if let Some(missing) = point.iter().position(|value| value.is_nan()) {
                tally.reject(row.line(), format_args!("{} is missing", levels.columns[missing]))?;
            } else if shape.contains(&point) {
                tally.accept();
            } else {
                tally.reject(row.line(), levels.reason(&point))?;
            }
        }
        tally.flush()?;
        if !table.wait()? {
            return Ok(());
        }
    }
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
    header
        .write_record(levels.columns.iter().map(|name| table::guard(name).into_owned()))
        .expect("memory takes any text");
    let header = header.into_inner().expect("memory takes any text");
    let header = String::from_utf8_lossy(&header).trim_end().to_owned();
    Ok(Samples { header: levels.named.then_some(header), lines: lines.ok_or(Error::EmptySet)? })
}
