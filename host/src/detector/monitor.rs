//! Several channels under one false-alarm rate.

use learnlet_core::density::detector::Learning;
use serde::Serialize;

use super::{Channel, Error, Label, Settings, explain};
use crate::confidence;

/// The judgement of one row: the largest of each part over the channels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Judgement {
    /// Zero inside the learned regions. Outside, it grows towards one with the distance.
    pub score: f32,
    /// Whether the signal is judged abnormal.
    pub alarm: bool,
    /// Whether this is the row on which to report an alarm.
    pub raised: bool,
}

/// The second half of training as a test: each of its rows was judged before it was learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HeldOut {
    /// The number of such rows.
    pub rows: u64,
    /// Those on which some channel would have alarmed.
    pub alarms: u64,
}

impl HeldOut {
    /// With 95% confidence, independent rows like these alarm at no higher a rate (Clopper and
    /// Pearson's bound). The regions have grown since, which makes it cautious.
    pub fn rate_at_most(self) -> f64 {
        confidence::rate_at_most(self.alarms, self.rows, 0.05)
    }
}

/// A detector for each column of a table.
#[derive(Clone, Debug)]
pub struct Monitor {
    channels: Vec<Channel>,
    held_out: HeldOut,
    /// For each channel, the readings that are left of training, and its length.
    training: Vec<(u32, u32)>,
}

impl Monitor {
    /// Untrained channels with these names.
    pub fn new(
        names: impl IntoIterator<Item = impl Into<String>>,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let labels: Vec<_> =
            names.into_iter().map(|name| Label::new(name, settings.units)).collect();
        let (config, room) = settings.for_each_of(labels.len())?;
        Ok(Self::resume(
            labels.into_iter().map(|label| Channel::new(label, config, room)).collect(),
        ))
    }

    /// Goes on with channels that may have been trained.
    pub fn resume(channels: Vec<Channel>) -> Self {
        let detectors = channels.iter().map(Channel::snapshot);
        let training =
            detectors.map(|detector| (detector.training_left(), detector.config().training));
        Self { training: training.collect(), channels, held_out: HeldOut::default() }
    }

    /// The channels, in the order of a row's values.
    pub fn channels(&self) -> &[Channel] {
        &self.channels
    }

    /// The false-alarm rate that the channels share.
    pub fn false_alarms(&self) -> f64 {
        let one_in =
            |channel: &Channel| f64::from(channel.snapshot().config().false_alarm_one_in.max(1));
        let one_in = self.channels.iter().map(one_in).fold(f64::INFINITY, f64::min);
        self.channels.len() as f64 / one_in
    }

    /// What training has shown of the false-alarm rate, since this monitor was made or resumed.
    pub fn held_out(&self) -> HeldOut {
        self.held_out
    }

    /// Learns nothing after training, from the next row on.
    pub fn freeze(&mut self) {
        for channel in
            self.channels.iter_mut().filter(|c| c.snapshot().config().learning != Learning::FROZEN)
        {
            let mut detector = channel.control();
            detector.set_learning(Learning::FROZEN);
            detector.catch_up();
        }
    }

    /// Readies the channels to judge a separate log: ends training, freezes, and marks a restart.
    pub fn deploy(&mut self) {
        self.freeze();
        self.training.fill((0, 0));
        for channel in &mut self.channels {
            let mut detector = channel.control();
            detector.finish_training();
            detector.catch_up();
            detector.restart();
        }
    }

    /// Judges a row, with a value for each channel, and learns from it. NaN is a missing value.
    #[inline]
    pub fn push(&mut self, row: &[f64]) -> Judgement {
        let mut judgement = Judgement::default();
        let (mut is_held_out, mut would_alarm) = (false, false);
        for ((channel, (left, length)), &value) in
            self.channels.iter_mut().zip(&mut self.training).zip(row)
        {
            let verdict = channel.push(value);
            if *left > 0 && !value.is_nan() {
                *left -= 1;
                is_held_out |= *left < *length / 2;
                would_alarm |= *left < *length / 2 && !verdict.worst.is_empty();
            } else if !verdict.worst.is_empty() {
                judgement.score = judgement.score.max(explain::score(verdict.severity));
                judgement.alarm |= verdict.is_alarm();
                judgement.raised |= verdict.raised;
            }
        }
        self.held_out.rows += u64::from(is_held_out);
        self.held_out.alarms += u64::from(would_alarm);
        judgement
    }
}
