//! One bit with one value.

use core::fmt;
use core::ops::Not;

use crate::bits;

/// The length of the longest row that rules can speak of.
pub const MAX_BITS: usize = 1 << 15;

/// The claim that one bit of a row has one value. Literals sort by bit, then by value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Literal(u16);

impl Literal {
    /// `bit` is below [`MAX_BITS`].
    #[inline]
    pub const fn new(bit: usize, value: bool) -> Self {
        Self::from_index(bit << 1 | value as usize)
    }

    /// The inverse of [`index`](Self::index).
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    /// Twice the bit, plus the value: the stored form, and a key for tables of literals.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The bit that it speaks of.
    #[inline]
    pub const fn bit(self) -> usize {
        self.index() >> 1
    }

    /// The value that it claims.
    #[inline]
    pub const fn value(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether the claim is true of `row`.
    #[inline]
    pub fn holds(self, row: &[u32]) -> bool {
        bits::get(row, self.bit()) == self.value()
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bit {} = {}", self.bit(), u8::from(self.value()))
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Literal {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "bit {=u16} = {=u8}", self.0 >> 1, u8::from(self.value()));
    }
}
