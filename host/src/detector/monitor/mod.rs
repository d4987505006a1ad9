//! Several channels, judged together.

mod control;

use std::ops::Range;

use serde::Serialize;

use super::group::{GROUP_CHANNELS, Group};
use super::history::Break;
use super::{Alarm, Channel, Error, Settings, score};

/// The judgement of one row: the largest of each part over the channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Judgement {
    /// Ranks all rows from zero towards one, the normal ones too. It is zero in training. A row is
    /// in alarm from the threshold on, which is a half by default.
    pub score: f32,
    /// Whether the signal is judged abnormal.
    pub alarm: bool,
    /// Whether this is the row on which to report a fault.
    pub raised: bool,
    /// Whether a reported episode ends on this row.
    pub cleared: bool,
    /// Whether every channel of the row was in its first training, so that nothing could alarm.
    pub training: bool,
}

/// The second half of training as a test: each of its rows was judged before it was learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HeldOut {
    /// The number of such rows.
    pub rows: u64,
    /// Those on which some channel would have alarmed.
    pub alarms: u64,
}

/// A detector for each column of a table, and the relations between them.
///
/// Channels that are sampled together make a *set*, and only those are related. A plain table has one.
#[derive(Clone, Debug)]
pub struct Monitor {
    channels: Vec<Channel>,
    sets: Vec<Set>,
    held_out: HeldOut,
}

#[derive(Clone, Debug)]
struct Set {
    channels: Range<usize>,
    groups: Vec<Group>,
    /// This is false once the first training of every channel is known to be over.
    may_be_training: bool,
}

impl Monitor {
    /// Untrained channels with these names, which are sampled together.
    pub fn new(
        names: impl IntoIterator<Item = impl Into<String>>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Ok(Self::resume(settings.channels(names)?))
    }

    /// Goes on with channels that may have been trained, and are sampled together.
    pub fn resume(channels: Vec<Channel>) -> Self {
        let (sets, held_out) = Default::default();
        let mut monitor = Self { channels: Vec::new(), sets, held_out };
        monitor.add_set(channels);
        monitor.keep_score(true);
        monitor
    }

    /// Adds channels that are sampled together, but apart from the others.
    pub(crate) fn add_set(&mut self, mut channels: Vec<Channel>) {
        let groups = channels.chunks(GROUP_CHANNELS).map(|group| Group::new(group.len())).collect();
        let places = self.channels.len()..self.channels.len() + channels.len();
        self.sets.extend((!places.is_empty()).then_some(Set {
            channels: places,
            groups,
            may_be_training: true,
        }));
        self.channels.append(&mut channels);
    }

    /// The places of the channels in each set.
    pub(crate) fn sets(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        self.sets.iter().map(|set| set.channels.clone())
    }

    #[inline]
    pub(crate) fn places(&self, set: usize) -> Range<usize> {
        self.sets[set].channels.clone()
    }

    /// A copy without the sets that are not `kept`.
    pub(crate) fn with_sets(&self, kept: &[bool]) -> Self {
        let mut copy = Self { held_out: self.held_out, ..Self::resume(Vec::new()) };
        for (set, _) in self.sets.iter().zip(kept).filter(|(_, is_kept)| **is_kept) {
            let first = copy.channels.len();
            copy.channels.extend_from_slice(&self.channels[set.channels.clone()]);
            copy.sets.push(Set { channels: first..copy.channels.len(), ..set.clone() });
        }
        copy
    }

    /// The channels, in the order of a row's values.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// The channels that the one at this place is predicted from.
    pub fn partners(&self, place: usize) -> impl Iterator<Item = &Channel> {
        let start = self.sets().find(|set| set.contains(&place)).map_or(0, |set| set.start);
        let first = place - (place - start) % GROUP_CHANNELS;
        let partners = self.channels.get(place).into_iter().flat_map(|it| it.snapshot().partners());
        partners.filter_map(move |partner| self.channels.get(first + partner))
    }

    /// What training has shown, since this monitor was made or resumed.
    pub fn held_out(&self) -> HeldOut {
        self.held_out
    }

    /// Whether every channel of a set is in its first training.
    pub(crate) fn is_training(&self, set: usize) -> bool {
        self.set(set).iter().all(is_in_first_training)
    }

    fn set(&self, set: usize) -> &[Channel] {
        &self.channels[self.places(set)]
    }

