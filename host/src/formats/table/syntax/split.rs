//! Cutting a row at its separators.

use csv_core::{ReadFieldResult, ReaderBuilder};
use multiversion::multiversion;

use crate::formats::stream::CANCEL;
use crate::formats::table::Separator;

/// The cells of one row, with one byte between each and the next.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub text: &'a str,
    pub start: usize,
    pub ends: &'a [u32],
}

impl<'a> Cells<'a> {
    /// The bytes of a cell as it stands; none, past the end of the row.
    #[inline]
    pub(crate) fn bytes(self, index: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.range(index)]
    }

    /// The bytes from the start of a cell on, and how many of them are the cell's.
    #[inline]
    pub(crate) fn onwards(self, index: usize) -> (&'a [u8], usize) {
        let range = self.range(index);
        (&self.text.as_bytes()[range.start..], range.len())
    }

    /// A cell without its padding.
    #[inline]
    pub(crate) fn get(self, index: usize) -> &'a str {
        trim(&self.text[self.range(index)])
    }

    pub(crate) fn iter(
        self,
    ) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.ends.len()).map(move |index| self.get(index))
    }

    #[inline]
    fn range(self, index: usize) -> std::ops::Range<usize> {
        let Some(&end) = self.ends.get(index) else { return 0..0 };
        index.checked_sub(1).map_or(self.start, |before| self.ends[before] as usize + 1)
            ..end as usize
    }
}

#[inline]
pub(crate) fn trim(cell: &str) -> &str {
    let bytes = cell.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_graphic)
        && bytes.last().is_some_and(u8::is_ascii_graphic)
    {
        return cell;
    }
    // Besides spaces: fixed-width padding, DOS's end-of-file mark, and a joined file's BOM.
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1A' | '\u{FEFF}'))
}

/// Lists where `text` has a line end, a quote, [`CANCEL`] or the separator, 64 bytes at a step.
/// A row without quotes is then cut by a slice of the list.
#[multiversion(targets = "simd")]
pub(crate) fn find_marks(text: &str, separator: Separator, marks: &mut Vec<u32>) {
    let spaced = separator == Separator::Space;
    let (one, other) = (separator.byte(), if spaced { b'\t' } else { b'"' });
    let (blocks, rest) = text.as_bytes().as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    marks.clear();
    for (block, offset) in blocks.iter().chain([&last]).zip((0..).step_by(64)) {
        let flags = block.map(|b| {
            u8::from((b == b'\n') | (b == b'"') | (b == CANCEL) | (b == one) | (b == other))
        });
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut bits =
            flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight));
        marks.extend((0..bits.count_ones()).map(|_| {
            let mark = offset + bits.trailing_zeros();
            bits &= bits - 1;
            mark
        }));
    }
}

/// Cells that had to be copied out of their line.
#[derive(Default)]
pub(crate) struct Buffer {
    text: String,
    ends: Vec<u32>,
}

impl Buffer {
    pub(crate) fn cells(&self) -> Cells<'_> {
        Cells { text: &self.text, start: 0, ends: &self.ends }
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub(crate) fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
        self.text.push('\n');
    }
}

/// Cuts any row, quoted or not.
pub(crate) struct Splitter {
    separator: Separator,
    /// Built at the first quote.
    csv: Option<csv_core::Reader>,
    field: Vec<u8>,
}

impl Splitter {
    pub(crate) fn new(separator: Separator) -> Self {
        Self { separator, csv: None, field: Vec::new() }
    }

    /// Adds the cells of a row, which has no line end. Returns `false` if the row ends within
    /// quotes; the cell that they open is then left out.
    pub(crate) fn split(&mut self, row: &str, cells: &mut Buffer) -> bool {
        if row.contains('"') {
            return self.split_quoted(row, cells);
        }
        match self.separator {
            Separator::None => cells.push(row),
            Separator::Space => row.split_ascii_whitespace().for_each(|cell| cells.push(cell)),
            other => row.split(char::from(other.byte())).for_each(|cell| cells.push(cell)),
        }
        true
    }

    fn split_quoted(&mut self, row: &str, cells: &mut Buffer) -> bool {
        let Self { separator, csv, field } = self;
        let csv =
            csv.get_or_insert_with(|| ReaderBuilder::new().delimiter(separator.byte()).build());
        let is_padding = |&&b: &&u8| b == b' ' || b == b'\t' && *separator != Separator::Tab;
        field.resize(field.len().max(row.len() + 1), 0);
        csv.reset();
        let mut rest = row.as_bytes();
        loop {
            // A quote after padding still opens a cell.
            rest = &rest[rest.iter().take_while(is_padding).count()..];
            // The parser would take an empty input for the end of the file.
            let (mut result, read, mut written) = match rest {
                [] => (ReadFieldResult::InputEmpty, 0, 0),
                _ => csv.read_field(rest, field),
            };
            rest = &rest[read..];
            if result == ReadFieldResult::InputEmpty {
                let (ended, _, more) = csv.read_field(b"\n", &mut field[written..]);
                (result, written) = (ended, written + more);
            }
            let ReadFieldResult::Field { record_end } = result else { return false };
            if read > 0 || *separator != Separator::Space {
                cells.push(&String::from_utf8_lossy(&field[..written]));
            }
            if record_end {
                return true;
            }
        }
    }
}

/// Whether a line opens a quote that it does not close, or closes one that it has not opened.
pub(crate) fn has_odd_quotes(line: &str) -> bool {
    line.matches('"').count() % 2 == 1
}
