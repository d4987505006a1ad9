//! A fault from its first report to its end.

use std::fmt;

use learnlet_core::detector::{DEFAULT_THRESHOLD, Learned, Views};
use serde::Serialize;

use super::judge::Judge;
use super::{Cleared, Event, Place, Raised};
use crate::detector::{Alarm, Channel, Conversion, Monitor, Seconds, vibration};
use crate::escape::Escaped;

/// A band is named if it has grown or shrunk by this factor, over this many of its steps.
const TELLING_FACTOR: f64 = 2.0;
const LEAST_STEPS: u64 = 256;

/// One row of an episode.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// Its place among the rows, counted from 1.
    pub row: u64,
    /// Its line, counted from 1.
    pub line: u64,
    /// Its time, as it is written.
    pub time: Option<String>,
    /// The column's value. It is NaN if that was missing.
    pub value: f64,
}

/// How an episode has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The signal has become normal again.
    Cleared,
    /// The fault has become the new normal.
    Accepted,
    /// The log has ended first.
    Open,
}

/// A stretch in which one column was in alarm.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Episode {
    /// The name of the column.
    pub column: String,
    /// What was wrong when it was raised.
    pub message: String,
    /// The row on which it was raised.
    pub start: Moment,
    /// The last row in alarm.
    pub end: Moment,
    /// The row that was furthest outside its limits.
    pub worst: Moment,
    /// What was wrong on that row.
    pub worst_message: String,
    /// The number of its rows that were in alarm.
    pub rows_in_alarm: u64,
    /// The time from its first row to the end of its last, if the rate of the rows is known.
    pub seconds: Option<f64>,
    /// The band of frequencies that has changed most, if one has changed much.
    pub vibration: Option<String>,
    /// How it has ended.
    pub ending: Ending,
}

/// The episode that each channel is in.
#[derive(Clone, Debug, Default)]
pub(super) struct OpenEpisodes(Vec<Option<Tracker>>);

impl OpenEpisodes {
    /// Takes in the latest verdicts of some `sets`. It `tell`s of each alarm that is raised or
    /// cleared, and hands over each episode that has `ended`.
    pub(super) fn follow(
        &mut self,
        judge: &Judge,
        sets: &[usize],
        place: Place,
        tell: &mut dyn FnMut(Event),
        mut ended: impl FnMut(Episode),
    ) {
        self.0.resize_with(judge.monitor.channels().len(), || None);
        for (index, monitor) in judge.channels_of(sets) {
            let (channel, tracker) = (&monitor.channels()[index], &mut self.0[index]);
            let verdict = channel.latest().1;
            if let Some(tracker) = tracker.take_if(|_| verdict.cleared) {
                let accepted = channel.snapshot().is_training();
                let episode = tracker
                    .finish(channel, if accepted { Ending::Accepted } else { Ending::Cleared });
                tell(Event::Cleared(Cleared { place, accepted, episode: &episode }));
                ended(episode);
            }
            if let Some(alarm) = verdict.raised.then(|| monitor.alarm(index)).flatten() {
                tracker.get_or_insert_with(|| Tracker::new(place, judge.seconds, &alarm));
                tell(Event::Raised(Raised { place, alarm }));
            }
            if let Some(tracker) = tracker.as_mut().filter(|_| verdict.is_alarm()) {
                tracker.push(place, judge.seconds, monitor, index);
            }
        }
    }

    /// The episodes as they stand, with this `ending`.
    pub(super) fn close(self, judge: &Judge, ending: Ending) -> Vec<Episode> {
        let sets = Vec::from_iter(0..judge.sets());
        let finish = |(tracker, (place, monitor)): (Option<Tracker>, (usize, &Monitor))| {
            Some(tracker?.finish(&monitor.channels()[place], ending))
        };
        self.0.into_iter().zip(judge.channels_of(&sets)).filter_map(finish).collect()
    }
}

/// An episode that goes on.
#[derive(Clone, Debug)]
struct Tracker {
    episode: Episode,
    /// What ranks the worst row, and the time of the first.
    worst: (i16, u32),
    started: Option<f64>,
    /// The views that can make a row the worst. Slower ones than were reported lag behind a fault.
    views: Views,
    bands: [Band; 5],
}

/// The mean size of the steps of one octave. The detector's own is held near its limit during a
/// fault, so that it comes back soon, and cannot tell how far the fault goes.
#[derive(Clone, Copy, Debug, Default)]
struct Band {
    latest: Option<f64>,
    sum: f64,
    steps: u64,
}

