//! `watch` and `check` on logs whose sensors are not all sampled together.

use std::fmt::Write;
use std::fs;

use learnlet_tests::signals::Signal;
use learnlet_tests::{json, learnlet};
use serde_json::json;

/// Two pairs of related sensors. The second pair speaks on every other line, after the first 400.
fn two_boards(rows: usize) -> String {
    let [a, b, noise] = [1, 2, 3].map(|seed| Signal::Normal.draw(rows, seed));
    let mut log = String::new();
    for row in 0..rows {
        let small = noise[row] / 20.0;
        writeln!(log, "speed={:.3} flow={:.3}", a[row], 2.0 * a[row] + small).unwrap();
        if row >= 400 {
            writeln!(log, "volts={:.3} amps={:.3}", b[row], small - b[row]).unwrap();
        }
    }
    log
}

#[test]
fn only_channels_that_are_sampled_together_are_related_and_a_model_keeps_them_so() {
    let folder = tempfile::tempdir().unwrap();
    let (model, picture) = (folder.path().join("model"), folder.path().join("picture.svg"));
    let log = two_boards(4000) + "{\"once\": 1}\n";
    let report = json(
        learnlet()
            .args(["watch", "-", "--save"])
            .arg(&model)
            .arg("--plot")
            .arg(&picture)
            .write_stdin(log),
    );
    assert_eq!((&report["rows"], &report["skipped"]), (&7601.into(), &0.into()));
    assert_eq!(report["input"]["columns_left_out"], json!([{"column": "once", "reason": "rare"}]));
    assert!(fs::read_to_string(picture).unwrap().contains("amps"));

    let shown = json(learnlet().arg("show").arg(&model));
    let partners = shown["columns"].as_array().unwrap().iter().map(|it| it["partners"].clone());
    assert_eq!(
        json!(partners.collect::<Vec<_>>()),
        json!([["flow"], ["speed"], ["amps"], ["volts"]])
    );

    let check =
        |log: String| learnlet().arg("check").arg(&model).arg("-").write_stdin(log).assert();
    check(two_boards(600)).success();
    let misfit = check(two_boards(600) + "volts=1.5 amps=1.5\n").code(1);
    assert!(
        String::from_utf8_lossy(&misfit.get_output().stdout)
            .starts_with("line 801: volts = 1.5: volts does not fit amps")
    );
    let silent = check(two_boards(300)).code(2);
    assert!(
        String::from_utf8_lossy(&silent.get_output().stderr)
            .contains("no number in column \"volts\"")
    );
}

#[test]
fn what_is_left_out_is_said_in_the_text_and_in_json() {
    let log = "Pump 7\nms,temp,note\n".to_owned()
        + &(0..20).map(|row| format!("{row}00,2{}.5,ok\n", row % 3)).collect::<String>()
        + "2000,2\n";
    let done = learnlet().args(["watch", "-"]).write_stdin(log.clone()).assert().success();
    assert_eq!(
        String::from_utf8_lossy(&done.get_output().stderr).replace("standard input: ", ""),
        "taken for a clock or a row counter: \"ms\"\nleft out as text: \"note\"\n\
         skipped above the first row: 1 line (line 1)\nskipped as damaged: 1 line (line 23)\n"
    );
    let input = &json(learnlet().args(["watch", "-"]).write_stdin(log))["input"];
    assert_eq!(
        input["columns_left_out"],
        json!([{"column": "ms", "reason": "clock"}, {"column": "note", "reason": "text"}])
    );
    assert_eq!(
        input["lines_left_out"][1],
        json!({"reason": "damaged", "count": 1, "first_line": 23})
    );
}

/// The alarms of a log with one sensor a row, in which `speaks` says who is heard in each second.
fn alarms_of_sensors(speaks: impl Fn(&str, usize) -> bool) -> Vec<String> {
    let noise = Signal::Normal.draw(9000, 4);
    let mut log = String::from("time (s),sensor,value\n");
    for (second, noise) in noise.chunks(3).enumerate() {
        for (name, noise) in ["temp", "hum", "volts"].into_iter().zip(noise) {
            if speaks(name, second) {
                writeln!(log, "{second},{name},{:.3}", 20.0 + noise).unwrap();
            }
        }
    }
    let done = learnlet().args(["watch", "-", "--train", "1000"]).write_stdin(log).assert();
    let report = String::from_utf8_lossy(&done.success().get_output().stdout).into_owned();
    report.lines().filter(|line| line.starts_with("row ")).map(String::from).collect()
}

#[test]
fn a_sensor_that_stops_taking_its_turns_raises_one_alarm() {
    let alarms = alarms_of_sensors(|name, second| name != "hum" || second < 2000);
    let [alarm] = &alarms[..] else { panic!("{alarms:?}") };
    let row: u64 = alarm.split([' ', ',']).nth(1).unwrap().parse().unwrap();
    assert!((6000..6200).contains(&row) && alarm.contains("hum"), "{alarm}");
}

#[test]
fn a_sensor_without_a_steady_pace_may_be_silent_and_so_may_the_whole_log() {
    let on_change = |second: usize| second < 2000 && second % 100 < 60;
    assert_eq!(alarms_of_sensors(|name, second| name != "hum" || on_change(second)), [""; 0]);
    let paused = alarms_of_sensors(|_, second| !(2000..2500).contains(&second));
    assert!(paused.iter().all(|line| line.contains("gap")), "{paused:?}");
}

/// A log of these sensors, one after another. Each has a name and a level of its own.
fn in_turn(head: &str, sensors: &[(&str, f64)]) -> String {
    let rows = sensors.iter().flat_map(|&(name, level)| {
        let noise = Signal::Normal.draw(1500, level as u64).into_iter().zip(1_770_000_000..);
        noise.map(move |(noise, time)| format!("{time},{:.2},{name}\n", level + noise))
    });
    head.to_owned() + &rows.collect::<String>()
}

