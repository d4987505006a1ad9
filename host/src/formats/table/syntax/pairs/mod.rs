//! Values with their names: `temp:21.5,hum:40`, `Temp = 21.5 C`, `{"temp": 21.5}`.
//!
//! One scanner reads them all, since devices print much that is nearly JSON: `NaN`, single quotes,
//! Rust's `Reading { temp: 21.5 }`. A nested value is named by its path, such as `accel.x` or
//! `accel[0]`. The later numbers of `accel: 1, 2, 3` are `accel 2` and `accel 3`. An object is read
//! even where it stands within quotes, or in a table's cell, as the payload of a message does.

mod headings;
mod loose;
mod scanner;

use std::ops::Range;

use super::prefix::{Prefixed, is_count};
use crate::formats::table::{Kind, MAX_COLUMNS, MAX_ROW_LINES};
pub(crate) use headings::Headings;
use scanner::{BINDERS, Scanner};

/// The longest name, in bytes. It bounds what a line's paths can add up to.
const MAX_NAME_BYTES: usize = 256;

/// The columns of a table that has objects in some of its cells.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Envelope {
    pub names: Vec<String>,
    pub has_decimal_commas: bool,
}

/// Where the parts of one named value are in the text of its [`Pairs`].
struct Item {
    /// The words before the name, which name no value themselves.
    before: Range<usize>,
    name: Range<usize>,
    value: Range<usize>,
}

/// The named values of one line. The buffers are used again for the next.
#[derive(Default)]
pub(crate) struct Pairs {
    text: String,
    items: Vec<Item>,
    path: String,
    pub time: String,
    pub source: String,
    /// How many numbers have no name.
    pub loose_numbers: usize,
    /// Whether the line is an object with quoted names.
    pub is_object: bool,
    /// Whether a name is bound to its value by `=`.
    pub has_equals_sign: bool,
    /// Whether a bracket or a quote lacks its partner, or a name runs into a number.
    pub is_broken: bool,
}

impl Pairs {
    pub(crate) fn scan(&mut self, line: &str, has_decimal_commas: bool) {
        let Prefixed { mut time, source, mut message } = Prefixed::new(line);
        if let Some((count, rest)) = message.split_once([' ', ',', ';', '\t'])
            && time.is_empty()
            && is_count(count)
        {
            (time, message) = (count, Prefixed::new(rest).message);
        }
        self.restart(time, source);
        let mut scanner = Scanner { rest: message, pairs: self, has_decimal_commas };
        match message.as_bytes() {
            [b'[', b'{', .., b']'] => _ = scanner.value(0),
            [.., b']'] if !message.contains(BINDERS) => scanner.bracketed_members('['),
            [.., b')'] if !message.contains(BINDERS) => scanner.bracketed_members('('),
            _ => {}
        }
        scanner.members(0);
    }

    /// Takes a table's row. A repeat of the header gives no values.
    pub(crate) fn scan_cells<'c>(
        &mut self,
        Envelope { names, has_decimal_commas }: &Envelope,
        mut cells: impl ExactSizeIterator<Item = &'c str>,
    ) {
        self.restart("", "");
        (self.is_object, self.is_broken) = (true, cells.len() < names.len());
        for (name, cell) in names.iter().zip(&mut cells).filter(|(name, cell)| name != cell) {
            self.path.clone_from(name);
            let first = self.items.len();
            self.push_text(cell, 0);
            if *has_decimal_commas && spells_object(cell) {
                self.write_commas(first);
            }
        }
        self.is_broken |= cells.any(|cell| !cell.is_empty());
    }

    /// Respells the numbers from item `first` on. JSON has points, but a table has one decimal mark.
    fn write_commas(&mut self, first: usize) {
        for Item { value, .. } in &self.items[first..] {
            let text = &self.text[value.clone()];
            if Kind::of(text) == Kind::Number
                && let Some(point) = text.find('.')
            {
                self.text.replace_range(value.start + point..=value.start + point, ",");
            }
        }
    }

    fn restart(&mut self, time: &str, source: &str) {
        source.clone_into(&mut self.text);
        self.items.clear();
        self.path.clear();
        time.clone_into(&mut self.time);
        source.clone_into(&mut self.source);
        self.loose_numbers = 0;
        (self.is_object, self.has_equals_sign, self.is_broken) = (false, false, false);
    }

    /// Each name, with its value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.items.iter().map(|it| (&self.text[it.name.clone()], &self.text[it.value.clone()]))
    }

    fn name(&self, place: usize) -> &str {
        &self.text[self.items[place].name.clone()]
    }

    pub(crate) fn value(&self, place: usize) -> &str {
        &self.text[self.items[place].value.clone()]
    }

    fn rename(&mut self, place: usize, name: &str) {
        self.items[place].name = self.text.len()..self.text.len() + name.len();
        self.text.push_str(name);
    }

    /// Where the latest value ends in the text.
    fn end(&self) -> usize {
        self.items.last().map_or(0, |item| item.value.end)
    }

    /// Adds a text as one value or, if it spells an object, as the values in that.
    fn push_text(&mut self, text: &str, depth: usize) {
        if spells_object(text) {
            Scanner { rest: text, pairs: self, has_decimal_commas: false }.value(depth);
        } else {
            self.push(text);
        }
    }

    fn push(&mut self, value: &str) {
        if self.path.len() > MAX_NAME_BYTES || self.items.len() > MAX_COLUMNS {
            self.is_broken = true;
            return;
        }
        let (start, middle) = (self.text.len(), self.text.len() + self.path.len());
        self.text.extend([&self.path, value]);
        let (before, name, value) = (self.end()..start, start..middle, middle..self.text.len());
        self.items.push(Item { before, name, value });
    }
}

/// Whether a text is such as `{"temp": 21.5}`.
pub(crate) fn spells_object(text: &str) -> bool {
    let members = text.strip_prefix('{').and_then(|rest| rest.trim_end().strip_suffix('}'));
    members.is_some_and(|it| it.trim_start().starts_with(scanner::QUOTES) && it.contains(':'))
}

/// The length of the first of some whole lines, which is `first`, or of the indented JSON object
/// that it opens. It is `None` if that depends on lines which have yet to arrive.
pub(crate) fn object_length(lines: &str, first: usize, has_ended: bool) -> Option<usize> {
    let Some(indent) =
        lines[..first].trim_end().strip_suffix('{').filter(|it| it.trim().is_empty())
    else {
        return Some(first);
    };
    let (mut length, mut later) = (first, lines[first + 1..].split_terminator('\n'));
    for _ in 1..MAX_ROW_LINES {
        let Some(line) = later.next() else { return has_ended.then_some(first) };
        length += 1 + line.len();
        match line.trim_end().strip_prefix(indent) {
            Some("}" | "},") => return Some(length),
            Some("{") => break,
            _ => {}
        }
    }
    Some(first)
}
