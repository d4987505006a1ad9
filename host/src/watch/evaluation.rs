//! Alarms against a column of known faults, at the threshold in force and at others.

use std::fmt;

use itertools::Itertools;
use learnlet_core::detector::{Threshold, Views};
use serde::Serialize;

use super::Place;
use super::feed::Feed;
use crate::detector::{DAY, Seconds};
use crate::detector::{Judgement, Quantity, score};
use crate::escape::Escaped;
use crate::formats::table::is_missing;

/// The labels that mean healthy, beside zero and an empty cell. Any other is a fault.
const HEALTHY: [&str; 12] = [
    "normal", "healthy", "ok", "good", "nominal", "benign", "false", "f", "no", "n", "off", "none",
];
/// The other thresholds are these multiples of one over [`STEPS`].
const LADDER: std::ops::RangeInclusive<u8> = 8..=38;
const STEPS: f32 = 40.0;
/// The most faults that are printed one by one.
const SHOWN: usize = 20;

/// How the alarms compare with the labels. It prints as text and serialises as JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The faults after training. Each is a run of labelled rows.
    pub faults: usize,
    /// The outcome at the threshold in force.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The rows of training that are labelled as faults, and so were learned as normal.
    pub faulty_rows_in_training: u64,
    /// The rows after training that are neither in a fault nor within a hold-off after one.
    pub healthy_rows: u64,
    /// The time that those cover, if it is known.
    pub healthy_seconds: Option<f64>,
    /// Each fault, in order.
    pub each_fault: Vec<Fault>,
    /// The outcome at other thresholds, from loose to strict.
    pub thresholds: Vec<Outcome>,
}

/// What one threshold achieves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The score from which a row is in alarm.
    pub threshold: f32,
    /// The faults that were in alarm, while they lasted or within a hold-off after.
    pub found: usize,
    /// The median of their delays, in rows.
    pub median_delay: Option<u64>,
    /// The healthy rows on which an alarm was raised.
    pub false_alarms: u64,
    /// The same for each day of healthy rows, if their rate is known.
    pub false_alarms_a_day: Option<f64>,
    /// The healthy rows that were in alarm.
    pub healthy_rows_in_alarm: u64,
}

/// One labelled fault.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Its first row.
    pub row: u64,
    /// The time of that row, as it is written.
    pub time: Option<String>,
    /// The rows from there to the first alarm; `None` if it was missed.
    pub delay: Option<u64>,
    /// The same in seconds, if the rows have times.
    pub delay_seconds: Option<f64>,
}

/// The count for one threshold.
#[derive(Clone, Default)]
struct Tally {
    outcome: Outcome,
    delays: Vec<u64>,
    /// The number of faults so far when the last was found.
    found_at: usize,
    /// Whether the alarm has been on since a healthy row. That does not find the next fault.
    is_stale: bool,
}

impl Tally {
    /// `fault` is the number of faults so far and the rows since the last began, if it goes on.
    fn push(&mut self, alarm: bool, raised: bool, fault: Option<(usize, u64)>) -> bool {
        let Some((faults, delay)) = fault else {
            self.outcome.false_alarms += u64::from(raised);
            self.outcome.healthy_rows_in_alarm += u64::from(alarm);
            self.is_stale = alarm;
            return false;
        };
        self.is_stale &= alarm && !raised;
        let finds = alarm && !self.is_stale && self.found_at < faults;
        if finds {
            self.found_at = faults;
            self.delays.push(delay);
        }
        finds
    }

    fn finish(mut self, healthy_seconds: Option<f64>) -> Outcome {
        self.delays.sort_unstable();
        let days = healthy_seconds.map(|seconds| seconds / DAY).filter(|days| *days > 0.0);
        Outcome {
            found: self.delays.len(),
            median_delay: self.delays.get(self.delays.len() / 2).copied(),
            false_alarms_a_day: days.map(|days| self.outcome.false_alarms as f64 / days),
            ..self.outcome
        }
    }
}

