//! Detectors that release 0.1.0 saved, against what that release showed and found.

use std::fs;
use std::ops::Range;

use learnlet::formats::model::ModelFile;
use learnlet_core::detector::{
    BorrowedDetector, Config, Detector, Saved, Shape, SmallDetector, Views,
};
use learnlet_tests::{json, learnlet, root};
use serde_json::Value;

const FOLDER: &str = "tests/fixtures/v1/detectors";
/// The rows of each fault in `faults.csv`, counted from 1.
const FAULTS: [Range<usize>; 7] =
    [601..641, 1501..1901, 2501..2502, 3001..3301, 3901..4301, 4801..5301, 6001..7501];

fn read(name: &str) -> String {
    fs::read_to_string(root().join(FOLDER).join(name)).unwrap()
}

fn stored(name: &str) -> ModelFile {
    ModelFile::read(&root().join(FOLDER).join(format!("{name}.model"))).unwrap()
}

fn rows_in_alarm_then(name: &str) -> Vec<usize> {
    let stretch = |line: &str| {
        line.split_once(',').map(|(first, last)| first.parse().unwrap()..=last.parse().unwrap())
    };
    read(&format!("{name}.alarms"))
        .lines()
        .skip(1)
        .flat_map(|line| stretch(line).unwrap())
        .collect()
}

/// Also returns what `show` says of the model afterwards.
fn rows_in_alarm_now(name: &str) -> (Vec<usize>, Value) {
    let later = tempfile::NamedTempFile::new().unwrap();
    let mut watch = learnlet();
    watch.args([
        "watch",
        &format!("{FOLDER}/faults.csv"),
        "--scores",
        "--model",
        &format!("{FOLDER}/{name}.model"),
    ]);
    let scores =
        String::from_utf8(watch.arg("--save").arg(later.path()).output().unwrap().stdout).unwrap();
    let rows = (0..).zip(scores.lines()).filter(|(_, line)| line.split(',').nth(2) == Some("1"));
    (rows.map(|(row, _)| row).collect(), json(learnlet().arg("show").arg(later.path())))
}

#[test]
fn names_units_and_all_six_regions_are_kept() {
    for name in ["frozen", "learning", "small", "training"] {
        let then: Value = serde_json::from_str(&read(&format!("{name}.json"))).unwrap();
        let now = json(learnlet().args(["show", &format!("{FOLDER}/{name}.model")]));
        assert_eq!(now["false_alarms"], then["false_alarms"]);
        for (place, then) in then["columns"].as_array().unwrap().iter().enumerate() {
            let now = &now["columns"][place];
            for key in ["name", "readings", "state", "offset", "scale"] {
                assert_eq!(now[key], then[key], "{name}: {key}");
            }
            for (place, then) in then["views"].as_array().unwrap().iter().enumerate() {
                let now = &now["views"][place];
                assert_eq!(
                    (&now["view"], &now["region"]),
                    (&then["view"], &then["region"]),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn settings_are_kept() {
    let config =
        |name| *Saved::from_model(&stored(name).as_model()).unwrap().next().unwrap().config();
    let usual = Config { false_alarm_one_in: 3000, memory_log2: 16, ..Config::DEFAULT };
    assert_eq!(
        config("learning"),
        Config { training: 2000, short_log2: 5, long_log2: 9, debounce: 2, ..usual }
    );
    let frozen = config("frozen");
    assert_eq!((frozen.training, frozen.hold_off, frozen.false_alarm_one_in), (4000, 100, 1500));
    assert_eq!(config("small").views, Views::VALUE | Views::MISSING);
}

#[test]
fn a_frozen_one_stays_frozen_and_finds_what_it_found() {
    let (then, (now, shown)) = (rows_in_alarm_then("frozen"), rows_in_alarm_now("frozen"));
    for fault in &FAULTS {
        let count = |rows: &[usize]| rows.iter().filter(|row| fault.contains(row)).count();
        assert!(
            count(&now) >= count(&then) && count(&then) > 0,
            "{fault:?}: {} of {}",
            count(&now),
            count(&then)
        );
    }
    let is_healthy =
        |row: &&usize| !FAULTS.iter().any(|fault| (fault.start..fault.end + 200).contains(row));
    assert_eq!(now.iter().find(is_healthy), None);
    let before = json(learnlet().args(["show", &format!("{FOLDER}/frozen.model")]));
    for column in 0..3 {
        assert_eq!(shown["columns"][column]["views"], before["columns"][column]["views"]);
        assert_eq!(shown["columns"][column]["state"], "frozen");
    }
}

#[test]
fn a_learning_one_finds_the_faults_and_learns_the_new_views() {
    let (now, shown) = rows_in_alarm_now("learning");
    // Its debounce of two passes over the spike, as it did.
    for fault in FAULTS.iter().filter(|fault| fault.len() > 1) {
        assert!(now.iter().any(|row| fault.contains(row)), "{fault:?}");
    }
    assert!(now[0] == 602);
    let views = shown["columns"][2]["views"].as_array().unwrap();
    for name in ["stuck", "miss", "unrest", "noise", "band", "level"] {
        assert!(
            views.iter().any(|view| view["view"] == name && view["region"][0].is_array()),
            "{name}"
        );
    }
}

#[test]
fn each_fits_in_the_room_that_it_had() {
    let (small, learning) = (stored("small"), stored("learning"));
    let saved = Saved::from_model(&small.as_model()).unwrap().next().unwrap();
    let mut detector = SmallDetector::default();
    detector.restore(&saved).unwrap();
    assert_eq!(detector.snapshot().view(Views::VALUE).unwrap().region.intervals().len(), 2);

    let saved = Saved::from_model(&learning.as_model()).unwrap().next().unwrap();
    assert!(detector.restore(&saved).is_err() && detector.snapshot().readings() == 4320);
    assert_eq!(detector.snapshot().config().debounce, 1, "a refusal changes nothing");
    let mut six = Detector::<6, 20>::default();
    six.restore(&saved).unwrap();
    let mut memory = vec![0; Shape::new(12, 20).unwrap().words()];
    let mut borrowed = BorrowedDetector::load(&mut memory, &saved).unwrap();
    assert_eq!(borrowed.snapshot().view(Views::VALUE), six.snapshot().view(Views::VALUE));
    assert!(
        (0..2).any(|_| borrowed.push(8000).is_alarm()) && (0..2).any(|_| six.push(8000).is_alarm())
    );
}

#[test]
fn the_second_format_opens() {
    let (model, log) = ("tests/fixtures/v2/detector.model", format!("{FOLDER}/faults.csv"));
    assert_eq!(json(learnlet().args(["show", model]))["columns"][1]["readings"], 4320);
    let done = learnlet().args(["check", model, &log]).assert().code(1);
    assert!(done.get_output().stdout.starts_with(b"line 602: current = "));
}
