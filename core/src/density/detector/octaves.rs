//! Logarithms in fixed point. They turn the detector's ratios, powers and roots into additions,
//! since a Cortex-M0 can neither divide nor multiply into 64 bits.

use core::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

/// A logarithm to base 2 in steps of 1/256, linear between powers of two (Mitchell's
/// approximation). It is monotone, and at most 0.09 too low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Octaves(pub i32);

impl Octaves {
    /// The logarithm of 2 to this power.
    pub const fn whole(octaves: i32) -> Self {
        Self(octaves << 8)
    }

    /// The logarithm of `number`; zero counts as one.
    #[inline(never)]
    pub fn of(number: u32) -> Self {
        let number = number.max(1);
        let zeros = number.leading_zeros();
        let fraction = (number << zeros >> 23) & 0xFF;
        Self(((31 - zeros) << 8 | fraction).cast_signed())
    }

    /// The number with this logarithm, rounded down; it saturates.
    #[inline(never)]
    pub fn power(self) -> u32 {
        let mantissa = (self.0.cast_unsigned() << 23) | 1 << 31;
        match self.0 >> 8 {
            ..0 => 0,
            whole @ 0..32 => mantissa >> (31 - whole),
            _ => u32::MAX,
        }
    }

    /// This share of a width, rounded down.
    #[inline(never)]
    pub fn of_width(self, width: u32) -> u32 {
        if width == 0 { 0 } else { (self + Self::of(width)).power() }
    }

    /// The logarithm of the number raised to `sixteenths / 16`: `times(8)` is a square root.
    pub const fn times(self, sixteenths: i32) -> Self {
        Self(self.0.wrapping_mul(sixteenths) >> 4)
    }
}

impl Add for Octaves {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Octaves {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithm_and_power_stay_within_their_bounds() {
        for number in (1..5000).chain((0..4000).map(|step| u32::MAX - step * 1_000_003)) {
            let error = f64::from(number).log2() - f64::from(Octaves::of(number).0) / 256.0;
            assert!((0.0..0.092).contains(&error), "{number}");
            let back = Octaves::of(number).power();
            assert!(back <= number && number - back <= number / 256, "{number}");
        }
        assert_eq!(Octaves::of(0), Octaves::whole(0));
        assert_eq!((Octaves(-1).power(), Octaves::whole(32).power()), (0, u32::MAX));
    }
}
