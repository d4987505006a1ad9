//! `learnlet watch`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use learnlet_tests::signals::Signal;
use learnlet_tests::{binary, json, learnlet};

use crate::{csv, with_defaults};

fn error(input: &str, arguments: &[&str]) -> String {
    let done = learnlet().args(["watch", "-"]).args(arguments).write_stdin(input).assert().code(2);
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}

#[test]
fn an_alarm_names_its_time_column_value_region_and_reason() {
    let report = json(learnlet().args(["watch", "examples/pump.csv"]));
    let alarm = |row: u64| {
        report["alarms"].as_array().unwrap().iter().find(|alarm| alarm["row"] == row).unwrap()
    };
    let dry = alarm(1700);
    assert_eq!((&dry["time"], &dry["column"]), (&"2026-03-07 21:35".into(), &"current".into()));
    assert_eq!((&dry["value"], &dry["reasons"][0]), (&2.19.into(), &"value".into()));
    let [idle, running] = [0, 1].map(|mode| dry["region"][mode].as_array().unwrap());
    assert!(idle[1].as_f64() < Some(1.0) && running[0].as_f64() > Some(3.0));
    assert_eq!((&report["rows"], &report["skipped"]), (&4032.into(), &2.into()));
    assert_eq!(report["columns"].as_array().unwrap().len(), 3);
}

#[test]
fn scores_have_a_line_for_every_row() {
    let mut signal = Signal::Normal.draw(1500, 1);
    (signal[5], signal[1200], signal[1300]) = (f64::NAN, f64::NAN, 9.0);
    let input = csv("level", &signal).replacen("NaN", "ERR", 1);
    let done = learnlet().args(["watch", "-", "--scores"]).write_stdin(input).assert().success();
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    let (header, lines) = text.split_once('\n').unwrap();
    let numbers = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    let printed: Vec<Vec<f32>> = lines.lines().map(numbers).collect();
    let expected = (1..).zip(with_defaults(&signal)).map(|(row, judged)| {
        vec![row as f32, judged.score, judged.alarm.into(), judged.raised.into()]
    });
    assert_eq!((header, &printed), ("row,score,alarm,raised", &expected.collect()));
    assert_eq!((&printed[999][1..], &printed[1300][2..]), (&[0.0; 3][..], &[1.0; 2][..]));
    assert!(printed[1001..1300].iter().all(|row| 0.0 < row[1] && row[1] < printed[1300][1]));
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("2 in level"));
}

#[test]
fn a_live_pipe_is_answered_before_it_ends() {
    let mut watch = Command::new(binary())
        .args(["watch", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (watch.stdin.take().unwrap(), BufReader::new(watch.stdout.take().unwrap()));
    input.write_all(csv("volts", &[vec![3.3; 1100], vec![2.9]].concat()).as_bytes()).unwrap();
    let mut line = String::new();
    output.read_line(&mut line).unwrap();
    assert_eq!(line, "row 1101: volts = 2.9: volts is too low, where 3.3 is normal\n");
    drop(input);
    assert!(watch.wait().unwrap().success());
}

#[test]
fn the_summary_says_what_training_showed_and_what_still_waits() {
    let rows = Signal::Normal.draw(3000, 2).into_iter().zip(0..);
    let rows = rows.map(|(value, row)| format!("{value},{}\n", 3 * row + row % 2));
    let input = format!("level,total\n{}", rows.collect::<String>());
    let watch = |train: &str| {
        let mut command = learnlet();
        command.args(["watch", "-", "--train", train]).write_stdin(input.clone());
        command
    };
    let report = json(&mut watch("2000"));
    assert_eq!(report["held_out"], serde_json::json!({"rows": 1000, "alarms": 0}));
    let intervals =
        |column: usize| report["columns"][column]["views"][0]["region"].as_array().unwrap().len();
    assert_eq!((intervals(0), intervals(1)), (1, 0));
    let text = String::from_utf8(watch("2000").output().unwrap().stdout).unwrap();
    assert!(
        text.contains("in total, the value among them") && !text.contains("confidence"),
        "{text}"
    );
    assert_eq!(json(&mut watch("4000"))["columns"][0]["untrained"], 1000);
}

#[test]
fn clipping_is_reported() {
    let mut signal = Signal::Normal.draw(2000, 3);
    (signal[1500], signal[1600]) = (1e30, -1e12);
    let report = json(learnlet().args(["watch", "-"]).write_stdin(csv("level", &signal)));
    assert_eq!(report["columns"][0]["clipped"], 2);
}

#[test]
fn a_lasting_fault_is_accepted_only_when_asked() {
    let mut signal = Signal::Normal.draw(6000, 4);
    signal[2000..].iter_mut().for_each(|value| *value += 10.0);
    let run = |options: &[&str]| {
        let report =
            json(learnlet().args(["watch", "-"]).args(options).write_stdin(csv("level", &signal)));
        (
            report["raised"].clone(),
            report["rows_in_alarm"].clone(),
            report["columns"][0]["in_alarm"].clone(),
        )
    };
    assert_eq!(run(&[]), (1.into(), 4000.into(), true.into()));
    assert_eq!(run(&["--accept-after", "500"]), (1.into(), 499.into(), false.into()));
}

#[test]
fn bad_input_is_named() {
    assert!(error("name,colour\nann,red\n", &[]).contains("colour"));
    assert!(error("a,b\n1,2\n", &["--column", "c"]).contains("\"c\""));
    assert!(error("a,b\n1,\n2,\n", &["--column", "b"]).contains("no number in column \"b\""));
    assert!(error("", &[]).contains("no rows"));
    assert!(error("1\n2\n", &["--false-alarms", "1.5"]).contains("false-alarm rate"));
    assert!(error("1\n2\n", &["--scale", "0"]).contains("scale"));
    assert!(error("1\n2\n", &["--short", "12"]).contains("power of two"));
    assert!(error("1\n2\n", &["--views", "value,colour"]).contains("residual"));
}

#[test]
fn the_picture_shows_every_column_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("watch.svg");
    let rows = Signal::Normal.draw(5000, 3).into_iter().map(|value| format!("{value},7\n"));
    let input = format!("<a&b>,flat\n{}1e30,8\n", rows.collect::<String>());
    learnlet().args(["watch", "-", "--plot"]).arg(&path).write_stdin(input).assert().success();
    let svg = std::fs::read_to_string(path).unwrap();
    assert!(svg.contains("&lt;a&amp;b&gt;") && svg.contains("flat") && svg.contains("<circle"));
    assert!(svg.len() < 400_000);
}
