//! The first lines of a table, read in every way, until one way is plain.

use super::error::excerpt;
use super::lines::Lines;
use super::number::Spelling;
use super::split::{Cells, Splitter, trim};
use super::{
    Decimal, Error, Kind, MAX_COLUMNS, MAX_LINE_BYTES, Options, Problem, Separator, words,
};

/// No more lines than this, comments and blanks aside, decide how a table is read.
const WINDOW: usize = 64;
const MAX_PREAMBLE_BYTES: usize = 16 * MAX_LINE_BYTES;

/// A line as one separator cuts it.
#[derive(Default)]
pub struct Cut {
    pub cells: Vec<String>,
    pub kinds: Vec<Kind>,
}

impl Cut {
    pub fn new(cells: Cells) -> Self {
        let cells: Vec<_> = cells.iter().take(MAX_COLUMNS + 1).map(String::from).collect();
        Self { kinds: cells.iter().map(|cell| Kind::of(cell)).collect(), cells }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The width without empty cells at the end.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether two lines have the same width, but for separators at the end.
    pub fn fits(&self, other: &Self) -> bool {
        self.used() <= other.width() && other.used() <= self.width()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    fn is_readings(&self) -> bool {
        self.has(Kind::Number) && !self.has(Kind::Text)
    }
}

/// A line that is neither blank nor a comment.
pub struct Line {
    /// Where it starts among the unused lines, and its number.
    pub offset: usize,
    pub number: u64,
    pub after_blank: bool,
    /// The comment directly above it.
    pub comment: Option<String>,
    cuts: [Cut; Separator::ALL.len()],
}

impl Line {
    pub fn cut(&self, separator: Separator) -> &Cut {
        &self.cuts[separator as usize]
    }
}

/// Looks ahead in a stream, and uses none of its lines.
pub struct Head<'s, 'a> {
    source: &'s mut Lines<'a>,
    splitters: [Splitter; Separator::ALL.len()],
    given: Option<Separator>,
    decimal: Option<Decimal>,
    pub lines: Vec<Line>,
    /// Where the next line starts among the unused lines, and its number.
    pub offset: usize,
    pub number: u64,
}

impl<'s, 'a> Head<'s, 'a> {
    pub fn new(source: &'s mut Lines<'a>, options: &Options) -> Self {
        let (splitters, number) = (Separator::ALL.map(Splitter::new), source.line);
        let Options { separator: given, decimal, .. } = *options;
        Self { source, splitters, given, decimal, lines: Vec::new(), offset: 0, number }
    }

    pub fn error(&self, index: usize, problem: Problem) -> Error {
        self.source.error(self.lines[index].number, problem)
    }

    /// Whether the window has a line at `index`. Waits for it to arrive.
    pub fn reaches(&mut self, index: usize) -> Result<bool, Error> {
        while self.lines.len() <= index && index < WINDOW && self.read_line()? {}
        Ok(index < self.lines.len())
    }

    fn read_line(&mut self) -> Result<bool, Error> {
        let (mut after_blank, mut comment) = (false, None);
        loop {
            if self.offset > MAX_PREAMBLE_BYTES {
                return Err(self.source.error(self.number, Problem::LongPreamble));
            }
            let Some((whole, _)) = self.source.rest()[self.offset..].split_once('\n') else {
                if self.source.extend()? {
                    continue;
                }
                return Ok(false);
            };
            let text = trim(whole);
            if self.lines.is_empty() && text.contains('\0') {
                return Err(self.source.error(self.number, Problem::NotText));
            }
            let remark = words::comment(text);
            if let Some(named) = text.trim_matches('"').strip_prefix("sep=") {
                self.given = self.given.or(named.parse().ok());
            } else if text.chars().all(|c| ",;| \t".contains(c)) || words::is_frame(text) {
                (after_blank, comment) = (true, None);
            } else if remark
                .is_some_and(|r| r.starts_with([' ', '#']) || !r.contains([',', ';', '\t']))
            {
                comment = remark.map(|remark| format!("{remark}\n"));
            } else {
                break;
            }
            self.offset += whole.len() + 1;
            self.number += 1;
        }
        let (cuts, bytes, lines) = self.cut_line()?;
        self.lines.push(Line {
            offset: self.offset,
            number: self.number,
            after_blank,
            comment,
            cuts,
        });
        self.offset += bytes;
        self.number += lines;
        Ok(true)
    }

    fn cut_line(&mut self) -> Result<([Cut; Separator::ALL.len()], usize, u64), Error> {
        let mut cuts: [Cut; _] = Default::default();
        let (mut bytes, mut lines) = (0, 0);
        for (splitter, cut) in self.splitters.iter_mut().zip(&mut cuts) {
            // A quote after a space may be part of a sentence, and need not close.
            let binding = splitter.separator != Separator::Space;
            let extent = loop {
                let rest = &self.source.rest()[self.offset..];
                let rest =
                    if binding { rest } else { rest.split_inclusive('\n').next().unwrap_or(rest) };
                match splitter.split(rest) {
                    Ok(None) if binding && self.source.extend()? => {}
                    Ok(extent) if extent.is_some() || !binding => break extent,
                    _ => return Err(self.source.error(self.number, Problem::OpenQuote)),
                }
            };
            if let Some(extent) = extent {
                (bytes, lines) = (bytes.max(extent.bytes), lines.max(extent.lines));
                *cut = Cut::new(splitter.cells());
            }
        }
        Ok((cuts, bytes, lines))
    }

    /// The separator, and the first line that is plainly a row of readings, if there is one.
    pub fn find_separator(&mut self) -> Result<(Separator, Option<usize>), Error> {
        let mut index = 0;
        while self.reaches(index)? {
            if let Some(separator) = self.separator_of_readings(index)? {
                return Ok((separator, Some(index)));
            }
            if self.repeats_a_label(index) {
                break;
            }
            index += 1;
        }
        if self.lines.is_empty() {
            return Err(Error::new(&self.source.name, None, Problem::Empty));
        }
        Ok((self.given.unwrap_or_else(|| self.steadiest_separator()), None))
    }

    fn separator_of_readings(&mut self, index: usize) -> Result<Option<Separator>, Error> {
        let line = &self.lines[index];
        let is_headed = |separator| {
            let (cut, above) = (line.cut(separator), self.lines[..index].last());
            let led = matches!(cut.kinds.first(), Some(Kind::Number | Kind::Time));
            // Prose has spaces too, so they need more proof.
            let led =
                led && (separator != Separator::Space || line.cut(Separator::Comma).width() == 1);
            let above = above.map(|above| above.cut(separator));
            (led || cut.is_readings())
                && cut.width() > 1
                && above.is_some_and(|above| above.width() > 1 && above.fits(cut))
        };
        if let Some(given) = self.given {
            return Ok((is_headed(given) || line.cut(given).is_readings()).then_some(given));
        }
        if let Some(separator) = Separator::ALL.into_iter().find(|&separator| is_headed(separator))
        {
            return Ok(Some(separator));
        }
        let is_one_number = line.cut(Separator::None).is_readings();
        let cuts =
            |&separator: &_| line.cut(separator).width() > 1 && line.cut(separator).is_readings();
        match Separator::ALL.into_iter().find(cuts) {
            Some(separator) if is_one_number => self.cells_or_number(index, separator).map(Some),
            None if is_one_number => Ok(Some(Separator::None)),
            separator => Ok(separator),
        }
    }

    /// Decides whether lines such as `1,5`, under no header of that width, are cells or a number.
    fn cells_or_number(&mut self, first: usize, separator: Separator) -> Result<Separator, Error> {
        const ENOUGH: usize = 4;
        let (named, width) = (first > 0, self.lines[first].cut(separator).width());
        if separator == Separator::Comma && self.decimal == Some(Decimal::Comma) {
            return Ok(Separator::None);
        }
        if !named && (separator != Separator::Comma || width > 2) {
            return Ok(separator);
        }
        let (mut leads, mut counts) = (Vec::new(), false);
        while self.reaches(first + leads.len())? {
            let line = &self.lines[first + leads.len()];
            let (cut, whole) = (line.cut(separator), line.cut(Separator::None));
            let padded =
                |cell: &String| cell.len() > 1 && cell.starts_with('0') && !cell.contains('.');
            if whole.is_readings() && (cut.width() != width || cut.cells[1..].iter().any(padded)) {
                return Ok(Separator::None);
            }
            if !whole.is_readings() && cut.is_readings() {
                return Ok(separator);
            }
            leads.push(
                cut.cells.first().and_then(|cell| cell.parse::<i32>().ok()).map_or(0, i64::from),
            );
            if let [a, b, c, d] = leads[..] {
                counts = a < b && b - a == c - b && c - b == d - c;
            }
            if leads.len() == ENOUGH && named != counts {
                break;
            }
        }
        match (named, counts) {
            (true, false) => Ok(Separator::None),
            (false, true) => Ok(separator),
            _ => {
                let value = excerpt(&self.lines[first].cut(Separator::None).cells[0]);
                let name = if separator == Separator::Comma { "comma" } else { "space" };
                Err(self.error(first, Problem::AmbiguousSeparator(value, name)))
            }
        }
    }

    /// Whether rows such as `pump,3.5` have begun: the keys of a preamble do not repeat.
    fn repeats_a_label(&self, index: usize) -> bool {
        index >= 4
            && Separator::ALL.into_iter().any(|separator| {
                let cut = self.lines[index].cut(separator);
                let alike = |line: &&Line| {
                    let earlier = line.cut(separator);
                    earlier.kinds == cut.kinds && earlier.cells.first() == cut.cells.first()
                };
                cut.has(Kind::Number) && self.lines[..index].iter().filter(alike).count() >= 2
            })
    }

    /// The separator that cuts the most lines to one width.
    fn steadiest_separator(&self) -> Separator {
        let votes = |separator| {
            let (typical, votes) = self.typical(separator);
            let proven = separator != Separator::Space
                || votes == self.lines.len()
                || typical.has(Kind::Number);
            if typical.width() > 1 && proven && 2 * votes >= self.lines.len() { votes } else { 0 }
        };
        let best = Separator::ALL.into_iter().rev().max_by_key(|&separator| votes(separator));
        best.filter(|&best| votes(best) > 0).unwrap_or(Separator::None)
    }

    /// The last line of the commonest width, and how many lines fit it.
    pub fn typical(&self, separator: Separator) -> (&Cut, usize) {
        let cuts = || self.lines.iter().map(|line| line.cut(separator));
        let votes = |cut: &Cut| cuts().filter(|other| other.width() == cut.width()).count();
        let typical = cuts().max_by_key(|cut| votes(cut)).expect("the head has a line");
        (typical, cuts().filter(|other| other.width() > 1 && other.fits(typical)).count())
    }

    /// The decimal mark that the rows from `first` on prove. Looks further only while in doubt.
    pub fn find_decimal(
        &mut self,
        first: usize,
        separator: Separator,
    ) -> Result<Option<Decimal>, Error> {
        if self.decimal.is_some() {
            return Ok(self.decimal);
        }
        let (mut index, mut in_doubt) = (first, false);
        while index < self.lines.len() || in_doubt && self.reaches(index)? {
            for cell in &self.lines[index].cut(separator).cells {
                match Spelling::of(cell) {
                    Some(Spelling::Only(decimal, _)) => return Ok(Some(decimal)),
                    Some(Spelling::Either { .. }) => in_doubt |= cell.contains(','),
                    _ => {}
                }
            }
            index += 1;
        }
        Ok(None)
    }
}
