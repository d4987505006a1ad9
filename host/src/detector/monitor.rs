//! Several channels, judged together.

use std::ops::Range;

use learnlet_core::detector::Learning;
use serde::Serialize;

use super::group::{GROUP_CHANNELS, Group};
use super::{Channel, Error, Settings, explain};

/// The judgement of one row: the largest of each part over the channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Judgement {
    /// Ranks all rows from zero towards one, the normal ones too. It is zero in training.
    pub score: f32,
    /// Whether the signal is judged abnormal.
    pub alarm: bool,
    /// Whether this is the row on which to report a fault.
    pub raised: bool,
    /// Whether a reported episode ends on this row.
    pub cleared: bool,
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
    /// For each channel, the readings that are left of its first training, and that one's length.
    training: Vec<(u32, u32)>,
}

#[derive(Clone, Debug)]
struct Set {
    channels: Range<usize>,
    groups: Vec<Group>,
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
        let (sets, held_out, training) = Default::default();
        let mut monitor = Self { channels: Vec::new(), sets, held_out, training };
        monitor.add_set(channels);
        monitor.keep_score(true);
        monitor
    }

    /// Adds channels that are sampled together, but apart from the others.
    pub(crate) fn add_set(&mut self, mut channels: Vec<Channel>) {
        self.training.extend(channels.iter().map(Channel::snapshot).map(|detector| {
            let length = detector.config().training;
            (length.saturating_sub(detector.readings()), length)
        }));
        let groups = channels.chunks(GROUP_CHANNELS).map(|group| Group::new(group.len())).collect();
        let places = self.channels.len()..self.channels.len() + channels.len();
        self.sets.extend((!places.is_empty()).then_some(Set { channels: places, groups }));
        self.channels.append(&mut channels);
    }

    /// The places of the channels in each set.
    pub fn sets(&self) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
        self.sets.iter().map(|set| set.channels.clone())
    }

    /// A copy without the sets that are not `kept`.
    pub(super) fn with_sets(&self, kept: &[bool]) -> Self {
        let mut copy = Self { held_out: self.held_out, ..Self::resume(Vec::new()) };
        for (set, _) in self.sets.iter().zip(kept).filter(|(_, is_kept)| **is_kept) {
            let first = copy.channels.len();
            copy.channels.extend_from_slice(&self.channels[set.channels.clone()]);
            copy.training.extend_from_slice(&self.training[set.channels.clone()]);
            copy.sets
                .push(Set { channels: first..copy.channels.len(), groups: set.groups.clone() });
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

    /// The false-alarm rate that the channels of a set share.
    pub fn false_alarms(&self) -> f64 {
        let one_in =
            |channel: &Channel| f64::from(channel.snapshot().config().false_alarm_one_in.max(1));
        let of_set = |set: Range<usize>| {
            set.len() as f64 / self.channels[set].iter().map(one_in).fold(f64::INFINITY, f64::min)
        };
        self.sets().map(of_set).fold(0.0, f64::max)
    }

    /// What training has shown, since this monitor was made or resumed.
    pub fn held_out(&self) -> HeldOut {
        self.held_out
    }

    /// Learns nothing after training, from the next row on. Every region stays as it is.
    pub fn freeze(&mut self) {
        for channel in &mut self.channels {
            if !channel.snapshot().is_training() {
                channel.settle_units();
            }
            channel.control().set_learning(Learning::FROZEN);
        }
    }

    /// Accepts the present state of every channel that is in an episode as normal.
    pub fn accept(&mut self) {
        for channel in self.channels.iter_mut().filter(|it| it.snapshot().is_in_episode()) {
            channel.settle_units();
            channel.control().accept();
        }
    }

    /// From the next row on, accepts any fault that has lasted this many rows. Zero means never.
    pub fn set_accept_after(&mut self, rows: u32) {
        self.channels.iter_mut().for_each(|channel| channel.control().set_accept_after(rows));
    }

    /// Sets whether rows get a [score](Judgement::score), as they do at first. Without one, judging
    /// is faster and otherwise the same.
    pub fn keep_score(&mut self, keeps: bool) {
        self.channels.iter_mut().for_each(|channel| channel.control().keep_score(keeps));
    }

    /// Brings every region up to date with what has been learned.
    pub fn catch_up(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.control().catch_up());
    }

    /// Readies the channels to judge a separate log: ends training, freezes, and marks a restart.
    /// It fails if a channel has seen too little to judge anything.
    pub fn deploy(&mut self) -> Result<(), Error> {
        self.catch_up();
        if let Some(blind) = self.channels.iter().find(|channel| !channel.can_judge()) {
            let (column, readings) = (blind.label().name.clone(), blind.snapshot().readings());
            return Err(Error::Untrained { column, readings });
        }
        self.training.fill((0, 0));
        for channel in &mut self.channels {
            let mut detector = channel.control();
            detector.finish_training();
            detector.set_accept_after(0);
            detector.restart();
        }
        self.freeze();
        Ok(())
    }

    /// A sentence for each channel whose training has not ended, for whoever deploys it.
    pub fn cautions(&self) -> impl Iterator<Item = String> {
        self.channels.iter().filter(|channel| channel.snapshot().is_training()).map(|channel| {
            let (name, detector) = (&channel.label().name, channel.snapshot());
            let length = detector.config().training;
            let done = length - detector.training_left();
            format!("column {name:?} had only {done} of its {length} rows of training")
        })
    }

    /// Judges a row, with a value for each channel, and learns from it. NaN is a missing value.
    #[inline]
    pub fn push(&mut self, row: &[f64]) -> Judgement {
        self.push_sets(0..self.sets.len(), row)
    }

    /// As [`push`](Self::push), for a row that only some sets were sampled in. The other channels
    /// keep their latest verdicts, and have no say in the judgement.
    #[inline]
    pub fn push_sets(&mut self, sets: impl IntoIterator<Item = usize>, row: &[f64]) -> Judgement {
        let (mut judgement, mut score) = (Judgement::default(), 0);
        let (mut is_held_out, mut would_alarm) = (false, false);
        for set in sets {
            let Set { channels: places, groups } = &mut self.sets[set];
            let channels = &mut self.channels[places.clone()];
            let mut first = 0;
            for group in groups {
                let end = channels.len().min(first + GROUP_CHANNELS);
                group.push(
                    &mut channels[first..end],
                    row.get(places.start + first..).unwrap_or_default(),
                );
                first = end;
            }
            for (channel, (left, length)) in channels.iter().zip(&mut self.training[places.clone()])
            {
                let (value, verdict) = channel.latest();
                if *left > 0 && !value.is_nan() {
                    *left -= 1;
                    is_held_out |= *left < *length / 2;
                    would_alarm |= *left < *length / 2 && !verdict.worst.is_empty();
                }
                score = score.max(verdict.score);
                judgement.alarm |= verdict.is_alarm();
                judgement.raised |= verdict.raised;
                judgement.cleared |= verdict.cleared;
            }
        }
        self.held_out.rows += u64::from(is_held_out);
        self.held_out.alarms += u64::from(would_alarm);
        Judgement { score: if score == 0 { 0.0 } else { explain::score(score) }, ..judgement }
    }
}
