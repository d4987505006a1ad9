//! The unit that the views work in.

use crate::density::Interval;
use crate::detector::log2::Log2;

/// Fine values stay within ±2^29, so that a difference of two, plus a remainder, fits in 32 bits.
const LIMIT: i32 = 1 << 29;

/// The unit of most views: a mean of small counts needs fractions, and the largest readings need
/// room for their differences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct FineUnit {
    /// The reading at which the means and the levels are zero.
    pub origin: i32,
    /// A step of one in the readings is 2 to this power in fine units, from -6 to 8.
    pub gain_log2: i8,
}

impl FineUnit {
    /// The gains that there are.
    pub(in crate::detector) const GAINS: core::ops::RangeInclusive<i8> = -6..=8;

    /// The unit for readings in this range. It makes the range 2^14 wide if it can, and drops bits
    /// only of a range that is over 2^26.
    pub(in crate::detector) fn suiting(readings: Interval) -> Self {
        let width = Log2::of(readings.width()).floor();
        Self {
            origin: readings.middle(),
            gain_log2: (14 - width).clamp(0, 8).min(25 - width) as i8,
        }
    }

    /// Whether readings in this range are short of room, where another unit would leave more.
    /// A change of unit voids what the views have learned, so after training it is a last resort.
    pub(in crate::detector) fn is_outgrown_by(self, readings: Interval, is_training: bool) -> bool {
        let width = Log2::of(readings.width()).floor() + i32::from(self.gain_log2);
        width >= if is_training { 22 } else { 28 }
            && Self::suiting(readings).gain_log2 < self.gain_log2
    }

    /// A reading in this unit. It saturates.
    #[inline]
    pub(in crate::detector) fn fine(self, reading: i32) -> i32 {
        let gain = self.gain_log2.unsigned_abs().into();
        if self.gain_log2 < 0 {
            let offset = reading.wrapping_shr(gain).wrapping_sub(self.origin.wrapping_shr(gain));
            return offset.clamp(-LIMIT, LIMIT);
        }
        let limit = LIMIT.wrapping_shr(gain);
        reading.saturating_sub(self.origin).max(-limit).min(limit).wrapping_shl(gain)
    }

    /// Both ends of an interval of readings in this unit.
    #[inline(never)]
    pub(in crate::detector) fn fine_interval(self, readings: Interval) -> Interval {
        Interval { low: self.fine(readings.low), high: self.fine(readings.high) }
    }

    /// The readings in an interval of fine values.
    #[inline(never)]
    pub(in crate::detector) fn readings(self, fine: Interval) -> Interval {
        let gain = self.gain_log2.unsigned_abs().into();
        let reading = |fine: i32, round_up: i32| {
            if self.gain_log2 >= 0 {
                return self
                    .origin
                    .saturating_add(fine.saturating_add(round_up).wrapping_shr(gain));
            }
            let (coarse, limit) =
                (fine.saturating_add(self.origin.wrapping_shr(gain)), i32::MAX.wrapping_shr(gain));
            coarse.max(-limit).min(limit).wrapping_shl(gain)
        };
        Interval {
            low: reading(fine.low, 1i32.wrapping_shl(gain).wrapping_sub(1)),
            high: reading(fine.high, 0),
        }
    }
}
