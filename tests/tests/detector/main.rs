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
mod merge;
mod migration;
mod promise;
mod saved;
mod settings;
mod time;
mod words;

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

/// A log with a column of times, which are given in seconds from the start of a month.
fn timed(name: &str, seconds: impl Iterator<Item = usize>, values: &[f64]) -> String {
    let line = |(at, value): (usize, &f64)| {
        let (day, hour, minute) = (1 + at / 86_400, at / 3600 % 24, at / 60 % 60);
        format!("2026-03-{day:02} {hour:02}:{minute:02},{value}\n")
    };
    format!("time,{name}\n") + &seconds.zip(values).map(line).collect::<String>()
}

/// What a command that succeeds prints.
fn printed(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}
