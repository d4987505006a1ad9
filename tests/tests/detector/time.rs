//! Settings and reports in real units, gaps in time, and several logs.

use std::time::Duration;

use learnlet::detector::{Changes, FalseAlarms, Learning, Monitor, Settings, Span};
use learnlet_tests::signals::Signal;
use learnlet_tests::{json, learnlet};

use crate::{csv, printed, timed};

#[test]
fn a_time_gives_what_the_same_number_of_rows_does() {
    let scores = |options: &[&str]| {
        printed(learnlet().args(["watch", "examples/pump.csv", "--scores"]).args(options))
    };
    // A row comes every five minutes.
    let in_rows = scores(&["--train", "864", "--hold-off", "24", "--false-alarms", "1/8640"]);
    assert_eq!(scores(&["--train", "3d", "--hold-off", "2h", "--false-alarms", "1/30d"]), in_rows);
    assert_ne!(scores(&["--train", "4d", "--hold-off", "2h", "--false-alarms", "1/30d"]), in_rows);
}

#[test]
fn a_time_needs_a_rate_and_a_month_at_48_khz_fits() {
    let log = csv("level", &Signal::Normal.draw(3000, 1));
    let watch = |options: &[&str]| {
        let mut command = learnlet();
        command.args(["watch", "-"]).args(options).write_stdin(log.clone());
        command
    };
    let refusal = watch(&["--train", "1s"]).assert().code(2);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("--rate"));

    let report =
        json(&mut watch(&["--rate", "48000", "--train", "30d", "--false-alarms", "1/30d"]));
    let month = 48_000.0 * 30.0 * 86_400.0;
    assert!((report["columns"][0]["untrained"].as_f64().unwrap() - month).abs() < 70_000.0);
    assert!((report["false_alarms"].as_f64().unwrap() * month - 1.0).abs() < 1e-6);
}

#[test]
fn the_report_says_whether_the_log_shows_the_rate() {
    let log = timed("level", (0..).map(|row| row * 60), &Signal::Daily.draw(9000, 1));
    let says = |rate| {
        printed(learnlet().args(["watch", "-", "--false-alarms", rate]).write_stdin(log.clone()))
    };
    assert!(
        says("1/month")
            .contains("too short to show that false alarms are rarer than one in 30 days")
    );
    assert!(
        says("1/day").contains("with 95% confidence, that false alarms are rarer than one in 24 h")
    );
}

/// A run covers four of the asked intervals, and the mean over the seeds is held to the rate.
#[test]
fn an_asked_rate_holds() {
    const EVERY: u64 = 20_000;
    let cases = Signal::ALL.map(|signal| [(signal, Learning::ON), (signal, Learning::FROZEN)]);
    // A frozen detector cannot keep up with the records of Cauchy's tail, as the manual says.
    let promised =
        cases.into_iter().flatten().filter(|&case| case != (Signal::Cauchy, Learning::FROZEN));
    let rates = promised.map(|(signal, learning)| {
        let changes = Changes {
            training: Some(Span::Time(Duration::from_secs(EVERY))),
            false_alarms: Some(FalseAlarms::Every(Duration::from_secs(EVERY))),
            learning: Some(learning),
            ..Changes::default()
        };
        let raised = (0..3).map(|seed| {
            let mut monitor = Monitor::new(["level"], &Settings::default()).unwrap();
            monitor.keep_score(false);
            monitor.set_rate(1.0);
            monitor.change(&changes).unwrap();
            let values = signal.draw(5 * EVERY as usize, seed);
            values.into_iter().filter(|&value| monitor.push(&[value]).raised).count()
        });
        (signal, learning, raised.sum::<usize>() as f64 / 12.0)
    });
    assert_eq!(rates.filter(|&(_, _, rate)| rate > 1.0).collect::<Vec<_>>(), []);
}

#[test]
fn a_gap_is_reported_and_its_jump_is_no_alarm() {
    // Half a day is missing from a daily cycle, so the signal jumps from its top to its bottom.
    let kept = || (0..4000).filter(|row| !(2952..3096).contains(row));
    let cycle = Signal::Daily.draw(4000, 1);
    let values: Vec<f64> = kept().map(|row| cycle[row]).collect();
    let watch = |log| json(learnlet().args(["watch", "-"]).write_stdin(log));
    assert!(watch(csv("level", &values))["raised"].as_u64() > Some(0));

    let log = timed("level", kept().map(|row| row * 300), &values);
    let report = watch(log.clone());
    assert_eq!((&report["raised"], &report["gaps"]), (&0.into(), &1.into()));
    assert!(
        printed(learnlet().args(["watch", "-"]).write_stdin(log))
            .contains("a gap of 12 h before row 2953")
    );
}

#[test]
fn several_logs_are_all_training_and_the_steps_between_them_are_not_learned() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let recording = |level: f64, seed| -> Vec<f64> {
        Signal::Normal.draw(3000, seed).iter().map(|value| level + value).collect()
    };
    let levels = [0.0, 20.0, 0.0, 20.0, 0.0, 20.0];
    let logs: Vec<_> = (0..)
        .zip(levels)
        .map(|(seed, level)| {
            std::fs::write(path(&format!("{seed}.csv")), csv("level", &recording(level, seed)))
                .unwrap();
            path(&format!("{seed}.csv"))
        })
        .collect();
    let report = json(learnlet().arg("watch").args(&logs).arg("--save").arg(path("model")));
    assert_eq!((&report["rows"], &report["rows_judged"]), (&18_000.into(), &0.into()));
    let views = report["columns"][0]["views"].as_array().unwrap();
    let miss = views.iter().find(|view| view["view"] == "miss").unwrap();
    assert!(miss["region"][0][1].as_f64().unwrap() < 12.0, "{miss}");

    let check = |values: &[f64]| {
        learnlet()
            .arg("check")
            .arg(path("model"))
            .arg("-")
            .write_stdin(csv("level", values))
            .assert()
    };
    check(&recording(0.0, 7)).success();
    check(&recording(20.0, 8)).success();
    check(&[recording(0.0, 7), recording(20.0, 8)].concat()).code(1);
}
