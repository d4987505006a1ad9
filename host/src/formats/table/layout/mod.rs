//! Finding how a table is laid out, from its first lines.
//!
//! Each step has a file: [`form`] chooses how lines are cut, [`header`] finds the names, [`survey`]
//! says what the columns hold, and [`clocks`] and [`sensors`] find the columns that label the rows.

pub(super) mod clocks;
mod form;
pub(super) mod head;
mod header;
mod named;
pub(super) mod search;
mod sensors;
mod separator;
pub(super) mod survey;

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::cell::number::Mark;
use super::cell::words;
use super::syntax::Syntax;
use super::syntax::pairs::Pairs;
use super::syntax::prefix::{self, Parts, Prefixed};
use super::syntax::split::trim;
use super::{
    Column, Decimal, Form, Kind, Lines, MAX_COLUMNS, Options, Problem, Role, Separator, columns,
    lines,
};
use clocks::{Clock, Counter, Proof};
use form::Chosen;
use head::{Cut, Head};
use header::{Finder, Top};
use sensors::Sensors;

/// How a table is read. It prints as a few words.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) syntax: Syntax,
    pub(super) mark: Mark,
    pub(super) columns: Vec<Column>,
    /// The names as they were written, if there is a header.
    pub(super) header: Option<Vec<String>>,
    /// The fewest cells that a row has. Some loggers leave empty ones off at the end.
    pub(super) least_width: usize,
    pub(super) clock: Option<Clock>,
    pub(super) counters: Vec<Counter>,
    pub(super) sensors: Sensors,
    /// The columns of readings, in groups that come on the same lines.
    pub(super) together: Vec<Vec<usize>>,
    /// The rows in a second, if the log tells.
    pub(super) rate: Option<f64>,
}

/// A layout, and what else the first lines have shown.
pub(super) struct Found {
    pub layout: Layout,
    /// Where the rows start in the text of the head, and the number of that line.
    pub start: (usize, u64),
    /// The lines above that which are not the header's.
    pub preamble: Option<Lines>,
    /// Whether the layout explains a good part of the lines.
    pub is_likely: bool,
    /// Whether it is safe to start on, if no more lines are at hand.
    pub is_plain: bool,
}

/// A problem, and the index of its line in the head.
type Placed = (usize, Problem);

impl Layout {
    /// Finds the layout of a head that has lines.
    pub(super) fn find(head: &Head, options: &Options) -> Result<Found, Placed> {
        let Chosen { syntax, cuts, width, names, score } = form::choose(head, options)?;
        let finder = Finder::new(&head.lines, &cuts, width);
        let top = match names {
            Some(names) => {
                let start = cuts.iter().position(|cut| cut.width() > 0).unwrap_or(0);
                Top { header: Some(names.clone()), names, start, ..Top::default() }
            }
            None => finder.find(options.header, &syntax)?,
        };
        let is_row =
            |cut: &Cut| cut.width() > 0 && (syntax.form() == Form::Named || finder.is_row(cut));
        let below = (top.start..cuts.len()).filter(|&index| is_row(&cuts[index])).collect_vec();
        let (least, width) = widths(below.iter().map(|&index| &cuts[index]), width, &top);
        if width > MAX_COLUMNS {
            return Err((top.lines.start, Problem::TooWide));
        }
        let fits = |index: &usize| cuts[*index].used() <= width && cuts[*index].width() >= least;
        let places = below.into_iter().filter(fits).collect_vec();
        let rows = places
            .iter()
            .map(|&index| with_prefix(&syntax, head.lines[index].text, &cuts[index]))
            .collect_vec();
        let (layout, is_in_doubt) =
            Self::describe(syntax, &top, &rows, least..=width, options).map_err(|it| (0, it))?;

        let has_numbers = rows.iter().any(|row| row.count(Kind::Number) > 0);
        let are_settings = top.header.is_none()
            && rows.iter().all(|row| row.used() == 2 && row.kinds[0] == Kind::Text)
            && rows.iter().map(|row| &row.cells[0]).all_unique();
        let last_rows = (top.start..cuts.len())
            .rev()
            .zip(places.iter().rev())
            .take_while(|(line, row)| line == *row)
            .count();
        let is_all = last_rows == cuts.len() - top.start
            && (top.start == 0 || top.header.is_some() && !top.lines.is_empty());
        let end = |lines: usize| lines.checked_sub(1).map_or(0, |last| head.lines[last].end);
        let number = |offset: usize| head.first_line + lines::count(&head.text[..offset]);
        let start = end(top.start);
        let header = top
            .lines
            .clone()
            .map(|index| {
                (
                    number(head.lines[index].end - 1 - head.lines[index].text.len()),
                    number(head.lines[index].end),
                )
            })
            .collect_vec();
        let mut preamble = None;
        for (line, number) in head.text[..start].lines().map(trim).zip(head.first_line..) {
            let is_used = header.iter().any(|&(from, to)| (from..to).contains(&number))
                || line.trim_matches('"').starts_with("sep=");
            if !is_used && !head::is_blank(line) {
                Lines::add(&mut preamble, number, 1);
            }
        }
        Ok(Found {
            layout,
            start: (start, number(start)),
            preamble,
            is_likely: 4.0 * score >= cuts.len() as f64 && !are_settings,
            is_plain: has_numbers && !is_in_doubt && (is_all || last_rows >= 3),
        })
    }

