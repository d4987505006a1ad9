//! When the detector pays attention. Between times, a reading costs only the filters and a glance.

use bytemuck::{Pod, Zeroable};

/// At first every judged reading takes a step of learning. From this step on the pace halves,
const FIRST_SLOWING: u16 = 384;
/// and again after each so many steps,
const SLOWING: u16 = 128;
/// until one judged reading in 2 to this power takes one.
const SLOWEST_LOG2: u8 = 3;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pace {
    /// The readings since the last that got attention.
    pub waited: u16,
    /// How many of them may pass in a calm.
    pub patience: u16,
    /// The steps that have been due. It wraps.
    pub steps: u16,
    /// The judged readings until the next.
    until_step: u8,
    /// On average, one judged reading in 2 to this power takes a step.
    pub interval_log2: u8,
}

impl Pace {
    /// Counts some judged readings, and says whether a step is due.
    #[inline]
    pub fn is_step_due(&mut self, judged: u16) -> bool {
        if u16::from(self.until_step) > judged {
            self.until_step -= judged as u8;
            return false;
        }
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(SLOWING)
            && self.steps >= FIRST_SLOWING
            && self.interval_log2 < SLOWEST_LOG2
        {
            self.interval_log2 += 1;
        }
        // The intervals follow the golden ratio, since a regular beat could alias with the signal's.
        let fraction = u32::from(self.steps.wrapping_mul(40_503));
        self.until_step =
            ((fraction + (1 << 15)).wrapping_shl(self.interval_log2.into()).wrapping_add(1 << 15)
                >> 16) as u8;
        true
    }

    /// Sets the next attention: at the next step or, when `is_busy`, the next judged reading.
    #[inline]
    pub fn plan(&mut self, is_busy: bool, decimation: u16) {
        self.patience = if is_busy || decimation > 1 { decimation } else { self.until_step.into() };
    }
}
