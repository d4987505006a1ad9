//! Learning clauses from status words, in fixed memory (Valiant 1984; Lutter 2019, Fact 3.4).

use core::iter;

use super::orbit::{Lanes, Orbit};
use super::{Clause, Header, Literal, StatusWord, Width};
use crate::model::{self, Error, HEADER_WORDS, Kind};

/// A clause that a [`ClauseLearner`] holds.
pub type LearnedClause = Clause<[Literal; 3]>;

/// Keeps every clause of up to `WIDTH` literals that all the words so far have satisfied.
///
/// If the healthy words are a DNF of `WIDTH` terms, or a CNF of that width, it never accepts any
/// other word, however few it has learned. Its table has one bit for each pattern of literals, so it
/// cannot fill up: for `u32` it takes 8, 256 or 4,960 bytes.
#[derive(Clone, Debug)]
pub struct ClauseLearner<W: Width<WIDTH>, const WIDTH: usize> {
    learned: u32,
    streak: u32,
    /// For each orbit, and each way to give its bits values, the lanes in which a word has done so.
    seen: W::Table,
}

impl<W: Width<WIDTH>, const WIDTH: usize> ClauseLearner<W, WIDTH> {
    /// The number of ways to give `WIDTH` bits values. Bit i of a pattern is the value at offset i.
    const PATTERNS: usize = 1 << WIDTH;

    /// A learner that accepts nothing yet. It is all zeros, so as a `static` it costs no flash.
    pub const fn new() -> Self {
        Self { learned: 0, streak: 0, seen: W::EMPTY }
    }

    /// Learns a healthy word, and says whether it had to drop a clause for it.
    pub fn learn(&mut self, word: W) -> bool {
        let mut is_new = false;
        let mut orbit = Orbit::FIRST;
        for seen in self.seen.as_mut().chunks_exact_mut(Self::PATTERNS) {
            let lanes = Lanes::of(word, orbit, WIDTH);
            if lanes.unseen(seen) != W::ZERO {
                lanes.mark(seen);
                is_new = true;
            }
            orbit = orbit.next(W::BITS, WIDTH);
        }
        self.learned = self.learned.saturating_add(1);
        self.streak = if is_new { 0 } else { self.streak.saturating_add(1) };
        is_new
    }

    /// Judges a word. A rejection names a clause that it breaks, with no literal to spare.
    pub fn check(&self, word: W) -> Result<(), LearnedClause> {
        for (orbit, seen) in self.orbits() {
            let unseen = Lanes::of(word, orbit, WIDTH).unseen(seen);
            if unseen != W::ZERO {
                return Err(Self::explain(word, Place { orbit, seen, lane: unseen.lowest() }));
            }
        }
        Ok(())
    }

    /// The number of words that it has learned. It saturates.
    pub fn learned(&self) -> u32 {
        self.learned
    }

    /// The number of words since the last that taught it anything: the sign that it may stop.
    pub fn streak(&self) -> u32 {
        self.streak
    }

    /// The clauses that have no literal to spare, each once. Together they are all that it knows.
    pub fn clauses(&self) -> impl Iterator<Item = LearnedClause> {
        let places = self
            .orbits()
            .flat_map(|(orbit, seen)| (0..W::BITS).map(move |lane| Place { orbit, seen, lane }));
        places.flat_map(|place| {
            let owned = (1..Self::PATTERNS as u8)
                .filter(move |&kept| place.orbit.owns(place.lane, kept, W::BITS, WIDTH));
            owned.flat_map(move |kept| {
                (0..=kept)
                    .filter(move |&pattern| pattern & !kept == 0 && place.is_minimal(pattern, kept))
                    .map(move |pattern| place.clause(pattern, kept))
            })
        })
    }

