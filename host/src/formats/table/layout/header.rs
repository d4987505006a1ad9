//! Finding the header among the lines above the rows.

use std::ops::Range;

use itertools::Itertools;

use super::head::{Cut, Line};
use crate::formats::table::cell::unit::is_unit;
use crate::formats::table::cell::{quantity, words};
use crate::formats::table::syntax::Syntax;
use crate::formats::table::syntax::prefix::Prefixed;
use crate::formats::table::{Kind, Problem, Separator};

/// The top of a table. Lines are counted as in its head.
#[derive(Default)]
pub(crate) struct Top {
    /// The line with the names, as it is written.
    pub header: Option<Vec<String>>,
    /// The names, completed from the header's other lines.
    pub names: Vec<String>,
    pub units: Vec<String>,
    /// The lines that the header takes.
    pub lines: Range<usize>,
    /// The first line that may be a row.
    pub start: usize,
}

/// The first lines, and what their rows look like.
pub(crate) struct Finder<'h> {
    pub lines: &'h [Line<'h>],
    pub cuts: &'h [Cut],
    pub width: usize,
    /// The columns in which most later lines have a number or a time, with its unit.
    typed: Vec<(usize, Kind, bool)>,
}

impl<'h> Finder<'h> {
    pub(crate) fn new(lines: &'h [Line<'h>], cuts: &'h [Cut], width: usize) -> Self {
        let fitting = cuts.iter().filter(|cut| cut.fits(width)).collect_vec();
        let has_values = |cut: &&&Cut| cut.count(Kind::Number) + cut.count(Kind::Time) > 0;
        // Messages may outnumber the rows of a log, but a table of words has few numbers.
        let with_values = fitting.iter().filter(has_values).copied().collect_vec();
        let rows = if 3 * with_values.len() > fitting.len() { with_values } else { fitting };
        let later = &rows[rows.len() / 2..];
        let typed = (0..width).filter_map(|column| {
            let cells = || later.iter().map(|cut| cut.get(column));
            let count = |kind| {
                cells()
                    .filter(|&(cell, it)| {
                        it == kind && (it == Kind::Number || !words::is_failure(cell))
                    })
                    .count()
            };
            let kind = [Kind::Text, Kind::Time, Kind::Number]
                .into_iter()
                .max_by_key(|&kind| count(kind))?;
            let has_units = cells().any(|(cell, _)| has_unit(cell));
            (kind != Kind::Text && count(kind) > 0).then_some((column, kind, has_units))
        });
        Self { lines, cuts, width, typed: typed.collect() }
    }

    /// Whether a line has a number or a time where the rows do, or the table is one of words.
    pub(crate) fn is_row(&self, cut: &Cut) -> bool {
        self.typed.is_empty() || self.values(cut) > 0
    }

    /// How many cells of a line are like those of the rows. `5V` may be a name.
    fn values(&self, cut: &Cut) -> usize {
        let is_like = |&&(column, kind, has_units): &&(usize, Kind, bool)| {
            let (cell, found) = cut.get(column);
            found == kind && (has_units || !has_unit(cell))
        };
        self.typed.iter().filter(is_like).count()
    }

    /// The cells of a line that have something else where the rows have numbers or times.
    fn strays<'c>(&self, cut: &'c Cut) -> impl Iterator<Item = &'c str> {
        self.typed.iter().filter_map(|&(column, kind, has_units)| {
            let (cell, found) = cut.get(column);
            // `error` may name a column, where `ERR` would not.
            let is_failure = || {
                words::is_failure(cell)
                    && !matches!(
                        cell,
                        "error" | "Error" | "errors" | "Errors" | "fault" | "Fault" | "timeout"
                    )
            };
            let is_like = found == kind && (has_units || !has_unit(cell));
            (!is_like && found != Kind::Unknown && !is_failure()).then_some(cell)
        })
    }

    /// Whether a line may be one of the header's.
    pub(crate) fn is_label(&self, index: usize) -> bool {
        let cut = &self.cuts[index];
        let is_setting = |cell: &str| {
            cell.split_once([':', '=']).is_some_and(|(_, value)| quantity(value).is_some())
        };
        self.values(cut) == 0
            && self.strays(cut).next().is_some()
            && !cut.cells.iter().all(|cell| words::is_bare_hex(cell) || is_setting(cell))
    }

    /// Whether a line has a name for each cell of the rows. Rows may leave their last cells off.
    fn covers(&self, index: usize, row: &Cut) -> bool {
        let cut = &self.cuts[index];
        cut.fits(self.width)
            || row.used() <= cut.width() && cut.used() <= self.width
            || self.width > 1
                && cut.used() > self.width
                && has_plain_names(cut)
                && cut.used() - self.width <= self.width
    }

    /// Whether a line has no time where the rows do, as the means above a table have none.
    fn lacks_time(&self, cut: &Cut) -> bool {
        cut.count(Kind::Time) == 0 && self.typed.iter().any(|&(_, kind, _)| kind == Kind::Time)
    }

    /// Whether some words above the `first` row are a message: they tell a time, outnumber its cells,
    /// or come from another source.
    fn is_banner(&self, index: usize, first: usize, syntax: &Syntax) -> bool {
        let source = |index: usize| Prefixed::with_source(self.lines[index].text).source;
        self.cuts[index].count(Kind::Time) > 0
            || self.cuts[index].used() > self.width + 1
            || syntax.parts().source && source(index) != source(first)
    }

    /// The top of the table. A problem comes with the index of its line.
    pub(crate) fn find(
        &self,
        has_header: Option<bool>,
        syntax: &Syntax,
    ) -> Result<Top, (usize, Problem)> {
        let mut top = match has_header {
            Some(true) => self.top(0, 0..1),
            Some(false) => return Ok(Top::default()),
            None if self.typed.is_empty() => self.above_words(),
            None => self.above_readings(syntax)?,
        };
        if top.header.is_none() {
            top.header = self.in_comments(top.start, syntax);
            top.names = top.header.clone().unwrap_or_default();
        }
        Ok(top)
    }

    /// The top of a table with numbers.
    fn above_readings(&self, syntax: &Syntax) -> Result<Top, (usize, Problem)> {
        let Self { cuts, width, .. } = *self;
        // Between spaces, any short message looks like a header.
        let is_spaced = syntax.separator().is_none_or(|it| it == Separator::Space);
        let is_row = |index: usize| {
            let cut = &cuts[index];
            cut.fits(width) && self.values(cut) > 0 && self.strays(cut).next().is_none()
        };
        let first = (0..cuts.len()).find(|&index| is_row(index) && !self.lacks_time(&cuts[index]));
        let first = first.unwrap_or(cuts.len() - 1);
        let is_banner = |index: usize| is_spaced && self.is_banner(index, first, syntax);
        let is_header = |index: usize| {
            self.is_label(index) && self.covers(index, &cuts[first]) && !is_banner(index)
        };
        // Other lines may stand between a header and its rows, but then it must look like one.
        let is_near = |index: usize| (index + 1..first).all(|between| cuts[between].fits(width));
        // A message comes again and again, and so does a name in the first column.
        let is_once = |&index: &usize| {
            cuts.iter().filter(|cut| cut.get(0).0 == cuts[index].get(0).0).count() <= 2
        };
        let is_named = |&index: &usize| {
            let is_plain = || has_plain_names(&cuts[index]);
            is_header(index)
                && match width {
                    1 => is_near(index) && (is_plain() || is_once(&index)),
                    _ => is_near(index) || is_plain(),
                }
        };
        if let Some(last) = (0..first).rfind(is_named) {
            return Ok(self.block(last));
        }
        // The log was joined before a restart, or settings that are numbers stand above the header.
        let heads_rows =
            |&index: &usize| is_header(index) && has_plain_names(&cuts[index]) && is_row(index + 1);
        if let Some(later) = (first + 1..cuts.len() - 1).filter(heads_rows).find(is_once) {
            match (first..later).filter(|&index| is_row(index)).count() {
                _ if width == 1 || is_spaced => {}
                ..=2 => return Ok(self.block(later)),
                _ => {
                    return Ok(Top {
                        start: first,
                        lines: 0..0,
                        ..self.top(later, later..later + 1)
                    });
                }
            }
        }
        let may_be_row =
            |&index: &usize| cuts[index].fits(width) && !(self.is_label(index) && is_banner(index));
        let fitting = (0..first).rev().take_while(may_be_row).last().unwrap_or(first);
        if fitting < first && self.has_numbers_as_names(fitting) {
            return Ok(self.top(fitting, fitting..fitting + 1));
        }
        // A title is one cell; several names are a header that does not match its rows.
        if let Some(above) = fitting.checked_sub(1).map(|above| &cuts[above])
            && above.is_words()
            && above.used() > 1
            && has_plain_names(above)
            && !above.cells.iter().any(|name| name.contains(' '))
            && !is_spaced
        {
            return Err((
                fitting,
                Problem::Width { expected: above.used(), found: cuts[fitting].width() },
            ));
        }
        // Rows of several kinds may have several widths.
        let is_narrow_row = |&index: &usize| {
            8 * cuts.iter().filter(|cut| cut.width() == cuts[index].width()).count()
                >= cuts.len().max(9)
                && self.values(&cuts[index]) > 0
                && self.strays(&cuts[index]).next().is_none()
        };
        Ok(Top {
            start: (0..fitting).rev().take_while(is_narrow_row).last().unwrap_or(fitting),
            ..Top::default()
        })
    }

    /// Whether a line is such as `time,1,2`, and no row such as `warming,21.5`.
    pub(crate) fn has_numbers_as_names(&self, index: usize) -> bool {
        let cut = &self.cuts[index];
        let is_reading = |(cell, kind): (&str, Kind)| {
            kind == Kind::Time || kind == Kind::Number && cell.contains(['.', ',', 'x'])
        };
        let recurs = |cell: &str| self.cuts[index + 1].cells.iter().any(|below| below == cell);
        self.strays(cut).any(|cell| {
            let is_word = cell.starts_with(char::is_alphabetic) && !words::is_bare_hex(cell);
            words::names_time(cell) || is_word && !recurs(cell) && !cut.iter().any(is_reading)
        })
    }

    /// How many words of a line come again further down their columns.
    pub(crate) fn recurring(&self, index: usize) -> usize {
        let recurs = |&(column, (cell, kind)): &(usize, (&str, Kind))| {
            !cell.is_empty()
                && self.cuts[index + 1..].iter().any(|below| match kind {
                    Kind::Number | Kind::Time => below.get(column).1 == kind,
                    _ => below.get(column).0 == cell,
                })
        };
        self.cuts[index].iter().enumerate().filter(recurs).count()
    }

    /// The top of a table of words: its first full line, unless that looks like the lines below.
    fn above_words(&self) -> Top {
        let Self { cuts, width, .. } = *self;
        let used =
            cuts.iter().filter(|cut| cut.fits(width)).map(Cut::used).next_back().unwrap_or(width);
        let is_title = |cut: &Cut| cut.used() == 1 && used > 1;
        let start = cuts.iter().position(|cut| cut.fits(width) && !is_title(cut)).unwrap_or(0);
        // Group names and export details stand above the header, and have gaps or a colon.
        let is_above = |cut: &Cut| cut.get(0).0.ends_with(':') || filled(cut) < used;
        let full = (start..cuts.len()).find(|&index| !is_above(&cuts[index]));
        let is_unlike_the_rest = |&index: &usize| {
            2 * self.recurring(index)
                < cuts[index].cells.iter().filter(|cell| !cell.is_empty()).count()
        };
        match [full, Some(start)].into_iter().flatten().find(is_unlike_the_rest) {
            Some(index) => self.top(index, index..index + 1),
            None => Top { start, ..Top::default() },
        }
    }
}

fn has_unit(cell: &str) -> bool {
    !cell.ends_with(|c: char| c.is_ascii_digit())
        && quantity(cell).is_some_and(|(_, unit)| !unit.is_empty())
}

/// Whether a line's cells are too short for prose.
fn has_plain_names(cut: &Cut) -> bool {
    let is_plain = |name: &str| {
        name.split(' ').filter(|word| !is_unit(word)).count() <= 2
            && !name.contains([':', '=', '!'])
            && !name.ends_with('.')
    };
    cut.iter().all(|(name, _)| is_plain(name))
}

/// How many cells hold something. A header's first may be empty, above an index.
pub(crate) fn filled(cut: &Cut) -> usize {
    1 + cut.cells.iter().skip(1).filter(|cell| !cell.is_empty()).count()
}
