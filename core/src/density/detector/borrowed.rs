//! The detector itself, over storage that it borrows: judging, and what a caller can ask of it.

use core::mem;

use super::filters::Filters;
use super::learning::stage;
use super::octaves::Octaves;
use super::state::State;
use super::track::Track;
use super::{Learning, Snapshot, Verdict, Views};
use crate::density::Bin;

/// Every region is refitted after this many steps, news or not: margins shrink and memory fades.
const REFIT_PERIOD: u16 = 256;
/// The strays that each such period forgives: one in a thousand readings.
const STRAYS_FORGIVEN: u8 = 2;

/// A detector in memory that its caller owns. [`Detector`](super::Detector) is this with the
/// memory built in; use this one when the size is chosen at run time.
///
/// ```
/// use learnlet_core::density::detector::{BorrowedDetector, Config, Shape};
///
/// let shape = Shape::new(3, 12).unwrap();
/// let mut memory = vec![0; shape.words()];
/// BorrowedDetector::create(&mut memory, Config::DEFAULT, shape)?;
///
/// let verdict = BorrowedDetector::open(&mut memory)?.push(512);
/// assert!(!verdict.is_alarm());
/// # Ok::<(), learnlet_core::model::Error>(())
/// ```
#[derive(Debug)]
pub struct BorrowedDetector<'a> {
    pub(super) state: &'a mut State,
    pub(super) filters: Option<&'a mut Filters>,
    pub(super) tracks: &'a mut [Track],
    /// The sketch of each track, one after another.
    pub(super) bins: &'a mut [Bin],
    /// The scan's choices for each bin of the track that is being refitted.
    pub(super) choices: &'a mut [u8],
}

impl BorrowedDetector<'_> {
    /// Judges a reading and learns from it, in bounded time.
    #[inline(always)]
    pub fn push(&mut self, reading: i32) -> Verdict {
        let Self { state, filters, tracks, bins, choices } = self;
        let is_calm = filters.as_deref_mut().is_none_or(|filters| filters.push(reading))
            && tracks.first().is_some_and(|value| value.is_familiar(reading));
        state.pace.waited = state.pace.waited.wrapping_add(1);
        let patience = if is_calm { state.pace.patience } else { state.config.decimation };
        let mut raised = false;
        if state.pace.waited >= patience {
            // Borrowing anew lets the compiler keep `self` in registers on the usual path.
            let filters = filters.as_deref_mut();
            let mut detector = BorrowedDetector { state, filters, tracks, bins, choices };
            raised = detector.attend(reading, is_calm);
        }
        state.alarm.verdict(raised)
    }

    /// Judges the views, and takes a step of learning. Returns whether to raise an alarm.
    #[inline(never)]
    fn attend(&mut self, reading: i32, is_calm: bool) -> bool {
        let waited = self.catch_up_on_time();
        let is_due =
            self.state.pace.is_step_due(if self.state.config.decimation > 1 { 1 } else { waited });
        if is_due && self.state.pace.steps.is_multiple_of(REFIT_PERIOD) {
            self.state.stale |= self.state.learners;
            self.state.strays = self.state.strays.saturating_sub(STRAYS_FORGIVEN);
        }
        let is_used_up = self.state.in_training != 0 && self.train(reading, is_due);
        let mut raised = false;
        if !is_used_up {
            raised = self.judge(reading, is_calm);
            // Learning waits for a report, so that the regions read out with it are those that judged.
            if (is_due || self.state.stage != stage::LEARN) && !raised {
                self.step();
            }
        }
        let State { pace, stage, alarm, config, .. } = self.state;
        pace.plan(is_used_up || *stage != stage::LEARN || alarm.is_moving(), config.decimation);
        raised
    }

    /// Accounts for the readings that got no attention, and returns their number.
    #[inline]
    fn catch_up_on_time(&mut self) -> u16 {
        let waited = mem::take(&mut self.state.pace.waited);
        if self.state.paused == 0 {
            self.state.readings = self.state.readings.saturating_add(waited.into());
        }
        self.state.alarm.wait(waited);
        if let Some(filters) = &mut self.filters {
            filters.settle(waited);
        }
        waited
    }

    #[inline]
    fn judge(&mut self, reading: i32, is_calm: bool) -> bool {
        let state = &mut *self.state;
        // In a calm, the drift and the RMS move slowly, and are looked at only in their turn.
        let turn =
            self.tracks.get(usize::from(state.turn)).map_or(Views::empty(), |track| track.view);
        let mut wanted = if is_calm { state.alarm.unfamiliar | turn } else { Views::all() };
        state.alarm.begin();
        let filters = self.filters.as_deref().filter(|filters| filters.is_settled());
        for track in self.tracks.iter_mut() {
            if wanted.intersects(track.view) {
                state.examine(track, reading, filters);
                wanted -= track.view;
                if wanted.is_empty() {
                    break;
                }
            }
        }
        let raised = state.alarm.conclude(state.in_training != 0, &state.config);
        if let Some(filters) = &mut self.filters {
            // With nothing being learned, a fault must not linger in the long mean once it is over.
            let is_in_fault = state.alarm.away.intersects(Views::MEAN);
            filters.hold_long(is_in_fault && state.learners.is_empty());
        }
        raised
    }

    /// Stops learning for the moment, as during maintenance. Alarms go on; training waits.
    pub fn pause(&mut self) {
        self.catch_up_on_time();
        self.state.paused = 1;
        self.state.choose_learners();
    }

    /// Ends a [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.catch_up_on_time();
        self.state.paused = 0;
        self.state.choose_learners();
    }

    /// Freezes or thaws what happens after training. The margins follow with the next refit.
    pub fn set_learning(&mut self, learning: Learning) {
        if self.state.config.learning != learning {
            (self.state.config.learning, self.state.stale) = (learning, Views::all());
            self.state.choose_learners();
        }
    }

    /// Ends training now.
    pub fn finish_training(&mut self) {
        self.catch_up_on_time();
        let state = &mut *self.state;
        state.config.training = state.config.training.min(state.readings);
        state.end_training();
    }

    /// Marks a break in the signal, such as a reboot. All that was learned stays. For three short
    /// time constants only the value is judged, while the short statistics settle.
    pub fn restart(&mut self) {
        self.catch_up_on_time();
        self.state.alarm = bytemuck::Zeroable::zeroed();
        if let Some(filters) = &mut self.filters {
            filters.restart();
        }
    }

    /// What the detector has learned, to read out or to save.
    pub fn snapshot(&self) -> Snapshot<'_> {
        let Self { state, filters, tracks, bins, choices } = self;
        Snapshot { state, filters: filters.as_deref(), tracks, bins, choices }
    }
}

impl State {
    #[inline(never)]
    fn examine(&mut self, track: &mut Track, reading: i32, filters: Option<&Filters>) {
        let previous = track.latest;
        track.latest = match filters {
            _ if track.view == Views::VALUE => reading,
            Some(filters) => filters.show(track.view, track.hull),
            None => return,
        };
        if track.is_familiar(track.latest) {
            self.alarm.familiar |= track.view;
            return;
        }
        let view = track.view;
        self.alarm.unfamiliar |= view;
        if self.learners.intersects(view) {
            track.note_news();
            if view == Views::VALUE {
                self.note_leap(track.hull.distance(reading).min(reading.abs_diff(previous)));
            }
        }
        if track.intervals > 0 && self.config.views.intersects(view) {
            let excess = track.excess(self.alarm.away.intersects(view));
            if excess > 0 {
                self.alarm.add(view, Octaves::of(excess) - Octaves(track.yardstick.into()));
            }
        }
    }
}
