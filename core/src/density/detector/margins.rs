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

/// The constants hold after this many readings, and for one false alarm in as many.
const USUAL: Octaves = Octaves::whole(10);
/// The fence of a view that goes on learning: 0.09 of its width.
const LEARNING_FENCE: Octaves = Octaves(-896);
/// The limit for white noise: 0.47 of the width.
const STEADY_LIMIT: Octaves = Octaves(-288);
/// Wander raises that limit by its own fourth power, times this.
const WANDER_GAIN: Octaves = Octaves(128);
/// The most that wander raises that limit to, unless training is far too short: 0.6 of the width.
const WANDERING_LIMIT: Octaves = Octaves(-192);
/// The fence and the limit of the long mean, which has few independent values in any training.
const DRIFT_FENCE: Octaves = Octaves(-128);
const DRIFT_LIMIT: Octaves = Octaves(0);

/// What a view's margins depend on.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    /// The number of readings that have been judged.
    pub age: Octaves,
    /// The number of them that the level set comes from.
    pub readings: Octaves,
    /// One over the false-alarm rate.
    pub rarity: Octaves,
    /// What training has added, because too many of its readings would have alarmed.
    pub caution: Octaves,
    pub view: Views,
    pub frozen: bool,
}

impl Evidence {
    pub fn fence(&self) -> Octaves {
        let share = if self.view == Views::DRIFT {
            DRIFT_FENCE
        } else if self.frozen {
            self.steady() - Octaves::whole(1)
        } else {
            let share = (LEARNING_FENCE + self.shortfall().times(8)).min(Octaves::whole(-2));
            share + self.doubled_for(Views::MEAN | Views::RMS) + self.doubled_for(Views::RMS)
        };
        share + self.caution
    }

    /// See [`Filters::wander`](super::filters::Filters::wander).
    pub fn limit(&self, wander: Octaves) -> Octaves {
        let mut at_most = WANDERING_LIMIT - (self.age - USUAL).times(5);
        if self.frozen {
            // A short stretch of a wandering signal may be a trend, which a frozen view cannot follow.
            at_most = at_most.max((self.rarity - self.age).times(24) - Octaves::whole(2));
        } else if self.view == Views::DRIFT {
            return DRIFT_LIMIT + self.caution;
        }
        let steady = self.steady();
        let share =
            (steady + WANDER_GAIN + wander.times(64)).min(at_most + self.room()).max(steady);
        share + Octaves::whole((!self.frozen).into()) + self.caution
    }

    /// The distance that scores one half. The longer a set has held, the more it means to leave it.
    pub fn yardstick(&self) -> Octaves {
        self.doubled_for(Views::RMS | Views::DWELL)
            - (self.readings - USUAL - Octaves::whole(1)).times(8)
    }

    /// The limit if the signal is white noise.
    fn steady(&self) -> Octaves {
        STEADY_LIMIT + (self.rarity - USUAL).times(3) - (self.readings - USUAL).times(5)
            + self.room()
    }

    /// Views with a long tail of their own get more room.
    fn room(&self) -> Octaves {
        self.doubled_for(Views::DRIFT | Views::RMS | Views::DWELL)
    }

    /// How many times rarer false alarms must be than one in all the readings so far.
    fn shortfall(&self) -> Octaves {
        self.rarity - self.readings
    }

    fn doubled_for(&self, views: Views) -> Octaves {
        Octaves::whole(views.intersects(self.view).into())
    }
}
