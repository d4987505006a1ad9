//! Alarms in plain words, episodes, events, and labels.

use std::f64::consts::TAU;

use learnlet::detector::{Monitor, Settings};
use learnlet_tests::signals::Signal;
use learnlet_tests::{json, learnlet};
use serde_json::Value;

use crate::{csv, printed};

const LAB: &str = "examples/fridges/lab.csv";

#[test]
fn a_stuck_sensor_is_called_stuck_whichever_view_sees_it() {
    let text = printed(learnlet().args(["watch", "examples/pump.csv"]));
    let line = text.lines().find(|line| line.contains("pressure = 2.43")).unwrap();
    let row: u64 = line[4..8].parse().unwrap();
    // It sticks on row 2,300, and a row comes every five minutes.
    assert!(
        line.ends_with(&format!("pressure has been stuck at 2.43 for {} min", 5 * (row - 2299))),
        "{line}"
    );
}

#[test]
fn a_misfit_names_the_columns_that_it_does_not_fit() {
    let [speed, pressure, noise] = [1, 2, 3].map(|seed| Signal::Normal.draw(3001, seed));
    let mut monitor = Monitor::new(["speed", "pressure", "flow"], &Settings::default()).unwrap();
    for row in 0..=3000 {
        let leak = if row == 3000 { 2.0 } else { 0.0 };
        monitor.push(&[
            speed[row],
            pressure[row],
            2.0 * speed[row] + pressure[row] + 0.05 * noise[row] - leak,
        ]);
    }
    let alarm = monitor.alarm(2).unwrap();
    assert_eq!(alarm.gist(), "flow does not fit speed and pressure");
    let size = alarm.message.strip_suffix(" below the prediction").unwrap().rsplit(' ').next();
    assert!((size.unwrap().parse::<f64>().unwrap() - 2.0).abs() < 0.2, "{alarm}");
}

#[test]
fn a_value_never_prints_as_its_own_limit() {
    for seed in 0..10 {
        let mut monitor = Monitor::new(["level"], &Settings::default()).unwrap();
        let ramp = (0..).map(|row| f64::from(row - 3000).max(0.0) / 3000.0);
        let mut values = Signal::Normal.draw(20_000, seed).into_iter().zip(ramp);
        assert!(
            values.any(|(noise, ramp)| monitor.push(&[40.0 + noise + ramp]).raised && ramp > 0.0)
        );
        let alarm = monitor.alarm(0).unwrap();
        let is_inside =
            alarm.normal.region.iter().any(|[low, high]| (low..=high).contains(&&alarm.observed));
        assert!(!is_inside || alarm.message.contains("than ever"), "{alarm}");
    }
}

#[test]
fn an_episode_names_the_band_that_has_grown_and_by_how_much() {
    let size = |row: usize| if row < 40_000 { 1.0 } else { 8.0 };
    let tone = |row: usize| size(row) * (TAU * 1100.0 * row as f64 / 12_000.0).sin();
    let noise = Signal::Normal.draw(50_000, 1);
    let values: Vec<f64> = (0..50_000).map(|row| tone(row) + 0.3 * noise[row]).collect();
    let report = json(
        learnlet()
            .args(["watch", "-", "--rate", "12000", "--train", "2s"])
            .write_stdin(csv("axle", &values)),
    );
    let [episode] = &report["episodes"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!((40_001..40_005).contains(&episode["start"]["row"].as_u64().unwrap()));
    assert_eq!((&episode["end"]["row"], &episode["ending"]), (&50_000.into(), &"open".into()));
    let vibration = episode["vibration"].as_str().unwrap();
    let times = vibration.strip_prefix("vibration near 1.1 kHz that is ").expect(vibration);
    assert!(
        (7.0..=8.5).contains(&times.split(' ').next().unwrap().parse::<f64>().unwrap()),
        "{vibration}"
    );
}

#[test]
fn events_and_check_agree_with_the_scores() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model");
    learnlet()
        .args(["watch", "examples/fridges/kitchen.csv", "--save"])
        .arg(&model)
        .assert()
        .success();
    let check = |form| {
        let done = learnlet().arg("check").arg(&model).args([LAB, form]).assert().code(1);
        String::from_utf8(done.get_output().stdout.clone()).unwrap()
    };
    let rows: Vec<Vec<f64>> = check("--scores")
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|it| it.parse().unwrap()).collect())
        .collect();
    assert!(rows.len() == 4032 && rows.iter().all(|row| (row[1] >= 0.5) == (row[2] == 1.0)));
    let events: Vec<Value> = check("--events").lines().map(|line| line.parse().unwrap()).collect();
    let of = |kind: &'static str| events.iter().filter(move |event| event["event"] == kind);
    let raised = rows.iter().filter(|row| row[3] == 1.0).map(|row| row[0]);
    assert!(of("raised").map(|event| event["row"].as_f64().unwrap()).eq(raised));
    for episode in of("cleared") {
        let [start, worst, end] =
            ["start", "worst", "end"].map(|key| episode[key]["row"].as_u64().unwrap() as usize);
        let in_alarm = rows[start - 1..end].iter().filter(|row| row[2] == 1.0).count();
        assert!((start..=end).contains(&worst) && episode["rows_in_alarm"] == in_alarm);
        assert_eq!((rows[end - 1][2], rows[end][2]), (1.0, 0.0));
    }
    let report: Value = check("--json").parse().unwrap();
    assert_eq!(report["rejected"], rows.iter().filter(|row| row[2] == 1.0).count());
    assert_eq!(report["rejections"].as_array().unwrap().len(), of("raised").count());
    assert!(of("cleared").count() >= 3);
}

