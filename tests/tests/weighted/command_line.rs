//! The verbs, as a user runs them.

use std::fs;

use assert_cmd::Command;
use learnlet_tests::{json, learnlet};
use serde_json::json;

fn weighted(source: &str, value: &str) -> Command {
    let mut command = learnlet();
    command.args(["automaton", "--as", "weighted", source, value]);
    command
}

fn error(command: &mut Command) -> String {
    String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap()
}

/// The reasons that `check` gives, by line.
fn rejections(model: &str, traces: &str) -> Vec<(u64, String)> {
    let output =
        learnlet().args(["check", model, "-", "--json"]).write_stdin(traces).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let all = report["rejections"].as_array().into_iter().flatten();
    all.map(|one| (one["line"].as_u64().unwrap(), one["reason"].as_str().unwrap().into())).collect()
}

#[test]
fn a_language_with_a_vast_dfa_has_a_small_dimension() {
    for (distance, prime) in [(12, "2"), (12, "251"), (200, "2")] {
        let pattern = format!("(a|b)*a(a|b){{{distance}}}");
        let report = json(weighted("--regex", &pattern).args(["--prime", prime]));
        assert_eq!(
            (&report["states"], &report["target"]),
            (&json!(distance + 2), &json!("unambiguous NFA"))
        );
    }
}

#[test]
fn the_language_is_learned_and_not_its_number_of_paths() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("m").display().to_string();
    json(weighted("--regex", "a(a|b)*|(a|b)*b").args(["--save", &model]));
    // `ab` has two paths, which is 0 modulo 2.
    let expected =
        [(2, "the trace ends with weight 0"), (4, "step 2: \"c\" is not an input of the model")];
    assert_eq!(
        rejections(&model, "ab\nba\nb b\nac\n"),
        expected.map(|(line, why)| (line, why.into()))
    );
}

#[test]
fn a_saved_formula_is_shown_checked_sampled_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let [model, diagram] =
        ["m", "m.dot"].map(|name| folder.path().join(name).display().to_string());
    let report = json(
        weighted("--formula", "examples/interlock.dnf").args(["--prime", "3", "--save", &model]),
    );
    assert_eq!(report["target"], "Sat-2-DNF");
    let shown = json(learnlet().args(["show", &model]));
    assert_eq!(
        [&shown["states"], &shown["prime"], &shown["length"]],
        [&report["states"], &json!(3), &json!(6)]
    );

    let rows: String = (0..64).map(|row| format!("{row:06b}\n")).collect();
    let runs = |row: &u64| row & 0b100100 == 0b100100 || row & 0b011010 == 0b011000 || row & 7 == 7;
    let lines: Vec<_> = rejections(&model, &rows).into_iter().map(|(line, _)| line - 1).collect();
    assert_eq!(lines, (0..64).filter(|row| !runs(row)).collect::<Vec<_>>());
    assert_eq!(rejections(&model, "101\n"), [(1, "the trace has 3 inputs, not 6".into())]);

    let samples = learnlet().args(["sample", &model, "--count", "20"]).output().unwrap().stdout;
    assert_eq!(json(learnlet().args(["check", &model, "-"]).write_stdin(samples))["rows"], 20);

    fs::write(
        &diagram,
        learnlet().args(["export", &model, "--format", "dot"]).output().unwrap().stdout,
    )
    .unwrap();
    let again = json(learnlet().args(["automaton", "--target", &diagram]));
    assert_eq!([&again["states"], &again["prime"]], [&report["states"], &json!(3)]);
}

#[test]
fn a_tree_and_a_diagram_are_learned() {
    assert_eq!(
        json(learnlet().args(["automaton", "--tree", "examples/charger.tree"]))["states"],
        7
    );
    let even =
        "digraph { __start0 -> e; e [shape=doublecircle]; e -> o [label=a]; o -> e [label=a] }";
    assert_eq!(json(weighted("--target", "-").write_stdin(even))["states"], 2);
}

#[test]
fn a_bad_modulus_a_bad_formula_and_a_vast_dimension_are_refused() {
    for modulus in ["0", "1", "9", "-3", "2147483659", "99999999999", "seven"] {
        let message = error(weighted("--regex", "a").args(["--prime", modulus]));
        assert!(message.contains(&format!("{modulus} is not a prime below 2^31")), "{message}");
    }
    let message = error(weighted("--formula", "-").write_stdin("a &\n| b"));
    assert!(message.contains("standard input: line 2, column 1: expected a variable"), "{message}");
    let message = error(&mut weighted("--regex", "(a|b)*a(a|b){2047}"));
    assert!(message.contains("dimension limit of 2048"), "{message}");
}

#[test]
fn the_first_release_s_model_opens() {
    // `(a|b)*a(a|b)` modulo 3.
    let rejected = rejections("tests/fixtures/v1/weighted.model", "ab\nba\nbaa\nabb\n");
    assert_eq!(rejected.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn every_experiment_stays_within_the_paper_s_bound() {
    for name in ["hankel", "k-ambiguous", "two-way", "sat-k-dnf", "decision-tree"] {
        let report = json(learnlet().args(["experiment", name, "--size", "3,4", "--count", "2"]));
        assert_eq!(report["finished"], report["count"], "{name}");
        for row in report["medians"].as_array().unwrap() {
            let dimension = row["dimension"].as_f64().unwrap();
            assert!(dimension <= row["paper_bound"].as_f64().unwrap(), "{name}: {row}");
            assert!(
                row["minimal_dfa"].as_f64().is_none_or(|states| dimension <= states),
                "{name}: {row}"
            );
        }
    }
}

#[test]
fn random_examples_stand_in_for_the_exact_oracle() {
    for oracle in ["random", "pac"] {
        let report = json(weighted("--regex", "(a|b)*a(a|b){6}").args(["--oracle", oracle]));
        assert!(report["states"] == 8 && report["tested"]["method"].is_string(), "{report}");
    }
    let report = json(weighted("--tree", "examples/charger.tree").args(["--oracle", "pac"]));
    assert_eq!(report["states"], 7);
}

#[test]
#[cfg(unix)]
fn a_running_program_is_learned_from_its_numbers() {
    let binary_number =
        "n=0; while read x; do case $x in r) n=0;; *) n=$(((2*n+x)%101));; esac; echo $n; done";
    let learn = |prime| {
        let mut command = weighted("--exec", binary_number);
        command.args([
            "--inputs",
            "0,1",
            "--reset",
            "r",
            "--tests",
            "50",
            "--timeout",
            "20",
            "--prime",
            prime,
        ]);
        command
    };
    assert_eq!(json(&mut learn("101"))["states"], 2);
    assert!(error(&mut learn("2")).contains("a whole number below --prime"));
}
