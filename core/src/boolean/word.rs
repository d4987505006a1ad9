//! The integer types that a status word can have, and the table that each needs.

use core::fmt::Debug;
use core::ops::{BitAnd, BitOr, Not};

use super::orbit::table_length;

/// `u8`, `u16`, `u32` or `u64`.
pub trait StatusWord:
    Copy + Debug + Eq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// The number of its bits, a power of two.
    const BITS: u32;
    /// No bit is set.
    const ZERO: Self;

    /// The word with bit `by` moved to bit 0.
    fn rotated(self, by: u32) -> Self;

    /// The lowest bit that is set.
    fn lowest(self) -> u32;

    /// Whether bit `bit` is set.
    fn has(self, bit: u32) -> bool;
}

/// A status word for which there is a learner of clauses of up to `WIDTH` literals: 1, 2 or 3.
pub trait Width<const WIDTH: usize>: StatusWord {
    /// An array with a bit for every pattern of `WIDTH` literals.
    type Table: AsRef<[Self]> + AsMut<[Self]> + Clone + Debug;
    /// The table in which no bit is set.
    const EMPTY: Self::Table;
}

macro_rules! status_word {
    ($($word:ty),*) => {$(
        impl StatusWord for $word {
            const BITS: u32 = <$word>::BITS;
            const ZERO: Self = 0;

            #[inline]
            fn rotated(self, by: u32) -> Self {
                self.rotate_right(by)
            }

            #[inline]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline]
            fn has(self, bit: u32) -> bool {
                self.wrapping_shr(bit) & 1 == 1
            }
        }
        status_word!($word: 1, 2, 3);
    )*};
    ($word:ty: $($width:literal),*) => {$(
        impl Width<$width> for $word {
            type Table = [Self; table_length(<$word>::BITS, $width)];
            const EMPTY: [Self; table_length(<$word>::BITS, $width)] = [0; _];
        }
    )*};
}

status_word!(u8, u16, u32, u64);
