//! A prime modulus, with the constants that stand in for division by it.

use super::Error;

/// A prime below 2³¹. As a [`Field`](super::Field), it is Z_p chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Prime {
    modulus: u32,
    /// How many products of scalars can be added to a scalar within 32 bits.
    headroom: u32,
    /// ⌊2⁶⁴ / modulus⌋.
    reciprocal: u64,
}

impl Prime {
    /// The prime of GF(2).
    pub const TWO: Self = Self::unchecked(2);

    /// Checks that `modulus` is a prime below 2³¹.
    pub const fn new(modulus: u32) -> Result<Self, Error> {
        if modulus < 2 || modulus >= 1 << 31 {
            return Err(Error::NotAPrime(modulus));
        }
        let ring = Self::unchecked(modulus);
        // No composite number below 2³² passes Miller and Rabin's test to these three bases.
        if ring.passes(2) && ring.passes(7) && ring.passes(61) {
            Ok(ring)
        } else {
            Err(Error::NotAPrime(modulus))
        }
    }

    /// The prime itself.
    #[inline(always)]
    pub const fn get(self) -> u32 {
        self.modulus
    }

    /// Whether a scalar and `products` products of scalars always sum to less than 2³².
    #[inline(always)]
    pub const fn has_headroom(self, products: usize) -> bool {
        products as u64 <= self.headroom as u64
    }

    const fn unchecked(modulus: u32) -> Self {
        let largest = modulus.wrapping_sub(1) as u64;
        let headroom = quotient((u32::MAX as u64) - largest, 0, largest.wrapping_mul(largest));
        Self { modulus, headroom: headroom as u32, reciprocal: quotient(0, 1, modulus as u64) }
    }

    const fn passes(self, base: u32) -> bool {
        let (base, minus_one) = (self.reduce(base), self.modulus.wrapping_sub(1));
        let mut twos = minus_one.trailing_zeros();
        let mut power = self.pow(base, minus_one.wrapping_shr(twos));
        if base == 0 || power == 1 {
            return true;
        }
        while twos > 0 {
            if power == minus_one {
                return true;
            }
            power = self.mul(power, power);
            twos -= 1;
        }
        false
    }

    /// Brings a number below twice the prime below the prime.
    #[inline(always)]
    pub(super) const fn fold(self, value: u32) -> u32 {
        let less = value.wrapping_sub(self.modulus);
        if less < value { less } else { value }
    }

    /// Barrett's reduction: the estimated quotient is at most one too small.
    #[inline(always)]
    pub(super) const fn reduce(self, value: u32) -> u32 {
        let quotient = high_product(value, (self.reciprocal >> 32) as u32);
        self.fold(value.wrapping_sub(quotient.wrapping_mul(self.modulus)))
    }

    #[inline(always)]
    pub(super) const fn reduce_wide(self, value: u64) -> u32 {
        let radix = self.reduce(self.modulus.wrapping_neg());
        let high = self.mul_wide(radix, self.reduce((value >> 32) as u32));
        self.fold(high.wrapping_add(self.reduce(value as u32)))
    }

    #[inline(always)]
    pub(super) const fn mul(self, a: u32, b: u32) -> u32 {
        if self.has_headroom(1) { self.reduce(a.wrapping_mul(b)) } else { self.mul_wide(a, b) }
    }

    /// Shoup's product. `scaled` is short of 2³² × `factor` / p by less than 1.5, and `value` is
    /// below 2³¹, so the quotient is at most one too small. A loop over values computes it once.
    #[inline(always)]
    pub(super) const fn mul_wide(self, factor: u32, value: u32) -> u32 {
        let scaled = (self.reciprocal.wrapping_mul(factor as u64) >> 32) as u32;
        let multiple = high_product(value, scaled).wrapping_mul(self.modulus);
        self.fold(factor.wrapping_mul(value).wrapping_sub(multiple))
    }

    #[inline]
    pub(super) const fn pow(self, mut base: u32, mut exponent: u32) -> u32 {
        let mut power = 1;
        while exponent != 0 {
            if exponent & 1 == 1 {
                power = self.mul(power, base);
            }
            base = self.mul(base, base);
            exponent >>= 1;
        }
        power
    }
}

#[inline(always)]
const fn high_product(a: u32, b: u32) -> u32 {
    ((a as u64).wrapping_mul(b as u64) >> 32) as u32
}

/// ⌊(2⁶⁴ × `high` + `low`) / `divisor`⌋ for `high` < `divisor` < 2⁶³, a bit at a time, so that
/// firmware links no routine for long division.
const fn quotient(mut low: u64, mut high: u64, divisor: u64) -> u64 {
    let mut bits = u64::BITS;
    while bits > 0 {
        (high, low) = (high << 1 | low >> 63, low << 1);
        if high >= divisor {
            (high, low) = (high - divisor, low | 1);
        }
        bits -= 1;
    }
    low
}
