//! One row's way through a group.

use super::moments::Moments;
use super::relation::{Stage, WEIGHT_LOG2};
use crate::detector::alarm::Scene;
use crate::detector::log2::Log2;
use crate::detector::pass::Pass;
use crate::detector::state::{Flags, State};
use crate::detector::views::list;
use crate::detector::{BorrowedDetector, Snapshot, Verdict, Views};

/// The most channels that can be related to one another.
pub const MAX_CHANNELS: usize = 256;

/// A channel's spread is known well enough for a standard unit after this many readings.
const LEAST_READINGS: u32 = 48;
/// The fewest rows to fit on.
const LEAST_ROWS: i64 = 64;
/// At most about 2 to this power rows are gathered, spread evenly over a long training.
const ROWS_LOG2: i32 = 13;

/// Whatever holds the detector of one channel.
pub trait Member {
    /// The detector.
    fn control(&mut self) -> BorrowedDetector<'_>;
    /// A look at it.
    fn snapshot(&self) -> Snapshot<'_>;
}

/// Judges a row of a group whose size is chosen at run time. [`Group`](super::Group) is this with
/// the memory built in.
///
/// `reading` gives each channel's reading, or `None` if it is missing, and `verdict` is told the
/// verdict on each. `moments` needs [`moments_for`](super::moments_for) elements, zero at first.
/// Without them, as for a frozen model, no new relations are learned.
pub fn push_row<M: Member>(
    channels: &mut [M],
    moments: &mut [i64],
    reading: impl Fn(usize) -> Option<i32>,
    mut verdict: impl FnMut(usize, Verdict),
) {
    let (mut faults, mut is_unfitted) = (0, false);
    for (place, channel) in channels.iter_mut().enumerate() {
        let mut detector = channel.control();
        match reading(place) {
            Some(reading) => observe(&mut detector, reading),
            None => detector.observe_missing(),
        }
        faults += usize::from(detector.state.alarm.is_lasting());
        is_unfitted |=
            detector.filters.is_some_and(|filters| filters.relation.stage != Stage::FITTED);
    }
    if is_unfitted && faults == 0 && (2..=MAX_CHANNELS).contains(&channels.len()) {
        learn_relations(channels, moments);
    }
    for place in 0..channels.len() {
        let misfit = misfit(channels, place);
        let Some(channel) = channels.get_mut(place) else { break };
        let mut detector = channel.control();
        let is_beside_fault = faults > usize::from(detector.state.alarm.is_lasting());
        judge_misfit(&mut detector, misfit);
        verdict(
            place,
            conclude(
                &mut detector,
                if is_beside_fault { Scene::BesideFault } else { Scene::Alone },
            ),
        );
    }
}

#[inline(never)]
fn observe(detector: &mut BorrowedDetector, reading: i32) {
    detector.observe(reading);
}

#[inline(never)]
fn conclude(detector: &mut BorrowedDetector, scene: Scene) -> Verdict {
    detector.conclude(scene)
}

/// A channel's latest reading in its standard unit, if it can be compared with others.
#[inline]
fn standard(channel: &Snapshot) -> Option<i16> {
    let filters = channel.filters.filter(|_| !channel.state.flags.contains(Flags::UNRELIABLE))?;
    filters.relation.standard(filters.latest).filter(|_| filters.relation.stage != Stage::NEW)
}

/// How far a channel is from its prediction, and whether a fault of one of the partners, which
/// that partner reports itself, may be the cause.
#[inline]
fn misfit<M: Member>(channels: &[M], place: usize) -> Option<(i32, bool)> {
    let channel = channels.get(place)?.snapshot();
    let relation =
        channel.filters.map(|filters| &filters.relation).filter(|relation| relation.count != 0)?;
    // Each term drops two bits, so that the sum of five fits.
    let (mut misfit, mut is_explained) =
        (i32::from(standard(&channel)?) << (WEIGHT_LOG2 - 2), false);
    for (partner, weight) in relation.partners().zip(relation.weights) {
        let partner = channels.get(partner)?.snapshot();
        misfit -= (i32::from(standard(&partner)?) * i32::from(weight)) >> 2;
        is_explained |= !(partner.state.alarm.outside - Views::RELATION).is_empty();
    }
    Some((misfit >> (WEIGHT_LOG2 - 2), is_explained))
}

#[inline(never)]
fn judge_misfit(detector: &mut BorrowedDetector, misfit: Option<(i32, bool)>) {
    let BorrowedDetector { state, filters: Some(filters), slots, .. } = detector else { return };
    if !state.flags.contains(Flags::JUDGED) {
        return;
    }
    state.alarm.outside -= Views::RELATION;
    let Some((misfit, is_explained)) = misfit else { return };
    let has_bias = filters.relation.push(misfit);
    let mut pass = Pass::new(state);
    pass.is_masked = is_explained;
    pass.allow_for_youth(filters);
    for (view, is_due) in [(&list::MISFIT, true), (&list::BIAS, has_bias)] {
        if let Some(envelope) = pass
            .state
            .layout
            .plain_slot(view.bit)
            .and_then(|slot| slots.get_mut(slot))
            .filter(|_| is_due)
        {
            pass.examine(envelope, view, filters.show(view.bit));
        }
    }
    pass.state.alarm.outside = pass.outside;
    filters.score.sum = filters.score.sum.wrapping_add(pass.change);
}

