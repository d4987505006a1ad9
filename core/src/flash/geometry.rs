//! The sizes in which a flash works, and how much of it a model needs.

use core::num::NonZeroU32;

use super::record::{HEADER_BYTES, VERSION_1_BYTES, VERSION_1_WORDS};

pub(super) const LONGEST_WRITE: usize = 256;
pub(super) const LONGEST_READ: usize = 64;
const SHORTEST_PAGE: usize = 128;

/// The sizes in which a flash is erased, written and read.
///
/// ```
/// use learnlet_core::flash::Geometry;
///
/// // A model of 800 words, saved hourly for ten years, on pages that bear 10,000 erasures.
/// let flash = Geometry::new(2048, 8, 1).unwrap();
/// assert_eq!(flash.range_for_life(800, 10 * 8766, 10_000), 18 * 2048);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub(super) page: NonZeroU32,
    /// Records start at multiples of this, so that no word of flash is written twice.
    pub(super) unit: NonZeroU32,
    pub(super) read: NonZeroU32,
}

impl Geometry {
    /// From the bytes of a page, and of the shortest write and read. A page has at least 128, a
    /// write at most 256 and a read at most 64, and of any two the smaller divides the larger.
    pub const fn new(page: usize, write: usize, read: usize) -> Option<Self> {
        let unit = if write > read { write } else { read };
        let is_in_range = SHORTEST_PAGE <= page
            && page <= u32::MAX as usize / 2
            && write <= LONGEST_WRITE
            && read <= LONGEST_READ;
        let divides =
            page.is_multiple_of(unit) && unit.is_multiple_of(write) && unit.is_multiple_of(read);
        match (NonZeroU32::new(page as _), NonZeroU32::new(unit as _), NonZeroU32::new(read as _)) {
            (Some(page), Some(unit), Some(read)) if is_in_range && divides => {
                Some(Self { page, unit, read })
            }
            _ => None,
        }
    }

    /// The length of the shortest range, in bytes, in which a model of this many words can be saved
    /// `saves` times, if a page bears `endurance` erasures. It is never less than two copies need.
    pub const fn range_for_life(self, words: usize, saves: u32, endurance: u32) -> usize {
        if words > u32::MAX as usize / 8 || endurance == 0 {
            return usize::MAX;
        }
        let (pages, bytes) = (self.pages_for(words as u32), self.copy_bytes(words as u32));
        let openings = match self.page.get().checked_div(bytes) {
            Some(copies_a_page @ 1..) if pages == 1 => saves.div_ceil(copies_a_page),
            _ => saves,
        };
        let lasting = (openings as u64 * pages as u64).div_ceil(endurance as u64);
        let pages = if lasting > 2 * pages as u64 { lasting } else { 2 * pages as u64 };
        if pages > usize::MAX as u64 {
            return usize::MAX;
        }
        (pages as usize).saturating_mul(self.page.get() as usize)
    }

    /// The length of a range, in bytes, that can keep models of this many words, however it wears.
    ///
    /// It is never less than what release 0.1.0 gave, so that a range that was sized by this still
    /// takes in all that was saved then.
    pub const fn range_for(self, words: usize) -> usize {
        let (least, page) = (self.range_for_life(words, 0, 1), self.page.get() as usize);
        // Each record had a header of 8 bytes and a key of 4, and each page a mark at either end.
        let item = (self.padded(8) + self.padded(4 + VERSION_1_BYTES)) as usize;
        let items = 2 * words.div_ceil(VERSION_1_WORDS as usize) + 1;
        let released = match page.saturating_sub(2 * self.unit.get() as usize).checked_div(item) {
            Some(items_a_page @ 1..) if self.unit.get() <= 32 => {
                (items.div_ceil(items_a_page) + 1).saturating_mul(page)
            }
            _ => 0,
        };
        if released > least { released } else { least }
    }

    pub(super) const fn padded(self, bytes: u32) -> u32 {
        bytes.next_multiple_of(self.unit.get())
    }

    /// The most words in a record.
    pub(super) const fn record_words(self) -> u32 {
        match self.page.get().saturating_sub(HEADER_BYTES) / 4 {
            0 => 1,
            words @ ..=0xFFFF => words,
            _ => 0xFFFF,
        }
    }

    /// The bytes that a record of this many words and a seal take.
    pub(super) const fn copy_bytes(self, words: u32) -> u32 {
        self.padded(HEADER_BYTES + 4 * words) + self.padded(HEADER_BYTES)
    }

    /// The pages that a copy takes if it starts on an empty one.
    pub(super) const fn pages_for(self, words: u32) -> u32 {
        let full = words.saturating_sub(1) / self.record_words();
        let rest = self.copy_bytes(words - full * self.record_words());
        full + if rest <= self.page.get() { 1 } else { 2 }
    }
}
