//! emlearn's Gaussian mixture, on the same faults, boards and clock.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use learnlet_tests::c::{costs, cross_compiler};
use learnlet_tests::firmware::{Board, succeed, value, values};
use learnlet_tests::link::Image;
use learnlet_tests::root;

use crate::suite::{self, Score};
use crate::{Cost, Row};

/// Trains a mixture for each signal with this Python, and scores its runs on the Arm boards.
pub fn measure(python: &Path) -> Result<Row> {
    let folder = tempfile::tempdir()?;
    let [training, readings, subject, image] =
        ["training", "readings", "subject.c", "image"].map(|name| folder.path().join(name));
    let lines = |readings: &[i32]| readings.iter().map(|r| format!("{r}\n")).collect::<String>();
    let (mut score, mut boards, signals) = (Score::default(), [Cost::default(); 2], suite::runs());
    let mut ram = 0;
    for runs in &signals {
        fs::write(&training, lines(&runs[0][..suite::TRAINING]))?;
        fs::write(&readings, lines(&runs.concat()))?;
        let mut train = Command::new(python);
        let headers = succeed(
            train.arg(root().join("benches/peers/emlearn_mixture.py")).args([&training, &subject]),
        );
        let include = format!("-I{}", headers.trim());
        for (board, cost) in [Board::M0, Board::M4F].into_iter().zip(&mut boards) {
            let log = costs(board, &[include.as_ref(), subject.as_ref()], &readings);
            cost.mean += value::<u64>(&log, "mean") / signals.len() as u64;
            cost.worst = cost.worst.max(value(&log, "worst"));
            cost.stack = cost.stack.max(value(&log, "stack"));

            let mut link = cross_compiler(board);
            succeed(
                link.args(["-Os", "-Wl,-e,judge", &include])
                    .arg(&subject)
                    .args(["-lm", "-o"])
                    .arg(&image),
            );
            let linked = Image::read(&image);
            (cost.flash, ram) = (linked.flash, linked.ram as usize);
            if board == Board::M0 {
                let mut alarms = vec![false; runs.len() * suite::ROWS];
                values::<usize>(&log, "row").into_iter().for_each(|row| alarms[row - 1] = true);
                alarms.chunks(suite::ROWS).for_each(|run| score.add(run));
            }
        }
    }
    let setting = format!("emlearn, scoring only; {:.2}% false alarms", score.false_alarms());
    Ok(Row { ram, setting, quality: score.found(), costs: boards.into() })
}
