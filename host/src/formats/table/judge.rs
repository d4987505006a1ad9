//! Cutting one line by a layout, and telling a row from what else a log holds.

use itertools::Itertools;

use super::cell::words;
use super::content::of_content;
use super::lines::Flow;
use super::syntax::Syntax;
use super::syntax::names::Names;
use super::syntax::pairs::{Envelope, Pairs, object_length};
use super::syntax::prefix::Prefixed;
use super::syntax::split::{Buffer, Splitter, has_odd_quotes, trim};
use super::{Column, Kind, Layout, LineReason, MAX_LINE_BYTES, MAX_ROW_LINES, Separator};
use crate::formats::stream::CANCEL;

/// How many lines are looked through to see whether a new name recurs.
const LINES_AHEAD: usize = 64;

/// What a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Row,
    Blank,
    Skip(LineReason),
    /// The header, with its names in another order.
    Reordered,
}

pub(crate) const DAMAGED: Verdict = Verdict::Skip(LineReason::Damaged);
pub(crate) const MESSAGE: Verdict = Verdict::Skip(LineReason::Message);

pub(crate) struct Judge {
    /// The cells of the latest row.
    pub cells: Buffer,
    pub names: Names,
    splitter: Splitter,
    pairs: Pairs,
    /// The latest line that had too few cells: its number, its width, and how many such came in a row.
    short: (u64, usize, u32),
    /// The number of the latest line that told of a failure.
    failure: Option<u64>,
    only_rows: bool,
}

impl Judge {
    pub(crate) fn new(layout: &Layout, only_rows: bool) -> Self {
        let names = layout.columns.iter().filter(|_| layout.may_grow()).map(|it| it.name.clone());
        Self {
            cells: Buffer::default(),
            names: Names::new(names),
            splitter: Splitter::new(layout.syntax.separator().unwrap_or(Separator::None)),
            pairs: Pairs::default(),
            short: (0, 0, 0),
            failure: None,
            only_rows,
        }
    }

    /// Cuts and judges the first of some whole lines, which has this `number`. Returns the bytes
    /// that it takes, or `None` if that depends on lines which have yet to arrive.
    pub(crate) fn next(
        &mut self,
        layout: &mut Layout,
        lines: &str,
        number: u64,
        flow: Flow,
    ) -> Option<(Verdict, usize)> {
        let (line, _) = lines.split_once('\n')?;
        let (text, mut length) = (trim(line), line.len());
        self.cells.clear();
        if text.is_empty() || !self.only_rows && words::is_frame(text) {
            return Some((Verdict::Blank, length + 1));
        }
        if !self.only_rows
            && words::comment(text).is_some_and(|remark| !self.is_word(layout, line, remark))
        {
            return Some((Verdict::Skip(LineReason::Comment), length + 1));
        }
        let verdict = match &mut layout.syntax {
            _ if line.contains(char::from(CANCEL)) => DAMAGED,
            Syntax::Separated(_) | Syntax::Nested(..) => {
                let is_whole = self.splitter.split(line, &mut self.cells);
                let end =
                    if is_whole { Some(length) } else { self.quoted_length(layout, lines, flow)? };
                length = end.unwrap_or(length);
                match &layout.syntax {
                    _ if end.is_none() => DAMAGED,
                    Syntax::Nested(..) if self.cells.cells().iter().all(str::is_empty) => {
                        Verdict::Blank
                    }
                    Syntax::Nested(_, envelope) => {
                        self.pairs.scan_cells(envelope, self.cells.cells().iter());
                        self.cells.clear();
                        self.of_pairs(layout, text, &lines[length + 1..], flow)?
                    }
                    _ => self.of_cells(layout, number),
                }
            }
            Syntax::Prefixed(parts, _, lead) => {
                let Prefixed { time, source, message } = Prefixed::with_source(line);
                let message = lead.as_ref().map_or(Some(message), |lead| lead.strip(message));
                parts.pick([time, source]).for_each(|cell| self.cells.push(cell));
                let is_whole = message.is_some_and(|it| self.splitter.split(it, &mut self.cells))
                    && !(parts.time && time.is_empty());
                if is_whole { self.of_cells(layout, number) } else { stray(text) }
            }
            Syntax::Aligned(grid) if grid.cut_row(line, &mut self.cells) => {
                self.of_cells(layout, number)
            }
            Syntax::Aligned(_) => stray(text),
            Syntax::Named { has_decimal_commas, headings, .. } => {
                length = object_length(lines, length, flow == Flow::End)?;
                let text = trim(&lines[..length]);
                self.pairs.scan(text, *has_decimal_commas);
                headings.apply(text, &mut self.pairs);
                self.of_pairs(layout, text, &lines[length + 1..], flow)?
            }
        };
        // A device that keeps saying that it cannot read its sensor has no readings.
        if verdict == MESSAGE
            && words::tells_of_failure(text)
            && self.failure.replace(number).is_some_and(|before| before.abs_diff(number) == 1)
        {
            self.cells.clear();
            return Some((Verdict::Row, length + 1));
        }
        Some((verdict, length + 1))
    }