    fn set_mut(&mut self, set: usize) -> &mut [Channel] {
        &mut self.channels[self.sets[set].channels.clone()]
    }

    pub(super) fn channels_mut(&mut self) -> &mut [Channel] {
        &mut self.channels
    }

    /// A monitor with the same sets, and a channel made from each of this one's.
    pub(super) fn with_channels(&self, make: impl Fn(&Channel) -> Channel) -> Self {
        let mut monitor = Self::resume(Vec::new());
        self.sets().for_each(|set| monitor.add_set(self.channels[set].iter().map(&make).collect()));
        monitor
    }

    /// Judges a row, with a value for each channel, and learns from it. NaN is a missing value.
    #[inline]
    pub fn push(&mut self, row: &[f64]) -> Judgement {
        self.push_sets(0..self.sets.len(), row)
    }

    /// As [`push`](Self::push), for a row that only some sets were sampled in. The other channels
    /// keep their latest verdicts, and have no say in the judgement.
    #[inline]
    pub(crate) fn push_sets(
        &mut self,
        sets: impl IntoIterator<Item = usize>,
        row: &[f64],
    ) -> Judgement {
        let (mut judgement, mut score) = (Judgement { training: true, ..Judgement::default() }, 0);
        let mut held_out = HeldOut::default();
        for set in sets {
            let Set { channels: places, groups, may_be_training } = &mut self.sets[set];
            let channels = &mut self.channels[places.clone()];
            judgement.training &= *may_be_training && channels.iter().all(is_in_first_training);
            let mut first = 0;
            for group in groups {
                let end = channels.len().min(first + GROUP_CHANNELS);
                group.push(
                    &mut channels[first..end],
                    row.get(places.start + first..).unwrap_or_default(),
                );
                first = end;
            }
            if *may_be_training {
                channels.iter().for_each(|channel| held_out.note(channel));
                *may_be_training = channels.iter().any(is_in_first_training);
            }
            for (_, verdict) in channels.iter().map(Channel::latest) {
                score = score.max(verdict.score);
                judgement.alarm |= verdict.is_alarm();
                judgement.raised |= verdict.raised;
                judgement.cleared |= verdict.cleared;
            }
        }
        self.held_out.rows += held_out.rows;
        self.held_out.alarms += held_out.alarms;
        Judgement { score: if score == 0 { 0.0 } else { score::from_core(score) }, ..judgement }
    }

    /// Judges a row of one set of a new unit. While the set trains, `fleet` gives the judgement,
    /// and what it finds abnormal is not learned.
    pub(crate) fn push_guided(&mut self, fleet: &mut Self, set: usize, row: &[f64]) -> Judgement {
        if !self.is_training(set) {
            return self.push_sets([set], row);
        }
        let is_in_episode =
            |fleet: &Self| fleet.set(set).iter().any(|it| it.snapshot().is_in_episode());
        let (was_in_episode, judgement) = (is_in_episode(fleet), fleet.push_sets([set], row));
        match is_in_episode(fleet) {
            false => _ = self.push_sets([set], row),
            true if !was_in_episode => self.mark(set, Break::Gap),
            true => {}
        }
        judgement
    }

    /// Why the latest value of the channel at this place is in alarm, if it is.
    pub fn alarm(&self, place: usize) -> Option<Alarm<'_>> {
        let partners: Vec<_> = self.partners(place).map(|it| it.label().name.as_str()).collect();
        Alarm::new(self.channels.get(place)?, &partners)
    }
}

fn is_in_first_training(channel: &Channel) -> bool {
    channel.snapshot().is_in_first_training()
}

impl HeldOut {
    /// Makes this the count of one row, if that is in the second half of a channel's training.
    fn note(&mut self, channel: &Channel) {
        let ((value, verdict), detector) = (channel.latest(), channel.snapshot());
        let (length, readings) = (detector.config().training, detector.readings());
        if !value.is_nan() && readings <= length && length - readings < length / 2 {
            (self.rows, self.alarms) = (1, self.alarms | u64::from(!verdict.worst.is_empty()));
        }
    }
}

impl Judgement {
    /// The judgement of a row whose parts have these two.
    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            score: self.score.max(other.score),
            alarm: self.alarm || other.alarm,
            raised: self.raised || other.raised,
            cleared: self.cleared || other.cleared,
            training: self.training && other.training,
        }
    }
}