    /// The layout of these rows, and whether their decimal mark is in doubt.
    fn describe(
        syntax: Syntax,
        top: &Top,
        rows: &[Cut],
        widths: std::ops::RangeInclusive<usize>,
        options: &Options,
    ) -> Result<(Self, bool), Problem> {
        let before =
            parts(&syntax).pick([prefix::TIME, prefix::SOURCE]).map(String::from).collect_vec();
        let names = [&before[..], &top.names].concat();
        let column = |index: usize| {
            let unit = index.checked_sub(before.len()).and_then(|at| top.units.get(at));
            survey::column(
                rows,
                index,
                names.get(index).map_or("", |name| name),
                unit.map_or("", |unit| unit),
            )
        };
        let mut columns = (0..before.len() + widths.end()).map(column).collect_vec();
        let (mark, is_in_doubt) = match options.decimal {
            Some(decimal) => (Mark::Known(decimal), false),
            None => survey::decimal_mark(rows, &columns),
        };
        let find = |role: &Role, columns: &[Column]| match role {
            Role::Column(name) => columns::find(columns, name).map(Some),
            _ => Ok(None),
        };
        let (chosen_clock, chosen_sensor) =
            (find(&options.clock, &columns)?, find(&options.sensor, &columns)?);
        let mut counters = match options.clock {
            Role::Inferred => clocks::counters(rows, &columns, &names, mark),
            _ => {
                Vec::from_iter(chosen_clock.map(|column| Counter { column, proof: Proof::Certain }))
            }
        };
        counters.retain(|counter| Some(counter.column) != chosen_sensor);
        // A table has readings: if all its numbers count up, the last are a total or a duration.
        let may_be_readings = |column: &&Column| {
            column.may_hold_readings()
                || column.kind == Kind::Text && words::names_value(&column.name)
        };
        if options.clock == Role::Inferred
            && columns.iter().filter(may_be_readings).count() == counters.len()
        {
            counters.pop();
        }
        counters.iter().for_each(|counter| columns[counter.column].kind = Kind::Time);
        if top.header.is_none() {
            survey::name_by_words(rows, &mut columns);
        }
        let clock = |rows: &[Cut], columns: &[Column]| {
            clocks::clock(rows, columns, mark, chosen_clock).filter(|_| options.clock != Role::None)
        };
        let mut timed = clock(rows, &columns);
        let sensors = match options.sensor {
            Role::None => Sensors::default(),
            _ => Sensors::find(
                rows,
                &columns,
                top.header.is_some(),
                timed.as_ref().map(|it| it.0.column),
                chosen_sensor,
            ),
        };
        if let Some(&first) = sensors.columns.first() {
            // Only the rows of one sensor show its rate and its order.
            let own = rows
                .iter()
                .filter(|row| row.get(first).0 == rows[0].get(first).0)
                .cloned()
                .collect_vec();
            timed = clock(&own, &columns).filter(|_| own.len() >= 8).or(timed);
        }
        sensors.columns.iter().for_each(|&column| columns[column].kind = Kind::Text);
        let readings = columns.iter().positions(|column| column.kind == Kind::Number);
        let together = match syntax {
            Syntax::Named { .. } => named::together(rows, readings),
            _ => vec![readings.collect()],
        };
        let rate = timed.as_ref().and_then(|(_, period)| Some(period.as_ref()?.recip()));
        let (header, least_width, clock) =
            (top.header.clone(), before.len() + widths.start(), timed.map(|it| it.0));
        Ok((
            Self {
                syntax,
                mark,
                columns,
                header,
                least_width,
                clock,
                counters,
                sensors,
                together,
                rate,
            },
            is_in_doubt,
        ))
    }

