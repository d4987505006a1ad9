//! How far beyond its level set a view may go, as shares of the set's width.
//!
//! A level set holds what has been seen, and normal readings will go a little further. The less
//! there was to see and the rarer false alarms must be, the wider the margin. The constants come
//! from simulation (`docs/figures/detector.md`); training then checks them on the signal at hand.
//!
//! There are two margins, because a smooth view that leaves its set stays out for many readings.
//! Crossing the narrow *fence* is an alarm for one reading. The alarm lasts only beyond the *limit*.

use super::Views;
use super::octaves::Octaves;

/// The fence of a learning view that has seen as many readings as false alarms are rare.
const LEARNING_FENCE: Octaves = Octaves(-896);
/// The fence of the long mean, which has had few independent values in any training.
const DRIFT_FENCE: Octaves = Octaves(-128);
/// The limit for white noise, after 1,024 readings and for one false alarm in 1,024.
const STEADY_LIMIT: Octaves = Octaves(-320);
/// The most that wander raises that limit to, unless training is far too short.
const WANDERING_LIMIT: Octaves = Octaves(-192);

/// What a view's margins depend on, all as logarithms.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// The number of readings in the sketch.
    pub readings: Octaves,
    /// One over the false-alarm rate.
    pub rarity: Octaves,
    /// See [`Filters::wander`](super::filters::Filters::wander).
    pub wander: Octaves,
    /// What training has added, because too many of its readings would have alarmed.
    pub caution: Octaves,
}

#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub fence: Octaves,
    pub limit: Octaves,
    /// The distance that scores one half. The longer a set has held, the more it means to leave it.
    pub yardstick: Octaves,
}

impl Evidence {
    pub fn margins(self, view: Views, frozen: bool) -> Margins {
        // Doublings of the learning fence, the limit and the yardstick. Views with a long upper
        // tail of their own get more room.
        let (fence, limit, yardstick) = match view {
            Views::MEAN => (1, 0, 0),
            Views::DRIFT => (0, 1, 0),
            Views::RMS => (2, 1, 1),
            Views::DWELL => (0, 2, 1),
            _ => (0, 0, 0),
        };
        let readings = self.readings - Octaves::whole(10);
        let rarity = self.rarity - Octaves::whole(10);
        let shortfall = rarity - readings;

        let steady = STEADY_LIMIT + rarity.times(3) - readings.times(5);
        let wandering = steady + Octaves::whole(1) + self.wander.times(64);
        // A short stretch of a wandering signal may be a trend, which goes on.
        let at_most =
            (WANDERING_LIMIT - readings.times(8)).max(shortfall.times(24) - Octaves::whole(1));
        let lasting =
            wandering.min(at_most).max(steady) + Octaves::whole(limit + i32::from(!frozen));

        let fence = match view {
            Views::DRIFT => DRIFT_FENCE,
            _ if frozen => steady + Octaves::whole(limit - 1),
            _ => {
                (LEARNING_FENCE + shortfall.times(8)).min(Octaves::whole(-2))
                    + Octaves::whole(fence)
            }
        };
        Margins {
            fence: fence + self.caution,
            limit: lasting + self.caution,
            yardstick: Octaves::whole(yardstick) - (readings - Octaves::whole(1)).times(8),
        }
    }
}
