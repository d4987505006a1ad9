//! Learning, a small step at a time.
//!
//! The tracks take turns. In its turn a track adds its news to its sketch, or else a sample of the
//! familiar. If its region is out of date, it keeps the turn for the few steps of a refit. So no
//! sketch changes under a scan, and no step takes long.

use core::mem;

use super::filters::Filters;
use super::margins::Evidence;
use super::octaves::Octaves;
use super::state::State;
use super::track::{READING, Track};
use super::{BorrowedDetector, Views};
use crate::density::{Bin, Interval, Sketch};

/// The most bins that one step scans.
const BINS_A_STEP: usize = 3;
/// The longest memory. Masses, at 16 a reading, must fit the scan's 31 bits with room to spare.
const MAX_MEMORY: Octaves = Octaves::whole(24);

/// Strays are learned only while their count is above this. So a fault that recurs keeps alarming,
/// until it has come too often for the false-alarm rate.
const STRAYS_IGNORED: u8 = 12;
/// A stray that lasts counts as this many.
const LASTING_STRAY: u8 = 8;

/// The stages of a turn. The first two learn the lowest news and the highest.
pub(super) mod stage {
    pub const LEARN: u8 = 0;
    pub const SURVEY: u8 = 2;
    pub const TRACE: u8 = 3;
    pub const FENCE: u8 = 4;
    pub const LIMIT: u8 = 5;
    /// From here on the stage also counts the bins that have been scanned.
    pub const SCAN: u8 = 6;
}

impl BorrowedDetector<'_> {
    /// Does all the learning that is outstanding, so that every region is up to date. This is not
    /// bounded like [`push`](Self::push): it takes up to a refit of each view.
    pub fn catch_up(&mut self) {
        let steps_a_turn = usize::from(stage::SCAN) + self.choices.len();
        self.state.learners = Views::empty();
        for _ in 0..(self.tracks.len() + 1) * steps_a_turn {
            self.step();
        }
        self.state.choose_learners();
    }

    #[inline(never)]
    pub(super) fn step(&mut self) {
        self.state.stage = self.next_stage().unwrap_or_else(|| {
            let next = self.state.turn.wrapping_add(1);
            self.state.turn = if usize::from(next) < self.state.shape.views() { next } else { 0 };
            stage::LEARN
        });
    }

    /// Does the work of the current stage. Returns `None` when the turn is over.
    #[inline]
    fn next_stage(&mut self) -> Option<u8> {
        let Self { state, filters, tracks, bins, choices } = self;
        let turn = usize::from(state.turn);
        let (track, earlier) = tracks.get_mut(..turn + 1)?.split_last_mut()?;
        let slots = bins.get_mut(turn * choices.len()..)?.get_mut(..choices.len())?;
        match state.stage {
            ..stage::SURVEY => state.learn(track, slots, filters.as_deref_mut()),
            stage::SURVEY => state.survey(track.view, slots),
            stage::TRACE => {
                state.refit.trace(slots, choices, track.max_intervals());
                Some(stage::FENCE)
            }
            stage::FENCE | stage::LIMIT => {
                // The long mean barely moves in a short training. The view before it sets a floor.
                let before = earlier.last().filter(|_| track.view == Views::DRIFT);
                let least = before.map_or(0, |before| before.hull.width() / 2);
                state.put_in_force(track, least, filters.as_deref_mut())
            }
            scan => {
                let from = usize::from(scan - stage::SCAN);
                let places = from..from + BINS_A_STEP;
                let holes = if turn == 0 { state.holes() } else { 0..=0 };
                let goes_on =
                    state.refit.advance(slots, choices, places, track.max_intervals(), holes);
                Some(if goes_on { scan.wrapping_add(BINS_A_STEP as u8) } else { stage::TRACE })
            }
        }
    }
}

impl State {
    #[inline]
    fn learn(
        &mut self,
        track: &mut Track,
        slots: &mut [Bin],
        filters: Option<&mut Filters>,
    ) -> Option<u8> {
        let (view, is_trained) = (track.view, self.in_training == 0);
        // A dwell is learned when it is over. Else it would teach the detector to expect itself.
        if is_trained && (view & self.alarm.away) == Views::DWELL {
            return None;
        }
        let mut sketch = Sketch::new(slots);
        if let Some(news) = track.take_news() {
            if is_trained && view == Views::VALUE && self.ignores(track, news) {
                return Some(self.stage + 1);
            }
            sketch.insert(news, READING);
            if track.stretch_to(news) {
                if let Some(filters) = filters {
                    filters.watch(view, track.hull);
                }
            } else {
                // The drift's margins follow the mean's width.
                self.stale |= if view == Views::MEAN { view | Views::DRIFT } else { view };
            }
            return Some(self.stage + 1);
        }
        if self.stage == stage::LEARN && (self.learners & self.alarm.familiar).intersects(view) {
            // The sample stands for all the readings since the track's last turn.
            let readings = (self.shape.views() as u32).wrapping_shl(self.pace.interval_log2.into());
            sketch.insert_up_to(track.latest, 4 * READING, readings.wrapping_mul(READING));
        }
        self.stale.intersects(view).then_some(stage::SURVEY)
    }

