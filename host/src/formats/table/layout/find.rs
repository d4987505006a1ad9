//! Putting the steps together that find a layout.

use std::mem;
use std::ops::{Range, RangeInclusive};

use super::clocks::{Counter, Proof};
use super::form::Chosen;
use super::head::{Cut, Head};
use super::header::{Finder, Top};
use super::sensors::{Evidence, Sensors};
use super::{Layout, calendar, clocks, form, head, named, survey};
use crate::formats::table::cell::number::Mark;
use crate::formats::table::cell::words;
use crate::formats::table::syntax::Syntax;
use crate::formats::table::syntax::pairs::Pairs;
use crate::formats::table::syntax::prefix::{self, Prefixed};
use crate::formats::table::syntax::split::trim;
use crate::formats::table::{
    Column, Form, Kind, Lines, MAX_COLUMNS, Options, Problem, Role, columns, lines,
};
use itertools::Itertools;

/// A layout, and what else the first lines have shown.
pub(crate) struct Found {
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
        let (Chosen { syntax, mut cuts, width, score, .. }, top, below) = cut(head, options)?;
        let (least, width) = widths(below.iter().map(|&index| &cuts[index]), width, &top);
        if width > MAX_COLUMNS {
            return Err((top.lines.start, Problem::TooWide));
        }
        let fits = |index: &usize| cuts[*index].used() <= width && cuts[*index].width() >= least;
        let places = below.into_iter().filter(fits).collect_vec();
        let rows = places
            .iter()
            .map(|&index| with_prefix(&syntax, head.lines[index].text, mem::take(&mut cuts[index])))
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
        widths: RangeInclusive<usize>,
        options: &Options,
    ) -> Result<(Self, bool), Problem> {
        let before =
            syntax.parts().pick([prefix::TIME, prefix::SOURCE]).map(String::from).collect_vec();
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
        let calendar = match options.clock {
            Role::Inferred => calendar::parts(rows, &columns),
            _ => Vec::new(),
        };
        calendar.iter().for_each(|&part| columns[part].kind = Kind::Time);
        let mut counters = match options.clock {
            Role::Inferred => clocks::counters(rows, &columns, &names, mark),
            _ => {
                Vec::from_iter(chosen_clock.map(|column| Counter { column, proof: Proof::Certain }))
            }
        };
        let labels =
            options.labels.as_ref().map(|name| columns::find(&columns, name)).transpose()?;
        labels.into_iter().for_each(|column| columns[column].kind = Kind::Text);
        counters.retain(|counter| ![chosen_sensor, labels].contains(&Some(counter.column)));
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
            clocks::clock(rows, columns, mark, &calendar, chosen_clock)
                .filter(|_| options.clock != Role::None)
        };
        let mut timed = clock(rows, &columns);
        // Labels such as `normal` and `fault` must not pass for the names of sensors.
        labels.into_iter().for_each(|column| columns[column].kind = Kind::Time);
        let sensors = match options.sensor {
            Role::None => Sensors::default(),
            _ => Sensors::find(&Evidence::new(
                rows,
                &columns,
                top.header.is_some(),
                timed.as_ref(),
                chosen_sensor,
            )),
        };
        labels.into_iter().for_each(|column| columns[column].kind = Kind::Text);
        if let Some(&first) = sensors.columns.first() {
            // Only the rows of one sensor show its rate and its order.
            let own = rows
                .iter()
                .filter(|row| row.get(first).0 == rows[0].get(first).0)
                .cloned()
                .collect_vec();
            timed = clock(&own, &columns).filter(|_| own.len() >= 8).or(timed);
            if own.len() < rows.len() {
                // What counts all rows evenly does not count one sensor's so.
                let even = counters.iter_mut().filter(|counter| counter.proof == Proof::Steps);
                even.for_each(|counter| counter.proof = Proof::Direction);
            }
        }
        for (index, column) in columns.iter_mut().enumerate() {
            if sensors.holds_names(index) {
                column.kind = Kind::Text;
            }
        }
        let readings = columns.iter().positions(|column| column.kind == Kind::Number);
        let together = match syntax.form() {
            Form::Named => named::together(rows, readings),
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
                labels,
                together,
                rate,
            },
            is_in_doubt,
        ))
    }
}

/// How the lines are cut, their top, and which of those below it may be rows.
fn cut(head: &Head, options: &Options) -> Result<(Chosen, Top, Vec<usize>), Placed> {
    let chosen = form::choose(head, options)?;
    if chosen.names.is_some() {
        return Ok(cut_named(chosen, 0..0));
    }
    let finder = Finder::new(&head.lines, &chosen.cuts, chosen.width);
    let top = finder.find(options.header, &chosen.syntax)?;
    if options.form.is_none()
        && !options.only_rows
        && let Some(nested) = named::in_cells(&chosen, &top, options.decimal)
    {
        return Ok(cut_named(nested, top.lines));
    }
    let is_row = |cut: &Cut| cut.width() > 0 && finder.is_row(cut);
    let below = chosen.cuts.iter().positions(is_row).filter(|&it| it >= top.start).collect();
    Ok((chosen, top, below))
}

/// The same for rows that name their own values. A table around them has its header in `lines`.
fn cut_named(mut chosen: Chosen, lines: Range<usize>) -> (Chosen, Top, Vec<usize>) {
    let rows = chosen.cuts.iter().positions(|cut| cut.width() > 0).collect_vec();
    let (header, start) = (chosen.names.take(), rows.first().copied().unwrap_or(0));
    let top =
        Top { names: header.clone().unwrap_or_default(), header, lines, start, units: Vec::new() };
    (chosen, top, rows)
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

/// The cells of a line's prefix, and then its others.
fn with_prefix(syntax: &Syntax, line: &str, cut: Cut) -> Cut {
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
        _ => return cut,
    };
    let mut whole: Cut = syntax.parts().pick(prefix).collect();
    whole.cells.extend(cut.cells);
    whole.kinds.extend(cut.kinds);
    whole
}
