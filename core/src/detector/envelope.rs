//! The level set of one view, with the evidence behind it.
//!
//! An envelope learns in blocks, each about an eighth as long as all before it. A sample only
//! updates the block's sums and extremes. When the block is full it is *committed*: the level set
//! takes it in, and the fence is set anew. So the fence stands still while a fault approaches it,
//! a block that turns out to hold the start of a fault can be dropped, and the costly work is done
//! a logarithmic number of times.

use bytemuck::{Pod, Zeroable};

use super::blocks;
use super::log2::Log2;
use super::margin::{BASELINE_KNOWN, Evidence, Policy, Terms};
use super::scale::{AT_FENCE, Scale};
use super::schedule::Dice;
use super::stored::Fields;
use crate::density::Interval;

/// Distances stop at 1.6 times that of the fence, so that one wild view cannot drown the others in the score.
const FURTHEST: u32 = 205;

/// A view is judged once it has this many blocks, which is 16 samples,
const LEAST_BLOCKS: u8 = 4;
/// and has swung across its centre this often: two cycles. A counter or a part of a cycle never has.
const LEAST_SWINGS: u8 = 4;
/// For this many blocks, about 64 samples, extremes fade fast: filters have yet to converge.
const SETTLING_BLOCKS: u8 = 10;
/// After this many swings, the wander is known. If it could still grow, a slow fault would raise it
/// and so widen the very margin that it is about to cross.
const WANDER_KNOWN: u8 = 16;
/// No light tail gets 2 to this power spreads from the centre. A sample counts as no further in the
/// sums, so that the centre and the spread are stable even where there is no mean.
pub(super) const OUTLIER_LOG2: i16 = 5;
/// The scatter and the wander have one sample a block. They are means of about 2 to these powers.
const SCATTER_LOG2: u8 = 4;
const WANDER_LOG2: u8 = 3;

/// An interval that holds nothing, and that any sample replaces.
const NOTHING: Interval = Interval { low: i32::MAX, high: i32::MIN };

/// The sides of the centre, as indices.
const LOW: usize = 0;
const HIGH: usize = 1;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Envelope {
    /// The [`distance`](Self::distance) that is this view's part in the score.
    pub scored: u8,
    /// The same as `blocks`, but zero while a full block waits to be committed.
    seniority: u8,
    /// The blocks that have been committed. It saturates.
    blocks: u8,
    /// Each swing changes sides, so the lowest bit is the side that the view last swung to. The
    /// other bits saturate.
    swings: u8,
    /// For each side, how far short of the level set's end the last block stopped: the top byte
    /// of a logarithm.
    shortfall: [u8; 2],
    /// The samples in the block's sums.
    filled: u16,
    scales: [Scale; 2],
    /// See [`Evidence`].
    scatter: [Log2; 2],
    spread: Log2,
    wander: Log2,
    pub centre: i32,
    /// The level set: what the committed blocks have shown.
    hull: Interval,
    /// The level set with its margins. It is everything while the view waits.
    pub fence: Interval,
    /// The extremes of the block.
    block: Interval,
    /// For each side, the sum of the block's distances from the centre, over its full length.
    sums: [u32; 2],
}

impl Envelope {
    /// An envelope that has seen nothing.
    pub const NEW: Self = Self {
        scatter: [Log2::OF_ZERO; 2],
        spread: Log2::OF_ZERO,
        wander: Log2::OF_ZERO,
        hull: NOTHING,
        fence: Interval::ALL,
        block: NOTHING,
        ..bytemuck::zeroed()
    };

    /// An envelope whose level set and fence were learned elsewhere, from `samples` samples. The
    /// rest is what normal noise would have left.
    pub fn given(hull: Interval, fence: Interval, samples: u32, swings: u8) -> Self {
        let width = Log2::of(hull.width());
        let blocks = blocks::holding(samples);
        let mut envelope = Self {
            seniority: blocks,
            blocks,
            swings,
            scatter: [width - Log2::whole(4); 2],
            spread: width - Log2::whole(3),
            wander: width - Log2::whole(5),
            centre: hull.middle(),
            hull,
            fence,
            ..Self::NEW
        };
        envelope.rescale();
        envelope
    }

