//! The detector itself, over storage that it borrows: judging, and what a caller can ask of it.

use super::alarm::Findings;
use super::filters::Filters;
use super::octaves::Octaves;
use super::state::State;
use super::track::Track;
use super::{Learning, Snapshot, Verdict, Views};
use crate::density::Bin;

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
    pub fn push(&mut self, reading: i32) -> Verdict {
        let (training, learners) = (self.state.is_training(), self.state.learners());
        let judged = self.state.skip == 0;
        self.state.skip =
            if judged { self.state.config.decimation } else { self.state.skip }.saturating_sub(1);
        self.state.alarm.tick();
        if self.state.paused == 0 {
            self.state.readings = self.state.readings.saturating_add(1);
        }
        if training && self.train(reading) {
            return Verdict::default();
        }
        // Learning goes first, so that the regions read out afterwards are those that judged.
        if judged {
            self.learn(learners, training);
        }
        if let Some(filters) = &mut self.filters {
            // With nothing being learned, a fault must not linger in the long mean once it is over.
            let in_fault = self.state.alarm.away.intersects(Views::VALUE | Views::MEAN);
            filters.push(reading, training, learners.is_empty() && in_fault);
        }
        if !judged {
            return self.state.alarm.standing();
        }

        let findings = self.examine(reading, learners);
        let State { streak, alarm, config, .. } = self.state;
        *streak = if findings.abnormal.is_empty() { 0 } else { streak.saturating_add(1) };
        alarm.judge(findings, *streak >= config.debounce, training, config)
    }

    #[inline]
    fn examine(&mut self, reading: i32, learners: Views) -> Findings {
        let mut findings = Findings::default();
        let filters = self.filters.as_deref().filter(|filters| filters.is_settled());
        for track in self.tracks.iter_mut() {
            let value = match filters {
                _ if track.view == Views::VALUE => reading,
                Some(filters) => filters.show(track.view),
                None => break,
            };
            if !track.is_familiar_with(value) {
                findings.add(track, learners, self.state);
            }
        }
        findings
    }

    /// Stops learning for the moment, as during maintenance. Alarms go on; training waits.
    pub fn pause(&mut self) {
        self.state.paused = 1;
    }

    /// Ends a [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.state.paused = 0;
    }

    /// Freezes or thaws what happens after training. The margins follow with the next refit.
    pub fn set_learning(&mut self, learning: Learning) {
        if self.state.config.learning != learning {
            (self.state.config.learning, self.state.stale) = (learning, Views::all());
        }
    }

    /// Ends training now.
    pub fn finish_training(&mut self) {
        if self.state.is_training() {
            (self.state.config.training, self.state.stale) = (self.state.readings, Views::all());
        }
    }

    /// Marks a break in the signal, such as a reboot. All that was learned stays. For three short
    /// time constants only the value is judged, while the short statistics settle.
    pub fn restart(&mut self) {
        (self.state.alarm, self.state.streak) = (bytemuck::Zeroable::zeroed(), 0);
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

impl Findings {
    #[cold]
    #[inline(never)]
    fn add(&mut self, track: &mut Track, learners: Views, state: &State) {
        self.unfamiliar |= track.view;
        if learners.contains(track.view) {
            track.note_news();
        }
        let excess = track.excess(state.alarm.away.contains(track.view));
        if excess > 0 && state.config.views.contains(track.view) {
            let severity = Octaves::of(excess) - Octaves(track.yardstick.into());
            if self.abnormal.is_empty() || severity > self.severity {
                (self.worst, self.severity) = (track.view, severity);
            }
            self.abnormal |= track.view;
        }
    }
}
