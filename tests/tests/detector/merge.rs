//! `merge`, dumps from devices, and changing the settings of a saved detector.

use std::path::{Path, PathBuf};

use learnlet::formats::model::ModelFile;
use learnlet::model::Kind;
use learnlet_tests::signals::Signal;
use learnlet_tests::{json, learnlet};
use tempfile::TempDir;

use crate::{csv, printed};

const FRIDGES: [&str; 4] = ["kitchen", "office", "shop", "garage"];

fn log(fridge: &str) -> String {
    format!("examples/fridges/{fridge}.csv")
}

fn save(folder: &TempDir, fridge: &str) -> PathBuf {
    let model = folder.path().join(fridge);
    learnlet()
        .args(["watch", &log(fridge), "--train", "5d", "--save"])
        .arg(&model)
        .assert()
        .success();
    model
}

fn rejected(model: &Path, log: &str, options: &[&Path]) -> u64 {
    let done =
        learnlet().arg("check").arg(model).args([log, "--json"]).args(options).output().unwrap();
    serde_json::from_slice::<serde_json::Value>(&done.stdout).unwrap()["rejected"].as_u64().unwrap()
}

/// The model as a device holds it: with no names and no units.
fn dump(model: &Path) -> PathBuf {
    let (body, path) = (ModelFile::read(model).unwrap().body, model.with_extension("dump"));
    ModelFile::new(Kind::Detector, body, &()).write(&path).unwrap();
    path
}

fn error(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap()
}

#[test]
fn a_fleet_accepts_all_its_units_in_one_stage_or_two_and_names_the_odd_one() {
    let folder = tempfile::tempdir().unwrap();
    let (models, path) = (FRIDGES.map(|it| save(&folder, it)), |name| folder.path().join(name));
    assert!(rejected(&models[0], &log("garage"), &[]) > 1000);
    let merge = |models: &[PathBuf], name| {
        json(learnlet().arg("merge").args(models).arg("--save").arg(path(name)))
    };

    let report = merge(&models, "fleet");
    let odd = report["differing"].as_array().unwrap();
    assert!(
        !odd.is_empty() && odd.iter().all(|it| it["unit"].as_str().unwrap().ends_with("garage"))
    );
    merge(&models[..2], "first");
    merge(&models[2..], "second");
    assert_eq!(
        merge(&[path("second"), path("first")], "staged")["columns"][0]["views"][0],
        report["columns"][0]["views"][0]
    );
    for fleet in ["fleet", "staged"].map(path) {
        assert_eq!(FRIDGES.map(|fridge| rejected(&fleet, &log(fridge), &[])), [0; 4]);
        assert!(rejected(&fleet, &log("lab"), &[]) > 100);
    }

    let own = path("own");
    let watch = ["watch", "examples/fridges/office.csv", "--fleet"];
    assert_eq!(
        json(learnlet().args(watch).arg(path("fleet")).arg("--save").arg(&own))["raised"],
        0
    );
    assert!(rejected(&own, &log("garage"), &[]) > 1000);
    let mut early_fault = learnlet();
    early_fault
        .args(["watch", "-", "--fleet"])
        .arg(path("fleet"))
        .write_stdin("power\n2.1\n1.9\n400\n");
    assert!(printed(&mut early_fault).starts_with("row 3: power = 400: power is too high"));
}

#[test]
fn units_of_very_different_sizes_and_column_orders_are_merged() {
    let folder = tempfile::tempdir().unwrap();
    let table = |unit: usize, seed| {
        let (size, level) = [(0.02, 5.0), (1.0, -40.0), (30.0, 2000.0)][unit];
        let [a, b] = [seed, seed + 50].map(|seed| Signal::Normal.draw(4000, seed));
        let row = |(a, b): (&f64, &f64)| match unit {
            1 => format!("{b},{}\n", level + size * a),
            _ => format!("{},{b}\n", level + size * a),
        };
        ["a,b\n", "B,A\n", "a,b\n"][unit].to_owned()
            + &a.iter().zip(&b).map(row).collect::<String>()
    };
    let models = [0, 1, 2].map(|unit| {
        let model = folder.path().join(unit.to_string());
        learnlet()
            .args(["watch", "-", "--train", "4000", "--save"])
            .arg(&model)
            .write_stdin(table(unit, 1))
            .assert()
            .success();
        model
    });
    for order in [[0, 1, 2], [2, 1, 0]] {
        let fleet = folder.path().join("fleet");
        learnlet()
            .arg("merge")
            .args(order.map(|it| &models[it]))
            .arg("--save")
            .arg(&fleet)
            .assert()
            .success();
        for unit in 0..3 {
            learnlet()
                .arg("check")
                .arg(&fleet)
                .arg("-")
                .write_stdin(table(unit, 2))
                .assert()
                .success();
        }
    }
    let other = save(&folder, "shop");
    assert!(
        error(learnlet().arg("merge").arg(&models[0]).arg(other))
            .contains("shop: it has the columns \"power\"")
    );
}

#[test]
fn a_dump_is_read_in_the_units_of_the_model_that_it_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let model = save(&folder, "kitchen");
    let (dump, units) = (dump(&model), [Path::new("--units"), &model]);
    assert_eq!(
        json(learnlet().arg("show").arg(&dump).args(units)),
        json(learnlet().arg("show").arg(&model))
    );
    assert_eq!(rejected(&dump, &log("lab"), &units), rejected(&model, &log("lab"), &[]));
    json(learnlet().arg("merge").args([&dump, &model]).args(units));

    let whole_watts = csv("power", &Signal::Counts.draw(1000, 1));
    for log in
        [std::fs::read_to_string(learnlet_tests::root().join(log("kitchen"))).unwrap(), whole_watts]
    {
        let message = error(learnlet().arg("check").arg(&dump).arg("-").write_stdin(log));
        assert!(message.contains("has no units") && message.contains("--units"), "{message}");
    }
    assert!(error(learnlet().arg("merge").args([&dump, &model])).contains("--units"));
}

#[test]
fn a_saved_detector_takes_other_settings_and_stays_trained() {
    let folder = tempfile::tempdir().unwrap();
    let (model, changed) = (save(&folder, "kitchen"), folder.path().join("changed"));
    let watch = |options: &[&str]| {
        let mut command = learnlet();
        command
            .args(["watch", &log("lab"), "--model"])
            .arg(&model)
            .args(options)
            .arg("--save")
            .arg(&changed);
        command
    };
    let usual = json(&mut watch(&[]));
    let patient =
        json(&mut watch(&["--hold-off", "10d", "--threshold", "0.6", "--false-alarms", "1/year"]));
    assert_eq!(
        (&patient["rows_judged"], patient["episodes"].as_array().unwrap().len()),
        (&4032.into(), 1)
    );
    assert!(usual["episodes"].as_array().unwrap().len() >= 3);
    let shown = json(learnlet().arg("show").arg(&changed));
    assert_eq!(
        (&shown["threshold"], &shown["columns"][0]["readings"]),
        (&0.6.into(), &(1440 + 4032).into())
    );
    assert!((shown["false_alarms"].as_f64().unwrap() * 365.25 * 288.0 - 1.0).abs() < 1e-4);

    assert!(error(&mut watch(&["--freeze", "--short", "4"])).contains("--thaw"));
    assert_eq!(json(&mut watch(&["--short", "4"]))["rows_judged"], 4032);
}
