//! What a caller can ask of a monitor, beside judging.

use learnlet_core::detector::{DEFAULT_THRESHOLD, Learning, readings_in};

use super::Monitor;
use crate::detector::changes::Circumstances;
use crate::detector::history::Break;
use crate::detector::{Changes, Channel, Error, Units, score};

impl Monitor {
    /// Puts other settings in force, and keeps what has been learned. Those that are times need
    /// the [rate](Self::set_rate).
    pub fn change(&mut self, changes: &Changes) -> Result<(), Error> {
        changes.check()?;
        if changes.needs_rate() && self.channels.iter().any(|channel| channel.period().is_none()) {
            return Err(Error::NoRate);
        }
        (0..self.sets.len()).try_for_each(|set| self.change_set(set, |_| *changes))
    }

    pub(crate) fn change_set(
        &mut self,
        set: usize,
        changes: impl Fn(&Channel) -> Changes,
    ) -> Result<(), Error> {
        let (in_set, in_all) = (self.set(set).len(), self.channels.len());
        for channel in self.set_mut(set) {
            let (changes, old) = (changes(channel), *channel.snapshot().config());
            let config =
                changes.apply(old, Circumstances { period: channel.period(), in_set, in_all })?;
            if config != old {
                // A replay would train a detector that has been trained anew, by the new settings.
                if !channel.snapshot().is_training() {
                    channel.settle_units();
                }
                channel.reconfigure(config)?;
            }
            if let Some(threshold) = changes.threshold.map(score::to_core) {
                channel
                    .control()
                    .set_threshold(threshold)
                    .map_err(|_| Error::NoRoomForThreshold)?;
            }
        }
        Ok(())
    }

    /// Says how many rows come in a second, so that settings and alarms can be in times.
    pub fn set_rate(&mut self, hertz: f64) {
        (0..self.sets.len()).for_each(|set| self.set_period(set, hertz.recip()));
    }

    pub(crate) fn set_period(&mut self, set: usize, seconds: f64) {
        self.set_mut(set).iter_mut().for_each(|channel| channel.period = Some(seconds));
    }

    /// Marks a gap in time before the next row. The views that look back a short way start anew.
    pub fn mark_gap(&mut self) {
        (0..self.sets.len()).for_each(|set| self.mark(set, Break::Gap));
    }

    pub(crate) fn mark(&mut self, set: usize, kind: Break) {
        self.set_mut(set).iter_mut().for_each(|channel| channel.mark(kind));
    }

    /// The [score](super::Judgement::score) from which a row is in alarm, to four decimals.
    pub fn threshold(&self) -> f32 {
        let lowest = self.channels.iter().map(|channel| channel.snapshot().threshold()).min();
        (score::from_core(lowest.unwrap_or(DEFAULT_THRESHOLD)) * 1e4).round() / 1e4
    }

    /// Whether this is a model from a device, which knows its channels only by their places and counts.
    pub(crate) fn lacks_units(&self) -> bool {
        let mut labels = (1usize..).zip(self.channels.iter().map(Channel::label));
        labels.all(|(place, it)| it.units == Units::COUNTS && it.name.parse() == Ok(place))
    }

    /// Whether this was merged from the detectors of some units.
    pub(crate) fn is_fleet(&self) -> bool {
        self.channels.iter().any(|channel| channel.snapshot().is_fleet())
    }

    /// Gives a model from a device the names and units of the one that it was exported from. A model
    /// that has its own stays as it is.
    pub(crate) fn with_units_of(self, exported: &Self) -> Result<Self, Error> {
        let (found, expected) = (self.channels.len(), exported.channels.len());
        if !self.lacks_units() {
            return Ok(self);
        } else if found != expected {
            return Err(Error::OtherChannels { found, expected });
        }
        let mut monitor =
            Self { channels: self.channels, ..exported.with_channels(Channel::clone) };
        monitor
            .channels
            .iter_mut()
            .zip(&exported.channels)
            .for_each(|(ours, like)| ours.label_like(like));
        Ok(monitor)
    }

    /// Gives the channels these names, and returns whether any was called otherwise.
    pub(crate) fn rename<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> bool {
        let mut has_changed = false;
        for (channel, name) in self.channels.iter_mut().zip(names) {
            has_changed |= channel.label().name != name;
            channel.rename(name);
        }
        has_changed
    }

    /// The false-alarm rate that the channels of a set share.
    pub(crate) fn false_alarms(&self) -> f64 {
        let one_in = |channel: &Channel| {
            readings_in(channel.snapshot().config().false_alarm_one_in.max(1)) as f64
        };
        let of_set = |set: std::ops::Range<usize>| {
            set.len() as f64 / self.channels[set].iter().map(one_in).fold(f64::INFINITY, f64::min)
        };
        self.sets().map(of_set).fold(0.0, f64::max)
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

    /// Sets whether rows get a [score](super::Judgement::score), as they do at first. Without one, judging
    /// is faster and otherwise the same.
    pub fn keep_score(&mut self, keeps: bool) {
        self.channels.iter_mut().for_each(|channel| channel.control().keep_score(keeps));
    }

    /// Brings every region up to date with what has been learned.
    pub(crate) fn catch_up(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.control().catch_up());
    }

    /// Readies the channels to judge a separate log: ends training, freezes, and marks a restart.
    /// It fails if a channel has seen too little to judge anything.
    pub fn deploy(&mut self) -> Result<(), Error> {
        self.catch_up();
        self.require_trained()?;
        for channel in &mut self.channels {
            let mut detector = channel.control();
            detector.finish_training();
            detector.set_accept_after(0);
            detector.restart();
        }
        self.freeze();
        Ok(())
    }

    /// Fails if a channel has seen too little to judge anything.
    pub(crate) fn require_trained(&self) -> Result<(), Error> {
        self.channels.iter().find(|channel| !channel.can_judge()).map_or(Ok(()), |blind| {
            let readings = readings_in(blind.snapshot().readings());
            Err(Error::Untrained { column: blind.label().name.clone(), readings })
        })
    }

    /// A sentence for each channel whose training has not ended, for whoever deploys it.
    pub(crate) fn cautions(&self) -> impl Iterator<Item = String> {
        self.channels.iter().filter(|channel| channel.snapshot().is_training()).map(|channel| {
            let (name, detector) = (&channel.label().name, channel.snapshot());
            let length = readings_in(detector.config().training);
            let done = length - readings_in(detector.training_left());
            format!("column {name:?} had only {done} of its {length} rows of training")
        })
    }
}
