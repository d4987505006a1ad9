//! A bound on a search that is the same on every machine.

/// The steps that a search may still take. A step is about a nanosecond.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    left: u64,
}

impl Effort {
    pub(super) const UNLIMITED: Self = Self { left: u64::MAX };
    /// What each phase of the search for terms gets, on rows at hand.
    pub(super) const USUAL: Self = Self { left: 500_000_000 };

    pub(super) fn spend(&mut self, steps: usize) {
        self.left = self.left.saturating_sub(steps as u64);
    }

    pub(super) fn is_spent(self) -> bool {
        self.left == 0
    }

    /// Runs `work` on at most one part in `parts` of what is left. Also says whether that was enough.
    pub(super) fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let given = self.left.div_ceil(parts);
        let mut share = Self { left: given };
        let result = work(&mut share);
        self.left -= given - share.left;
        (result, !share.is_spent())
    }
}
