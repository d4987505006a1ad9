//! Where a table's header and rows begin, and what its columns are.

use itertools::Itertools;

use super::head::{Cut, Head};
use super::lines::Lines;
use super::number::Mark;
use super::split::Splitter;
use super::{Column, Error, Kind, MAX_COLUMNS, Options, Problem, Separator, columns, words};

/// How a table is read.
pub struct Layout {
    pub separator: Separator,
    pub mark: Mark,
    pub columns: Vec<Column>,
    /// The names as they were written, if there is a header.
    pub header: Option<Vec<String>>,
}

impl Layout {
    /// Works out the layout, and leaves `source` at the first row.
    pub fn read(source: &mut Lines, options: &Options) -> Result<Self, Error> {
        while source.line <= options.skip && (!source.rest().is_empty() || source.extend()?) {
            source.consume(source.rest().find('\n').map_or(0, |end| end + 1), 1);
        }
        let mut head = Head::new(source, options);
        let (separator, readings) = head.find_separator()?;
        let header = match (options.header, readings) {
            (Some(named), _) => named.then_some(0),
            (None, Some(readings)) => header_above(&head, separator, readings)?,
            (None, None) => header_of_words(&head, separator),
        };
        let first = match (header, options.header) {
            (Some(index), _) => {
                let below = head.lines[index + 1..].iter().map(|line| line.cut(separator));
                let units = below
                    .tuple_windows()
                    .next()
                    .is_some_and(|(second, third)| is_units(second) && third.has(Kind::Number));
                index + 1 + usize::from(units)
            }
            (None, Some(_)) => 0,
            (None, None) => first_full_line(&head, separator, readings),
        };
        // One stray word must not make a column of numbers into one of text.
        if head.lines.get(first).is_some_and(|line| line.cut(separator).has(Kind::Text)) {
            head.reaches(first + 2)?;
        }
        let decimal = head.find_decimal(first, separator)?;
        let widest = header.unwrap_or(first);
        if head.lines[widest].cut(separator).width() > MAX_COLUMNS {
            return Err(head.error(widest, Problem::TooWide));
        }
        let header = match options.header {
            _ if widest < first => Some(head.lines[widest].cut(separator).cells.clone()),
            None => header_in_comment(&head, separator, first),
            Some(_) => None,
        };
        let rows: Vec<_> = head.lines[first..].iter().map(|line| line.cut(separator)).collect();
        let columns = columns::describe(header.as_deref(), &rows);
        let start = head.lines.get(first).map(|line| (line.offset, line.number));
        let (offset, number) = start.unwrap_or((head.offset, head.number));
        source.consume(offset, number - source.line);
        Ok(Self { separator, mark: decimal.map_or(Mark::Open, Mark::Known), columns, header })
    }
}

fn is_units(cut: &Cut) -> bool {
    let cells = || cut.cells.iter();
    let real = cells().any(|cell| cell.is_empty() || cell.len() > 1 || cell == "s");
    real && cut.used() > 0 && cells().all(|cell| cell.is_empty() || words::is_unit(cell))
}

/// How many cells hold something. A header's first may be empty, above an index.
fn filled(cut: &Cut) -> usize {
    1 + cut.cells.iter().skip(1).filter(|cell| !cell.is_empty()).count()
}

