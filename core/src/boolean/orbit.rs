//! Every set of 1, 2 or 3 bits of a word, up to rotation.
//!
//! An orbit is a set of bits with all its rotations. Rotating the word by each of the orbit's
//! offsets lines up one set in every lane, so that one instruction treats a whole orbit.

use super::StatusWord;

/// The number of words that hold a bit for each pattern of `width` literals.
pub(super) const fn table_length(bits: u32, width: usize) -> usize {
    let orbits = match width {
        1 => 1,
        2 => bits / 2,
        _ => (bits - 1) * (bits - 2) / 6,
    };
    (orbits as usize) << width
}

/// The bits `lane + offset`, modulo the word's length, for every lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Orbit {
    /// The first is 0. Those past the width mean nothing.
    pub offsets: [u32; 3],
}

impl Orbit {
    pub(super) const FIRST: Self = Self { offsets: [0, 1, 2] };

    /// The orbit after this one. The table's length says which is the last.
    #[inline]
    pub(super) fn next(self, bits: u32, width: usize) -> Self {
        // Offsets stay below `bits`, so nothing wraps.
        let [_, second, third] = self.offsets;
        // Three bits leave three gaps around the word. Of their rotations, take the one whose first
        // gap is at most the second and below the third. No power of two has three equal gaps.
        let offsets = if width == 3 && second.wrapping_add(third).wrapping_add(1) < bits {
            [0, second, third.wrapping_add(1)]
        } else {
            let second = second.wrapping_add(1);
            [0, second, second << 1]
        };
        Self { offsets }
    }

    /// Whether the set at `lane`, cut down to the offsets in the mask `kept`, is to be listed here.
    /// Smaller sets lie in many orbits, and this is true in exactly one place.
    pub(super) fn owns(self, lane: u32, kept: u8, bits: u32, width: usize) -> bool {
        let [_, second, third] = self.offsets;
        let owns_pair = |gap: u32| gap < bits / 2 || gap == bits / 2 && lane < gap;
        match kept {
            0b001 => self == Self::FIRST,
            0b011 => (width == 2 || self == Self::FIRST) && owns_pair(second),
            0b101 => second == 1 && owns_pair(third),
            _ => kept == 0b111,
        }
    }
}

/// A word, rotated by each offset of an orbit: in every lane, one pattern of values. Offsets past the
/// width read as 0.
///
/// The methods spell out all eight patterns, since a build for size unrolls no loop. Those that a
/// narrower table lacks fold away.
#[derive(Clone, Copy)]
pub(super) struct Lanes<W>([W; 3]);

impl<W: StatusWord> Lanes<W> {
    #[inline(always)]
    pub(super) fn of(word: W, orbit: Orbit, width: usize) -> Self {
        let [_, second, third] = orbit.offsets;
        let second = if width > 1 { word.rotated(second) } else { W::ZERO };
        let third = if width > 2 { word.rotated(third) } else { W::ZERO };
        Self([word, second, third])
    }

    /// The lanes whose pattern is not among those that the orbit has `seen`.
    #[inline(always)]
    pub(super) fn unseen(self, seen: &[W]) -> W {
        let Self([first, second, third]) = self;
        let pair = |low: usize| match seen.get(low..) {
            Some(&[zero, one, ..]) => select(first, zero, one),
            _ => W::ZERO,
        };
        !select(third, select(second, pair(0), pair(2)), select(second, pair(4), pair(6)))
    }

    /// Adds the pattern of each lane to those that the orbit has `seen`.
    #[inline(always)]
    pub(super) fn mark(self, seen: &mut [W]) {
        let Self([first, second, third]) = self;
        let mut pair = |low: usize, lanes: W| {
            if let Some([zero, one, ..]) = seen.get_mut(low..) {
                (*zero, *one) = (*zero | lanes & !first, *one | lanes & first);
            }
        };
        pair(0, !second & !third);
        pair(2, second & !third);
        pair(4, !second & third);
        pair(6, second & third);
    }
}

/// In each lane, the bit of `zero` or of `one`, as `choice` says.
#[inline(always)]
fn select<W: StatusWord>(choice: W, zero: W, one: W) -> W {
    zero & !choice | one & choice
}
