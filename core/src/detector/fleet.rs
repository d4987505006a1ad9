//! One detector for many units, and the way from it to a unit's own.
//!
//! A fleet's region for a view is the union of its units' regions. Predictors and relations cannot
//! be joined like that, so a fleet has none: each unit that runs it learns its own.

use super::envelope::Envelope;
use super::log2::Log2;
use super::modes::Modes;
use super::records::Records;
use super::settings::void_views;
use super::shape::Place;
use super::state::{Flags, Mode, State};
use super::views::Filters;
use super::{BorrowedDetector, FineUnit, LOG_ONE, Snapshot, Verdict, Views};
use crate::density::{Bin, Interval, Sketch};

/// How one detector's readings are written in another's: `reading * gain + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    /// It must be above zero.
    pub gain: f64,
    /// What a reading of zero becomes.
    pub offset: f64,
}

impl Conversion {
    /// For detectors that count in the same units.
    pub const NONE: Self = Self { gain: 1.0, offset: 0.0 };

    /// Both ends, rounded outwards.
    fn interval(self, Interval { low, high }: Interval) -> Interval {
        outwards([low, high].map(|end| f64::from(end) * self.gain + self.offset))
    }

    fn size(self, size: u32) -> u32 {
        (f64::from(size) * self.gain) as u32
    }

    /// The same conversion between the fine units of two detectors.
    fn between(self, from: FineUnit, to: FineUnit) -> Self {
        let scale = |unit: FineUnit| {
            f64::from(1u32.wrapping_shl((unit.gain_log2 as u32).wrapping_add(8))) / 256.0
        };
        let origin = f64::from(from.origin) * self.gain + self.offset - f64::from(to.origin);
        Self { gain: self.gain * scale(to) / scale(from), offset: origin * scale(to) }
    }
}

fn outwards([low, high]: [f64; 2]) -> Interval {
    let (below, above) = (low as i32, high as i32);
    Interval {
        low: below.saturating_sub((f64::from(below) > low).into()),
        high: above.saturating_add((f64::from(above) < high).into()),
    }
}

/// An envelope of the detector with the state `from`, in the units of that with the state `to`.
fn converted(
    envelope: &Envelope,
    place: Place,
    from: &State,
    to: &State,
    by: Conversion,
) -> Envelope {
    let fine = by.between(from.unit(), to.unit());
    if place.view.intersects(Views::DWELL | Views::STUCK | Views::SURPRISE) {
        return *envelope;
    }
    if !place.view.intersects(Views::UNREST | Views::NOISE | Views::BAND) {
        let is_level =
            place.view.intersects(Views::VALUE | Views::MEAN | Views::DRIFT | Views::LEVEL);
        let fine = Conversion { offset: if is_level { fine.offset } else { 0.0 }, ..fine };
        let gain = Log2::of(fine.size(1 << 16)) - Log2::whole(16);
        return envelope.converted(|interval| fine.interval(interval), gain);
    }
    // These are logarithms of a size plus the resolution. Like the bits of a float, they are linear
    // between powers of two.
    const TO_BITS: u32 = 52 - LOG_ONE.ilog2();
    let [before, after] = [from, to].map(|state| f64::from(state.resolution_at(place.octave)));
    let end = |log: i32| {
        let bits = (i64::from(log.clamp(-64 * LOG_ONE, 64 * LOG_ONE)) << TO_BITS) + (1023 << 52);
        let size = (f64::from_bits(bits.cast_unsigned()) - before) * fine.gain + after;
        ((size.clamp(1e-9, 1e19).to_bits().cast_signed() - (1023 << 52)) >> TO_BITS) as i32
    };
    envelope
        .converted(|Interval { low, high }| Interval { low: end(low), high: end(high) }, Log2(0))
}

/// All that the value has seen, in readings.
fn range(snapshot: &Snapshot) -> Option<Interval> {
    Some(snapshot.state.unit().readings(snapshot.slots.first()?.seen()?))
}

