//! Alarms at a threshold on the score that the user has chosen.
//!
//! The threshold changes what is reported, and never what is learned. So the scores are the same
//! at every threshold, and one run shows what each of them would have reported.

use bytemuck::{Pod, Zeroable};

use super::{Verdict, Views};

/// The score from which a reading is in alarm, unless another threshold has been set.
pub const DEFAULT_THRESHOLD: u32 = 1 << 31;

/// Turns the verdicts of one channel into those at another threshold.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Threshold {
    /// The threshold, less the default, so that zeros are the default.
    offset: u32,
    /// The calm readings that it takes to clear the reported episode. It is zero if there is none.
    open: u32,
}

impl Threshold {
    /// Readings with at least this score are in alarm.
    pub const fn new(score: u32) -> Self {
        Self { offset: score.wrapping_sub(DEFAULT_THRESHOLD), open: 0 }
    }

    /// The lowest score that is in alarm.
    pub const fn score(self) -> u32 {
        self.offset.wrapping_add(DEFAULT_THRESHOLD)
    }

    #[inline(always)]
    pub(super) fn is_default(self) -> bool {
        self.offset == 0
    }

    /// Takes the next verdict at the default threshold, and gives that at this one.
    ///
    /// `nearest` is the view to name if a reading is in alarm although every view is inside its region.
    pub fn judge(
        &mut self,
        verdict: Verdict,
        hold_off: u32,
        nearest: impl FnOnce() -> Views,
    ) -> Verdict {
        if self.is_default() {
            return verdict;
        }
        if verdict.score < self.score().max(1) {
            // A fault that has been reported is not cleared before it is over.
            let was_open = self.open != 0;
            self.open = self.open.saturating_sub((!verdict.is_alarm()).into());
            let cleared = was_open && self.open == 0;
            return Verdict { reasons: Views::empty(), raised: false, cleared, ..verdict };
        }
        let raised = core::mem::replace(&mut self.open, hold_off.max(1)) == 0 || verdict.raised;
        let verdict = Verdict { raised, cleared: false, ..verdict };
        match verdict.is_alarm() {
            true => verdict,
            false => {
                let worst = nearest();
                Verdict { reasons: worst, worst, severity: 0, ..verdict }
            }
        }
    }

    /// Ends the episode, and returns whether there was one.
    pub(super) fn clear(&mut self) -> bool {
        core::mem::take(&mut self.open) != 0
    }

    pub(super) fn is_open(self) -> bool {
        self.open != 0
    }
}
