//! The streaming detector, through the core, the library and `watch`.

mod command;
mod control;
mod defaults;
#[cfg(unix)]
mod endings;
mod episodes;
mod fleet;
mod group;
mod logs;
mod migration;
mod promise;
mod saved;
mod settings;

use std::ops::Range;

use learnlet::detector::{Judgement, Settings};
use learnlet_tests::signals::judge;

/// The judgements of one column, learning on and frozen.
fn both_ways(signal: &[f64]) -> [Vec<Judgement>; 2] {
    [false, true]
        .map(|freeze| judge(&[signal], &learnlet_tests::signals::settings(1000, 0.001, freeze)))
}

fn with_defaults(signal: &[f64]) -> Vec<Judgement> {
    judge(&[signal], &Settings::default())
}

fn alarms(judged: &[Judgement], rows: Range<usize>) -> usize {
    judged[rows].iter().filter(|row| row.alarm).count()
}

fn csv(name: &str, values: &[f64]) -> String {
    values.iter().fold(format!("{name}\n"), |text, value| text + &format!("{value}\n"))
}
