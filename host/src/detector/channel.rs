//! One column's detector, with its units.

use learnlet_core::density::detector::{BorrowedDetector, Config, Shape, Snapshot, Verdict};
use serde::{Deserialize, Serialize};

use super::{Alarm, Normal, Units};

/// Units are settled by the end of training if the value has changed this often by then.
const ENOUGH_CHANGES: usize = 64;
/// They are settled at the latest when it has changed this often.
const MOST_CHANGES: usize = 1024;
/// After training, a constant stretch is replayed as at most this long.
const LONGEST_RUN: u32 = 1 << 14;

/// What a host knows of a channel and a device does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The column's name.
    pub name: String,
    /// The conversion to readings.
    pub units: Units,
    /// While the units are not settled, all the values so far, each with the length of its run.
    history: Option<Vec<(f64, u32)>>,
}

impl Label {
    /// A channel with fixed units, or with `None` one that chooses them.
    pub fn new(name: impl Into<String>, units: Option<Units>) -> Self {
        let history = units.is_none().then(Vec::new);
        Self { name: name.into(), units: units.unwrap_or(Units::COUNTS), history }
    }
}

/// A detector for one column of real numbers.
///
/// No verdict may depend on a later row, yet the first rows say little about the scale: a signal
/// may start out constant. So a channel keeps its first values, and whenever they suggest other
/// units it starts the detector afresh and replays them. Soon the units settle and the values go.
#[derive(Clone, Debug)]
pub struct Channel {
    label: Label,
    memory: Vec<u32>,
    value: f64,
    verdict: Verdict,
}

impl Channel {
    pub(super) fn new(label: Label, config: Config, room: Shape) -> Self {
        let mut memory = vec![0; room.words()];
        let created = BorrowedDetector::create(&mut memory, config, room);
        let words = created.expect("the memory fits the shape").snapshot().shape().words();
        memory.truncate(words);
        Self { label, memory, value: f64::NAN, verdict: Verdict::default() }
    }

    /// Goes on from a saved detector.
    pub fn resume(label: Label, saved: &Snapshot) -> Self {
        let mut memory = vec![0; saved.shape().words()];
        saved.write(&mut memory).expect("the memory fits the shape");
        Self { label, memory, value: f64::NAN, verdict: Verdict::default() }
    }

    /// The name and the units.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The detector as a device holds it.
    pub fn as_words(&self) -> &[u32] {
        &self.memory
    }

    /// What the detector has learned, in readings.
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::from_words(&self.memory).expect("the memory holds a detector").0
    }

    /// The way to pause, freeze or restart the detector.
    #[inline]
    pub fn control(&mut self) -> BorrowedDetector<'_> {
        BorrowedDetector::open(&mut self.memory).expect("the memory holds a detector")
    }

    /// Judges a value and learns from it. NaN is passed over, and never alarms.
    #[inline]
    pub fn push(&mut self, value: f64) -> Verdict {
        self.value = value;
        self.verdict = if value.is_nan() {
            Verdict::default()
        } else {
            if self.label.history.is_some() {
                self.reconsider_units(value);
            }
            let reading = self.label.units.reading(value);
            self.control().push(reading)
        };
        self.verdict
    }

    /// The latest value, which is NaN if it was missing, and the verdict on it.
    pub fn latest(&self) -> (f64, Verdict) {
        (self.value, self.verdict)
    }

    /// Why the latest value is in alarm, if it is.
    pub fn alarm(&self) -> Option<Alarm<'_>> {
        Alarm::new(&self.label, self.value, self.verdict, &self.snapshot())
    }

    /// What each view has learned, in the units of the log.
    pub fn normals(&self) -> Vec<Normal> {
        let snapshot = self.snapshot();
        snapshot.views().map(|learned| Normal::new(&learned, self.label.units, &snapshot)).collect()
    }

    #[cold]
    fn reconsider_units(&mut self, value: f64) {
        let Some(mut history) = self.label.history.take() else { return };
        let snapshot = self.snapshot();
        let (config, shape) = (*snapshot.config(), snapshot.shape());
        let (training, ends_training) = (snapshot.is_training(), snapshot.training_left() <= 1);

        let is_change = history.last().is_none_or(|&(last, _)| last != value);
        if is_change {
            history.push((value, 1));
        } else if let Some((_, run)) =
            history.last_mut().filter(|(_, run)| training || *run < LONGEST_RUN)
        {
            *run += 1;
        }
        let changes = history.len();
        let is_settled = changes >= if ends_training { ENOUGH_CHANGES } else { MOST_CHANGES };
        let is_due = is_change && (changes.is_power_of_two() || ends_training && changes < 16);

        if is_settled || is_due {
            let units = Units::choose(&history);
            if units != self.label.units {
                self.label.units = units;
                let created = BorrowedDetector::create(&mut self.memory, config, shape);
                let mut detector = created.expect("the memory fits the shape");
                let runs = history.iter().enumerate();
                for (place, &(value, run)) in runs {
                    // The newest value is the caller's to push.
                    for _ in u32::from(place + 1 == changes)..run {
                        detector.push(units.reading(value));
                    }
                }
            }
        }
        self.label.history = (!is_settled).then_some(history);
    }
}
