//! Cutting a row into cells.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{MAX_LINE_BYTES, MAX_ROW_LINES, Problem, Separator};

/// The cells of one row, with one byte between each and the next.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub text: &'a str,
    pub start: usize,
    pub ends: &'a [u32],
}

impl<'a> Cells<'a> {
    /// The bytes of a cell as it stands; none, past the end of the row.
    #[inline]
    pub fn bytes(self, index: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.range(index)]
    }

    /// A cell without its padding.
    #[inline]
    pub fn get(self, index: usize) -> &'a str {
        trim(&self.text[self.range(index)])
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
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
pub fn trim(cell: &str) -> &str {
    let bytes = cell.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_graphic)
        && bytes.last().is_some_and(u8::is_ascii_graphic)
    {
        return cell;
    }
    // Besides spaces: fixed-width padding, DOS's end-of-file mark, and a joined file's BOM.
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\x1A' | '\u{FEFF}'))
}

/// Lists where `text` has a line end, a quote or the separator, 64 bytes at a step.
/// A row without quotes is then cut by a slice of the list.
pub fn find_marks(text: &str, separator: Separator, marks: &mut Vec<u32>) {
    let spaced = separator == Separator::Space;
    let (one, other) = (separator.byte(), if spaced { b'\t' } else { b'"' });
    let (blocks, rest) = text.as_bytes().as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    marks.clear();
    for (block, offset) in blocks.iter().chain([&last]).zip((0..).step_by(64)) {
        let flags = block.map(|b| u8::from((b == b'\n') | (b == b'"') | (b == one) | (b == other)));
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

/// How much of a text one row takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub bytes: usize,
    pub lines: u64,
}

/// Cuts any row, quoted or not, into a buffer of its own.
pub struct Splitter {
    pub separator: Separator,
    /// Built at the first quote.
    csv: Option<csv_core::Reader>,
    field: Vec<u8>,
    text: String,
    ends: Vec<u32>,
}

impl Splitter {
    pub fn new(separator: Separator) -> Self {
        Self { separator, csv: None, field: Vec::new(), text: String::new(), ends: Vec::new() }
    }

    /// The row that was cut last.
    pub fn cells(&self) -> Cells<'_> {
        Cells { text: &self.text, start: 0, ends: &self.ends }
    }

    /// Cuts the first row of some whole lines, or returns `None` if it has not ended yet.
    pub fn split(&mut self, lines: &str) -> Result<Option<Extent>, Problem> {
        self.text.clear();
        self.ends.clear();
        let Some((line, _)) = lines.split_once('\n') else { return Ok(None) };
        if line.contains('"') {
            return self.split_quoted(lines);
        }
        match self.separator {
            Separator::None => self.push(line),
            Separator::Space => line.split_ascii_whitespace().for_each(|cell| self.push(cell)),
            other => line.split(char::from(other.byte())).for_each(|cell| self.push(cell)),
        }
        Ok(Some(Extent { bytes: line.len() + 1, lines: 1 }))
    }

    fn split_quoted(&mut self, lines: &str) -> Result<Option<Extent>, Problem> {
        let build = || ReaderBuilder::new().delimiter(self.separator.byte()).build();
        let (mut csv, mut field) =
            (self.csv.take().unwrap_or_else(build), std::mem::take(&mut self.field));
        let input = &lines.as_bytes()[..lines.len().min(MAX_LINE_BYTES + 1)];
        field.resize(field.len().max(input.len()), 0);
        csv.reset();
        let (mut bytes, mut ended) = (0, false);
        while !ended && bytes < input.len() {
            // A quote after padding still opens a cell.
            let is_padding =
                |&&b: &&u8| b == b' ' || b == b'\t' && self.separator != Separator::Tab;
            bytes += input[bytes..].iter().take_while(is_padding).count();
            let (result, read, written) = csv.read_field(&input[bytes..], &mut field);
            bytes += read;
            let ReadFieldResult::Field { record_end } = result else { break };
            if read > 1 || self.separator != Separator::Space {
                self.push(&String::from_utf8_lossy(&field[..written]));
            }
            ended = record_end;
        }
        (self.csv, self.field) = (Some(csv), field);
        let lines = memchr::memchr_iter(b'\n', &input[..bytes]).count() as u64;
        if lines > MAX_ROW_LINES || !ended && bytes > MAX_LINE_BYTES {
            return Err(Problem::OpenQuote);
        }
        Ok(ended.then_some(Extent { bytes, lines }))
    }

    fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
        self.text.push('\n');
    }
}
