//! One column's detector, with its units.

use learnlet_core::detector::{
    BorrowedDetector, Config, MAX_VIEWS, Member, Saved, Shape, Snapshot, Verdict,
};
use serde::{Deserialize, Serialize};

use super::history::{Break, History};
use super::{Alarm, Error, Learning, Normal, Units};

/// What a host knows of a channel and a device does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The column's name.
    pub name: String,
    /// The conversion to readings.
    pub units: Units,
    /// All the values so far, while the units are not settled.
    history: Option<History>,
}

impl Label {
    /// A channel with fixed units, or with `None` one that chooses them.
    pub(crate) fn new(name: impl Into<String>, units: Option<Units>) -> Self {
        let history = units.is_none().then(History::default);
        Self { name: name.into(), units: units.unwrap_or(Units::COUNTS), history }
    }
}

/// A detector for one column of real numbers.
///
/// No verdict may depend on a later row, yet the first rows say little about the scale: a signal
/// may start out constant, or asleep. So a channel keeps its first values, and whenever they call
/// for other units it starts the detector afresh and replays them.
#[derive(Clone, Debug)]
pub struct Channel {
    label: Label,
    memory: Vec<u32>,
    value: f64,
    pub(super) verdict: Verdict,
    clipped: u64,
    pub(crate) period: Option<f64>,
}

impl Channel {
    pub(super) fn new(label: Label, config: Config, room: Shape) -> Self {
        let mut memory = vec![0; room.words()];
        BorrowedDetector::create(&mut memory, config, room).expect("the memory fits the shape");
        Self::in_memory(label, memory)
    }

    /// Goes on from a saved detector.
    pub(crate) fn resume(label: Label, saved: &Saved) -> Self {
        let mut memory = vec![0; saved.shape().words()];
        BorrowedDetector::load(&mut memory, saved).expect("the memory fits the shape");
        Self::in_memory(label, memory)
    }

    fn in_memory(label: Label, memory: Vec<u32>) -> Self {
        Self {
            label,
            memory,
            value: f64::NAN,
            verdict: Verdict::default(),
            clipped: 0,
            period: None,
        }
    }

    /// The name and the units.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The seconds between two values, if that is known.
    #[inline]
    pub(crate) fn period(&self) -> Option<f64> {
        self.period
    }

    pub(super) fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.label.name);
    }

    /// Takes the name, the units and the period of another channel.
    pub(super) fn label_like(&mut self, other: &Self) {
        (self.label, self.period) =
            (Label::new(&other.label.name, Some(other.label.units)), other.period);
    }

    /// Puts other settings in force, and keeps what has been learned.
    pub(super) fn reconfigure(&mut self, config: Config) -> Result<(), Error> {
        let (old, snapshot) = (*self.snapshot().config(), self.snapshot());

        let has_more_to_learn =
            time_scales(&old) != time_scales(&config) || !old.views.contains(config.views);
        if has_more_to_learn && config.learning != Learning::ON && !snapshot.is_training() {
            return Err(Error::Frozen(self.label.name.clone()));
        }
        if self.control().reconfigure(config).is_err() {
            let room = Shape::new(MAX_VIEWS, self.snapshot().shape().bins())
                .expect("the bins are a detector's");
            let mut larger = Self::new(self.label.clone(), config, room);
            larger.control().continue_from(&self.snapshot());
            larger.control().reconfigure(config).expect("it has room for these views");
            self.memory = larger.memory;
        }
        Ok(())
    }

    /// Marks a break before the next value.
    pub(super) fn mark(&mut self, kind: Break) {
        self.label.history.iter_mut().for_each(|history| history.mark(kind));
        self.replay_break(kind);
    }

    pub(super) fn replay_break(&mut self, kind: Break) {
        match kind {
            Break::Gap => self.control().mark_gap(),
            Break::Recording => self.control().start_recording(),
        }
    }

    /// What the detector has learned, in readings.
    #[inline]
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::open(&self.memory).expect("the memory holds a detector")
    }

    /// The way to pause, freeze or restart the detector.
    #[inline]
    pub fn control(&mut self) -> BorrowedDetector<'_> {
        BorrowedDetector::open(&mut self.memory).expect("the memory holds a detector")
    }

    /// Takes the next value. Returns whether that has changed the units, so that the detector
    /// must [start again](Self::start_again).
    #[inline]
    pub(super) fn take(&mut self, value: f64) -> bool {
        self.value = value;
        let has_changed = self.label.history.is_some() && self.reconsider_units();
        self.clipped += u64::from(matches!(self.reading(value), Some(i32::MIN | i32::MAX)));
        has_changed
    }

    /// The reading for a value, unless that is missing.
    #[inline]
    pub(super) fn reading(&self, value: f64) -> Option<i32> {
        (!value.is_nan()).then(|| self.label.units.reading(value))
    }

    #[cold]
    fn reconsider_units(&mut self) -> bool {
        let training_left = self.snapshot().training_left();
        let Label { history, units, .. } = &mut self.label;
        history.take_if(|history| history.is_enough(training_left));
        let chosen = history.as_mut().and_then(|it| it.push(self.value, *units, training_left));
        chosen.map(|chosen| *units = chosen).is_some()
    }

    /// Whether all the values so far are at hand.
    pub(super) fn can_start_again(&self) -> bool {
        self.label.history.is_some()
    }

    /// Empties the detector, and returns the readings and breaks to replay: all but the latest.
    pub(super) fn start_again(&mut self) -> Vec<Result<Option<i32>, Break>> {
        self.control().forget();
        let values = self.label.history.iter().flat_map(History::earlier);
        values.map(|step| step.map(|value| self.reading(value))).collect()
    }

    /// The latest value, which is NaN if it was missing, and the verdict on it.
    pub fn latest(&self) -> (f64, Verdict) {
        (self.value, self.verdict)
    }

    /// The number of values since this channel was made or resumed that were beyond the range of
    /// a reading, and were taken as its end.
    pub(crate) fn clipped(&self) -> u64 {
        self.clipped
    }

    /// Why the latest value is in alarm, if it is. [`Monitor::alarm`](super::Monitor::alarm) also
    /// names the channels that it does not fit.
    pub fn alarm(&self) -> Option<Alarm<'_>> {
        Alarm::new(self, &[])
    }

    /// What each view has learned, in the units of the log.
    pub fn normals(&self) -> Vec<Normal> {
        Normal::all(self)
    }

    /// Whether any view knows its range, so that the channel can tell a fault from normal.
    pub(crate) fn can_judge(&self) -> bool {
        self.snapshot().views().any(|learned| !learned.region.intervals().is_empty())
    }

    /// Keeps the present units for good, since a replay would undo what is about to be done. A
    /// constant has no scale yet, so it still waits for its first change.
    pub(super) fn settle_units(&mut self) {
        self.label.history.take_if(|history| !history.is_constant());
    }
}

/// The settings that decide what the views measure.
pub(super) fn time_scales(config: &Config) -> (u8, u8, u32) {
    (config.short_log2, config.long_log2, config.decimation.max(1))
}

impl Member for Channel {
    #[inline]
    fn control(&mut self) -> BorrowedDetector<'_> {
        self.control()
    }

    #[inline]
    fn snapshot(&self) -> Snapshot<'_> {
        self.snapshot()
    }
}
