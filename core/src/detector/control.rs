//! What a caller can ask of a detector, beside judging.

use bytemuck::Zeroable;

use super::envelope::{Envelope, OUTLIER_LOG2};
use super::log2::Log2;
use super::pass::octave_in;
use super::shape::Layout;
use super::state::{Flags, Mode};
use super::value::Refit;
use super::views::{Filters, Mean};
use super::{BorrowedDetector, Verdict, Views};
use crate::density::Interval;

impl BorrowedDetector<'_> {
    /// Accepts the present state of the signal as normal, beside all that was normal before.
    ///
    /// The episode ends, and the returned verdict says whether one was cleared. The detector then
    /// trains again, even if it is frozen. Meanwhile only a leap far beyond all that it has seen,
    /// or a dead sensor, is an alarm.
    #[inline(never)]
    pub fn accept(&mut self) -> Verdict {
        let state = &mut *self.state;
        if state.is_silent() {
            return Verdict::default();
        }
        state.flags = (state.flags | Flags::ACCEPTED) - Flags::JUDGES_VALUE;
        state.training_left = state.config.training;
        for_each_envelope(state.layout, self.slots, Envelope::reopen);
        let fine = state.unit().fine(state.passed);
        if let Some(value) = self.slots.first_mut() {
            value.include(Interval::point(fine));
        }
        if let Some(filters) = &mut self.filters {
            (filters.clamp, filters.relation) = (Interval::ALL, Zeroable::zeroed());
        }
        self.calm_down()
    }

    /// Stops learning for the moment, as during maintenance. Alarms go on; training waits.
    pub fn pause(&mut self) {
        self.state.flags |= Flags::PAUSED;
    }

    /// Ends a [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.state.flags -= Flags::PAUSED;
    }

    /// Ends training now.
    pub fn finish_training(&mut self) {
        let state = &mut *self.state;
        if state.is_silent() {
            state.config.training = state.config.training.min(state.readings);
        }
        state.training_left = 0;
    }

    /// Brings the value's region up to date now, which otherwise takes up to four readings.
    #[inline(always)]
    pub fn catch_up(&mut self) {
        if self.state.flags.contains(Flags::STALE)
            && let Some(value) = self.slots.first_mut()
        {
            let refit = self.state.refit(value, self.bins);
            if let Some(filters) = &mut self.filters {
                follow_refit(refit, self.state.layout, filters, self.slots);
            }
        }
    }

    /// Marks a gap in the signal. All that was learned stays, and so does any episode. For three
    /// short time constants, the plain views settle and are not judged, and nor are the running means
    /// of an octave for 64 of its samples.
    pub fn mark_gap(&mut self) {
        if !self.state.alarm.is_in_episode() {
            // The octaves' means follow the signal's phase, which is lost.
            self.recentre(Views::OCTAVE);
        }
        if let Some(filters) = &mut self.filters {
            (filters.since_break, filters.dwell) = (0, 0);
            filters.cascade.mask_all();
        }
    }

    /// Marks a break in the signal, such as a reboot. It is [a gap](Self::mark_gap) after which any
    /// episode is forgotten. For a detector that has had several recordings, it
    /// [starts another](Self::start_recording).
    pub fn restart(&mut self) {
        (self.state.gap.length, self.state.far) = (0, 0);
        if self.state.alarm.is_in_episode() {
            // The means may hold the fault.
            self.recentre(Views::all());
        }
        if let Some(filters) = &mut self.filters {
            (filters.stuck, filters.clamped) = (0, 0);
        }
        self.mark_gap();
        self.calm_down();
        if self.state.mode.contains(Mode::SEVERAL) {
            self.start_means_anew();
        }
    }

    /// Marks the start of another recording, which need not go on from where the last one ended. It
    /// is a [`restart`](Self::restart) after which the long mean starts anew too. The views that
    /// need it are not judged for four long time constants.
    pub fn start_recording(&mut self) {
        self.state.mode |= Mode::SEVERAL;
        self.restart();
    }

    fn start_means_anew(&mut self) {
        if let Some(filters) = self.filters.as_deref_mut().filter(|filters| filters.age != 0) {
            filters.age_log2 = 0;
            self.state.mode |= Mode::FRESH;
        }
        for index in 0..self.state.layout.fast_octaves {
            let octave = octave_in(self.slots, self.state.layout.octave_slot(index));
            if let Some((_, octave)) = octave.filter(|_| self.state.mode.contains(Mode::FLEET)) {
                *octave = Zeroable::zeroed();
            }
        }
    }

    /// Sets the running means among these views to their centres.
    fn recentre(&mut self, views: Views) {
        let Self { state, filters: Some(filters), slots, .. } = self else { return };
        let centre = |view, envelope: &Envelope| {
            (views.contains(view) && !envelope.is_waiting()).then_some(envelope.centre)
        };
        for (view, mean) in
            [(Views::DRIFT, &mut filters.long), (Views::BIAS, &mut filters.relation.bias)]
        {
            let envelope = state.layout.plain_slot(view).and_then(|slot| slots.get(slot));
            *mean = envelope.and_then(|envelope| centre(view, envelope)).map_or(*mean, Mean::new);
        }
        for index in 0..state.layout.fast_octaves {
            let Some(([_, _, means @ ..], octave)) =
                octave_in(slots, state.layout.octave_slot(index))
            else {
                break;
            };
            for (view, envelope) in
                [Views::UNREST, Views::NOISE, Views::BAND].into_iter().zip(means)
            {
                if let Some(centre) = centre(view, envelope) {
                    octave.confine(view, Interval::point(centre), state.resolution_at(index));
                }
            }
        }
    }

    /// Ends the episode, and takes back every view's last finding.
    fn calm_down(&mut self) -> Verdict {
        let layout = self.state.layout;
        if let Some(filters) = &mut self.filters {
            filters.cascade.levels_outside = 0;
            for index in 0..layout.fast_octaves {
                if let Some((_, octave)) = octave_in(self.slots, layout.octave_slot(index)) {
                    octave.outside = Views::empty();
                }
            }
        }
        let mut verdict = self.state.alarm.clear();
        if let Some(filters) = self.filters.as_deref_mut().filter(|it| !it.threshold.is_default()) {
            verdict.cleared = filters.threshold.clear();
        }
        verdict
    }
}

