//! The first rows, which settle nearly every pattern, laid out to stay in the cache.

use learnlet_core::bits::{self, WORD_BITS};
use multiversion::multiversion;

use super::Domain;
use super::columns::Columns;
use super::domain::Missing;
use crate::bits::BitSet;

pub(super) const HEAD_WORDS: usize = 64;
/// The part of the head that is tried first: a cache line.
const GLANCE_WORDS: usize = 16;
/// The number of literals that are glanced at together.
const LANES: usize = 16;

/// A set of the head's rows.
pub(super) type HeadRows = [u32; HEAD_WORDS];

/// For each word of the glance, that word of neighbouring literals.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Tile([[u32; LANES]; GLANCE_WORDS]);

pub(super) struct Head {
    /// The literals that patterns are made of.
    pub literals: BitSet,
    /// For each literal, its rows.
    pub columns: Vec<HeadRows>,
    /// For each row, its literals.
    pub rows: Vec<u32>,
    tiles: Vec<Tile>,
    /// For each literal, the first of the next variable.
    successors: Vec<usize>,
}

impl Head {
    pub(super) fn new(domain: &Domain, all: &Columns, missing: Missing) -> Self {
        let count = 2 * domain.row_bits();
        let mut literals = BitSet::with_room(count);
        let stride = literals.words().len();
        let mut columns = vec![[0; HEAD_WORDS]; count];
        let mut rows = vec![0; stride * WORD_BITS * all.all().words().len().min(HEAD_WORDS)];
        let (mut tiles, mut successors) =
            (vec![Tile::default(); count.div_ceil(LANES)], vec![0; count]);
        for literal in (0..domain.variables().len()).flat_map(|v| domain.literals(v, missing)) {
            let index = literal.index();
            literals.insert(index);
            successors[index] = 2 * domain.variables()[domain.owner(literal)].1.end;
            bits::copy(&mut columns[index], all.with(literal).words());
            for (lanes, &word) in tiles[index / LANES].0.iter_mut().zip(&columns[index]) {
                lanes[index % LANES] = word;
            }
            for row in bits::ones(&columns[index]) {
                bits::set(bits::row_mut(&mut rows, stride, row), index);
            }
        }
        Self { literals, columns, rows, tiles, successors }
    }

    /// True only if 1 or 2 `witnesses` among `rows` have the literal.
    #[inline(always)]
    pub(super) fn shows(&self, rows: &HeadRows, literal: usize, witnesses: usize) -> bool {
        let column = &self.columns[literal];
        let common = |words| (0..words).fold(0, |common, word| common | rows[word] & column[word]);
        suffice(common(GLANCE_WORDS), witnesses) || suffice(common(HEAD_WORDS), witnesses)
    }

    /// Adds to `doubtful` each literal of `open` that `rows` may fail to show with a later one.
    pub(super) fn doubtful(
        &self,
        open: &[u32],
        rows: &HeadRows,
        witnesses: usize,
        doubtful: &mut [u32],
    ) {
        sift(self, open, rows, witnesses, doubtful);
    }
}

#[multiversion(targets = "simd")]
fn sift(head: &Head, open: &[u32], rows: &HeadRows, witnesses: usize, doubtful: &mut [u32]) {
    'literals: for first in bits::ones(open) {
        let (column, successor) = (&head.columns[first], head.successors[first]);
        let glance: [u32; GLANCE_WORDS] = std::array::from_fn(|word| rows[word] & column[word]);
        for (tile, Tile(words)) in head.tiles.iter().enumerate().skip(successor / LANES) {
            let mut lacking = 0;
            for lane in 0..LANES {
                let mut common = 0;
                for (rows, lanes) in glance.iter().zip(words) {
                    common |= rows & lanes[lane];
                }
                lacking |= u32::from(!suffice(common, witnesses)) << lane;
            }
            let base = tile * LANES;
            let later = open[base / WORD_BITS] >> (base % WORD_BITS)
                & u32::MAX << successor.saturating_sub(base);
            lacking &= later;
            if lacking != 0 {
                let rows = std::array::from_fn(|word| rows[word] & column[word]);
                if bits::ones(&[lacking]).any(|lane| !head.shows(&rows, base + lane, witnesses)) {
                    bits::set(doubtful, first);
                    continue 'literals;
                }
            }
        }
    }
}

/// Whether the union of some words of rows has 1 or 2 `witnesses`. Two in the same place of their
/// words count as one, which spares a population count.
#[inline(always)]
fn suffice(union: u32, witnesses: usize) -> bool {
    union & union.wrapping_sub(witnesses as u32 - 1) != 0
}
