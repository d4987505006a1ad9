//! A monitor as a model: the detectors in the body, a [`Label`] for each in the labels.

use learnlet_core::detector::Saved;
use learnlet_core::model::{Error, Kind};

use crate::detector::{Channel, Label, Monitor, Units};
use crate::formats::model::ModelFile;

/// The stored form of a monitor. Scores cost a device time, so it is not told to keep them.
pub fn to_model(monitor: &Monitor) -> ModelFile {
    let mut monitor = monitor.clone();
    monitor.keep_score(false);
    let body = monitor.channels().iter().flat_map(|channel| channel.snapshot().words()).collect();
    let labels: Vec<_> = monitor.channels().iter().map(Channel::label).collect();
    ModelFile::new(Kind::Detector, body, &labels)
}

/// The monitor in a model. Channels from a device are in its counts, and named by their position.
pub fn from_model(stored: &ModelFile) -> Result<Monitor, Error> {
    let detectors: Vec<_> = Saved::from_model(&stored.as_model())?.collect();
    let by_position = |position: usize| Label::new(position.to_string(), Some(Units::COUNTS));
    let labels: Vec<Label> =
        stored.labels()?.unwrap_or_else(|| (1..=detectors.len()).map(by_position).collect());
    if labels.len() != detectors.len() {
        return Err(Error::Malformed);
    }
    let channels =
        labels.into_iter().zip(&detectors).map(|(label, saved)| Channel::resume(label, saved));
    Ok(Monitor::resume(channels.collect()))
}