#[test]
fn each_threshold_of_the_table_gives_what_the_table_says() {
    let run = |threshold: &str| {
        json(learnlet().args(["watch", LAB, "--labels", "fault", "--threshold", threshold]))["evaluation"].take()
    };
    let usual = run("0.5");
    assert_eq!(
        (&usual["faults"], &usual["found"], &usual["false_alarms"]),
        (&3.into(), &3.into(), &0.into())
    );
    let table = usual["thresholds"].as_array().unwrap();
    assert!(table[4]["false_alarms"].as_u64() > Some(0) && table[28]["found"] == 0);
    for line in table.iter().step_by(4) {
        let chosen = run(&line["threshold"].to_string());
        for key in ["found", "median_delay", "false_alarms", "healthy_rows_in_alarm"] {
            assert_eq!(chosen[key], line[key], "{key} in {line}");
        }
        assert_eq!(chosen["thresholds"], usual["thresholds"]);
    }
}

#[test]
fn labels_in_any_spelling_are_counted_and_not_watched() {
    let mut values = Signal::Normal.draw(5000, 3);
    // Of three faults, the second has no sign. The spike at the end has no label.
    (values[2010], values[4000], values[4800]) = (30.0, -30.0, 30.0);
    let is_fault = |row| matches!(row, 500 | 2000..2050 | 3000..3010 | 4000);
    for [healthy, faulty] in
        [["0", "1"], ["0.0", "3.0"], ["False", "True"], ["normal", "worn"], ["", "leak"]]
    {
        let line =
            |(row, value)| format!("{value},{}\n", if is_fault(row) { faulty } else { healthy });
        let log =
            "level,state\n".to_owned() + &values.iter().enumerate().map(line).collect::<String>();
        let report = json(
            learnlet().args(["watch", "-", "--labels", "State", "--rate", "0.1"]).write_stdin(log),
        );
        let evaluation = &report["evaluation"];
        let counts = ["faults", "found", "false_alarms", "faulty_rows_in_training"]
            .map(|key| evaluation[key].as_u64().unwrap());
        assert_eq!(
            (counts, report["columns"].as_array().unwrap().len()),
            ([3, 2, 1, 1], 1),
            "{faulty}"
        );
        let delays =
            [0, 1, 2].map(|fault| evaluation["each_fault"][fault]["delay_seconds"].as_f64());
        assert_eq!(delays, [Some(100.0), None, Some(0.0)]);
        // 4,000 rows come after training, 61 are faults, and 128 follow each fault.
        let days = f64::from(4000 - 61 - 3 * 128) * 10.0 / 86_400.0;
        assert!((evaluation["false_alarms_a_day"].as_f64().unwrap() * days - 1.0).abs() < 1e-9);
    }
}
