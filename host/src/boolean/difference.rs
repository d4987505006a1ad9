//! How two DNFs differ, counted exactly.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Assignments, Error, Form, Rules};

/// The numbers of rows on which a hypothesis differs from a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The rows of the target.
    pub target: BigUint,
    /// The rows that only the hypothesis accepts.
    pub false_positives: BigUint,
    /// The rows that only the target accepts.
    pub false_negatives: BigUint,
}

impl Difference {
    /// Counts them without listing any, so the number of variables hardly matters.
    ///
    /// # Panics
    /// Unless both are terms over one domain.
    pub fn between(hypothesis: &Rules, target: &Rules) -> Result<Self, Error> {
        let alike = hypothesis.domain == target.domain && hypothesis.form == target.form;
        assert!(alike && target.form == Form::Terms, "only terms over one domain are compared");
        let mut either = hypothesis.clone();
        either.patterns.extend(target.patterns.iter());
        let count = |rules| Ok::<_, Error>(Assignments::of(rules)?.count().clone());
        let (either, target) = (count(&either)?, count(target)?);
        let false_negatives = &either - count(hypothesis)?;
        Ok(Self { false_positives: either - &target, false_negatives, target })
    }

    /// Whether the two are logically equivalent.
    pub fn is_empty(&self) -> bool {
        self.false_positives.is_zero() && self.false_negatives.is_zero()
    }

    /// The relative error under the uniform distribution (section 2.4.3).
    pub fn relative_error(&self) -> f64 {
        // The counts themselves may be too large for a float.
        let shift = self.target.bits().saturating_sub(512);
        let float = |count: &BigUint| (count >> shift).to_f64().unwrap_or(f64::INFINITY);
        let wrong = float(&(&self.false_positives + &self.false_negatives));
        if self.is_empty() { 0.0 } else { wrong / float(&self.target) }
    }
}
