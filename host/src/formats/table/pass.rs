//! One pass over the lines by one layout: cutting each into a row, or counting it as skipped.

use super::Table;
use super::cell::number::Mark;
use super::judge::{Judge, Verdict};
use super::layout::Found;
use super::layout::search::search;
use super::lines::{self, Window};
use super::syntax::Syntax;
use super::syntax::split::{Cells, find_marks};
use super::{ColumnLeftOut, Error, Layout, LineReason, Lines, Options, Problem, Row, Separator};
use std::ops::Range;

/// One pass over the lines, by one layout.
pub(crate) struct Pass {
    pub context: Context,
    pub judge: Judge,
    /// The separator, if plain rows can be cut by the marks alone.
    marked: Option<Separator>,
    /// What [`find_marks`] found in the window's text, and the first of them that is not used.
    marks: Vec<u32>,
    next_mark: usize,
    pub rows: u64,
    /// For each [`LineReason`], the lines that were skipped.
    pub skipped: [Option<Lines>; LineReason::ALL.len()],
    pub columns_left_out: Vec<ColumnLeftOut>,
    pub is_reversed: bool,
}

/// What a row needs to know of its table.
pub(crate) struct Context {
    pub name: String,
    pub layout: Layout,
    pub mark: std::cell::Cell<Mark>,
}

/// Where the cells of a row are.
pub(crate) struct Place {
    line: u64,
    /// The row's start in the window and its marks; `None` for the judge's buffer.
    marked: Option<(usize, Range<usize>)>,
}

impl Pass {
    /// Finds the layout, and leaves the window at the first row. Also says whether it is final.
    pub(crate) fn start(window: &mut Window, options: &Options) -> Result<(Self, bool), Error> {
        window.refuses_long_lines = true;
        let (Found { layout, start: (offset, line), preamble, .. }, is_final) =
            search(window, options)?;
        let mut skipped = [None; _];
        for lines in (options.skip > 0)
            .then_some(Lines { count: options.skip, first_line: 1 })
            .into_iter()
            .chain(preamble)
        {
            Lines::add(&mut skipped[LineReason::Preamble as usize], lines.first_line, lines.count);
        }
        window.consume(offset, line - window.line);
        (window.keeps_used, window.refuses_long_lines) = (!is_final, false);
        let mut pass = Self {
            judge: Judge::new(&layout, options.only_rows),
            marked: match layout.syntax {
                Syntax::Separated(separator) => Some(separator),
                _ => None,
            },
            context: Context { name: window.name.clone(), mark: layout.mark.into(), layout },
            marks: Vec::new(),
            next_mark: 0,
            rows: 0,
            skipped,
            columns_left_out: Vec::new(),
            is_reversed: false,
        };
        pass.index(window);
        Ok((pass, is_final))
    }

    pub(crate) fn index(&mut self, window: &Window) {
        if let Some(separator) = self.marked {
            find_marks(&window.text, separator, &mut self.marks);
            self.next_mark = self.marks.partition_point(|&mark| (mark as usize) < window.start);
        }
    }
}

impl Table<'_> {
    pub(super) fn check_damage(&self) -> Result<(), Error> {
        let (rows, of) = (self.pass.rows, |reason| self.pass.skipped[reason as usize]);
        // A log of named values may hold any amount of other news, and a small table a footer.
        let is_named = self.layout().may_grow();
        let messages = of(LineReason::Message).filter(|lines| !is_named && lines.count >= 16);
        let bad = || messages.into_iter().chain(of(LineReason::Damaged));
        let damaged = bad().map(|lines| lines.count).sum();
        match bad().map(|lines| lines.first_line).min() {
            Some(line) if damaged > rows || damaged == rows && messages.is_none() => {
                Err(self.window.error(
                    line,
                    Problem::MostlyDamaged { damaged, rows, layout: self.layout().to_string() },
                ))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn row(&self, place: Place) -> Row<'_> {
        let cells = match place.marked {
            Some((start, marks)) => {
                Cells { text: &self.window.text, start, ends: &self.pass.marks[marks] }
            }
            None => self.pass.judge.cells.cells(),
        };
        Row { context: &self.pass.context, cells, line: place.line }
    }

    /// Finds the next row. The usual one has no quotes, the right width and a digit near its
    /// start, and is neither copied nor looked at again.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Result<Option<Place>, Error> {
        loop {
            let (start, line, text) =
                (self.window.start, self.window.line, self.window.text.as_bytes());
            let marked = match self.plain_line() {
                Some(marks)
                    if text[start + usize::from(text[start] == b'-')].is_ascii_digit()
                        || self.is_plain_row(marks.clone()) =>
                {
                    self.window.consume(self.pass.marks[marks.end - 1] as usize + 1 - start, 1);
                    self.pass.next_mark = marks.end;
                    Some((start, marks))
                }
                _ => match self.judge_line()? {
                    Some(true) => None,
                    Some(false) => continue,
                    None => return Ok(None),
                },
            };
            self.pass.rows += 1;
            return Ok(Some(Place { line, marked }));
        }
    }

    /// The marks of the next line, if they cut it into one cell for each column.
    #[inline(always)]
    fn plain_line(&self) -> Option<Range<usize>> {
        let Pass { marks, next_mark, marked, context, .. } = &self.pass;
        let range = *next_mark..next_mark + context.layout.columns.len();
        let (&end, inner) = marks.get(range.clone())?.split_last()?;
        let (text, separator) = (self.window.text.as_bytes(), (*marked)?);
        let mut from = self.window.start;
        let cuts = |&mark: &u32| {
            let mark = mark as usize;
            let is_run =
                std::mem::replace(&mut from, mark + 1) == mark && separator == Separator::Space;
            text[mark] == separator.byte() && !is_run
        };
        (inner.iter().all(cuts) && text[end as usize] == b'\n').then_some(range)
    }

    fn is_plain_row(&self, marks: Range<usize>) -> bool {
        let cells = Cells {
            text: &self.window.text,
            start: self.window.start,
            ends: &self.pass.marks[marks],
        };
        super::content::is_plain_row(self.layout(), cells)
    }

    /// Uses up the next line, if it has arrived, and returns whether it is a row.
    #[inline(never)]
    fn judge_line(&mut self) -> Result<Option<bool>, Error> {
        let Self { window, pass, .. } = self;
        let (rest, line) = (window.rest(), window.line);
        let Some((verdict, bytes)) =
            pass.judge.next(&mut pass.context.layout, rest, line, window.flow)
        else {
            return Ok(None);
        };
        window.consume(bytes, lines::count(&rest[..bytes]));
        let is_used = |&&mark: &&u32| (mark as usize) < window.start;
        pass.next_mark += pass.marks[pass.next_mark..].iter().take_while(is_used).count();
        match verdict {
            Verdict::Row | Verdict::Blank => {}
            Verdict::Skip(reason) => Lines::add(&mut pass.skipped[reason as usize], line, 1),
            Verdict::Reordered => return Err(window.error(line, Problem::ReorderedHeader)),
        }
        Ok(Some(verdict == Verdict::Row))
    }
}
