//! The rows of a table, as they arrive.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use super::layout::Layout;
use super::lines::Lines;
use super::number::Mark;
use super::split::{Cells, Splitter, find_marks, trim};
use super::{Column, Error, Kind, Options, Problem, Row, Separator, words};
use crate::formats::file;

/// A table that is being read.
///
/// Blank lines, comments, repeats of the header and footers are not rows. To answer a live pipe
/// at once, flush between [`buffered_row`](Self::buffered_row) and [`wait`](Self::wait):
///
/// ```
/// # use std::io::Write;
/// # use learnlet::formats::table::{Options, Table};
/// # let (mut table, mut out) = (Table::new(&b"1\n2\n"[..], "log", &Options::default())?, vec![]);
/// loop {
///     while let Some(row) = table.buffered_row()? {
///         writeln!(out, "{}", row.text(0))?;
///     }
///     out.flush()?;
///     if !table.wait()? {
///         break;
///     }
/// }
/// # assert_eq!(out, b"1\n2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table<'a> {
    source: Lines<'a>,
    context: Context,
    header: Option<Vec<String>>,
    splitter: Splitter,
    /// What [`find_marks`] found in the source's text, and the first of them that is not used.
    marks: Vec<u32>,
    next_mark: usize,
    pads_short_rows: bool,
    /// How many lines of text were passed over among the rows, and the first of them.
    passed_over: Option<(u64, u64)>,
}

/// What a row needs to know of its table.
pub(super) struct Context {
    pub name: String,
    pub columns: Vec<Column>,
    pub mark: std::cell::Cell<Mark>,
}

/// Where the cells of a row are.
struct Place {
    line: u64,
    /// The row's start in the source and its marks; `None` for the splitter's buffer.
    marked: Option<(usize, Range<usize>)>,
}