    /// Whether later lines may bring further columns.
    pub(super) fn may_grow(&self) -> bool {
        self.syntax.form() == Form::Named
    }

    /// The number of columns that come from a logger's prefix.
    pub(super) fn prefix_width(&self) -> usize {
        parts(&self.syntax).pick([(); 2]).count()
    }

    /// The rows in a second, by a WAV file's header or by the first steps of the clock.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }
}

/// The fewest and the most cells that rows commonly have.
fn widths<'c>(
    rows: impl Iterator<Item = &'c Cut> + Clone,
    usual: usize,
    top: &Top,
) -> (usize, usize) {
    let (counts, all) = (rows.clone().map(Cut::width).counts(), rows.clone().count());
    // Rows that start with a word may be of several kinds. Others must not differ by a reading,
    // unless the header names it: they would be torn or run together.
    let is_sound = |&width: &usize| {
        let longer = rows.clone().filter(|row| row.width() == width.max(usual));
        let is_odd = |row: &&Cut| {
            row.kinds[0] != Kind::Text && row.kinds[width.min(usual)..].contains(&Kind::Number)
        };
        (usual..=top.names.len()).contains(&width)
            || 2 * longer.clone().filter(is_odd).count() <= longer.count()
    };
    let common = counts
        .iter()
        .filter(|&(_, &count)| count >= 2 && 8 * count >= all)
        .map(|(&width, _)| width)
        .filter(is_sound);
    let (least, most) = common.chain([usual]).minmax().into_option().unwrap_or((usual, usual));
    // A separator at the end of each line makes no column.
    let named = top.names.iter().rposition(|name| !name.is_empty()).map(|last| last + 1);
    let used = rows.filter(|row| row.width() <= most).map(Cut::used).max().unwrap_or(most);
    let width = named.map_or(most, |named| named.max(used.min(top.names.len())));
    (least.min(width), width)
}

fn parts(syntax: &Syntax) -> Parts {
    match *syntax {
        Syntax::Prefixed(parts, _) | Syntax::Named { parts, .. } => parts,
        _ => Parts::default(),
    }
}

/// The cells of a line's prefix, and then its others.
fn with_prefix(syntax: &Syntax, line: &str, cut: &Cut) -> Cut {
    let mut pairs = Pairs::default();
    let prefix = match syntax {
        Syntax::Prefixed(..) => {
            let Prefixed { time, source, .. } = Prefixed::with_source(line);
            [time, source]
        }
        Syntax::Named { .. } => {
            pairs.scan(line, false);
            [&*pairs.time, &*pairs.source]
        }
        _ => return cut.clone(),
    };
    let mut whole: Cut = parts(syntax).pick(prefix).collect();
    whole.cells.extend_from_slice(&cut.cells);
    whole.kinds.extend_from_slice(&cut.kinds);
    whole
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.syntax.separator() {
            Some(Separator::Tab) => "cells between tabs",
            Some(Separator::Semicolon) => "cells between semicolons",
            Some(Separator::Bar) => "cells between bars",
            Some(Separator::Comma) => "cells between commas",
            Some(Separator::Space) => "cells between spaces",
            Some(Separator::None) => "one cell a line",
            None if self.syntax.form() == Form::Aligned => "aligned columns",
            None => "named values",
        })?;
        if parts(&self.syntax) != Parts::default() {
            f.write_str(" behind a prefix")?;
        }
        if self.mark == Mark::Known(Decimal::Comma) {
            f.write_str(", with decimal commas")?;
        }
        Ok(())
    }
}

impl Serialize for Layout {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |column: usize| &self.columns[column].name;
        let decimal =
            if self.mark == Mark::Known(Decimal::Comma) { Decimal::Comma } else { Decimal::Point };
        serde_json::json!({
            "form": self.syntax.form(),
            "separator": self.syntax.separator(),
            "decimal": decimal,
            "header": self.header.is_some(),
            "columns": self.columns,
            "clock": self.clock.as_ref().map(|clock| name(clock.column)),
            "newest_first": self.clock.as_ref().is_some_and(|clock| clock.is_newest_first),
            "rate": self.rate,
            "sensor": self.sensors.columns.iter().map(|&column| name(column)).collect_vec(),
        })
        .serialize(serializer)
    }
}
