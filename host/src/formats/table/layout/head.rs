//! The first lines of a table, from which its layout is found.

use compact_str::CompactString;

use crate::formats::table::cell::words;
use crate::formats::table::syntax::pairs::object_length;
use crate::formats::table::syntax::split::{Buffer, Cells, Splitter, has_odd_quotes, trim};
use crate::formats::table::{Kind, MAX_COLUMNS, Separator};

/// The most lines that one quoted name or cell is followed over.
const QUOTED_LINES: usize = 8;

/// A line that is neither blank nor a comment.
pub(crate) struct Line<'t> {
    /// Without its line end. Quotes or braces may spread it over several lines.
    pub text: &'t str,
    pub number: u64,
    /// Where the next line starts in the text of the head.
    pub end: usize,
    pub after_blank: bool,
    /// The two comments directly above it, the nearer one first.
    pub comments: [Option<&'t str>; 2],
}

pub(crate) struct Head<'t> {
    pub text: &'t str,
    /// The number of the first line of `text`.
    pub first_line: u64,
    pub lines: Vec<Line<'t>>,
    /// What Excel's `sep=` line says.
    pub separator: Option<Separator>,
    /// Whether it has all the lines that were asked for.
    pub is_full: bool,
}

impl<'t> Head<'t> {
    /// The first `wanted` lines of a text, or fewer if they are long.
    pub(crate) fn new(text: &'t str, first_line: u64, wanted: usize, has_ended: bool) -> Self {
        let mut head =
            Self { text, first_line, lines: Vec::new(), separator: None, is_full: false };
        let (mut start, mut number, mut bytes) = (0, first_line, 0);
        let (mut after_blank, mut comments) = (false, [None; 2]);
        while let Some((whole, _)) = text[start..].split_once('\n') {
            let (line, mut length) = (trim(whole), whole.len());
            let remark = words::comment(line);
            if let Some(named) = line.trim_matches('"').strip_prefix("sep=") {
                head.separator = named.parse().ok();
            } else if is_blank(line) {
                (after_blank, comments) = (true, [None; 2]);
            } else if remark
                .is_some_and(|it| it.starts_with([' ', '#']) || !it.contains([',', ';', '\t']))
            {
                comments = [remark, comments[0]];
            } else {
                let spread = quoted_length(&text[start..], length, has_ended).zip(object_length(
                    &text[start..],
                    length,
                    has_ended,
                ));
                let Some((quoted, object)) = spread else { break };
                length = quoted.max(object);
                let (text, end) = (&text[start..start + length], start + length + 1);
                head.lines.push(Line { text, number, end, after_blank, comments });
                (after_blank, comments, bytes) = (false, [None; 2], bytes + length);
                if head.lines.len() >= wanted || head.lines.len() >= 16 && bytes >= wanted << 10 {
                    head.is_full = true;
                    break;
                }
            }
            number += 1 + text[start..start + length].matches('\n').count() as u64;
            start += length + 1;
        }
        head
    }
}

/// Whether a trimmed line holds nothing but separators, or only frames a table.
pub(crate) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| ",;| \t".contains(c)) || words::is_frame(line)
}

/// The length of the first line of a text, with the lines that a quote spreads it over. It is `None`
/// if those have yet to arrive.
fn quoted_length(text: &str, first: usize, has_ended: bool) -> Option<usize> {
    let line = &text[..first];
    // A quote before a number or at the end of a cell is a stray one.
    let opens_words = || {
        let starts_words = |c: char| !c.is_ascii_digit() && !"-.,;|\t ".contains(c);
        line.replace("\"\"", "'")
            .rsplit_once('"')
            .is_some_and(|(_, after)| after.starts_with(starts_words))
    };
    // JSON escapes a quote with a backslash, and a line break too.
    let is_json = || line.contains("{\"") && line.contains("\\\"");
    if !has_odd_quotes(line) || is_json() || !opens_words() {
        return Some(first);
    }
    let (mut length, mut later) = (first, text[first + 1..].split_terminator('\n'));
    for _ in 1..QUOTED_LINES {
        let Some(line) = later.next() else { return has_ended.then_some(first) };
        length += 1 + line.len();
        if has_odd_quotes(line) {
            return Some(length);
        }
    }
    Some(first)
}

/// A line, cut into cells in one way.
#[derive(Clone, Default)]
pub(crate) struct Cut {
    pub cells: Vec<CompactString>,
    pub kinds: Vec<Kind>,
}

impl Cut {
    pub(crate) fn new(cells: Cells) -> Self {
        cells.iter().take(MAX_COLUMNS + 1).collect()
    }

    /// A line with a stray quote has no cells.
    pub(crate) fn split(line: &str, splitter: &mut Splitter) -> Self {
        let mut buffer = Buffer::default();
        if splitter.split(line, &mut buffer) { Self::new(buffer.cells()) } else { Self::default() }
    }

    pub(crate) fn texts(&self) -> Vec<String> {
        self.cells.iter().map(ToString::to_string).collect()
    }

    pub(crate) fn width(&self) -> usize {
        self.cells.len()
    }

    /// The width without empty cells at the end.
    pub(crate) fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether the line has this width, but for separators at its end.
    pub(crate) fn fits(&self, width: usize) -> bool {
        self.used() <= width && width <= self.width()
    }

    pub(crate) fn count(&self, kind: Kind) -> usize {
        self.kinds.iter().filter(|&&it| it == kind).count()
    }

    /// Whether the line has words, and neither numbers nor times.
    pub(crate) fn is_words(&self) -> bool {
        self.count(Kind::Text) > 0 && self.count(Kind::Number) + self.count(Kind::Time) == 0
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, Kind)> + Clone {
        self.cells.iter().map(CompactString::as_str).zip(self.kinds.iter().copied())
    }

    /// A cell and its kind. Past the end of the line, it is empty.
    pub(crate) fn get(&self, column: usize) -> (&str, Kind) {
        self.cells.get(column).map_or(("", Kind::Unknown), |cell| (cell, self.kinds[column]))
    }
}

impl<S: Into<CompactString>> FromIterator<S> for Cut {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let cells: Vec<CompactString> = cells.into_iter().map(Into::into).collect();
        Self { kinds: cells.iter().map(|cell| Kind::of(cell)).collect(), cells }
    }
}
