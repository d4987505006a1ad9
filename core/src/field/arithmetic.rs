//! Scalars and vectors of a field.

use core::iter;

use super::{MatrixView, Prime, kernel};
use crate::bits;

/// Z_p for a prime that is fixed at compile time, which leaves only its own code in the firmware.
///
/// Any other number fails to compile:
///
/// ```compile_fail
/// use learnlet_core::field::{Field, Zp};
/// Zp::<9>.add(1, 2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Zp<const P: u32>;

/// The field of two elements, whose vectors are packed bits.
pub type Gf2 = Zp<2>;

impl<const P: u32> Field for Zp<P> {
    #[inline(always)]
    fn prime(self) -> Prime {
        const {
            match Prime::new(P) {
                Ok(prime) => prime,
                Err(_) => panic!("the modulus is not a prime below 2^31"),
            }
        }
    }
}

impl Field for Prime {
    #[inline(always)]
    fn prime(self) -> Prime {
        self
    }
}

/// The integers modulo a prime.
///
/// Scalars must be below the prime, or results are meaningless. Nothing panics: a vector reads as
/// zero past its end, and is not written there. A host overrides the four methods that call a
/// [`kernel`], to compile them for its widest registers.
pub trait Field: Copy {
    /// The number of elements.
    fn prime(self) -> Prime;

    /// The scalar that a number is congruent to.
    #[inline(always)]
    fn reduce(self, value: u32) -> u32 {
        if self.is_binary() { value & 1 } else { self.prime().reduce(value) }
    }

    /// `a + b`.
    #[inline(always)]
    fn add(self, a: u32, b: u32) -> u32 {
        self.prime().fold(a.wrapping_add(b))
    }

    /// `a − b`.
    #[inline(always)]
    fn sub(self, a: u32, b: u32) -> u32 {
        self.add(a, self.prime().get().wrapping_sub(b))
    }

    /// `−a`.
    #[inline(always)]
    fn neg(self, a: u32) -> u32 {
        self.sub(0, a)
    }

    /// `a × b`.
    #[inline(always)]
    fn mul(self, a: u32, b: u32) -> u32 {
        if self.is_binary() { a & b } else { self.prime().mul(a, b) }
    }

    /// `base` to the power of `exponent`.
    #[inline]
    fn pow(self, base: u32, exponent: u32) -> u32 {
        self.prime().pow(base, exponent)
    }

    /// `1 / a`, by Fermat's little theorem; 0 for 0.
    #[inline]
    fn inverse(self, a: u32) -> u32 {
        if a <= 1 || self.is_binary() { a } else { self.pow(a, self.prime().get().wrapping_sub(2)) }
    }

    /// Whether this is GF(2).
    #[inline(always)]
    fn is_binary(self) -> bool {
        self.prime().get() == 2
    }

    /// The number of words in a vector of `length` scalars.
    #[inline(always)]
    fn words(self, length: usize) -> usize {
        if self.is_binary() { bits::words_for(length) } else { length }
    }

    /// One scalar of a vector.
    #[inline(always)]
    fn entry(self, vector: &[u32], index: usize) -> u32 {
        if self.is_binary() {
            bits::get(vector, index).into()
        } else {
            vector.get(index).copied().unwrap_or(0)
        }
    }

    /// Replaces one scalar of a vector.
    #[inline(always)]
    fn set_entry(self, vector: &mut [u32], index: usize, value: u32) {
        if self.is_binary() {
            bits::assign(vector, index, value != 0);
        } else if let Some(word) = vector.get_mut(index) {
            *word = value;
        }
    }

    /// The places and values of the scalars that are not zero, in order.
    #[inline(always)]
    fn support(self, vector: &[u32]) -> impl Iterator<Item = (usize, u32)> {
        let (mut words, mut place, mut rest) = ((0..usize::MAX).zip(vector), 0, 0_u32);
        iter::from_fn(move || {
            if rest == 0 {
                (place, rest) = words.find(|word| *word.1 != 0).map(|(at, &word)| (at, word))?;
            }
            if !self.is_binary() {
                return Some((place, core::mem::take(&mut rest)));
            }
            let bit = rest.trailing_zeros() as usize;
            rest &= rest.wrapping_sub(1);
            Some((place << 5 | bit, 1))
        })
    }

    /// Multiplies a vector by a scalar.
    #[inline]
    fn scale(self, vector: &mut [u32], factor: u32) {
        if factor != 1 {
            vector.iter_mut().for_each(|word| *word = self.mul(factor, *word));
        }
    }

    /// Writes the Kronecker product `a ⊗ b` to `product`, where `b` has `b_length` scalars.
    fn kronecker(self, a: &[u32], b: &[u32], b_length: usize, product: &mut [u32]) {
        product.fill(0);
        for (i, x) in self.support(a) {
            for (j, y) in self.support(b) {
                self.set_entry(product, i.wrapping_mul(b_length).wrapping_add(j), self.mul(x, y));
            }
        }
    }

    /// The scalar product.
    fn dot(self, a: &[u32], b: &[u32]) -> u32 {
        kernel::dot(self, a, b)
    }

    /// Adds `factor × vector` to `sum`.
    fn add_scaled(self, sum: &mut [u32], factor: u32, vector: &[u32]) {
        kernel::add_scaled(self, sum, factor, vector);
    }

    /// Writes the row vector `vector × matrix` to the start of `product`.
    fn transform(self, vector: &[u32], matrix: MatrixView, product: &mut [u32]) {
        kernel::transform::<1>(self, vector, matrix, product);
    }

    /// Subtracts from `vector` the multiple of each row of `basis` that clears the row's pivot, and
    /// writes the multiples to `coordinates`. A row is 1 at its pivot, and 0 before it and at the
    /// pivots of the rows above.
    fn eliminate(
        self,
        vector: &mut [u32],
        basis: MatrixView,
        pivots: &[u32],
        coordinates: &mut [u32],
    ) {
        kernel::eliminate(self, vector, basis, pivots, coordinates);
    }
}
