//! A monitor, with the clocks and the settings that a watch keeps up for it.

use rustc_hash::FxHashMap;

use super::Options;
use super::clock::{Clock, Tick};
use crate::Error;
use crate::detector::{self, Break, Changes, Circumstances, Judgement, Monitor, Settings, Span};

/// A trained detector's settings follow the period only while that is known from fewer rows than this.
const PERIOD_KNOWN: u64 = 4096;

/// For each signal's name in lower case, the number of its readings.
pub(crate) type Lengths = FxHashMap<String, u64>;

/// Judges rows, wherever they come from.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub monitor: Monitor,
    /// The fleet's detector, which judges each set while that is in training.
    guide: Option<Monitor>,
    /// For each set, its clock, and whether the guide gave its latest verdicts.
    sets: Vec<(Clock, bool)>,
    settings: Settings,
    changes: Changes,
    rate: Option<f64>,
    keeps_score: bool,
    /// Each channel's training is this long, unless another length is asked for.
    pub lengths: Lengths,
    /// Whether a model is in a device's counts, which have no fractions.
    pub needs_counts: bool,
    /// What messages call the log that the rows come from.
    pub log: String,
    /// The number of rows so far.
    pub rows: u64,
    /// The time of the latest row, and the gap before it, in seconds.
    pub seconds: Option<f64>,
    pub gap: Option<f64>,
    /// Whether a detector has been changed, other than by the rows, since this was last cleared.
    pub was_changed: bool,
}

impl Judge {
    pub(crate) fn new(options: &Options, lengths: &Lengths) -> Result<Self, Error> {
        let mut guide = options.fleet.clone();
        guide.iter_mut().try_for_each(Monitor::deploy)?;
        let mut judge = Self {
            monitor: options.model.clone().unwrap_or_else(|| Monitor::resume(Vec::new())),
            guide,
            sets: Vec::new(),
            settings: options.settings,
            changes: options.changes,
            rate: options.rate,
            keeps_score: options.needs_scores(),
            lengths: lengths.clone(),
            needs_counts: options.model.iter().chain(&options.fleet).any(Monitor::lacks_units),
            log: "the data".into(),
            rows: 0,
            seconds: None,
            gap: None,
            was_changed: false,
        };
        judge.add_sets([[""; 0]; 0])?;
        Ok(judge)
    }

    /// The monitor whose channels the rows must have, unless they may choose their own.
    pub(crate) fn known(&self) -> Option<&Monitor> {
        Some(&self.monitor).filter(|own| !own.channels().is_empty()).or(self.guide.as_ref())
    }

    /// Adds sets of channels with these names, and puts the settings in force for all that are new.
    #[cold]
    pub(crate) fn add_sets<Name: Into<String>>(
        &mut self,
        sets: impl IntoIterator<Item = impl IntoIterator<Item = Name>>,
    ) -> Result<(), Error> {
        for names in sets {
            let names = Vec::from_iter(names);
            let in_all = self.monitor.channels().len() + names.len();
            let at = Circumstances { period: None, in_set: names.len(), in_all };
            let config = self.changes.apply(self.settings.config, at)?;
            self.monitor.add_set(Settings { config, ..self.settings }.channels(names)?);
        }
        let known = self.sets.len();
        self.sets.resize(self.monitor.sets().len(), Default::default());
        for set in known..self.sets.len() {
            self.rate.iter().for_each(|rate| self.monitor.set_period(set, rate.recip()));
            self.configure(set)?;
        }
        let keeps_score = self.keeps_score;
        self.monitors().for_each(|monitor| monitor.keep_score(keeps_score));
        Ok(())
    }

    /// Gives the channels these names. One that has had no row yet takes its new name's length.
    pub(crate) fn rename<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> Result<(), Error> {
        let has_changed = self.monitor.rename(names);
        let unstarted = if has_changed && self.rows == 0 { self.sets() } else { 0 };
        (0..unstarted).try_for_each(|set| self.configure(set))
    }

    /// The number of sets of channels.
    #[inline]
    pub(crate) fn sets(&self) -> usize {
        self.sets.len()
    }

    /// Marks the start of another recording of the same signals.
    pub(crate) fn start_recording(&mut self, log: &str) {
        self.log = log.into();
        for set in 0..self.sets.len() {
            self.sets[set].0.restart();
            self.mark(set, Break::Recording);
        }
    }

