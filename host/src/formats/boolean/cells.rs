//! The cells of one column, kept compactly until all of them have been seen.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::MAX_VALUES;

/// A code that stands for the next entry of `Cells::large`.
const LARGE: u8 = u8::MAX;

/// How often, and where first, a column shows one spelling.
#[derive(Clone, Copy)]
pub struct Uses {
    pub count: usize,
    pub first_line: u64,
}

/// A column as it is read: each spelling once, and a code for each row.
pub struct Cells {
    spellings: IndexMap<Box<str>, Uses, FxBuildHasher>,
    /// The codes of the spellings that are one byte long, which most Boolean cells are.
    short: [u8; 128],
    codes: Vec<u8>,
    large: Vec<u32>,
    /// The number of spellings that no status word has.
    texts: usize,
}

impl Cells {
    pub fn new() -> Self {
        let (spellings, short) = (IndexMap::default(), [LARGE; 128]);
        Self { spellings, short, codes: Vec::new(), large: Vec::new(), texts: 0 }
    }

    #[inline]
    pub fn push(&mut self, cell: &str, line: u64) {
        if let &[byte] = cell.as_bytes()
            && let Some(&code) = self.short.get(usize::from(byte)).filter(|&&code| code != LARGE)
        {
            self.spellings[usize::from(code)].count += 1;
            return self.codes.push(code);
        }
        if !self.is_overrun() {
            self.push_long(cell, line);
        }
    }

    fn push_long(&mut self, cell: &str, first_line: u64) {
        let index = self.spellings.get_index_of(cell).unwrap_or_else(|| {
            let is_digit = |byte: u8| byte.is_ascii_hexdigit() || b"xX_".contains(&byte);
            self.texts += usize::from(!cell.bytes().all(is_digit));
            self.spellings.insert_full(cell.into(), Uses { count: 0, first_line }).0
        });
        self.spellings[index].count += 1;
        let code = u8::try_from(index).unwrap_or(LARGE);
        self.codes.push(code);
        if code == LARGE {
            self.large.push(index as u32);
        } else if let &[byte] = cell.as_bytes() {
            self.short[usize::from(byte)] = code;
        }
    }

    /// Whether it can be neither a category nor a word, so that its later cells are not kept.
    pub fn is_overrun(&self) -> bool {
        self.texts > 2 * MAX_VALUES
    }

    /// Each spelling, in the order of its first use.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, Uses)> + Clone {
        self.spellings.iter().map(|(spelling, &uses)| (&**spelling, uses))
    }

    /// The cells, from the first row.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let mut large = self.large.iter();
        self.codes.iter().filter_map(move |&code| {
            let index = if code == LARGE { *large.next()? as usize } else { code.into() };
            self.spellings.get_index(index).map(|(spelling, _)| &**spelling)
        })
    }
}
