//! Which level set is wanted.

use learnlet_core::density::level::{self, Size};

use super::Error;

/// Which level set is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The set with the largest excess mass at this density.
    Level(f64),
    /// The set of the highest level that holds at least this share of the sample.
    Mass(f64),
}

/// A goal that is in range, in the whole units of a sample's mass.
#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    /// The mass that a unit of measure costs: the level times the sample's total mass.
    Price(f64),
    Mass(u64),
}

impl Goal {
    /// Refuses a negative level, and a mass outside (0, 1].
    pub fn validate(self) -> Result<(), Error> {
        match self {
            Self::Level(level) => {
                let holds = level >= 0.0 && level.is_finite();
                Error::unless(holds, "the level", "finite and not negative", level)
            }
            Self::Mass(mass) => {
                Error::unless(mass > 0.0 && mass <= 1.0, "the mass", "above 0 and at most 1", mass)
            }
        }
    }

    pub(super) fn target(self, total: u64) -> Result<Target, Error> {
        self.validate()?;
        Ok(match self {
            Self::Level(level) => Target::Price((level * total as f64).min(f64::MAX)),
            Self::Mass(1.0) => Target::Mass(total),
            // 0.07 × 100 is a little over 7 in floating point, and must not ask for 8 rows.
            Self::Mass(mass) => Target::Mass((mass * total as f64 * (1.0 - 1e-13)).ceil() as u64),
        })
    }

    /// The level to report for a set that was found at `price`.
    pub(super) fn level(self, price: f64, total: u64) -> f64 {
        match self {
            Self::Level(level) => level,
            Self::Mass(_) => price / total as f64,
        }
    }
}

/// Prices are cut by this factor, so that of two sets that tie but for rounding the heavier wins.
const TIE_BREAK: f64 = 1.0 - 1e-12;

impl Target {
    /// Finds the target's price and set, given the exact maximiser at any price.
    pub(super) fn solve<S>(
        self,
        mut best_at: impl FnMut(f64) -> (S, Size<f64>),
    ) -> (f64, S, Size<f64>) {
        let (mut price, wanted) = match self {
            Self::Price(price) => {
                let (set, size) = best_at(price * TIE_BREAK);
                return (price, set, size);
            }
            Self::Mass(wanted) => (0.0, wanted),
        };
        let (set, size) = level::search(wanted, best_at(0.0), |enough, too_light| {
            let crossing = (enough.mass - too_light.mass) as f64 / (enough.width - too_light.width);
            // A set without width stays the best at all higher prices.
            (crossing.is_finite() && crossing > 0.0).then(|| {
                price = crossing;
                best_at(price * TIE_BREAK)
            })
        });
        (price, set, size)
    }
}