#[test]
fn a_model_knows_sensors_that_come_one_after_another_in_any_order() {
    let folder = tempfile::tempdir().unwrap();
    let [model, log] = ["model", "log.csv"].map(|name| folder.path().join(name));
    for (head, [a, b], names) in [
        ("time,value,what\n", ["temp", "hum"], ["temp", "hum"]),
        ("time,air,room\n", ["hall", "loft"], ["hall air", "loft air"]),
        ("time,air,device_id\n", ["4", "5"], ["4 air", "5 air"]),
        ("time,value,sensor_id\n", ["1", "2"], ["1", "2"]),
        ("time,value,sensor_id\n", ["3", "2"], ["3", "2"]),
    ] {
        fs::write(&log, in_turn(head, &[(a, 20.0), (b, 60.0)])).unwrap();
        // With several logs all rows are training, also those of a sensor that gets its name late.
        for (logs, judged) in [(1, 1000), (2, 0)] {
            let report =
                json(learnlet().arg("watch").args(vec![&log; logs]).arg("--save").arg(&model));
            let columns = report["columns"].as_array().unwrap();
            assert_eq!(Vec::from_iter(columns.iter().map(|it| &it["name"])), names, "{head}");
            assert_eq!(
                (&report["rows_in_alarm"], &report["rows_judged"]),
                (&0.into(), &judged.into())
            );
        }
        let check = |sensors| {
            learnlet()
                .arg("check")
                .arg(&model)
                .arg("-")
                .write_stdin(in_turn(head, sensors))
                .assert()
        };
        let (reordered, swapped) = ([(b, 60.0), (a, 20.0)], [(b, 20.0), (a, 60.0)]);
        check(&reordered).success();
        check(&swapped).code(1);
    }
}

#[test]
fn a_model_of_numbered_sensors_that_came_one_after_another_checks_them_in_turns() {
    let folder = tempfile::tempdir().unwrap();
    let (model, head) = (folder.path().join("model"), "time,pump,air\n");
    let numbered = |levels: [f64; 2]| {
        let log = in_turn("", &[("1", levels[0]), ("2", levels[1])]);
        let cells = log.lines().map(|line| line.split(',').collect::<Vec<_>>());
        Vec::from_iter(cells.map(|it| format!("{},{},{}\n", it[0], it[2], it[1])))
    };
    let learned = head.to_owned() + &numbered([20.0, 60.0]).concat();
    json(learnlet().args(["watch", "-", "--save"]).arg(&model).write_stdin(learned));
    for (levels, status) in [([20.0, 60.0], 0), ([60.0, 20.0], 1)] {
        let mut rows = numbered(levels);
        rows.sort();
        let log = head.to_owned() + &rows.concat();
        learnlet().arg("check").arg(&model).arg("-").write_stdin(log).assert().code(status);
    }
}

#[test]
fn a_log_that_has_none_of_a_model_s_signals_says_which_it_has() {
    let folder = tempfile::tempdir().unwrap();
    let (model, head) = (folder.path().join("model"), "time,value,what\n");
    let learned = in_turn(head, &[("temp", 20.0), ("hum", 60.0)]);
    json(learnlet().args(["watch", "-", "--save"]).arg(&model).write_stdin(learned));
    let other = in_turn(head, &[("volts", 3.0), ("amps", 1.0)]);
    let done = learnlet().arg("check").arg(&model).arg("-").write_stdin(other).assert().code(2);
    let error = String::from_utf8_lossy(&done.get_output().stderr);
    assert!(error.contains("\"temp\"") && error.contains("\"volts\", \"amps\""), "{error}");
}

#[test]
fn an_alarm_spells_a_name_as_the_log_does_but_for_control_codes() {
    let rows = Signal::Normal.draw(1200, 1).into_iter().map(|value| format!("{value:.2}\n"));
    let log = "\"Ann's 2\"\" \\ \u{7}pump\"\n".to_owned() + &rows.collect::<String>() + "60\n";
    let done = learnlet().args(["watch", "-"]).write_stdin(log).assert().success();
    let report = String::from_utf8_lossy(&done.get_output().stdout);
    assert!(report.starts_with(r#"row 1201: Ann's 2" \ \u{7}pump = 60"#), "{report}");
}

#[test]
fn a_log_that_is_shared_too_thinly_to_be_judged_says_how_to_pool_it() {
    let log = in_turn("time,air,name\n", &[("run1", 20.0), ("run2", 21.0)]);
    for (training, is_said) in [("2000", true), ("1000", false)] {
        let done = learnlet().args(["watch", "-", "--train", training]).write_stdin(&*log).assert();
        let notes = String::from_utf8_lossy(&done.get_output().stderr).into_owned();
        assert_eq!(notes.contains("--sensor none"), is_said, "{notes}");
    }
}

#[test]
fn a_model_finds_columns_that_share_a_name_by_their_order() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model");
    let [a, b] = [1, 2].map(|seed| Signal::Normal.draw(1200, seed));
    let rows = a.iter().zip(b).map(|(a, b)| format!("{a:.2},{:.2}\n", b + 50.0));
    let log = "temp,temp\n".to_owned() + &rows.collect::<String>();
    json(learnlet().args(["watch", "-", "--save"]).arg(&model).write_stdin(log));
    for (rows, code) in [("0.1,50.1\n", 0), ("50.1,0.1\n", 1)] {
        let log = format!("temp,temp\n{rows}");
        learnlet().arg("check").arg(&model).arg("-").write_stdin(log).assert().code(code);
    }
}