    /// Whether news of the value is more likely a fault than a new kind of normal.
    #[inline]
    fn ignores(&mut self, track: &Track, news: i32) -> bool {
        // Near is an eighth of the level set's width, and less between two modes.
        let near = track.hull.width() >> if track.hull.contains(news) { 5 } else { 3 };
        if self.has_long_tail != 0 || track.region().distance(news) <= near {
            return false;
        }
        let lasts = self.alarm.unfamiliar.intersects(Views::VALUE);
        self.strays =
            self.strays.min(STRAYS_IGNORED + LASTING_STRAY) + if lasts { LASTING_STRAY } else { 1 };
        self.strays <= STRAYS_IGNORED
    }

    #[inline]
    fn survey(&mut self, view: Views, slots: &mut [Bin]) -> Option<u8> {
        self.stale -= view;
        let rarity = Octaves::of(self.config.false_alarm_one_in);
        let readings = self.refit.begin(slots)?;
        let memory = Octaves::whole(self.config.memory_log2.into()).max(rarity + Octaves::whole(6));
        let may_forget = self.in_training == 0 && self.learners.intersects(view);
        if readings > MAX_MEMORY || readings > memory && may_forget {
            Sketch::new(slots).fade(READING / 4);
            return Some(stage::SURVEY);
        }
        Some(stage::SCAN)
    }

    /// Gives the new level set its fences and then, in the next step, its limit.
    #[inline(never)]
    fn put_in_force(
        &mut self,
        track: &mut Track,
        least: u32,
        filters: Option<&mut Filters>,
    ) -> Option<u8> {
        let age = Octaves::of(self.readings) - Octaves::of(self.config.decimation.into());
        let evidence = Evidence {
            age,
            // A sketch counts low, most of all for a restless signal, but it knows what has faded.
            readings: age.min(self.refit.readings + Octaves::whole(2)),
            rarity: Octaves::of(self.config.false_alarm_one_in),
            caution: Octaves::whole(self.caution.into()).times(4),
            view: track.view,
            frozen: self.is_frozen(),
        };
        if self.stage == stage::FENCE {
            self.refit.fence(track, evidence.fence(), least, self.in_training != 0);
            let Some(filters) = filters else { return Some(stage::LIMIT) };
            // What was constant all through training has no dwell to compare another with.
            if track.view == Views::DWELL && track.hull.width() == 0 && self.in_training == 0 {
                filters.watch(mem::take(&mut track.view), Interval::ALL);
                return None;
            }
            filters.watch(track.view, track.hull);
            return Some(stage::LIMIT);
        }

        let wander = filters.as_deref().map_or(Octaves::whole(4), Filters::wander);
        track.limit = evidence.limit(wander).of_width(track.hull.width().max(least));
        let around_body = self.refit.around_body(track.region());
        let width = Octaves::of(around_body.width());
        track.yardstick = (width + evidence.yardstick()).0 as i16;

        if track.view == Views::VALUE {
            self.has_long_tail = (around_body.width() / 8 * 3 > self.refit.body.width()).into();
            self.fit_clamp(filters?, track.hull, around_body, width);
        }
        None
    }

    /// Fits the clamp on what the other views see to the value's new level set.
    #[inline]
    fn fit_clamp(
        &self,
        filters: &mut Filters,
        hull: Interval,
        around_body: Interval,
        width: Octaves,
    ) {
        let is_first = filters.start(self.refit.median, width, &self.config);
        let (body, reach) = (self.refit.body, self.refit.body.width());
        let clamp = match self.is_frozen() {
            // Rare events on a constant are all that the other views could see.
            _ if body.low == body.high => hull,
            // A frozen view cannot learn from a rare extreme, so it is kept from a long tail.
            true => body.widened(reach, reach).clamp(hull.widened(reach / 4, reach / 4)),
            false => around_body,
        };
        // What is frozen must be judged as it was learned, so its clamp may not jump late or after.
        let jumps_late = self.is_mature() && clamp.width() / 16 > filters.clamp().width();
        if is_first || !(self.is_frozen() && (self.in_training == 0 || jumps_late)) {
            filters.set_clamp(clamp);
        }
    }
}
