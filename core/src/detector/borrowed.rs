//! The detector itself, over storage that it borrows: judging, and what a caller can ask of it.

use bytemuck::Zeroable;

use super::alarm::Scene;
use super::envelope::Envelope;
use super::log2::Log2;
use super::pass::{Pass, octave_in};
use super::shape::Layout;
use super::state::{Flags, State};
use super::value::{LONGEST_GLITCH, Refit};
use super::views::{Family, Filters, Mean, list};
use super::{Learning, Snapshot, Verdict, Views, score};
use crate::density::{Bin, Interval};

/// The other views see readings clamped to 2 to this power spreads around the value's centre.
/// No light tail gets that far, and a heavy one would give each of them a heavy tail of its own.
const CLAMP_LOG2: i32 = 5;

/// A detector in memory that its caller owns. [`Detector`](super::Detector) is this with the
/// memory built in; use this one when the size is chosen at run time.
///
/// ```
/// use learnlet_core::detector::{BorrowedDetector, Config, Shape};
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
    /// The envelopes, the value's first, as the [`Layout`] says.
    pub(super) slots: &'a mut [Envelope],
    /// The value's sketch.
    pub(super) bins: &'a mut [Bin],
}

impl BorrowedDetector<'_> {
    /// Judges a reading and learns from it, in bounded time.
    #[inline(always)]
    pub fn push(&mut self, reading: i32) -> Verdict {
        self.observe(reading);
        self.conclude(Scene::Alone)
    }

    /// Notes that a reading is missing. A run of them that is much longer than any in training is
    /// a fault. A shorter one changes nothing.
    pub fn push_missing(&mut self) -> Verdict {
        self.observe_missing();
        self.conclude(Scene::Alone)
    }

    /// Shows a reading to the views.
    #[inline(always)]
    pub(super) fn observe(&mut self, reading: i32) {
        if self.state.gap.length != 0 {
            self.end_gap();
        }
        self.state.flags -= Flags::CHORE_DONE | Flags::JUDGED;
        // A scan is the longest chore, so it leaves three readings in four to the others.
        if self.state.flags.contains(Flags::STALE) && self.state.schedule.turn() == 0 {
            self.state.take_chore();
            self.catch_up();
        }
        let Self { state, filters, slots, bins } = self;
        let Some((value, others)) = slots.split_first_mut() else { return };
        let is_paused = state.flags.contains(Flags::PAUSED);
        if is_paused && state.is_silent() {
            return;
        }
        let is_due = state.schedule.tick(state.config.decimation);
        let has_changed = core::mem::replace(&mut state.latest, reading) != reading;
        let mut pass = Pass::new(state);
        let mut fine = pass.state.unit().fine(reading);

        if !pass.state.flags.contains(Flags::STARTED) {
            if is_due && pass.learns {
                pass.state.warm_up(reading, bins);
            }
            pass.state.flags |= Flags::UNRELIABLE;
        } else {
            let is_glitch = if is_due {
                pass.value(reading, fine, value, bins)
            } else {
                !value.fence.contains(fine)
            };
            if is_glitch {
                fine = pass.state.unit().fine(pass.state.passed);
            } else {
                pass.state.passed = reading;
            }
            pass.state.flags.set(Flags::UNRELIABLE, is_glitch);
            pass.state.alarm.outside = pass.outside;
            if let Some(filters) = filters {
                filters.stuck = if has_changed { 0 } else { filters.stuck.saturating_add(1) };
                filters.clamped = if filters.clamp.contains(fine) {
                    0
                } else {
                    filters.clamped.saturating_add(1)
                };
                if filters.clamped < LONGEST_GLITCH as u8 {
                    fine = filters.clamp.nearest(fine);
                }
                // A fault that the short views have seen must not linger in the long mean.
                let holds_long =
                    !pass.is_training && pass.outside.intersects(Views::VALUE | Views::MEAN);
                filters.push(fine, holds_long, &pass.state.config);
                if is_due {
                    pass.plain_views(filters, others);
                    pass.state.alarm.outside = pass.outside;
                    pass.octaves(filters, slots);
                    filters.score.sum = filters.score.sum.wrapping_add(pass.change);
                }
            }
        }
        self.state.flags.set(Flags::JUDGED, is_due);
    }

    #[inline(never)]
    pub(super) fn observe_missing(&mut self) {
        let state = &mut *self.state;
        state.flags = (state.flags | Flags::UNRELIABLE) - Flags::JUDGED;
        state.gap.length = state.gap.length.saturating_add(1);
        if !state.gap.is_too_long()
            || state.is_silent()
            || !state.config.views.intersects(Views::MISSING)
        {
            return;
        }
        state.alarm.note(Views::MISSING, Family::Missing, Log2::whole(1));
        state.alarm.outside |= Views::MISSING;
        state.flags |= Flags::JUDGED;
    }

    #[inline(never)]
    fn end_gap(&mut self) {
        let state = &mut *self.state;
        let is_too_long = state.gap.is_too_long();
        // What is missing before the first reading is no gap: the channel had not begun.
        if state.learns() && state.readings != 0 && (state.is_silent() || !is_too_long) {
            state.gap.longest = state.gap.longest.max(state.gap.length);
        }
        state.gap.length = 0;
        state.alarm.outside -= Views::MISSING;
        if is_too_long && let Some(filters) = &mut self.filters {
            (filters.since_break, filters.dwell) = (0, 0);
        }
    }

    #[inline(always)]
    fn count_reading(&mut self) {
        let state = &mut *self.state;
        if !state.flags.contains(Flags::PAUSED) && state.gap.length == 0 {
            state.readings = state.readings.saturating_add(1);
            state.training_left = state.training_left.saturating_sub(1);
        }
    }

    /// The views whose latest sample was abnormal.
    #[inline(always)]
    pub(super) fn outside(&mut self) -> Views {
        let (layout, mut outside) = (self.state.layout, self.state.alarm.outside);
        if let Some(filters) = &self.filters
            && !self.state.alarm.is_idle()
        {
            outside.set(Views::LEVEL, filters.cascade.levels_outside != 0);
            for octave in 0..layout.fast_octaves {
                outside |= octave_in(self.slots, layout.octave_slot(octave))
                    .map_or(Views::empty(), |(_, octave)| octave.outside);
            }
        }
        outside
    }

    /// Draws the conclusion from what the views have found.
    #[inline(always)]
    pub(super) fn conclude(&mut self, scene: Scene) -> Verdict {
        let is_silent = self.state.is_silent();
        self.count_reading();
        let mut verdict = match self.state.flags.contains(Flags::JUDGED) {
            false => self.state.alarm.verdict(),
            true => {
                let (outside, scene) =
                    (self.outside(), if is_silent { Scene::Training } else { scene });
                let verdict = self.state.alarm.conclude(outside, &self.state.config, scene);
                if self.state.alarm.has_lasted(self.state.config.accept_after)
                    && self.state.gap.length == 0
                {
                    return self.accept();
                }
                verdict
            }
        };
        if self.state.keeps_score() && !is_silent {
            verdict.score = self.score(verdict);
        }
        verdict
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn score(&mut self, verdict: Verdict) -> u32 {
        let score = match (&mut self.filters, self.slots.first()) {
            (Some(filters), _) => filters.score.tick(self.state.flags.contains(Flags::JUDGED)),
            (None, value) => value.map_or(0, |value| {
                u32::from(value.scored).pow(2) * (score::weight(&list::VALUE, 0) >> 2)
            }),
        };
        // Distances saturate, so the severity is what ranks gross faults.
        let severity = if verdict.worst.is_empty() {
            0
        } else {
            u32::from(verdict.severity.unsigned_abs()) + 1
        };
        score.wrapping_add(severity * SEVERITY as u32)
    }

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

    /// Sets whether verdicts have a [`score`](Verdict::score). That changes nothing else about them,
    /// but it takes about twice the instructions, so it is off at first.
    pub fn keep_score(&mut self, keeps: bool) {
        self.state.keep_score(keeps);
    }

    /// Stops learning for the moment, as during maintenance. Alarms go on; training waits.
    pub fn pause(&mut self) {
        self.state.flags |= Flags::PAUSED;
    }

    /// Ends a [`pause`](Self::pause).
    pub fn resume(&mut self) {
        self.state.flags -= Flags::PAUSED;
    }

    /// Freezes or thaws what happens after training. Freezing keeps every region as it is.
    pub fn set_learning(&mut self, learning: Learning) {
        self.state.config.learning = learning;
    }

    /// Ends training now.
    pub fn finish_training(&mut self) {
        let state = &mut *self.state;
        if state.is_silent() {
            state.config.training = state.config.training.min(state.readings);
        }
        state.training_left = 0;
    }

    /// Changes [`Config::accept_after`](super::Config::accept_after).
    pub fn set_accept_after(&mut self, readings: u32) {
        self.state.config.accept_after = readings;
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

    /// Marks a break in the signal, such as a reboot. All that was learned stays, and any episode
    /// is forgotten. For three short time constants, the short statistics settle and are not judged.
    pub fn restart(&mut self) {
        let (layout, is_in_episode) = (self.state.layout, self.state.alarm.is_in_episode());
        (self.state.gap.length, self.state.far) = (0, 0);
        if let Some(filters) = &mut self.filters {
            (filters.since_break, filters.dwell, filters.stuck, filters.clamped) = (0, 0, 0, 0);
            // The slow means must not bring a fault from before the break into what follows.
            if is_in_episode {
                let centre = |view| {
                    Some(
                        self.slots
                            .get(layout.plain_slot(view)?)
                            .filter(|it| !it.is_waiting())?
                            .centre,
                    )
                };
                filters.long = centre(Views::DRIFT).map_or(filters.long, Mean::new);
                filters.relation.bias =
                    centre(Views::BIAS).map_or(filters.relation.bias, Mean::new);
                for index in 0..layout.fast_octaves {
                    let Some(([_, _, means @ ..], octave)) =
                        octave_in(self.slots, layout.octave_slot(index))
                    else {
                        break;
                    };
                    let resolution = self.state.resolution_at(index);
                    for (view, envelope) in
                        [Views::UNREST, Views::NOISE, Views::BAND].into_iter().zip(means)
                    {
                        if !envelope.is_waiting() {
                            octave.confine(view, Interval::point(envelope.centre), resolution);
                        }
                    }
                }
            }
            filters.cascade.mask_all();
        }
        self.calm_down();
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
        self.state.alarm.clear()
    }

    /// What the detector has learned, to read out or to save.
    #[inline]
    pub fn snapshot(&self) -> Snapshot<'_> {
        let Self { state, filters, slots, bins } = self;
        Snapshot { state, filters: filters.as_deref(), slots, bins }
    }
}