fn stage(channel: &impl Member) -> Stage {
    channel.snapshot().filters.map_or(Stage::FITTED, |filters| filters.relation.stage)
}

/// Takes the next step towards relations: begins to gather, gathers, or fits one channel.
#[inline(never)]
fn learn_relations<M: Member>(channels: &mut [M], memory: &mut [i64]) -> Option<()> {
    let mut moments = Moments::new(memory, channels.len())?;
    let states = || channels.iter().map(|channel| channel.snapshot().state);
    let has_begun = |state: &&State| {
        state.flags.contains(Flags::STARTED | Flags::JUDGED) && state.readings >= LEAST_READINGS
    };
    let pacer = states().filter(has_begun).find(|state| state.learns())?;
    let (half, dice) = (pacer.config.training / 2, pacer.schedule.dice());
    let is_late = pacer.is_training() && pacer.training_left <= half;

    // A channel is new if it has just begun, has changed its unit, or has accepted a fault.
    let new = channels
        .iter()
        .zip(states())
        .position(|(channel, state)| stage(channel) == Stage::NEW && has_begun(&state));
    if let Some(new) = new
        && !states().nth(new)?.is_training()
        && channels.iter().any(|channel| stage(channel) == Stage::FITTED)
    {
        // This may be the start of a fault, which is no time to give up the other relations.
        for (place, channel) in channels.iter_mut().enumerate() {
            if place == new || channel.snapshot().partners().any(|partner| partner == new) {
                let mut detector = channel.control();
                begin(&mut detector);
                detector.filters?.relation.stage = Stage::FITTED;
            }
        }
        return None;
    }
    let is_gathering = *moments.seen < LEAST_ROWS || *moments.seen < half.into() && !is_late;
    let has_outgrown = |channel: &M| {
        let channel = channel.snapshot();
        !channel.state.flags.contains(Flags::UNRELIABLE) && standard(&channel).is_none()
    };
    let gathering = || channels.iter().filter(|channel| stage(*channel) == Stage::GATHERING);
    if new.is_some()
        || *moments.seen == 0 && gathering().next().is_some()
        || is_gathering && gathering().any(has_outgrown)
    {
        moments.clear();
        channels.iter_mut().for_each(|channel| begin(&mut channel.control()));
    }
    let place = channels.iter().position(|channel| stage(channel) == Stage::GATHERING)?;

    if *moments.seen < LEAST_ROWS || is_gathering {
        *moments.seen += 1;
        let thinning = (Log2::of(half).floor() - ROWS_LOG2).clamp(0, 28).unsigned_abs();
        // A row in which a channel is missing is passed over, but a channel that has never
        // given a reading counts as constant.
        let value = |channel: &M| {
            if stage(channel) == Stage::GATHERING { standard(&channel.snapshot()) } else { Some(0) }
        };
        if (thinning == 0 || dice.below(thinning) == 0)
            && channels.iter().all(|channel| value(channel).is_some())
        {
            moments.add(channels.iter().map(|channel| value(channel).unwrap_or(0)));
        }
    } else {
        // The gathering is over, even if training ends while the channels take their turns.
        *moments.seen = i64::MAX;
        let relation = &mut channels.get_mut(place)?.control().filters?.relation;
        if *moments.rows >= LEAST_ROWS / 2 {
            moments.fit(place, relation);
        }
        relation.stage = Stage::FITTED;
    }
    None
}

/// Drops a channel's relation, and gives it a standard unit for the next.
fn begin(detector: &mut BorrowedDetector) {
    let BorrowedDetector { state, filters: Some(filters), slots, .. } = detector else { return };
    let Some(value) = slots.first().filter(|_| state.flags.contains(Flags::STARTED)) else {
        return;
    };
    // The width of all that has been seen is safer than a young spread.
    let seen = value.seen().unwrap_or_default();
    filters.relation.begin(seen.middle(), Log2::of(seen.width()) - Log2::whole(1));
    let mut pass = Pass::new(state);
    for view in [&list::MISFIT, &list::BIAS] {
        if let Some(envelope) =
            pass.state.layout.plain_slot(view.bit).and_then(|slot| slots.get_mut(slot))
        {
            pass.rescore(envelope, view, 0);
            envelope.forget();
        }
    }
    filters.score.sum = filters.score.sum.wrapping_add(pass.change);
}