/// The header of a table whose line `readings` is plainly a row.
fn header_above(
    head: &Head,
    separator: Separator,
    readings: usize,
) -> Result<Option<usize>, Error> {
    let cut = |index: usize| head.lines[index].cut(separator);
    let row = cut(readings);
    let is_label = |index: usize| {
        let kinds = &cut(index).kinds;
        kinds.contains(&Kind::Text)
            && !cut(index).cells.iter().all(|cell| words::is_bare_hex(cell))
            && !kinds.iter().any(|kind| matches!(kind, Kind::Number | Kind::Time))
    };
    let fits = |index: usize| cut(index).fits(row) && (cut(index).width() > 1 || row.used() <= 1);
    let top = (0..readings).rev().take_while(|&index| fits(index)).last().unwrap_or(readings);
    let Some(last) = (top..readings).rfind(|&index| is_label(index)) else {
        let is_named =
            |(above, below)| matches!((above, below), (&Kind::Text, &Kind::Number | &Kind::Time));
        let is_word = cut(top).cells.iter().all(|cell| words::is_bare_hex(cell));
        if !is_word && cut(top).kinds.iter().zip(&row.kinds).any(is_named) {
            return Ok(Some(top));
        }
        // A title is one cell; several are a header that does not match its rows.
        return match top.checked_sub(1).filter(|&above| is_label(above) && cut(above).used() > 1) {
            Some(above) => {
                let (expected, found) = (cut(above).used(), cut(top).width());
                Err(head.error(top, Problem::Width { expected, found }))
            }
            None => Ok(None),
        };
    };
    let joins = |&index: &usize| is_label(index) && !head.lines[index + 1].after_blank;
    let first = (top..last).rev().take_while(joins).last().unwrap_or(last);
    let last = if first < last && is_units(cut(last)) { last - 1 } else { last };
    // `about 2.5` is a spoilt reading under the header, not the header under a title.
    let is_reading = |word: &str| word.contains('.') && Kind::of(word) == Kind::Number;
    let is_spoilt = cut(last).cells.iter().any(|cell| cell.split(' ').any(is_reading));
    let last = if first < last && is_spoilt { last - 1 } else { last };
    // Titles and `key,value` lines are as wide as a narrow table; above a wide one they have gaps.
    let fullest = (first..=last).rev().max_by_key(|&index| filled(cut(index)));
    // Several lines of single words are not titles, but rows of categories.
    let is_prose = |index| cut(index).cells.iter().any(|cell| cell.contains([' ', ':']));
    let are_rows = last >= first + 2 && row.width() == 1 && !(first..=last).any(is_prose);
    Ok(if row.width() > 2 || are_rows { fullest } else { Some(last) })
}

/// The first line that has the table's width and is no padded title.
fn first_full_line(head: &Head, separator: Separator, readings: Option<usize>) -> usize {
    let cuts = || head.lines.iter().map(|line| line.cut(separator));
    let row =
        readings.map_or_else(|| head.typical(separator).0, |at| head.lines[at].cut(separator));
    let is_title = |cut: &Cut| cut.used() == 1 && row.used() > 1 && cut.kinds[0] == Kind::Text;
    cuts().position(|cut| cut.fits(row) && !is_title(cut)).unwrap_or(0)
}

/// The header of a table of words: its first full line, unless that looks like the lines below.
fn header_of_words(head: &Head, separator: Separator) -> Option<usize> {
    let cut = |index: usize| head.lines[index].cut(separator);
    let top = first_full_line(head, separator, None);
    let is_like_the_rest = |index: usize| {
        let recurs = |column: usize| {
            let (cell, kind) = (&cut(index).cells[column], cut(index).kinds[column]);
            !cell.is_empty()
                && (index + 1..head.lines.len()).map(cut).any(|below| match kind {
                    Kind::Number | Kind::Time => below.kinds.get(column) == Some(&kind),
                    _ => below.cells.get(column) == Some(cell),
                })
        };
        let filled = cut(index).cells.iter().filter(|cell| !cell.is_empty()).count();
        2 * (0..cut(index).width()).filter(|&column| recurs(column)).count() >= filled
    };
    // Group names and export details stand above the header, and have gaps or a colon.
    let is_above = |index: usize| {
        let is_key = cut(index).cells.first().is_some_and(|cell| cell.ends_with(':'));
        is_key || filled(cut(index)) < head.typical(separator).0.used()
    };
    let full = (top..head.lines.len()).find(|&index| !is_above(index));
    [full, Some(top)].into_iter().flatten().find(|&index| !is_like_the_rest(index))
}

/// Names in the comment above the first row, as NumPy and gnuplot write them.
fn header_in_comment(head: &Head, separator: Separator, first: usize) -> Option<Vec<String>> {
    let (line, mut splitter) = (&head.lines[first], Splitter::new(separator));
    splitter.split(line.comment.as_ref()?).ok()??;
    let (names, row) = (Cut::new(splitter.cells()), line.cut(separator));
    let is_header =
        names.width() == row.width() && names.kinds.iter().all(|&kind| kind == Kind::Text);
    (is_header && (row.width() > 1 || !names.cells[0].contains(' '))).then_some(names.cells)
}