const SEVERITY: i32 = 256;

#[inline(never)]
fn for_each_envelope(layout: Layout, slots: &mut [Envelope], act: fn(&mut Envelope)) {
    let envelopes = slots.iter_mut().enumerate().filter(|&(slot, _)| layout.holds_envelope(slot));
    envelopes.for_each(|(_, envelope)| act(envelope));
}

/// Brings the other views in line with the value's new region.
#[inline(never)]
fn follow_refit(refit: Refit, layout: Layout, filters: &mut Filters, slots: &mut [Envelope]) {
    let Some(value) = slots.first() else { return };
    let (reach, seen) = ((value.spread() + Log2::whole(CLAMP_LOG2 as i16)).power(), value.seen());
    let clamp = Interval::point(value.centre).widened(reach, reach);
    filters.clamp = if reach == 0 { Interval::ALL } else { clamp };
    if refit == Refit::NewUnit {
        *filters = Filters::zeroed();
        filters.clamp = Interval::ALL;
        for_each_envelope(layout, slots, Envelope::forget);
        slots.first_mut().zip(seen).into_iter().for_each(|(value, seen)| value.include(seen));
        for index in 0..layout.fast_octaves {
            octave_in(slots, layout.octave_slot(index))
                .into_iter()
                .for_each(|(_, octave)| *octave = Zeroable::zeroed());
        }
    }
}