    /// Whether a line that starts like a comment is a row. In a column of words, `#1` is a word.
    fn is_word(&self, layout: &Layout, line: &str, remark: &str) -> bool {
        let Syntax::Separated(separator) = layout.syntax else { return false };
        let width = 1 + line.bytes().filter(|&byte| byte == separator.byte()).count();
        layout.columns[0].kind == Kind::Text
            && !remark.starts_with(' ')
            && width == layout.columns.len()
    }

    /// The length of a row whose first line ends within quotes, if they are no stray ones.
    fn quoted_length(&mut self, layout: &Layout, lines: &str, flow: Flow) -> Option<Option<usize>> {
        let open = self.cells.cells().ends.len();
        let (width, holds_words) = match &layout.syntax {
            Syntax::Nested(_, Envelope { names, .. }) => (names.len(), open < names.len()),
            _ => {
                let is_words = |it: &Column| !matches!(it.kind, Kind::Number | Kind::Time);
                (layout.columns.len(), layout.columns.get(open).is_some_and(is_words))
            }
        };
        if !holds_words {
            return Some(None);
        }
        let mut ends = memchr::memchr_iter(b'\n', lines.as_bytes()).tuple_windows();
        for _ in 1..MAX_ROW_LINES {
            let Some((start, end)) = ends.next() else {
                return (flow == Flow::End).then_some(None);
            };
            let line = &lines[start + 1..end];
            self.cells.clear();
            if end > MAX_LINE_BYTES {
                break;
            } else if has_odd_quotes(line) {
                if self.splitter.split(&lines[..end], &mut self.cells) {
                    return Some((self.cells.cells().ends.len() == width).then_some(end));
                }
            } else if line.contains('"') && !line.replace("\"\"", "").contains('"') {
                // Quotes come only in pairs within a quoted cell.
                continue;
            } else if self.splitter.split(line, &mut self.cells)
                && width > 1
                && self.cells.cells().ends.len() == width
            {
                // The next row has come, and the quote is still open.
                break;
            }
        }
        Some(None)
    }

    fn of_cells(&mut self, layout: &Layout, number: u64) -> Verdict {
        if self.only_rows {
            return Verdict::Row;
        }
        let cells = self.cells.cells();
        let (expected, found) = (layout.columns.len(), cells.ends.len());
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if used == 0 && found > 1 {
            return Verdict::Blank;
        }
        let verdict = of_content(layout, cells);
        if verdict != Verdict::Row || used > expected {
            return if verdict == Verdict::Row { DAMAGED } else { verdict };
        }
        if found < layout.least_width {
            // One short row is torn. A run of them has lost a sensor.
            let (before, width, run) = self.short;
            let run = if before.abs_diff(number) == 1 && width == found { run + 1 } else { 1 };
            self.short = (number, found, run.min(3));
            if run < 3 {
                return DAMAGED;
            }
        }
        Verdict::Row
    }

    /// The verdict on a line that has just been scanned.
    fn of_pairs(
        &mut self,
        layout: &mut Layout,
        line: &str,
        later: &str,
        flow: Flow,
    ) -> Option<Verdict> {
        let Self { pairs, names, cells, .. } = self;
        if pairs.is_broken {
            return Some(if pairs.iter().next().is_some() { DAMAGED } else { stray(line) });
        }
        let new = names.new_in(pairs).collect_vec();
        // The code in `read failed: -5` is no new reading. If it were, a dead sensor would go unnoticed.
        let is_failure = || !names.knows_any(pairs) && words::tells_of_failure(line);
        if !new.is_empty() && !is_failure() {
            let end = memchr::memchr_iter(b'\n', later.as_bytes()).nth(LINES_AHEAD);
            if end.is_none()
                && flow == Flow::Lines
                && !pairs.is_object
                && later.len() < MAX_LINE_BYTES
            {
                return None;
            }
            // Each name is sought by itself, so many get a shorter look.
            let most = MAX_LINE_BYTES / new.len().div_ceil(16);
            let ahead = &later[..later.floor_char_boundary(end.unwrap_or(usize::MAX).min(most))];
            for (name, value) in new {
                if (pairs.is_object || names.recurs(name, ahead)) && names.add(name) {
                    let unit = super::cell::quantity(value).map_or("", |(_, unit)| unit).into();
                    layout.columns.push(Column { name: name.into(), kind: Kind::Number, unit });
                }
            }
        }
        if !names.arrange(pairs, layout.syntax.parts(), cells) {
            return Some(DAMAGED);
        }
        let holds_readings = |&column: &usize| {
            layout.columns[column].may_hold_readings()
                || Kind::of(cells.cells().get(column)) == Kind::Number
        };
        let is_row = names.present().any(|column| holds_readings(&column))
            || names.present().next().is_some()
                && (pairs.is_object || !layout.columns.iter().any(Column::may_hold_readings));
        names.count_strangers(pairs, is_row);
        Some(if is_row {
            Verdict::Row
        } else if line.contains(char::REPLACEMENT_CHARACTER) {
            DAMAGED
        } else {
            MESSAGE
        })
    }
}

/// The verdict on a line that cannot be cut.
fn stray(line: &str) -> Verdict {
    if line.trim_start().starts_with(char::is_alphabetic) { MESSAGE } else { DAMAGED }
}