impl<'a> Table<'a> {
    /// Opens a file, or standard input for `-`, and waits for its first row.
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        Self::new(file::open_text(path)?, file::name(path), options)
    }

    /// Reads a table from UTF-8 text. Messages call it `name`.
    pub fn new(
        input: impl Read + Send + 'a,
        name: impl Into<String>,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut source = Lines::new(Box::new(input), name.into());
        let Layout { separator, mark, columns, header } = Layout::read(&mut source, options)?;
        let context = Context { name: source.name.clone(), columns, mark: mark.into() };
        let (splitter, marks) = (Splitter::new(separator), Vec::new());
        let mut table = Self {
            source,
            context,
            header,
            splitter,
            marks,
            next_mark: 0,
            pads_short_rows: false,
            passed_over: None,
        };
        table.index();
        Ok(table)
    }

    /// Takes the cells that a short row lacks as missing, where the default is to fail.
    /// A live log loses the end of a line whenever its device restarts.
    pub fn pad_short_rows(mut self) -> Self {
        self.pads_short_rows = true;
        self
    }

    /// What messages call the table.
    pub fn name(&self) -> &str {
        &self.context.name
    }

    /// The columns, from left to right.
    pub fn columns(&self) -> &[Column] {
        &self.context.columns
    }

    /// Whether the file names its columns.
    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// What a user should know of the lines so far that were taken for footers or messages.
    pub fn note(&self) -> Option<String> {
        let name = self.name();
        self.passed_over.map(|(count, first)| match count {
            1 => format!("{name}: line {first} is not a row of the table, and was left out"),
            _ => format!("{name}: {count} lines are not rows of the table, and were left out; the first is line {first}"),
        })
    }

    /// The next row, or `None` at the end. Waits for it to arrive.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        loop {
            if let Some(place) = self.advance()? {
                return Ok(Some(self.row(place)));
            }
            if !self.wait()? {
                return Ok(None);
            }
        }
    }

    /// The next row, if it has arrived. Never waits.
    #[inline]
    pub fn buffered_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        Ok(self.advance()?.map(|place| self.row(place)))
    }

    /// Waits for more lines, once the buffered rows are used up. Returns `false` at the end.
    pub fn wait(&mut self) -> Result<bool, Error> {
        let more = self.source.extend()?;
        self.index();
        if !more && !self.source.rest().is_empty() {
            return Err(self.source.error(self.source.line, Problem::OpenQuote));
        }
        Ok(more)
    }

    pub(super) fn error(&self, problem: Problem) -> Error {
        Error::new(self.name(), None, problem)
    }

    fn index(&mut self) {
        find_marks(&self.source.text, self.splitter.separator, &mut self.marks);
        self.next_mark = self.marks.partition_point(|&mark| (mark as usize) < self.source.start);
    }

    #[inline]
    fn row(&self, place: Place) -> Row<'_> {
        let cells = match place.marked {
            Some((start, marks)) => {
                Cells { text: &self.source.text, start, ends: &self.marks[marks] }
            }
            None => self.splitter.cells(),
        };
        Row { context: &self.context, cells, line: place.line }
    }

    /// Finds the next row. The usual one has no quotes, the right width and a digit near its
    /// start, and is neither copied nor looked at again.
    #[inline]
    fn advance(&mut self) -> Result<Option<Place>, Error> {
        if let Some(marks) = self.plain_line() {
            let (start, text) = (self.source.start, self.source.text.as_bytes());
            if text[start + usize::from(text[start] == b'-')].is_ascii_digit() {
                return Ok(Some(self.take_marked(marks)));
            }
        }
        self.advance_carefully()
    }

    /// The marks of the next line, if they cut it into one cell for each column.
    #[inline]
    fn plain_line(&self) -> Option<Range<usize>> {
        let range = self.next_mark..self.next_mark + self.context.columns.len();
        let (&end, inner) = self.marks.get(range.clone())?.split_last()?;
        let (text, separator) = (self.source.text.as_bytes(), self.splitter.separator);
        let mut from = self.source.start;
        let cuts = |&mark: &u32| {
            let mark = mark as usize;
            let is_run =
                std::mem::replace(&mut from, mark + 1) == mark && separator == Separator::Space;
            text[mark] == separator.byte() && !is_run
        };
        (inner.iter().all(cuts) && text[end as usize] == b'\n').then_some(range)
    }

    #[inline]
    fn take_marked(&mut self, marks: Range<usize>) -> Place {
        let (start, line) = (self.source.start, self.source.line);
        self.source.consume(self.marks[marks.end - 1] as usize + 1 - start, 1);
        self.next_mark = marks.end;
        Place { line, marked: Some((start, marks)) }
    }

    fn advance_carefully(&mut self) -> Result<Option<Place>, Error> {
        loop {
            let plain = self.plain_line();
            let rest = self.source.rest();
            let length =
                plain.as_ref().map(|marks| self.marks[marks.end - 1] as usize - self.source.start);
            let Some(length) = length.or_else(|| rest.find('\n')) else { return Ok(None) };
            let (text, line) = (trim(&rest[..length]), self.source.line);
            // In a column of words, `#1` is a word.
            let is_word = |remark: &str| {
                plain.is_some() && self.leads_with_text() && !remark.starts_with(' ')
            };
            if text.is_empty()
                || words::comment(text).is_some_and(|r| !is_word(r))
                || words::is_frame(text)
            {
                self.take(length + 1, 1);
                continue;
            }
            let place = match plain {
                Some(marks) => self.take_marked(marks),
                None => match self.splitter.split(rest).map_err(|p| self.source.error(line, p))? {
                    Some(extent) => {
                        self.take(extent.bytes, extent.lines);
                        Place { line, marked: None }
                    }
                    None => return Ok(None),
                },
            };
            match self.judge(self.row(Place { marked: place.marked.clone(), line }).cells) {
                Ok(Line::Row) => return Ok(Some(place)),
                Ok(Line::Nothing) => {}
                Ok(Line::Remark) => self.passed_over.get_or_insert((0, line)).0 += 1,
                Err(problem) => return Err(self.source.error(line, problem)),
            }
        }
    }

    fn take(&mut self, bytes: usize, lines: u64) {
        self.source.consume(bytes, lines);
        let is_used = |&&mark: &&u32| (mark as usize) < self.source.start;
        self.next_mark += self.marks[self.next_mark..].iter().take_while(is_used).count();
    }

    fn leads_with_text(&self) -> bool {
        self.context.columns.first().is_some_and(|column| column.kind == Kind::Text)
    }

    fn judge(&self, cells: Cells) -> Result<Line, Problem> {
        let (expected, found) = (self.context.columns.len(), cells.ends.len());
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let (first, mut others) = (cells.get(0), cells.iter().skip(1));
        let repeats =
            |names: &Vec<String>| names.iter().take(expected).eq(cells.iter().take(expected));
        let is_remark = if self.leads_with_text() {
            expected > 1
                && words::is_total(first)
                && others.all(|cell| Kind::of(cell) != Kind::Text)
        } else {
            let is_prose = || match self.splitter.separator {
                Separator::Space => {
                    found != expected && cells.iter().all(|cell| Kind::of(cell) == Kind::Text)
                }
                _ => used == 1 && expected > 1 && Kind::of(first) == Kind::Text,
            };
            first.starts_with(char::is_alphabetic) && (words::is_summary(first) || is_prose())
        };
        match () {
            () if used == 0 && found > 1 => Ok(Line::Nothing),
            () if self.header.as_ref().is_some_and(repeats) => Ok(Line::Nothing),
            () if is_remark => Ok(Line::Remark),
            () if used > expected || found < expected && !self.pads_short_rows => {
                Err(Problem::Width { expected, found })
            }
            () => Ok(Line::Row),
        }
    }
}

/// What a line among the rows is.
enum Line {
    Row,
    /// Bare separators, or the header again.
    Nothing,
    /// A footer, or a message between readings.
    Remark,
}