impl BorrowedDetector<'_> {
    /// Makes this the detector of a fleet, which accepts all that it did and all that `unit` does.
    /// That may be a fleet too. If this one has seen nothing, it accepts only what `unit` does.
    ///
    /// A view that waits in either, or that they measure with other settings, waits in the fleet.
    /// The order of merging matters only for rounding, and for which modes are joined if there are
    /// too many. This is the only part of the detector that uses floating point.
    pub fn merge(&mut self, unit: &Snapshot, conversion: Conversion) {
        let Some(theirs) = range(unit).map(|range| conversion.interval(range)) else { return };
        let (ours, before) = (range(&self.snapshot()), *self.state);
        let state = &mut *self.state;
        let all = ours.map_or(theirs, |ours| ours.hull(theirs));
        if ours.is_none() || state.unit().is_outgrown_by(all, true) {
            state.set_unit(FineUnit::suiting(all));
        }
        let resolutions = [before.resolution, conversion.size(unit.state.resolution)];
        state.resolution = resolutions.into_iter().filter(|&step| step != 0).min().unwrap_or(0);

        let void = void_views(&before.config, &unit.state.config);
        let weight =
            f64::from(unit.readings()) / (f64::from(unit.readings()) + f64::from(before.readings));
        for place in state.layout.places() {
            let Some(slot) = self.slots.get_mut(place.slot) else { break };
            let is_comparable = !(void | Views::RELATION).contains(place.view)
                && (unit.state.config.views | Views::VALUE).contains(place.view);
            *slot = match unit.envelope(place).filter(|_| is_comparable) {
                None => Envelope::NEW,
                Some(theirs) => {
                    let theirs = converted(theirs, place, unit.state, state, conversion);
                    match ours {
                        None => theirs,
                        Some(_) => converted(slot, place, &before, state, Conversion::NONE)
                            .merged(&theirs, weight),
                    }
                }
            };
        }
        self.merge_values(unit, &before, conversion, ours.is_none());
        self.merge_filters(unit, &before, conversion, ours.is_none());

        let state = &mut *self.state;
        state.readings = state.readings.saturating_add(unit.readings());
        (state.training_left, state.passed) = (0, all.nearest(state.passed));
        state.gap = state.gap.merged(unit.state.gap);
        state.mode |= Mode::FLEET;
        self.recount_score();
        self.start_recording();
    }

    fn merge_values(
        &mut self,
        unit: &Snapshot,
        before: &State,
        conversion: Conversion,
        is_first: bool,
    ) {
        let mut sketch = Sketch::new(self.bins);
        for bin in unit.bins.iter().filter(|bin| bin.mass != 0) {
            sketch.absorb(Bin { span: conversion.interval(bin.span), ..*bin });
        }
        Modes::lighten(&mut sketch);
        for &interval in unit.state.modes.region().intervals() {
            self.state.modes.include(conversion.interval(interval));
        }
        let judges = |state: &State| state.flags & Flags::JUDGES_VALUE;
        self.state.flags = Flags::STARTED
            | judges(unit.state) & judges(if is_first { unit.state } else { before });
    }

    fn merge_filters(
        &mut self,
        unit: &Snapshot,
        before: &State,
        conversion: Conversion,
        is_first: bool,
    ) {
        let Some(filters) = self.filters.as_deref_mut() else { return };
        let (state, theirs) = (&*self.state, unit.filters.unwrap_or(&Filters::NEW));
        let mut clamp = conversion.between(unit.state.unit(), state.unit()).interval(theirs.clamp);
        let mut records = conversion.interval(theirs.records.all());
        if !is_first {
            clamp = clamp.hull(
                Conversion::NONE.between(before.unit(), state.unit()).interval(filters.clamp),
            );
            records = records.hull(filters.records.all());
        }
        let (threshold, records) = (filters.threshold, Records::given(records));
        let age = state.config.training.max(filters.age).max(theirs.age).max(1);
        *filters = Filters { age, clamp, records, threshold, ..Filters::NEW };
    }

    /// Judges a reading of a new unit. While this detector trains, `fleet` gives the verdict, and
    /// what it finds abnormal is not learned. After that, this one judges alone, with limits that
    /// fit the unit, and `fleet` can be dropped.
    pub fn push_guided(&mut self, fleet: &mut BorrowedDetector, reading: i32) -> Verdict {
        if !self.state.is_silent() {
            return self.push(reading);
        }
        let verdict = fleet.push(reading);
        match fleet.snapshot().is_in_episode() {
            true => self.mark_gap(),
            false => _ = self.push(reading),
        }
        verdict
    }
}