    /// Whether the view has not seen enough to know its range.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.scales[HIGH].is_none()
    }

    /// All that has been seen, the block's samples included.
    pub fn seen(&self) -> Option<Interval> {
        Some(self.hull.hull(self.block)).filter(|seen| seen.low <= seen.high)
    }

    /// The mean distance of a sample from the centre.
    pub fn spread(&self) -> Log2 {
        self.spread
    }

    /// The sample's side of the centre, and how far it is from it.
    #[inline(always)]
    fn offset(&self, sample: i32) -> (usize, u32) {
        (usize::from(sample >= self.centre), sample.abs_diff(self.centre))
    }

    /// How far a sample is from the centre: [`AT_FENCE`] on the fence, and 0 while the view waits.
    #[inline(always)]
    pub fn distance(&self, sample: i32) -> u8 {
        let (side, size) = self.offset(sample);
        self.scales[side].apply(size).min(FURTHEST) as u8
    }

    /// For a sample outside the fence: its distance from the centre, over that of the fence.
    pub fn severity(&self, sample: i32) -> Log2 {
        let reach = self.fence.nearest(sample).abs_diff(self.centre);
        Log2::of(sample.abs_diff(self.centre)) - Log2::of(reach.max(1))
    }

    /// The [`distance`](Self::distance) of a sample with this severity.
    pub fn distance_at(severity: Log2) -> u8 {
        (severity + const { Log2::of(AT_FENCE as u32) }).power().min(FURTHEST) as u8
    }

    /// See [`Evidence::could_be_record`].
    pub fn could_be_record(&self, sample: i32, severity: Log2) -> bool {
        self.evidence(self.offset(sample).0).could_be_record(severity)
    }

    /// Whether the view has swung often enough for its wander to be known.
    #[inline]
    fn is_settled(&self) -> bool {
        self.swings > WANDER_KNOWN && !self.is_waiting()
    }

    /// Whether a baseline has seen enough to stop learning.
    #[inline]
    pub fn is_well_known(&self) -> bool {
        self.swings >= BASELINE_KNOWN
    }

    /// The higher this is, the fewer samples the envelope needs to see.
    #[inline(always)]
    pub fn seniority(&self) -> u32 {
        self.seniority.into()
    }

    /// Whether a sample is between the extremes of the block.
    #[inline(always)]
    pub fn is_within_block(&self, sample: i32) -> bool {
        self.block.low <= sample && sample <= self.block.high
    }

    /// Makes a sample an extreme of the block.
    #[inline(never)]
    pub fn stretch_block(&mut self, sample: i32, is_training: bool) {
        if is_training && self.is_record(sample) {
            self.make_room(Interval::point(sample));
        }
        self.block = self.block.hull(Interval::point(sample));
    }

    /// Adds a sample to the block's sums, and returns whether they are full.
    #[inline(always)]
    pub fn add_to_sums(&mut self, sample: i32, dice: Dice) -> bool {
        let length_log2 = blocks::length_log2(self.blocks);
        if self.filled >> length_log2 != 0 {
            return true;
        }
        if self.blocks == 0 && self.filled == 0 {
            self.centre = sample;
        }
        let (side, size) = self.offset(sample);
        let half_spread = (self.spread - Log2::whole(1)).power();
        let size = match size >> (OUTLIER_LOG2 + 1) > half_spread && half_spread != 0 {
            true => half_spread << (OUTLIER_LOG2 + 1),
            false => size,
        };
        // Dividing first keeps the sum in 32 bits; rounding at random keeps it unbiased.
        let share = size.saturating_add(dice.below(length_log2)) >> length_log2;
        self.sums[side] = self.sums[side].wrapping_add(share);
        if side != usize::from(self.swings % 2) && size > half_spread {
            self.swings = self.swings.checked_add(1).unwrap_or(u8::MAX - 1);
        }
        self.filled += 1;
        let is_full = self.filled >> length_log2 != 0;
        self.seniority = if is_full { 0 } else { self.blocks };
        is_full
    }

    /// Moves the fence out by as much as these samples lie beyond all that has been seen. Training
    /// does this at once, so that its last block counts although it is not full.
    #[inline(never)]
    fn make_room(&mut self, samples: Interval) {
        if let Some(seen) = self.seen().filter(|_| !self.is_waiting()) {
            let wider = seen.hull(samples);
            self.fence =
                self.fence.widened(wider.low.abs_diff(seen.low), wider.high.abs_diff(seen.high));
            self.rescale();
        }
    }

    /// Whether the sample is beyond the committed level set.
    #[inline(always)]
    pub fn is_record(&self, sample: i32) -> bool {
        sample < self.hull.low || sample > self.hull.high
    }

    /// Takes an interval into the level set, though not into the evidence.
    pub fn include(&mut self, interval: Interval) {
        self.make_room(interval);
        self.hull = self.hull.hull(interval);
    }

    /// Forgets the block.
    #[inline]
    pub fn drop_block(&mut self) {
        (self.block, self.sums, self.filled, self.seniority) = (NOTHING, [0; 2], 0, self.blocks);
    }

    /// Makes the view wait and gather its evidence anew. The level set stays.
    #[inline(never)]
    pub fn reopen(&mut self) {
        (self.blocks, self.swings, self.fence) = (0, 0, Interval::ALL);
        self.drop_block();
        (self.scatter, self.spread, self.wander) =
            ([Log2::OF_ZERO; 2], Log2::OF_ZERO, Log2::OF_ZERO);
        self.rescale();
    }

    /// Forgets everything.
    pub fn forget(&mut self) {
        (self.hull, self.scored) = (NOTHING, 0);
        self.reopen();
    }

    /// Takes in the block, which must be full, and sets the fence.
    #[inline(never)]
    pub fn commit(&mut self, policy: &Policy, terms: &Terms) {
        let old_width = Log2::of(self.hull.width());
        self.take_in_extremes(policy, terms);
        // Swings at a smaller scale say nothing of this one. Halving them for each further doubling
        // would do for a random walk; quartering also stops a counter that began in its noise.
        let growth = Log2::of(self.hull.width()) - old_width - Log2::whole(1);
        if growth > Log2(0) {
            self.swings = (Log2::of(self.swings.into()) - growth - growth).power() as u8;
        }
        self.take_in_sums(terms);
        self.blocks = self.blocks.saturating_add(1);
        self.drop_block();

        let is_known = self.swings >= LEAST_SWINGS || self.hull.width() <= policy.floor.size(terms);
        if self.blocks >= LEAST_BLOCKS && is_known {
            let margin = |side| self.evidence(side).margin(policy, terms);
            self.fence = self.hull.widened(margin(LOW), margin(HIGH));
        } else {
            self.fence = Interval::ALL;
        }
        self.rescale();
    }

    fn take_in_extremes(&mut self, policy: &Policy, terms: &Terms) {
        let (old, block) = (self.hull, self.block);
        let mut hull = old.hull(block);
        let is_settling = policy.settles && self.blocks < SETTLING_BLOCKS && !terms.was_accepted;

        let fading = match terms.memory_log2 {
            _ if is_settling => 2,
            Some(memory) => {
                u32::from(memory).saturating_sub(blocks::span_log2(self.blocks)).clamp(2, 31)
            }
            None => 31,
        };
        hull.low = hull.low.wrapping_add_unsigned(block.low.abs_diff(hull.low) >> fading);
        hull.high = hull.high.wrapping_sub_unsigned(block.high.abs_diff(hull.high) >> fading);

        let sides = [(old.low, block.low, hull.low, 1), (old.high, block.high, hull.high, -1)];
        for (side, (old_end, extreme, end, inwards)) in sides.into_iter().enumerate() {
            let shortfall = Log2(i16::from(self.shortfall[side]) << 5) - Log2::whole(1);
            let last_extreme =
                old_end.wrapping_add(shortfall.power().cast_signed().wrapping_mul(inwards));
            if self.blocks > 0 {
                self.scatter[side].blend(extreme.abs_diff(last_extreme), SCATTER_LOG2);
            }
            let shortfall = Log2::of(extreme.abs_diff(end)) + Log2::whole(1);
            self.shortfall[side] = (shortfall.0 >> 5).clamp(0, 255) as u8;
        }
        self.hull = hull;
    }

    fn take_in_sums(&mut self, terms: &Terms) {
        let [below, above] = self.sums;
        // A block is all there is at first, and from the eighth on about an eighth of it.
        let weight_log2 = Log2::of(u32::from(self.blocks) + 1).floor().min(3) as u8;
        let shift = above.wrapping_sub(below).cast_signed();
        self.centre =
            self.hull.nearest(self.centre.saturating_add(shift.wrapping_shr(weight_log2.into())));
        let wander = self.wander;
        self.spread.blend(below.saturating_add(above), weight_log2);
        self.wander.blend(shift.unsigned_abs(), WANDER_LOG2);
        if self.is_settled() && !terms.is_training {
            self.wander = self.wander.min(wander);
        }
    }

    #[inline(never)]
    fn evidence(&self, side: usize) -> Evidence {
        let end = if side == LOW { self.hull.low } else { self.hull.high };
        let Self { spread, wander, swings, .. } = *self;
        let reach = Log2::of(end.abs_diff(self.centre));
        Evidence { reach, spread, wander, scatter: self.scatter[side % 2], swings }
    }

    #[inline(never)]
    fn rescale(&mut self) {
        for (scale, end) in self.scales.iter_mut().zip([self.fence.low, self.fence.high]) {
            *scale = match self.fence {
                Interval::ALL => Scale::NONE,
                _ => Scale::new(end.abs_diff(self.centre)),
            };
        }
    }

    /// Multiplies both margins by a factor.
    pub fn scale_margins(&mut self, factor: Log2) {
        if factor != Log2(0) && !self.is_waiting() {
            let margin = |end: i32, fence: i32| (Log2::of(end.abs_diff(fence)) + factor).power();
            let Self { hull, fence, .. } = *self;
            self.fence = hull.widened(margin(hull.low, fence.low), margin(hull.high, fence.high));
            self.rescale();
        }
    }

    /// The same envelope in other units, with its block taken into the level set. `convert` maps
    /// an interval, and `gain` a size.
    pub fn converted(&self, convert: impl Fn(Interval) -> Interval, gain: Log2) -> Self {
        let Some(seen) = self.seen() else { return Self::NEW };
        let size = |size: Log2| (size + gain).max(Log2::OF_ZERO);
        let mut envelope = Self {
            scatter: self.scatter.map(size),
            spread: size(self.spread),
            wander: size(self.wander),
            centre: convert(Interval::point(self.centre)).low,
            hull: convert(seen),
            fence: if self.is_waiting() { Interval::ALL } else { convert(self.fence) },
            shortfall: [0; 2],
            ..*self
        };
        envelope.drop_block();
        envelope.rescale();
        envelope
    }

    /// An envelope that accepts all that either does. `weight` is the other's share of the samples.
    pub fn merged(&self, other: &Self, weight: f64) -> Self {
        let shift = (f64::from(other.centre) - f64::from(self.centre)) * weight;
        let apart = Log2::of(self.centre.abs_diff(other.centre) / 2);
        let mut envelope = Self {
            blocks: self.blocks.min(other.blocks),
            swings: self.swings.min(other.swings),
            scatter: [LOW, HIGH].map(|side| self.scatter[side].max(other.scatter[side])),
            spread: self.spread.max(other.spread).max(apart),
            wander: self.wander.max(other.wander),
            centre: (f64::from(self.centre) + shift) as i32,
            hull: self.hull.hull(other.hull),
            fence: self.fence.hull(other.fence),
            ..Self::NEW
        };
        envelope.drop_block();
        envelope.rescale();
        envelope
    }

    pub fn store(&mut self, fields: &mut Fields) {
        fields.any(&mut self.scored).any(&mut self.blocks).any(&mut self.swings);
        fields.any(&mut self.seniority).any(&mut self.shortfall).any(&mut self.filled);
        fields.any(&mut self.scatter).any(&mut self.spread).any(&mut self.wander);
        fields.any(&mut self.centre).any(&mut self.hull).any(&mut self.fence);
        fields.any(&mut self.block).any(&mut self.sums);
        let is_sound = |interval: Interval| interval.low <= interval.high || interval == NOTHING;
        fields.require(is_sound(self.hull) && is_sound(self.block));
        fields.require(self.fence.low <= self.fence.high && self.seniority <= self.blocks);
        fields.require(u32::from(self.filled) <= 1 << blocks::length_log2(self.blocks));
        self.rescale();
    }
}