    /// Writes its clauses to the start of `buffer`, as a model that [`Rules`](super::Rules) and a
    /// host can open. Returns the part that the model fills.
    pub fn write_model<'b>(&self, buffer: &'b mut [u32]) -> Result<&'b [u32], Error> {
        let body = buffer.get_mut(HEADER_WORDS..).unwrap_or_default();
        let (header, rest) = body.split_first_chunk_mut().ok_or(Error::NoRoom)?;
        let mut slots = bytemuck::must_cast_slice_mut::<u32, Literal>(rest).iter_mut();
        // There are under 2^19 patterns, so no count wraps.
        let mut rules = 0u32;
        for Clause(literals) in self.clauses() {
            for &literal in literals.iter().take(WIDTH) {
                *slots.next().ok_or(Error::NoRoom)? = literal;
            }
            rules = rules.wrapping_add(1);
        }
        let literals = (rules as usize).wrapping_mul(WIDTH);
        slots.take(literals % 2).for_each(|padding| *padding = Literal::from_index(0));
        *header = Header { bits: W::BITS, categories: 0, rules, width: WIDTH as u32 }.to_words();
        model::seal(buffer, Kind::Rules, literals.div_ceil(2).wrapping_add(Header::WORDS), 0)
    }

    #[inline]
    fn orbits(&self) -> impl Iterator<Item = (Orbit, &[W])> {
        iter::successors(Some(Orbit::FIRST), |orbit| Some(orbit.next(W::BITS, WIDTH)))
            .zip(self.seen.as_ref().chunks_exact(Self::PATTERNS))
    }

    #[inline(never)]
    fn explain(word: W, place: Place<'_, W>) -> LearnedClause {
        let values = place.bits().into_iter().rev().map(|bit| word.has(bit));
        let pattern = values.fold(0, |pattern, value| pattern << 1 | u8::from(value));
        // A part of a set is a smaller number, so the first set that is unseen is minimal.
        let all = (Self::PATTERNS - 1) as u8;
        let kept = (1..all).find(|&kept| place.is_unseen(pattern, kept)).unwrap_or(all);
        place.clause(pattern, kept)
    }
}

impl<W: Width<WIDTH>, const WIDTH: usize> Default for ClauseLearner<W, WIDTH> {
    fn default() -> Self {
        Self::new()
    }
}

/// One set of bits in the table. A mask `kept` names some of its offsets.
#[derive(Clone, Copy)]
struct Place<'a, W> {
    orbit: Orbit,
    seen: &'a [W],
    lane: u32,
}

impl<W: StatusWord> Place<'_, W> {
    fn bits(self) -> [u32; 3] {
        let [_, second, third] = self.orbit.offsets;
        let bit = |offset| self.lane.wrapping_add(offset) % W::BITS;
        [bit(0), bit(second), bit(third)]
    }

    /// Whether no word has agreed with `pattern` on the offsets `kept`.
    fn is_unseen(self, pattern: u8, kept: u8) -> bool {
        let mut patterns = (0..8).zip(self.seen);
        !patterns.any(|(other, &lanes)| (other ^ pattern) & kept == 0 && lanes.has(self.lane))
    }

    /// Whether it is unseen, but seen without any one of its literals.
    fn is_minimal(self, pattern: u8, kept: u8) -> bool {
        let mut parts = [kept & !1, kept & !2, kept & !4].into_iter();
        self.is_unseen(pattern, kept)
            && parts.all(|part| part == kept || part == 0 || !self.is_unseen(pattern, part))
    }

    /// The clause that forbids `pattern` on the offsets `kept`, with its literals in order.
    fn clause(self, pattern: u8, kept: u8) -> LearnedClause {
        let literals = [1, 2, 4].into_iter().zip(self.bits()).filter(|(mask, _)| kept & mask != 0);
        let literals = literals.map(|(mask, bit)| Literal::new(bit as usize, pattern & mask == 0));
        let after = |last: Literal| literals.clone().filter(|&next| next > last).min();
        let first = literals.clone().min().unwrap_or(Literal::from_index(0));
        let second = after(first).unwrap_or(first);
        Clause([first, second, after(second).unwrap_or(second)])
    }
}
