//! Changing a detector's settings while it keeps what it has learned.

use super::count::{count_of, readings_in};
use super::margin::room_for;
use super::pass::octave_in;
use super::state::Flags;
use super::{BorrowedDetector, Config, Learning, Snapshot, Threshold, Views};
use crate::density::Sketch;
use crate::model::Error;

impl BorrowedDetector<'_> {
    /// Puts other settings in force, and keeps what has been learned. A firmware that has just
    /// restored a detector calls this to apply its own settings in place of the saved ones.
    ///
    /// Another false-alarm rate moves every fence at once. Another time constant or decimation
    /// changes what some views measure, so those are returned: unless the detector is frozen, they
    /// are trained anew while the others go on judging.
    /// A detector that has been trained stays trained.
    ///
    /// A view that the detector was set up without has no memory, so asking for it is an error, and
    /// changes nothing. [`continue_from`](Self::continue_from) adds views.
    pub fn reconfigure(&mut self, config: Config) -> Result<Views, Error> {
        let (old, layout) = (self.state.config, self.state.layout);
        if !(layout.views() | old.views | Views::MISSING).contains(config.views) {
            return Err(Error::NoRoom);
        }
        let old_room = room_for(self.state.strictness());
        let state = &mut *self.state;
        state.config = config;
        if state.is_silent() {
            let left = readings_in(config.training).saturating_sub(readings_in(state.readings));
            state.training_left = count_of(left);
        } else {
            // Views that are younger than a training are not judged.
            state.config.training = config.training.min(state.readings.max(old.training));
            state.training_left = state.training_left.min(state.config.training);
        }

        let (void, factor) = (void_views(&old, &config), room_for(state.strictness()) - old_room);
        for place in layout.places() {
            let Some(envelope) = self.slots.get_mut(place.slot) else { break };
            if void.contains(place.view) {
                envelope.forget();
            } else {
                envelope.scale_margins(factor);
            }
        }
        if factor.0 != 0 && self.state.flags.contains(Flags::STARTED) {
            self.state.flags |= Flags::STALE;
            self.catch_up();
        }
        if !void.is_empty() || old.views != config.views {
            self.state.untrained |= void | (config.views - old.views);
            self.restart();
            self.recount_score();
        }
        Ok(void & config.views & layout.views())
    }

    /// Takes over all that another detector has learned, and its settings but for the choice of
    /// views. Those that the other lacks begin to learn.
    pub fn continue_from(&mut self, other: &Snapshot) {
        let (layout, views) = (self.state.layout, self.state.config.views);
        let mut state = *other.state;
        (state.layout, state.config.views) = (layout, views);
        state.untrained |= views - other.state.config.views;
        self.reset(&state);
        if let Some((filters, theirs)) = self.filters.as_deref_mut().zip(other.filters) {
            *filters = *theirs;
        }
        for place in layout.places() {
            if let Some((ours, theirs)) = self.slots.get_mut(place.slot).zip(other.envelope(place))
            {
                *ours = *theirs;
            }
        }
        for index in 0..layout.fast_octaves.min(other.state.layout.fast_octaves) {
            let ours = octave_in(self.slots, layout.octave_slot(index));
            if let Some(((_, ours), theirs)) = ours.zip(other.octave(index)) {
                *ours = *theirs;
            }
        }
        let mut sketch = Sketch::new(self.bins);
        other.bins.iter().filter(|bin| bin.mass != 0).for_each(|&bin| sketch.append(bin));
        self.restart();
        self.recount_score();
    }

    /// Starts the score's sum from nothing. Each view adds its part on its next sample.
    pub(super) fn recount_score(&mut self) {
        for place in self.state.layout.places() {
            if let Some(envelope) = self.slots.get_mut(place.slot) {
                envelope.scored = 0;
            }
        }
        if let Some(filters) = &mut self.filters {
            filters.score = bytemuck::zeroed();
        }
    }

    /// Sets whether verdicts have a [`score`](super::Verdict::score). That changes nothing else about
    /// them, but it takes longer, so it is off at first. It stays on while a threshold is set.
    pub fn keep_score(&mut self, keeps: bool) {
        let has_threshold = self.filters.as_ref().is_some_and(|it| !it.threshold.is_default());
        self.state.keep_score(keeps || has_threshold);
    }

    /// Puts the readings with at least this [`score`](super::Verdict::score) in alarm, and no others.
    /// What is learned stays the same. A detector with the value as its only view has no room for this.
    pub fn set_threshold(&mut self, score: u32) -> Result<(), Error> {
        let threshold = Threshold::new(score);
        match &mut self.filters {
            Some(filters) if filters.threshold.score() != score => filters.threshold = threshold,
            None if !threshold.is_default() => return Err(Error::NoRoom),
            _ => {}
        }
        self.keep_score(self.state.keeps_score());
        Ok(())
    }

    /// Freezes or thaws what happens after training. Freezing keeps every region as it is.
    pub fn set_learning(&mut self, learning: Learning) {
        self.state.config.learning = learning;
    }

    /// Changes [`Config::accept_after`].
    pub fn set_accept_after(&mut self, readings: u32) {
        self.state.config.accept_after = readings;
    }
}

/// The views that measure something else under the new settings.
pub(super) fn void_views(old: &Config, new: &Config) -> Views {
    let mut void = Views::empty();
    void.set(Views::MEAN | Views::RMS, old.short_log2 != new.short_log2);
    void.set(Views::LONG, old.long_log2 != new.long_log2);
    void.set(Views::OCTAVE | Views::LEVEL | Views::BIAS, old.stride() != new.stride());
    void
}
