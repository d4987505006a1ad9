//! The rows of a table, as they arrive.

use std::io::Read;
use std::path::Path;

use super::lines::{Flow, Until, Window};
use super::pass::Pass;
use super::{
    Account, ColumnLeftOut, ColumnReason, Error, Layout, LineReason, Lines, LinesLeftOut, Options,
    Problem, Row,
};
use crate::formats::stream::Stream;

/// A table that is being read.
///
/// To answer a live stream at once, flush between [`buffered_row`](Self::buffered_row) and
/// [`wait`](Self::wait):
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
    pub(super) window: Window<'a>,
    options: Options,
    /// The number of the first line that is not passed over unseen.
    first_line: u64,
    /// The bytes that the layout was found from, if it is provisional.
    seen: Option<usize>,
    pub(super) pass: Pass,
}

impl<'a> Table<'a> {
    /// Opens a file, or standard input for `-`, and waits for its first row. It may be gzip or WAV.
    pub fn open(path: &Path, options: &Options) -> Result<Self, Error> {
        Self::from_stream(Stream::open(path)?, options)
    }

    /// Reads a table from a stream, which may be live, and waits for its first row.
    pub fn from_stream(stream: Stream, options: &Options) -> Result<Self, Error> {
        Self::until(stream, options, || false)
    }

    /// As [`from_stream`](Self::from_stream), but the table ends once it `should_stop`. A line that
    /// is cut off by that is dropped.
    pub(crate) fn until(
        stream: Stream,
        options: &Options,
        should_stop: impl Fn() -> bool + Send + 'a,
    ) -> Result<Self, Error> {
        let (name, status) = (stream.name().to_owned(), stream.status());
        let mut table = Self::new(Until { stream, should_stop }, name, options)?;
        let layout = &mut table.pass.context.layout;
        layout.rate = status.sample_rate().or(layout.rate);
        Ok(table)
    }

    /// Reads a table from UTF-8 text. Messages call it `name`.
    ///
    /// This waits for 256 lines, the end, or an error of the kind `WouldBlock`. For a live source
    /// that blocks, use [`Stream::live`].
    pub fn new(
        input: impl Read + Send + 'a,
        name: impl Into<String>,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut window = Window::new(Box::new(input), name.into());
        while window.line <= options.skip && !(window.rest().is_empty() && window.flow == Flow::End)
        {
            match window.rest().find('\n') {
                Some(end) => window.consume(end + 1, 1),
                None => _ = window.extend()?,
            }
        }
        window.text.drain(..std::mem::take(&mut window.start));
        let first_line = window.line;
        let (pass, is_final) = Pass::start(&mut window, options)?;
        let seen = (!is_final).then_some(window.text.len());
        Ok(Self { window, options: options.clone(), first_line, seen, pass })
    }

    /// What messages call the table.
    pub(crate) fn name(&self) -> &str {
        &self.window.name
    }

    /// How the table is read.
    pub fn layout(&self) -> &Layout {
        &self.pass.context.layout
    }

    /// Whether the file names its columns.
    pub(crate) fn has_header(&self) -> bool {
        self.layout().header.is_some()
    }

    /// How the table has been read so far, and what was left out.
    pub fn account(&self) -> Account {
        let lines = LineReason::ALL.into_iter().zip(self.pass.skipped);
        let rare = self
            .pass
            .judge
            .names
            .left_out()
            .map(|name| ColumnLeftOut { column: name.into(), reason: ColumnReason::Rare });
        Account {
            name: self.name().into(),
            layout: self.layout().to_string(),
            columns_left_out: self.pass.columns_left_out.iter().cloned().chain(rare).collect(),
            lines_left_out: lines
                .filter_map(|(reason, lines)| Some(LinesLeftOut { reason, lines: lines? }))
                .collect(),
            reversed: self.pass.is_reversed,
            time_runs_backwards: None,
        }
    }

    /// The next row, or `None` at the end. Waits for it to arrive.
    #[inline(always)]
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
    #[inline(always)]
    pub fn buffered_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        Ok(self.advance()?.map(|place| self.row(place)))
    }

    /// Waits for more lines, once the buffered rows are used up. A live stream may bring none for
    /// now. Returns `false` at the end, where it fails if most of the table was damaged.
    pub fn wait(&mut self) -> Result<bool, Error> {
        if self.is_revision_due() {
            // The caller keeps to the first layout, so the lines need not be kept for another.
            (self.seen, self.window.keeps_used) = (None, false);
        }
        let flow = self.window.extend()?;
        self.pass.index(&self.window);
        if flow != Flow::End || !self.window.rest().is_empty() || self.is_revision_due() {
            return Ok(true);
        }
        self.check_damage().map(|()| false)
    }

    /// Whether the layout was chosen early, because a live stream paused after its first lines.
    pub(crate) fn is_provisional(&self) -> bool {
        self.seen.is_some()
    }

    fn is_revision_due(&self) -> bool {
        self.seen.is_some_and(|seen| {
            self.window.flow == Flow::End
                || self.window.flow == Flow::Lull && self.window.text.len() >= seen + seen / 2
                || self.window.text.len() >= 2 * seen + (1 << 16)
        })
    }

    /// Finds a provisional layout anew, if enough lines have come since. If so, it returns `true`,
    /// and the rows start again from the first.
    pub(crate) fn revise(&mut self) -> Result<bool, Error> {
        if !self.is_revision_due() {
            return Ok(false);
        }
        (self.window.start, self.window.line) = (0, self.first_line);
        let (pass, is_final) = Pass::start(&mut self.window, &self.options)?;
        (self.pass, self.seen) = (pass, (!is_final).then_some(self.window.text.len()));
        Ok(true)
    }

    /// Turns the table round if its newest row comes first. That holds all of it in memory.
    pub(crate) fn put_oldest_first(&mut self) -> Result<(), Error> {
        let is_newest_first =
            self.layout().clock.as_ref().is_some_and(|clock| clock.is_newest_first);
        if is_newest_first && !self.options.keep_order && !self.pass.is_reversed {
            self.window.reverse()?;
            self.pass.index(&self.window);
            (self.seen, self.pass.is_reversed) = (None, true);
        }
        Ok(())
    }

    pub(super) fn error(&self, problem: Problem) -> Error {
        Error::new(self.name(), None, problem)
    }

    pub(super) fn leave_out(&mut self, columns: Vec<ColumnLeftOut>) {
        self.pass.columns_left_out = columns;
    }

    /// Counts a row that was handed out as a damaged line.
    pub(super) fn take_back(&mut self, line: u64) {
        self.pass.rows -= 1;
        Lines::add(&mut self.pass.skipped[LineReason::Damaged as usize], line, 1);
    }
}