/// Compares rows with their labels as they come.
pub(super) struct Evaluator {
    faults: Vec<Fault>,
    /// The time at which the last fault began, and the last row on which an alarm counts for it.
    began: Option<f64>,
    counts_until: u64,
    was_faulty: bool,
    faulty_rows_in_training: u64,
    healthy_rows: u64,
    healthy_seconds: Option<f64>,
    own: Tally,
    /// For each other threshold, its count, and its state for each channel.
    others: Vec<(Tally, Vec<Threshold>)>,
}

impl Evaluator {
    pub(crate) fn new() -> Self {
        let tally = |step| Tally {
            outcome: Outcome { threshold: f32::from(step) / STEPS, ..Outcome::default() },
            ..Tally::default()
        };
        Self {
            faults: Vec::new(),
            began: None,
            counts_until: 0,
            was_faulty: false,
            faulty_rows_in_training: 0,
            healthy_rows: 0,
            healthy_seconds: None,
            own: Tally::default(),
            others: LADDER.map(|step| (tally(step), Vec::new())).collect(),
        }
    }

    /// Ends every fault and episode, since another recording begins.
    pub(crate) fn restart(&mut self) {
        (self.counts_until, self.was_faulty) = (0, false);
        self.others.iter_mut().for_each(|(_, channels)| channels.clear());
    }

    pub(crate) fn push(&mut self, feed: &Feed, place: Place, label: &str, judgement: Judgement) {
        let is_faulty = is_fault(label.trim());
        if judgement.training {
            self.faulty_rows_in_training += u64::from(is_faulty);
            return;
        }
        let channels = feed.judges().map(|(place, monitor)| (place, &monitor.channels()[place]));
        let verdicts = channels.map(|(place, channel)| {
            let snapshot = channel.snapshot();
            (place, snapshot.at_default_threshold(channel.latest().1), snapshot.config().hold_off)
        });
        let verdicts: smallvec::SmallVec<[_; 8]> = verdicts.collect();
        if is_faulty {
            if !self.was_faulty {
                let (row, time) = (place.row, place.time.map(String::from));
                self.faults.push(Fault { row, time, delay: None, delay_seconds: None });
                self.began = feed.judge.seconds;
            }
            self.counts_until = place.row + verdicts.first().map_or(0, |it| u64::from(it.2));
        }
        self.was_faulty = is_faulty;

        let count = self.faults.len();
        let fault = self.faults.last_mut().filter(|_| place.row <= self.counts_until);
        let state = fault.as_ref().map(|fault| (count, place.row - fault.row));
        let finds = self.own.push(judgement.alarm, judgement.raised, state);
        match fault {
            Some(fault) if finds => {
                fault.delay = Some(place.row - fault.row);
                fault.delay_seconds =
                    feed.judge.seconds.zip(self.began).map(|(now, then)| now - then);
            }
            Some(_) => {}
            None => {
                self.healthy_rows += 1;
                let seconds =
                    feed.share_of_time().map(|it| it + self.healthy_seconds.unwrap_or(0.0));
                self.healthy_seconds = seconds.or(self.healthy_seconds);
            }
        }
        for (tally, thresholds) in &mut self.others {
            let fresh = || Threshold::new(score::to_core(tally.outcome.threshold));
            thresholds.resize_with(feed.judge.monitor.channels().len(), fresh);
            let (mut alarm, mut raised) = (false, false);
            for &(place, verdict, hold_off) in &verdicts {
                let verdict = thresholds[place].judge(verdict, hold_off, || Views::VALUE);
                (alarm, raised) = (alarm || verdict.is_alarm(), raised || verdict.raised);
            }
            tally.push(alarm, raised, state);
        }
    }

