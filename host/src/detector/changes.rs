//! Settings in a user's terms, which replace those of a new or a trained detector.

use learnlet_core::detector::{Config, Learning, MAX_READINGS, Views, count_of};

use super::settings::one_in;
use super::{Error, FalseAlarms, Span};

/// The settings to change. Each that is `None` stays as it is. [`Config`] says what they mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Changes {
    /// The length of training. A detector that has been trained stays so.
    pub training: Option<Span>,
    /// A cap on false alarms, over all columns.
    pub false_alarms: Option<FalseAlarms>,
    /// The [score](super::Judgement::score) from which a row is in alarm.
    pub threshold: Option<f32>,
    /// The calm after which an episode is cleared.
    pub hold_off: Option<Span>,
    /// How long a fault lasts before it is taken as the new normal. Zero means never.
    pub accept_after: Option<Span>,
    /// Whether anything is learned after training.
    pub learning: Option<Learning>,
    /// The abnormal rows in a row that an alarm needs, from 1 to 255.
    pub debounce: Option<u16>,
    /// Only one row in this many is judged and learned, from 1 to 65,535.
    pub decimation: Option<u32>,
    /// The views that may fire.
    pub views: Option<Views>,
    /// The time constant of the short mean, as a power of two.
    pub short_log2: Option<u8>,
    /// The time constant of the long mean, as a power of two.
    pub long_log2: Option<u8>,
    /// How long an extreme stays normal unseen, as a power of two.
    pub memory_log2: Option<u8>,
}

/// What a channel's configuration depends on, beside the changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Circumstances {
    /// The seconds between its rows, if that is known.
    pub period: Option<f64>,
    /// The channels that are sampled with it, and all that there are. Both count the channel itself.
    pub in_set: usize,
    pub in_all: usize,
}

impl Changes {
    /// The views of these names.
    pub fn views_named(names: &[impl AsRef<str>]) -> Result<Views, Error> {
        let view = |name: &str| {
            Views::from_name(&name.trim().to_uppercase()).ok_or_else(|| Error::View(name.into()))
        };
        names.iter().map(|name| view(name.as_ref())).collect()
    }

    /// The setting for a time constant of so many rows.
    pub fn log2(rows: u32) -> Result<u8, Error> {
        let is_fit = rows.is_power_of_two() && rows <= 1 << 24;
        if is_fit { Ok(rows.ilog2() as u8) } else { Err(Error::TimeConstant(rows)) }
    }

    /// Whether some setting is a time, and so needs the rate of the rows.
    pub(crate) fn needs_rate(&self) -> bool {
        let spans = [self.training, self.hold_off, self.accept_after].into_iter().flatten();
        spans.into_iter().any(|span| span.rows(None).is_none())
            || matches!(self.false_alarms, Some(FalseAlarms::Every(_)))
    }

    /// Fails if a setting is out of its range whatever the log.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(threshold) = self.threshold.filter(|it| !(*it > 0.0 && *it <= 1.0)) {
            return Err(Error::Threshold(threshold));
        } else if self.training.is_some_and(|span| span.rows(None) == Some(0)) {
            return Err(Error::NoTraining);
        }
        let counts = [
            ("debounce", self.debounce.map(u32::from), 255),
            ("decimation", self.decimation, 65_535),
        ];
        for (setting, value, most) in counts {
            if let Some(value) = value.filter(|value| !(1..=most).contains(value)) {
                return Err(Error::Count { setting, value, most });
            }
        }
        self.apply(Config::DEFAULT, Circumstances { period: None, in_set: 1, in_all: 1 }).map(drop)
    }

    /// The changed configuration. Until the period is known, a training that is a time does not end.
    pub(crate) fn apply(&self, old: Config, at: Circumstances) -> Result<Config, Error> {
        let count = |span: Option<Span>, unchanged, unknown| match span.map(|it| it.rows(at.period))
        {
            None => Ok(unchanged),
            Some(None) => Ok(unknown),
            Some(Some(rows @ MAX_READINGS..)) => Err(Error::TooLong(rows)),
            Some(Some(rows)) => Ok(count_of(rows)),
        };
        let false_alarm_one_in = match (self.false_alarms, at.period) {
            (Some(FalseAlarms::Share(share)), _) => one_in(share, at.in_set)?,
            // An episode has a row at least, so this share of the rows allows no more of them.
            (Some(FalseAlarms::Every(time)), Some(period)) => {
                one_in((period / time.as_secs_f64()).min(0.5), at.in_all)?
            }
            _ => old.false_alarm_one_in,
        };
        Ok(Config {
            training: count(self.training, old.training, u32::MAX)?,
            false_alarm_one_in,
            hold_off: count(self.hold_off, old.hold_off, old.hold_off)?,
            accept_after: count(self.accept_after, old.accept_after, 0)?,
            decimation: self.decimation.unwrap_or(old.decimation),
            debounce: self.debounce.unwrap_or(old.debounce),
            views: self.views.unwrap_or(old.views),
            short_log2: self.short_log2.unwrap_or(old.short_log2),
            long_log2: self.long_log2.unwrap_or(old.long_log2),
            memory_log2: self.memory_log2.unwrap_or(old.memory_log2),
            learning: self.learning.unwrap_or(old.learning),
        })
    }
}
