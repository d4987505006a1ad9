//! How long each of an envelope's blocks is, and which of its samples go into its sums.

use crate::detector::log2::Log2;
use crate::detector::schedule::Dice;

/// A block is twice as long after this many blocks, which makes it an eighth of all before it.
const DOUBLING: u8 = 6;
/// The first block spans 2 to this power samples, and the longest 2 to that.
const SPAN_LOG2: [u8; 2] = [2, 19];
/// From this block on, all have the longest span.
const LONGEST: u8 = (SPAN_LOG2[1] - SPAN_LOG2[0]) * DOUBLING;
/// From these blocks on, one sample in four is drawn for the sums, and then one in sixteen.
/// That leaves 16 or more for each block.
const THINNED: [u8; 2] = [24, 36];

/// The number of samples that a block spans, drawn or not, is about 2 to this power.
#[inline(always)]
pub(super) const fn span_log2(block: u8) -> u32 {
    let block = if block < LONGEST { block } else { LONGEST };
    // This product divides by `DOUBLING`, which a Cortex-M0 cannot do.
    SPAN_LOG2[0] as u32 + ((block as u32 * (256 / DOUBLING as u32 + 1)) >> 8)
}

/// The number of samples that fill a block's sums is 2 to this power, from 2 to 15.
#[inline(always)]
pub(super) fn length_log2(block: u8) -> u32 {
    static LENGTHS: [u8; LONGEST as usize + 1] = {
        let (mut lengths, mut block) = ([0; _], 0);
        while block <= LONGEST {
            let thinnings = (block >= THINNED[0]) as u8 + (block >= THINNED[1]) as u8;
            lengths[block as usize] = span_log2(block) as u8 - 2 * thinnings;
            block += 1;
        }
        lengths
    };
    (LENGTHS[usize::from(block.min(LONGEST))] % 16).into()
}

/// About the number of blocks that hold this many samples.
pub(super) fn holding(samples: u32) -> u8 {
    (Log2::of(samples).floor() - 5).clamp(1, 18) as u8 * DOUBLING
}

/// This throw draws a sample for the sums of every block whose number is below the result.
#[inline(always)]
pub(in crate::detector) fn drawn_below(dice: Dice) -> u32 {
    match dice {
        _ if !dice.one_in_four() => THINNED[0].into(),
        _ if !dice.one_in_sixteen() => THINNED[1].into(),
        _ => 1 << u8::BITS,
    }
}
