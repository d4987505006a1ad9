//! Testing one hypothesis after another on random instances.

use super::Accuracy;

/// How many draws each hypothesis must pass. Every sampling oracle is this and a source of draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trials {
    draws: Draws,
    /// The hypotheses that have been tried.
    pub(super) rounds: u64,
}

#[derive(Clone, Copy, Debug)]
enum Draws {
    Fixed(u64),
    For(Accuracy),
}

impl Trials {
    /// The same number in every round.
    pub(crate) fn fixed(draws: u64) -> Self {
        Self { draws: Draws::Fixed(draws), rounds: 0 }
    }

    /// More in each round, so that over all rounds a hypothesis with an error of ε passes with a
    /// probability of at most δ (Angluin 1988).
    pub(crate) fn pac(accuracy: Accuracy) -> Self {
        Self { draws: Draws::For(accuracy), rounds: 0 }
    }

    /// Runs the next round: calls `draw` until it gives a counterexample, or the hypothesis has passed.
    #[inline]
    pub(crate) fn find<X, E>(
        &mut self,
        mut draw: impl FnMut() -> Result<Option<X>, E>,
    ) -> Result<Option<X>, E> {
        self.rounds += 1;
        let draws = match self.draws {
            Draws::Fixed(draws) => draws,
            Draws::For(accuracy) => accuracy.for_step(self.rounds).draws_to_meet(),
        };
        (0..draws).find_map(|_| draw().transpose()).transpose()
    }
}
