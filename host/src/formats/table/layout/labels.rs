//! A header of several lines: names, with groups above them and units below. It may be in comments.

use super::head::Cut;
use super::header::{Finder, Top, filled};
use crate::formats::table::Kind;
use crate::formats::table::cell::unit::is_unit;
use crate::formats::table::cell::words;
use crate::formats::table::syntax::Syntax;
use crate::formats::table::syntax::split::{Buffer, Splitter};
use itertools::Itertools;
use std::ops::Range;

impl Finder<'_> {
    /// The header among the labels that end at line `last`.
    pub(super) fn block(&self, last: usize) -> Top {
        let Self { cuts, lines, width, .. } = *self;
        let joins = |&index: &usize| {
            self.is_label(index)
                && (cuts[index].width() == cuts[last].width()
                    || cuts[index].used() == cuts[last].used())
                && !lines[index + 1].after_blank
        };
        let first = (0..last).rev().take_while(joins).last().unwrap_or(last);
        let is_prose =
            |index: usize| cuts[index].cells.iter().any(|cell| cell.contains([' ', ':']));
        // Titles are as wide as a narrow table, and stand above its header. Further lines of a wide
        // one's header stand below its names, and so do single words that are rows.
        let prefers_first = width > 2 || last >= first + 2 && !(first..=last).any(is_prose);
        let merit = |&index: &usize| {
            let cut = &cuts[index];
            let is_known = |cell: &str| {
                words::names_time(cell) || words::names_value(cell) || words::names_sensor(cell)
            };
            // `about 2.5` is a spoilt reading.
            let is_reading = |word: &str| word.contains('.') && Kind::of(word) == Kind::Number;
            let is_spoilt = cut.cells.iter().any(|cell| cell.split(' ').any(is_reading));
            let is_row = 3 * self.recurring(index) >= filled(cut)
                && cuts[index + 1..].iter().all(|below| below.cells != cut.cells)
                || cuts.get(index + 1).is_some_and(|below| below.cells == cut.cells);
            let place = if prefers_first { last - index } else { index };
            (
                !is_spoilt,
                !is_units(cut) || index == first,
                !is_row,
                filled(cut),
                cut.cells.iter().filter(|cell| is_known(cell)).count() >= 2,
                !cut.cells[0].is_empty(),
                place,
            )
        };
        let names = (first..=last).max_by_key(merit).unwrap_or(last);
        match names.checked_sub(1) {
            // The names above a line of units may be numbers, as those of an oscilloscope's channels are.
            Some(above)
                if names == first
                    && is_units(&cuts[names])
                    && width > 1
                    && cuts[above].fits(width)
                    && !lines[names].after_blank
                    && self.has_numbers_as_names(above) =>
            {
                self.top(above, above..names)
            }
            _ => self.top(names, first..last + 1),
        }
    }

    /// The top with its names in line `index`. The `block` of labels may complete them.
    pub(super) fn top(&self, index: usize, block: Range<usize>) -> Top {
        let Self { cuts, .. } = *self;
        let header = cuts[index].texts();
        let (mut names, mut lines) = (header.clone(), index..index + 1);
        let is_clear = |names: &[String]| names.iter().filter(|name| !name.is_empty()).all_unique();
        // A line of groups completes names that repeat, as in `Motor temp` and `Pump temp`.
        let counts = header.iter().counts();
        // Only names that repeat are worth looking further than the next line for.
        let reach = if is_clear(&names) { 1 } else { block.len() };
        let others = block.filter(|&other| (1..=reach).contains(&other.abs_diff(index)));
        for other in
            others.filter(|&it| !is_units(&cuts[it])).sorted_by_key(|it| it.abs_diff(index))
        {
            let mut group = "";
            let joined = header.iter().enumerate().map(|(column, name)| {
                let own = cuts[other].get(column).0;
                group = if own.is_empty() { group } else { own };
                match (name.is_empty(), counts[name] > 1) {
                    (true, _) => own.into(),
                    (_, true) if other < index => format!("{group} {name}").trim().into(),
                    (_, true) => format!("{name} {own}").trim().into(),
                    _ => name.clone(),
                }
            });
            let joined = joined.collect_vec();
            if joined != names
                && is_clear(&joined)
                && (!is_clear(&names) || names.iter().any(String::is_empty))
            {
                (names, lines) = (joined, lines.start.min(other)..lines.end.max(other + 1));
            }
        }
        let is_above_rows =
            |below: usize| cuts[below + 1..].iter().take(3).any(|cut| cut.count(Kind::Number) > 0);
        let units = cuts.get(lines.end).filter(|cut| is_units(cut) && is_above_rows(lines.end));
        lines.end += usize::from(units.is_some());
        let units = units
            .iter()
            .flat_map(|cut| &cut.cells)
            .map(|unit| unit.trim_matches(['[', ']', '(', ')']).into());
        Top { header: Some(header), names, units: units.collect(), start: lines.end, lines }
    }

    /// Names in a comment above the first row, as NumPy and gnuplot write them. Units may follow.
    pub(super) fn in_comments(&self, first: usize, syntax: &Syntax) -> Option<Vec<String>> {
        let lines = self.lines[first].comments.map(|it| self.in_comment(it?, syntax));
        let units = |names: &Vec<String>| names.iter().filter(|name| is_unit(name)).count();
        lines.into_iter().while_some().min_by_key(units)
    }

    fn in_comment(&self, comment: &str, syntax: &Syntax) -> Option<Vec<String>> {
        let mut cells = Buffer::default();
        match syntax {
            // A space takes the place of the `#`.
            Syntax::Aligned(grid) => grid.cut_header(&format!(" {comment}"), &mut cells),
            _ => _ = Splitter::new(syntax.separator()?).split(comment, &mut cells),
        }
        let names = Cut::new(cells.cells());
        let is_header = names.width() == self.width && names.count(Kind::Text) == self.width;
        (is_header && (self.width > 1 || !names.cells[0].contains(' '))).then(|| names.texts())
    }
}

/// Whether most cells of a line are units.
fn is_units(cut: &Cut) -> bool {
    let cells = || cut.cells.iter().filter(|cell| !cell.is_empty());
    // Single capitals may as well be names.
    let is_real =
        cut.cells.iter().any(|cell| cell.len() != 1 || !cell.starts_with(char::is_uppercase));
    is_real
        && cut.count(Kind::Number) == 0
        && 2 * cells().filter(|cell| is_unit(cell)).count()
            > cells().count() - usize::from(cut.used() > 3 && cut.count(Kind::Text) > 0)
}
