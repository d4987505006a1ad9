//! Learning, a small step for each reading.
//!
//! The tracks take turns. In its turn a track adds its news to its sketch, or else a sample of the
//! familiar. If its region is out of date, it keeps the turn for the few steps of a refit. So no
//! sketch changes under a scan, and no step takes long.

use super::filters::Filters;
use super::margins::Evidence;
use super::octaves::Octaves;
use super::refit::Refit;
use super::track::{MAX_INTERVALS, READING};
use super::{BorrowedDetector, Views};
use crate::density::Sketch;

/// The value alone learns this many readings first, to find the clamp and unit of the other views.
const WARM_UP: u32 = 32;
/// Every region is refitted at least this often, in judged readings, since margins shrink with age.
const REFIT_PERIOD: u16 = 1024;
/// The most bins that one step scans.
const BINS_A_STEP: usize = 4;
/// Masses, at 16 a reading, must fit the scan's 31 bits with room to spare.
const MAX_MEMORY_LOG2: u8 = 24;

/// The stages of a turn. From `SCAN` on, the stage also counts the bins that have been scanned.
const INSERT: u8 = 0;
const SURVEY: u8 = 1;
const SCAN: u8 = 2;

/// A held-out alarm widens the margins by a quarter of an octave, up to three octaves.
const CAUTION_STEP_LOG2: i32 = 20;
const MAX_CAUTION: u32 = 12 << CAUTION_STEP_LOG2;

