//! How far beyond its level set a view may go: the one rule for every view.
//!
//! A level set holds what has been seen, and normal samples will go further. The margin is a sum,
//! with a term for each reason why they do:
//!
//! | Reason | Measured by |
//! |---|---|
//! | Records creep up, even in the lightest tail | The reach of the level set, and the spread |
//! | Few independent values have been seen | The spread over the number of swings |
//! | The centre wanders | The wander: how far the mean of a block lies from the centre |
//! | The tail is heavy | The scatter: how much the extreme changes from block to block |
//! | Readings come in whole steps | The resolution |
//!
//! The form of each term follows from its reason. The factors were chosen on recordings and
//! simulations, as `docs/figures/detector.md` describes.

use super::log2::Log2;

const REACH: i32 = 12;
const SPREAD: i32 = 70;
const FEW_SWINGS: i32 = 2000;
const WANDER: i32 = 500;
const SCATTER: i32 = 125;
const HEAVY: i32 = 7;
const MAX_HEAVINESS: i32 = 6400;
const FOR_GOOD: i32 = 280;
const PER_OCTAVE: i32 = 13;
const PER_RARITY: i32 = 45;
const GATE: i32 = 120;
const GATE_HEAVY: i32 = 50;

/// What sets one view's envelope apart from another's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Policy {
    /// A factor on the margin.
    pub room: Log2,
    pub floor: Floor,
    /// Whether its first blocks are unreliable, because a filter has yet to converge.
    pub settles: bool,
    /// Whether it stops learning once it is well known, so that it cannot creep after a fault.
    pub is_baseline: bool,
}

impl Policy {
    pub const USUAL: Self =
        Self { room: Log2(0), floor: Floor::Fixed(0), settles: true, is_baseline: false };
}

/// The least margin.
#[derive(Clone, Copy, Debug)]
pub(super) enum Floor {
    /// This many of the smallest steps that the readings make.
    Steps(Log2),
    /// This much, for a view that is not in the units of the readings.
    Fixed(u16),
}

impl Floor {
    pub fn size(self, terms: &Terms) -> u32 {
        match self {
            Self::Steps(steps) => (terms.resolution + steps).power(),
            Self::Fixed(floor) => floor.into(),
        }
    }
}

/// What an envelope is told when it commits a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    pub octave: u8,
    /// The smallest step of the samples.
    pub resolution: Log2,
    pub false_alarm_one_in: u32,
    pub memory_log2: u8,
    pub is_frozen: bool,
    pub is_training: bool,
    /// Whether a fault has been accepted. Views then start anew, but keep what they had seen.
    pub was_accepted: bool,
}

/// What one side of an envelope has seen. All but the swings are in the units of its view.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// The distance from the centre to the end of the level set.
    pub reach: Log2,
    /// The mean distance of a sample from the centre.
    pub spread: Log2,
    pub wander: Log2,
    pub scatter: Log2,
    pub swings: u8,
}

impl Evidence {
    /// The margin on this side.
    pub fn margin(&self, policy: &Policy, terms: &Terms) -> u32 {
        let &Self { reach, spread, wander, scatter, swings } = self;
        let unsure = if terms.is_frozen { const { Log2::percent(FOR_GOOD) } } else { Log2(0) };
        let rarity = (Log2::of(terms.false_alarm_one_in) - const { Log2::of(1000) }).max(Log2(0));
        let room = policy.room
            + Log2(i16::from(terms.octave.min(6)) * PER_OCTAVE as i16)
            + Log2(((i32::from(rarity.0) * PER_RARITY) >> 8) as i16);
        let parts = [
            reach + const { Log2::percent(REACH) },
            spread + const { Log2::percent(SPREAD) },
            spread + const { Log2::percent(FEW_SWINGS) } - Log2::of(u32::from(swings) + 1),
            wander
                + (wander - spread).min(Log2::whole(2))
                + const { Log2::percent(WANDER) }
                + unsure,
            scatter + const { Log2::percent(SCATTER) } + unsure,
            reach + self.heaviness() + const { Log2::percent(HEAVY) },
        ];
        parts
            .iter()
            .fold(policy.floor.size(terms), |sum, &part| sum.saturating_add((part + room).power()))
    }

    /// Whether a brief excursion of this severity could be the next record of this tail. If so it
    /// is learned, although it alarms. Otherwise the same false alarm would recur for ever.
    pub fn could_be_record(&self, severity: Log2) -> bool {
        let ratio = |ratio: Log2| (ratio + Log2::whole(8)).power();
        ratio(severity)
            <= ratio(const { Log2::percent(GATE) })
                + ratio(self.heaviness() + const { Log2::percent(GATE_HEAVY) })
    }

    /// About 1/2 for normal noise, 3 for Student's t with three degrees, and 50 for Cauchy's.
    fn heaviness(&self) -> Log2 {
        (self.scatter - self.spread.max(Log2(0))).min(const { Log2::percent(MAX_HEAVINESS) })
    }
}
