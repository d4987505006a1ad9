//! Checking that a column which began as a clock or a counter goes on as one.

use crate::formats::table::layout::clocks::Proof;
use crate::formats::table::layout::motion::Motion;

/// The values that are judged at a time.
const BLOCK: usize = 64;

pub(crate) struct Pace {
    proof: Proof,
    values: Vec<f64>,
    /// Whether the block before failed. One may, round a restart or a gap.
    has_faltered: bool,
}

impl Pace {
    pub(crate) fn new(proof: Proof) -> Self {
        Self { proof, values: Vec::new(), has_faltered: false }
    }

    /// Takes the next value, and returns whether the column still behaves. NaN is passed over.
    #[inline]
    pub(crate) fn push(&mut self, value: f64) -> bool {
        if !value.is_nan() {
            self.values.push(value);
        }
        self.values.len() < BLOCK || self.end_block()
    }

    fn end_block(&mut self) -> bool {
        let steps = || self.values.windows(2).map(|pair| pair[1] - pair[0]);
        let first = self.values[1] - self.values[0];
        let motion = || Motion::new(self.values.clone());
        // The first test of each kind is the quick one, which a sound clock passes.
        let behaves = match self.proof {
            Proof::Certain => true,
            Proof::Direction => steps().all(|step| step >= 0.0) || motion().keeps_direction(),
            Proof::Steps => {
                steps().all(|step| (step - first).abs() < 0.2 * first.abs())
                    || motion().even_share(0.25, true) >= 0.6
            }
        };
        self.values.clear();
        !std::mem::replace(&mut self.has_faltered, !behaves) || behaves
    }
}