#[inline(never)]
fn for_each_envelope(layout: Layout, slots: &mut [Envelope], act: fn(&mut Envelope)) {
    let envelopes = slots.iter_mut().enumerate().filter(|&(slot, _)| layout.holds_envelope(slot));
    envelopes.for_each(|(_, envelope)| act(envelope));
}

/// Brings the other views in line with the value's new region.
#[inline(never)]
fn follow_refit(refit: Refit, layout: Layout, filters: &mut Filters, slots: &mut [Envelope]) {
    let Some(value) = slots.first() else { return };
    // The other views are spared outliers, or a heavy tail would give each of them one of its own.
    let (reach, seen) = ((value.spread() + Log2::whole(OUTLIER_LOG2)).power(), value.seen());
    let clamp = Interval::point(value.centre).widened(reach, reach);
    filters.clamp = if reach == 0 { Interval::ALL } else { clamp };
    if refit == Refit::NewUnit {
        let threshold = filters.threshold;
        *filters = Filters::zeroed();
        (filters.clamp, filters.threshold) = (Interval::ALL, threshold);
        for_each_envelope(layout, slots, Envelope::forget);
        if let Some((value, seen)) = slots.first_mut().zip(seen) {
            value.include(seen);
        }
        for index in 0..layout.fast_octaves {
            if let Some((_, octave)) = octave_in(slots, layout.octave_slot(index)) {
                *octave = Zeroable::zeroed();
            }
        }
    }
}
