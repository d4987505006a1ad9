//! Saved detectors: `--save`, `--model`, `show` and `check`.

use std::fs;
use std::path::{Path, PathBuf};

use learnlet::detector::Monitor;
use learnlet::formats::detector::{from_model, to_model};
use learnlet::formats::model::ModelFile;
use learnlet_core::detector::{Detector, Saved};
use learnlet_tests::signals::Signal;
use learnlet_tests::{json, learnlet};

use crate::{csv, with_defaults};

fn save(folder: &Path, signal: &[f64]) -> PathBuf {
    let model = folder.join("level.model");
    learnlet()
        .args(["watch", "-", "--save"])
        .arg(&model)
        .write_stdin(csv("level", signal))
        .assert()
        .success();
    model
}

#[test]
fn a_saved_detector_goes_on_as_if_it_had_never_stopped() {
    let mut signal = [vec![0.0; 300], Signal::HeavyTailed.draw(3000, 1)].concat();
    signal[2500..].iter_mut().for_each(|value| *value += 6.0);
    let mut monitor = Monitor::new(["level"], &Default::default()).unwrap();
    for (row, (&value, expected)) in signal.iter().zip(with_defaults(&signal)).enumerate() {
        if row % 7 == 0 {
            let words = to_model(&monitor).to_words().unwrap();
            monitor =
                from_model(&ModelFile::from_bytes(bytemuck::cast_slice(&words)).unwrap()).unwrap();
        }
        assert_eq!(monitor.push(&[value]), expected, "row {row}");
    }
}

#[test]
fn watch_resumes_without_training_again() {
    let folder = tempfile::tempdir().unwrap();
    let model = save(folder.path(), &Signal::Normal.draw(2000, 2));
    let resumed = json(
        learnlet()
            .args(["watch", "-", "--model"])
            .arg(&model)
            .write_stdin("other,LEVEL\n50,0.1\n50,9\n"),
    );
    assert_eq!(resumed["alarms"][0]["row"], 2);
    learnlet().args(["watch", "-", "--train", "5", "--model"]).arg(&model).assert().code(2);
}

#[test]
fn check_accepts_the_normal_and_gives_a_reason_for_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    // The second log is too short for its training, which `check` then takes as over.
    for rows in [3000, 600] {
        let model = save(folder.path(), &Signal::Bimodal.draw(rows, 3));
        let mut today = Signal::Bimodal.draw(200, 4);
        learnlet()
            .arg("check")
            .arg(&model)
            .arg("-")
            .write_stdin(csv("level", &today))
            .assert()
            .code(0);

        (today[0], today[150]) = (0.0, 40.0);
        let done = learnlet()
            .arg("check")
            .arg(&model)
            .arg("-")
            .write_stdin(csv("level", &today))
            .assert()
            .code(1);
        let text = String::from_utf8_lossy(&done.get_output().stdout).into_owned();
        assert!(text.starts_with("line 2: level = 0: level is between its modes"), "{text}");
        assert!(
            text.contains("line 152: level = 40: level is too high")
                && text.ends_with("2 of 200 rejected\n"),
            "{text}"
        );
    }
}

#[test]
fn check_keeps_to_the_limits_that_show_prints() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("level.model");
    let log = csv("level", &Signal::Normal.draw(3000, 6));
    learnlet()
        .args(["watch", "-", "--views", "value", "--save"])
        .arg(&model)
        .write_stdin(log)
        .assert()
        .success();
    let shown = json(learnlet().arg("show").arg(&model));
    let [low, high] =
        [0, 1].map(|end| shown["columns"][0]["views"][0]["region"][0][end].as_f64().unwrap());
    for (value, rejected) in
        [(low - 0.02, 200), (low + 0.02, 0), (high - 0.02, 0), (high + 0.02, 200)]
    {
        let done = learnlet()
            .arg("check")
            .arg(&model)
            .arg("-")
            .write_stdin(csv("level", &[value; 200]))
            .output();
        assert!(
            done.unwrap().stdout.ends_with(format!("{rejected} of 200 rejected\n").as_bytes()),
            "{value}"
        );
    }
}