    pub(crate) fn finish(self, threshold: f32) -> Evaluation {
        let Self {
            faults,
            faulty_rows_in_training,
            healthy_rows,
            healthy_seconds,
            own,
            others,
            ..
        } = self;
        Evaluation {
            faults: faults.len(),
            outcome: Outcome { threshold, ..own.finish(healthy_seconds) },
            faulty_rows_in_training,
            healthy_rows,
            healthy_seconds,
            each_fault: faults,
            thresholds: others
                .into_iter()
                .map(|(tally, _)| tally.finish(healthy_seconds))
                .collect(),
        }
    }
}

fn is_fault(label: &str) -> bool {
    match label.replace(',', ".").parse::<f64>() {
        Ok(number) => number != 0.0 && !number.is_nan(),
        Err(_) => {
            !is_missing(label) && !HEALTHY.iter().any(|word| word.eq_ignore_ascii_case(label))
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { faults, outcome: Outcome { found, false_alarms, .. }, healthy_rows, .. } = self;
        write!(
            f,
            "Faults found: {found} of {faults}. False alarms: {false_alarms} in {healthy_rows} healthy rows"
        )?;
        if let Some((seconds, a_day)) = self.healthy_seconds.zip(self.outcome.false_alarms_a_day) {
            write!(f, " ({}), which is {} a day", Seconds(seconds), Quantity::brief(a_day))?;
        }
        writeln!(f, ".")?;
        if let rows @ 1.. = self.faulty_rows_in_training {
            writeln!(
                f,
                "Rows of training that are labelled as faults, and were learned as normal: {rows}."
            )?;
        }
        self.each_fault.iter().take(SHOWN).try_for_each(|fault| writeln!(f, "  {fault}"))?;
        if let more @ 1.. = self.faults.saturating_sub(SHOWN) {
            writeln!(f, "  and {more} more faults")?;
        }

        writeln!(f, "Threshold  Found  Median delay  False alarms  A day  Healthy rows in alarm")?;
        let own = &self.outcome;
        let is_usable = |it: &&Outcome| 2 * it.healthy_rows_in_alarm <= self.healthy_rows;
        let (looser, stricter): (Vec<_>, Vec<_>) = self
            .thresholds
            .iter()
            .filter(|it| it.threshold != own.threshold)
            .partition(|it| it.threshold < own.threshold);
        // Of thresholds with the same result, the one nearest to that in force is shown.
        let is_alike =
            |a: &&Outcome, b: &&Outcome| (a.found, a.false_alarms) == (b.found, b.false_alarms);
        let looser =
            looser.into_iter().rev().take_while(is_usable).dedup_by(is_alike).collect_vec();
        let stricter = stricter.into_iter().dedup_by(is_alike);
        for outcome in looser.into_iter().rev().chain([own]).chain(stricter) {
            let Outcome { threshold, found, false_alarms, .. } = outcome;
            let delay = outcome.median_delay.map_or("-".into(), |rows| format!("{rows} rows"));
            let a_day =
                outcome.false_alarms_a_day.map_or("-".into(), |it| Quantity::brief(it).to_string());
            let share =
                100.0 * outcome.healthy_rows_in_alarm as f64 / self.healthy_rows.max(1) as f64;
            let mark = if std::ptr::eq(outcome, own) { "  (in force)" } else { "" };
            writeln!(
                f,
                "{threshold:9.3}  {found:5}  {delay:>12}  {false_alarms:12}  {a_day:>5}  {share:20.1}%{mark}"
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The fault at row {}", self.row)?;
        self.time.iter().try_for_each(|time| write!(f, ", {},", Escaped(time)))?;
        match (self.delay, self.delay_seconds) {
            (None, _) => f.write_str(" was missed."),
            (Some(0), _) => f.write_str(" was found at once."),
            (Some(rows), None) => write!(f, " was found after {rows} rows."),
            (Some(rows), Some(seconds)) => {
                write!(f, " was found after {rows} rows ({}).", Seconds(seconds))
            }
        }
    }
}
