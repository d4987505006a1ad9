//! `levels`, `modes`, `density` and the experiments, from the command line.

use learnlet_tests::{json, learnlet};
use serde_json::{Value, json};

use crate::assert_near;

fn run(command: &str, input: &str) -> Value {
    json(learnlet().args(command.split(' ')).write_stdin(input))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn levels_reports_the_set_and_says_when_it_overshoots() {
    let input = "x\n1\n2\n3\n20\n21\n22\n90\nNaN\ninf\n";
    let found = run("levels - --mass 0.8 --intervals 2", input);
    assert_eq!(found["intervals"], json!([[1.0, 3.0], [20.0, 22.0]]));
    assert_near(number(&found["mass"]), 6.0 / 7.0, 1e-15);
    assert_eq!((&found["overshoots"], &found["skipped"]), (&json!(true), &json!(2)));
    let found = run("levels - --level 0.1 --intervals 2 --resolution 0.5", input);
    assert_near(number(&found["excess_mass"]), 6.0 / 7.0 - 0.1 * 5.0, 1e-15);
}

#[test]
fn the_young_and_the_old_are_at_risk() {
    let command = "levels examples/infected.csv --against examples/population.csv --weights people";
    let found = run(&format!("{command} --level 1.5"), "");
    let ends: Vec<[f64; 2]> = serde_json::from_value(found["intervals"].clone()).unwrap();
    // The risk that the files were drawn from crosses 1.5 times its mean near 15 and near 88.
    assert!(matches!(ends[..], [[0.0, 13.0..=16.0], [86.0..=91.0, 99.0..=100.0]]), "{ends:?}");
}

#[test]
fn a_reference_may_name_its_only_column_otherwise() {
    let found = run(
        "levels examples/latency.csv --against - --level 0.5 --intervals 3",
        "other\n1\n30\n31\n",
    );
    assert!(number(&found["excess_mass"]) > 0.9);
}

#[test]
fn modes_lists_each_test_with_or_without_p_values() {
    let found = run("modes examples/latency.csv", "");
    assert_eq!((&found["modes"], &found["resolution"]), (&json!(3), &json!(0.1)));
    assert!(number(&found["tests"][1]["p_value"]) < 0.01);
    let found = run("modes examples/latency.csv --max 5 --resamples 0", "");
    assert_eq!(
        (&found["tests"][4]["modes"], &found["tests"][4]["p_value"]),
        (&json!(5), &Value::Null)
    );
    assert_eq!(run("modes examples/latency.csv --max 1", "")["at_least"], true);
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    for command in [
        "modes examples/latency.csv",
        "levels examples/operating-points.csv --mass 0.5 --shape polygon",
    ] {
        let with =
            |threads| json(learnlet().args(command.split(' ')).env("RAYON_NUM_THREADS", threads));
        assert_eq!(with("1"), with("3"));
    }
}

#[test]
fn the_density_is_normalised() {
    let found = run("density examples/latency.csv", "");
    let area = |p: &Value| (number(&p["to"]) - number(&p["from"])) * number(&p["density"]);
    assert_near(found["pieces"].as_array().unwrap().iter().map(area).sum(), 1.0, 1e-9);
    assert_eq!(found["guaranteed"], false);
}

#[test]
fn each_verb_draws_even_a_degenerate_sample() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("picture.svg");
    let cases = [
        ("levels - --mass 1", "<a&b>\n7\n"),
        ("levels - --level 9 --resolution 1", "<a&b>\n7\n8\n1e30\n"),
        ("modes -", "<a&b>\n7\n7\n"),
        ("density -", "<a&b>\n1\n2\n4\n"),
        ("levels - --mass 1 --shape polygon", "<a&b>,y\n1,1\n2,2\n"),
        ("levels - --mass 1 --shape ellipsoid", "<a&b>\n1\n2\n"),
        ("density - --steps 2", "<a&b>,y\n1,1\n2,2\n1,3\n5,2\n"),
    ];
    for (command, input) in cases {
        json(learnlet().args(command.split(' ')).arg("--plot").arg(&picture).write_stdin(input));
        assert!(
            std::fs::read_to_string(&picture).unwrap().contains("&lt;a&amp;b&gt;"),
            "{command}"
        );
    }
}

#[test]
fn errors_name_their_cause() {
    let many: String = (0..2001).map(|i| format!("{i},{}\n", i * i % 977)).collect();
    let cases = [
        ("levels - --mass 1.5", "1\n", "the mass must be above 0 and at most 1, not 1.5"),
        ("levels - --level -1", "1\n", "the level must be finite and not negative"),
        ("levels - --mass 1 --intervals 0", "1\n", "the number of intervals"),
        ("levels - --mass 1 --resolution -1", "1\n", "the resolution"),
        ("levels - --mass 1", "1e200\n", "row 1 holds 1e200"),
        ("levels - --mass 1 --weights w", "x,w\n1,-2\n", "weight -2"),
        ("levels - --mass 1 --shape polygon", "1\n2\n", "must be 2, not 1"),
        ("levels - --mass 1 --shape polygon", &many, "2001 distinct points"),
        (
            "levels - --mass 1 --shape polygon",
            "x,y\n1,1\n2,3\n3,2\n4,4\n1e30,5\n",
            "1e30 lies too far",
        ),
        ("levels - --mass 1", "x,y\n1,2\n2,4\n3,6\n", "one line or plane"),
        ("modes -", "x,y\n1,2\n", "choose one with --column"),
        ("modes - --resamples 5", "1\n", "the number of resamples"),
        ("modes - --weights w", "x,w\n1,0.5\n", "weights that are counts"),
        ("density -", "5\n5\n", "--resolution"),
    ];
    for (command, input, cause) in cases {
        let done = learnlet().args(command.split(' ')).write_stdin(input).assert().code(2);
        let message = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(message.contains(cause), "{command}: {message}");
    }
}

#[test]
fn the_experiments_need_far_fewer_samples_than_their_bounds() {
    for name in ["level-error", "density-error"] {
        let found = run(&format!("experiment {name} --count 2"), "");
        assert_eq!((&found["count"], &found["finished"]), (&json!(2), &json!(2)));
        assert!(
            number(&found["sizes"][6]["high_error"]) < number(&found["sizes"][0]["high_error"])
        );
        assert!(number(&found["samples_that_sufficed"]) * 1e3 < number(&found["samples_demanded"]));
    }
}
