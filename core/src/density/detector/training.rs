//! What only training does: the warm-up, and the check of the margins on held-out readings.

use core::mem;

use super::BorrowedDetector;
use super::learning::stage;
use super::octaves::Octaves;
use super::state::State;
use super::track::READING;
use crate::density::Sketch;

/// The value alone learns this many readings first, to find the clamp and unit of the other views.
const WARM_UP: u16 = 32;
/// Training widens the margins by at most this many quarters of an octave.
const MAX_CAUTION: u8 = 16;
/// An alarm this severe is a glitch: no margin would cover it.
const GLITCH: Octaves = Octaves::whole(3);

impl BorrowedDetector<'_> {
    /// Returns whether the reading is used up, and must not be judged.
    #[inline]
    pub(super) fn train(&mut self, reading: i32, is_due: bool) -> bool {
        let state = &mut *self.state;
        if state.paused != 0 {
            return true;
        }
        if state.readings > state.config.training {
            state.end_training();
            return false;
        }
        let mut sketch = Sketch::new(self.bins.get_mut(..self.choices.len()).unwrap_or_default());
        if state.pace.steps <= WARM_UP && state.pace.interval_log2 == 0 {
            sketch.insert(reading, READING);
            if let Some(value) = self.tracks.first_mut() {
                let previous = mem::replace(&mut value.latest, reading);
                state.note_leap(if state.stage == stage::SURVEY {
                    reading.abs_diff(previous)
                } else {
                    0
                });
            }
            state.stage = stage::SURVEY;
            return true;
        }
        if is_due {
            // The value's own turns are too few to tell its body from a few glitches. This only
            // adds to a bin that exists, so it is quick and cannot upset a scan.
            sketch.insert_up_to(reading, 0, READING.wrapping_shl(state.pace.interval_log2.into()));
            state.choose_learners();
            if let Some(filters) = &mut self.filters {
                filters.train(state.readings.saturating_sub(WARM_UP.into()), &state.config);
            }
        }
        state.weigh_caution();
        false
    }
}

impl State {
    /// Each reading is judged before it is learned, so training is its own held-out test. Once it
    /// is long enough to tell, each alarm widens the margins and each long calm narrows them. That
    /// balances at a quarter of the allowed rate.
    #[inline]
    fn weigh_caution(&mut self) {
        let one_in = self.config.false_alarm_one_in;
        if self.readings / 2 < one_in {
            return;
        }
        if !self.alarm.is_calm() && Octaves(self.alarm.verdict(false).severity.into()) < GLITCH {
            self.caution = self.caution.wrapping_add(1).min(MAX_CAUTION);
        } else if self.readings.wrapping_sub(self.cautioned_at) / 4 >= one_in {
            (self.caution, self.cautioned_at) = (self.caution.saturating_sub(1), self.readings);
        }
    }
}