impl BorrowedDetector<'_> {
    /// What only training does with a reading. Returns whether that is all there is to do with it.
    #[inline(never)]
    pub(super) fn train(&mut self, reading: i32) -> bool {
        let state = &mut *self.state;
        if state.paused != 0 {
            return true;
        }
        if !state.is_training() {
            state.stale = Views::all();
        }
        if state.readings <= WARM_UP {
            let slots = self.bins.get_mut(..self.choices.len()).unwrap_or_default();
            Sketch::new(slots).insert(reading, READING);
            state.stale = Views::VALUE;
            return true;
        }
        if let Some(filters) = &mut self.filters {
            filters.age(state.readings - WARM_UP, &state.config);
        }

        // Each reading is judged before it is learned, so training is its own held-out test. Once
        // it is long enough to tell, margins grow until a quarter of the allowed rate is left.
        // A reading that no margin would cover is a glitch, and does not count.
        let one_in = state.config.false_alarm_one_in;
        let verdict = state.alarm.standing();
        if state.readings / 2 >= one_in && state.skip == 0 {
            let decay = (Octaves::whole(CAUTION_STEP_LOG2 - 2) - Octaves::of(one_in)).power();
            let missed =
                !verdict.worst.is_empty() && Octaves(verdict.severity.into()) < Octaves::whole(3);
            let grown = state.caution.saturating_add(u32::from(missed) << CAUTION_STEP_LOG2);
            state.caution = grown.saturating_sub(decay).min(MAX_CAUTION);
        }
        false
    }

    /// Takes a step, if one is due.
    #[inline]
    pub(super) fn learn(&mut self, learners: Views, training: bool) {
        let state = &mut *self.state;
        state.clock = state.clock.wrapping_add(1);
        if state.clock.is_multiple_of(REFIT_PERIOD) {
            state.stale |= learners;
        }
        // Half the readings, by the golden ratio: a regular beat could alias with the signal's.
        let due = state.clock.wrapping_mul(40_503).cast_signed() < 0;
        if state.stage != INSERT || due || training {
            self.step(learners, training);
        }
    }

    /// Does all the learning that is outstanding, so that every region is up to date. This is not
    /// bounded like [`push`](Self::push): it takes up to a refit of each view.
    pub fn catch_up(&mut self) {
        let steps_a_turn = 4 + self.choices.len().div_ceil(BINS_A_STEP);
        for _ in 0..(self.tracks.len() + 1) * steps_a_turn {
            self.step(Views::empty(), self.state.is_training());
        }
    }

    #[inline(never)]
    fn step(&mut self, learners: Views, training: bool) {
        if self.try_step(learners, training).is_none() {
            let next = self.state.turn.wrapping_add(1);
            self.state.turn = if usize::from(next) < self.tracks.len() { next } else { 0 };
            self.state.stage = INSERT;
        }
    }

    /// Returns `None` when the turn is over.
    #[inline]
    fn try_step(&mut self, learners: Views, training: bool) -> Option<()> {
        let state = &mut *self.state;
        let (turn, views) = (usize::from(state.turn), u32::from(state.shape.views() as u8));
        let track = self.tracks.get_mut(turn)?;
        let slots =
            self.bins.get_mut(turn * self.choices.len()..)?.get_mut(..self.choices.len())?;
        let mut sketch = Sketch::new(slots);

        if state.stage == INSERT {
            let watched = turn == 0 || self.filters.as_deref().is_some_and(Filters::is_settled);
            if track.learn_news(&mut sketch, training) {
                state.stale |= track.view;
            } else if learners.contains(track.view) && track.intervals > 0 && watched {
                // The sample stands for all the readings since the track's last turn.
                sketch.insert(track.latest, (READING * views) << u32::from(!training));
            }
            state.stale.contains(track.view).then_some(())?;
            state.stale -= track.view;
            state.stage = SURVEY;
            return Some(());
        }

        let bins = sketch.bins();
        let intervals = if turn == 0 { MAX_INTERVALS } else { 1 };
        let rarity = Octaves::of(state.config.false_alarm_one_in);
        if state.stage == SURVEY {
            bins.first()?;
            state.refit.begin(bins, rarity);
            let memory =
                Octaves::whole(state.config.memory_log2.into()).max(rarity + Octaves::whole(4));
            let most = Octaves::whole(MAX_MEMORY_LOG2.into());
            let memory = if training { most } else { memory.min(most) };
            if learners.contains(track.view) && Octaves::of(state.refit.mass / READING) > memory {
                sketch.fade(READING / 4);
            } else {
                state.stage = SCAN;
            }
            return Some(());
        }

        let scanned = usize::from(state.stage - SCAN);
        if scanned < bins.len() {
            for place in scanned..scanned + BINS_A_STEP {
                if let (Some(bin), Some(choices)) = (bins.get(place), self.choices.get_mut(place)) {
                    *choices = state.refit.advance(bins.get(place.wrapping_sub(1)), bin, intervals);
                }
            }
            state.stage = state.stage.saturating_add(BINS_A_STEP as u8);
            return Some(());
        }

        let is_first = track.intervals == 0;
        Refit::finish(bins, self.choices, intervals, track);
        self.put_in_force(rarity, is_first)
    }

    /// Gives the turn's new level set its margins, and ends the turn.
    fn put_in_force(&mut self, rarity: Octaves, is_first: bool) -> Option<()> {
        let state = &*self.state;
        let (track, earlier) = self.tracks.get_mut(..=state.turn.into())?.split_last_mut()?;
        // In a short training the long mean has barely moved, so the view before it sets a floor.
        let before = earlier.last().filter(|_| track.view == Views::DRIFT);
        let least = before.map_or(0, |before| before.hull.width() / 2);

        let evidence = Evidence {
            readings: Octaves::of(state.refit.mass / READING),
            rarity,
            wander: self.filters.as_deref().map_or(Octaves::whole(4), Filters::wander),
            caution: Octaves((state.caution >> (CAUTION_STEP_LOG2 - 6)).cast_signed()),
        };
        let margins = evidence.margins(track.view, state.is_frozen());
        let around_body = state.refit.widen(track, margins.fence, least);
        track.limit = margins.limit.of_width(track.hull.width().max(least));
        track.yardstick = (Octaves::of(around_body.width()) + margins.yardstick).0 as i16;

        let filters = self.filters.as_deref_mut().filter(|_| earlier.is_empty())?;
        // A frozen detector cannot learn from a rare extreme, so it keeps those out of its means.
        let (body, quarter) = (state.refit.body, state.refit.body.width() / 4);
        filters.clamp =
            if state.is_frozen() { body.widened(quarter, quarter) } else { around_body };
        if is_first {
            filters.start(state.refit.median, &state.config);
        }
        None
    }
}