impl Moment {
    fn set(&mut self, place: Place, value: f64) {
        (self.row, self.line, self.value) = (place.row, place.line, value);
        match (&mut self.time, place.time) {
            (Some(kept), Some(time)) => time.clone_into(kept),
            (kept, time) => *kept = time.map(String::from),
        }
    }
}

impl Tracker {
    fn new(place: Place, seconds: Option<f64>, alarm: &Alarm) -> Self {
        let mut start = Moment::default();
        start.set(place, alarm.value.0);
        let episode = Episode {
            column: alarm.column.into(),
            message: alarm.message.clone(),
            end: start.clone(),
            worst: start.clone(),
            worst_message: alarm.gist().into(),
            start,
            rows_in_alarm: 0,
            seconds: None,
            vibration: None,
            ending: Ending::Open,
        };
        Self {
            episode,
            worst: (i16::MIN, 0),
            started: seconds,
            views: Views::VALUE | Views::STUCK | Views::MISSING,
            bands: Default::default(),
        }
    }

    /// Takes in a row on which the channel at `index` is in alarm.
    fn push(&mut self, place: Place, seconds: Option<f64>, monitor: &Monitor, index: usize) {
        let channel = &monitor.channels()[index];
        let (episode, (value, verdict)) = (&mut self.episode, channel.latest());
        episode.rows_in_alarm += 1;
        episode.end.set(place, value);
        let length =
            seconds.zip(self.started).map(|(now, then)| now - then).filter(|it| *it >= 0.0);
        episode.seconds = channel
            .period()
            .map(|period| period + length.unwrap_or((episode.rows_in_alarm - 1) as f64 * period));
        // Below the default threshold there is no severity, and only then is there always a score.
        let rank =
            (verdict.severity, if verdict.score < DEFAULT_THRESHOLD { verdict.score } else { 0 });
        if verdict.raised {
            self.views |= verdict.worst;
        }
        if rank > self.worst && self.views.contains(verdict.worst) {
            self.worst = rank;
            episode.worst.set(place, value);
            monitor
                .alarm(index)
                .iter()
                .for_each(|it| it.gist().clone_into(&mut episode.worst_message));
        }

        let mut sample = Some(value).filter(|value| value.is_finite());
        for band in &mut self.bands {
            let Some((new, old)) = sample.and_then(|new| Some((new, band.latest.replace(new)?)))
            else {
                break;
            };
            (band.sum, band.steps) = (band.sum + (new - old).abs(), band.steps + 1);
            sample = (band.steps % 2 == 1).then_some(new.midpoint(old));
        }
    }

    fn finish(self, channel: &Channel, ending: Ending) -> Episode {
        let snapshot = channel.snapshot();
        let fine_scale =
            channel.label().units.scale * f64::from(snapshot.fine_unit().gain_log2).exp2();
        let is_known =
            |view: &Learned| view.view == Views::BAND && !view.region.intervals().is_empty();
        let growths = snapshot.views().filter(is_known).filter_map(|learned| {
            let Band { sum, steps, .. } = *self.bands.get(usize::from(learned.octave))?;
            // The view is the size plus the resolution.
            let usual = Conversion::new(&learned, channel).exact(learned.usual)
                - f64::from(snapshot.resolution(learned.octave)) / fine_scale;
            let times = sum / steps as f64 / usual;
            (steps >= LEAST_STEPS && times.is_normal() && times > 0.0)
                .then_some((learned.octave, times))
        });
        let greatest = growths.max_by(|a, b| a.1.ln().abs().total_cmp(&b.1.ln().abs()));
        let is_telling = |(_, times): &(u8, f64)| {
            times.max(times.recip()) >= TELLING_FACTOR && snapshot.config().decimation <= 1
        };
        let vibration = greatest
            .filter(is_telling)
            .map(|(octave, times)| vibration(f64::from(octave).exp2(), channel.period(), times));
        Episode { vibration, ending, ..self.episode }
    }
}

/// Prints how long it was and where it was worst.
impl fmt::Display for Episode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { column, start, end, worst, .. } = self;
        write!(f, "{} was in alarm ", Escaped(column))?;
        if start.row == end.row {
            return write!(f, "on row {} only", start.row);
        }
        write!(f, "from row {} to {}", start.row, end.row)?;
        self.seconds.iter().try_for_each(|&seconds| write!(f, " ({})", Seconds(seconds)))?;
        self.vibration.iter().try_for_each(|vibration| write!(f, ", with {vibration}"))?;
        write!(f, ". At its worst, on row {}: {}", worst.row, self.worst_message)
    }
}