    fn mark(&mut self, set: usize, kind: Break) {
        self.monitors().for_each(|monitor| monitor.mark(set, kind));
    }

    /// The monitor, and the guide if there is one.
    fn monitors(&mut self) -> impl Iterator<Item = &mut Monitor> {
        self.guide.iter_mut().chain([&mut self.monitor])
    }

    /// Judges a row that the `present` sets were sampled in, and learns from it.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        present: &[usize],
        values: &[f64],
        seconds: Option<f64>,
    ) -> Result<Judgement, Error> {
        if self.needs_counts && values.iter().any(|value| value.fract().abs() > 0.0) {
            return Err(self.not_counts());
        }
        (self.rows, self.seconds, self.gap) = (self.rows + 1, seconds, None);
        if seconds.is_some() || self.has_time() {
            self.follow_clocks(present)?;
        }
        if let Some(rate) = self.rate {
            self.seconds = seconds.or(Some((self.rows - 1) as f64 / rate));
        }
        let Some(guide) = &mut self.guide else {
            return Ok(self.monitor.push_sets(present.iter().copied(), values));
        };
        let judge = |&set: &usize| {
            self.sets[set].1 = self.monitor.is_training(set);
            self.monitor.push_guided(guide, set, values)
        };
        Ok(present.iter().map(judge).reduce(Judgement::join).unwrap_or_default())
    }

    #[cold]
    pub(crate) fn not_counts(&self) -> Error {
        detector::Error::NotCounts(self.log.clone()).into()
    }

    fn follow_clocks(&mut self, present: &[usize]) -> Result<(), Error> {
        for &set in present {
            match self.sets[set].0.push(self.seconds) {
                Tick::Usual => {}
                Tick::Gap(seconds) => {
                    (self.gap, self.was_changed) = (Some(seconds), true);
                    self.mark(set, Break::Gap);
                }
                Tick::Period(_) if self.rate.is_some() => {}
                Tick::Period(period) => {
                    self.monitors().for_each(|monitor| monitor.set_period(set, period));
                    let may_change = self.monitor.is_training(set) || self.rows < PERIOD_KNOWN;
                    if self.changes.needs_rate() && may_change {
                        self.configure(set)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn configure(&mut self, set: usize) -> Result<(), Error> {
        self.was_changed = true;
        let (changes, lengths) = (self.changes, &self.lengths);
        Ok(self.monitor.change_set(set, |channel| {
            let total = lengths.get(&channel.label().name.to_lowercase()).copied().map(Span::Rows);
            Changes { training: changes.training.or(total), ..changes }
        })?)
    }

    #[inline]
    fn has_time(&self) -> bool {
        self.sets.iter().any(|(clock, _)| clock.has_time())
    }

    /// Whether some setting is a time, but nothing tells how far apart the rows of a channel are.
    /// Only the channels that `have_readings` count.
    pub(crate) fn lacks_rate(&self, have_readings: impl Iterator<Item = bool>) -> bool {
        let mut channels = self.monitor.channels().iter().zip(have_readings);
        self.changes.needs_rate()
            && !self.has_time()
            && channels.any(|(channel, has_readings)| has_readings && channel.period().is_none())
    }

    /// Whether the guide gave some set its latest verdicts.
    #[inline]
    pub(crate) fn is_guided(&self) -> bool {
        self.guide.is_some() && self.sets.iter().any(|(_, is_guided)| *is_guided)
    }

    /// The monitor that gave a set its latest verdicts.
    #[inline]
    pub(crate) fn monitor_of(&self, set: usize) -> &Monitor {
        self.guide.as_ref().filter(|_| self.sets[set].1).unwrap_or(&self.monitor)
    }

    /// The place of each channel in some sets, and the monitor that gave its latest verdict.
    #[inline]
    pub(crate) fn channels_of<'j>(
        &'j self,
        sets: &'j [usize],
    ) -> impl Iterator<Item = (usize, &'j Monitor)> + Clone {
        sets.iter().flat_map(|&set| {
            let monitor = self.monitor_of(set);
            self.monitor.places(set).map(move |place| (place, monitor))
        })
    }
}