#[test]
fn a_dead_or_untrained_channel_does_not_pass() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("pair.model");
    let log = |rows, cell: fn(f64) -> String| {
        let rows = Signal::Normal.draw(rows, 7).into_iter().enumerate();
        let rows = rows.map(|(row, value)| {
            format!("{value},{}\n", if row < 5 { "1".into() } else { cell(value) })
        });
        format!("a,b\n{}", rows.collect::<String>())
    };
    let (alive, dead) = (|value: f64| (value * 1e6).sin().to_string(), |_| "NaN".into());
    let train = |log: String| {
        learnlet().args(["watch", "-", "--save"]).arg(&model).write_stdin(log).assert().success()
    };
    let stderr = |verb: &str, last: &str, code: i32| {
        let done = learnlet()
            .arg(verb)
            .arg(&model)
            .arg(last)
            .write_stdin(log(100, dead))
            .assert()
            .code(code);
        String::from_utf8(done.get_output().stderr.clone()).unwrap()
    };
    train(log(2000, alive));
    stderr("check", "-", 1);
    train(log(600, alive));
    assert!(stderr("check", "-", 1).contains("600 of its 1000"));
    assert!(stderr("export", "--format=c", 0).contains("600 of its 1000"));
    train(log(2000, dead));
    assert!(stderr("check", "-", 2).contains("\"b\" is not trained"));
    assert!(stderr("export", "--format=c", 2).contains("\"b\" is not trained"));
}

#[test]
fn each_damaged_word_is_refused_or_harmless() {
    let mut detector: Detector = Detector::new(Default::default());
    Signal::Bimodal
        .draw(3000, 8)
        .iter()
        .for_each(|value| _ = detector.push((value * 100.0) as i32));
    let sound: Vec<_> = detector.snapshot().words().collect();
    let mut refused = 0;
    for (place, damage) in (0..sound.len()).flat_map(|place| [(place, 1 << 31), (place, u32::MAX)])
    {
        let mut words = sound.clone();
        words[place] ^= damage;
        match Saved::from_words(&words) {
            Ok((saved, _)) => {
                detector.restore(&saved).unwrap();
                (0..100).for_each(|row| _ = detector.push(row * row));
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > sound.len() / 4, "{refused}");
    assert!((0..sound.len()).all(|length| Saved::from_words(&sound[..length]).is_err()));
}

#[test]
fn check_sees_the_least_change_in_a_constant() {
    let folder = tempfile::tempdir().unwrap();
    let model = save(folder.path(), &[0.5; 1500]);
    let done = learnlet()
        .arg("check")
        .arg(model)
        .arg("-")
        .write_stdin("level\n0.5\n0.5001\n0.5\n")
        .assert()
        .code(1);
    assert!(done.get_output().stdout.ends_with(b"1 of 3 rejected\n"));
}

#[test]
fn damage_and_missing_columns_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let model = save(folder.path(), &Signal::Normal.draw(1500, 5));
    let error = |input: &str| {
        let done = learnlet().arg("check").arg(&model).arg("-").write_stdin(input).assert().code(2);
        String::from_utf8(done.get_output().stderr.clone()).unwrap()
    };
    assert!(error("speed\n1\n").contains("\"level\""));
    let mut bytes = fs::read(&model).unwrap();
    bytes[200] ^= 1;
    fs::write(&model, &bytes).unwrap();
    assert!(error("level\n1\n").contains("checksum"));
    fs::write(&model, &bytes[..100]).unwrap();
    assert!(error("level\n1\n").contains("cut short"));
}

#[test]
fn the_first_format_opens() {
    let fixture = "tests/fixtures/v1/detector.model";
    let shown = json(learnlet().args(["show", fixture]));
    let current = &shown["columns"][0];
    assert_eq!((&current["name"], &current["readings"]), (&"current".into(), &1500.into()));
    assert_eq!(current["views"][0]["region"].as_array().unwrap().len(), 2);
    let rows = "current,temperature,pressure\n4.2,41,2.4\n2.1,41,2.4\n0.3,41,2.4\n";
    let done = learnlet().args(["check", fixture, "-"]).write_stdin(rows).assert().code(1);
    assert!(
        done.get_output()
            .stdout
            .starts_with(b"line 3: current = 2.1: current is between its modes")
    );
}
