//! What the command line does alike for acceptors, weighted automata and transducers.

use std::fs;

use assert_cmd::Command;
use learnlet::automata::weighted::{self, MAX_WIDTH, Representation};
use learnlet::automata::{Dfa, MAX_STATES, StateId, Symbol};
use learnlet::field::Vectorized;
use learnlet_tests::{json, learnlet};

const KINDS: [&str; 7] = ["dfa", "nfa", "ufa", "afa", "weighted", "mealy", "moore"];

fn automaton(kind: &str) -> Command {
    let mut command = learnlet();
    command.args(["automaton", "--regex", "(a|b)*a(a|b){3}", "--as", kind]);
    command
}

#[test]
fn a_known_target_obeys_a_budget_and_resumes_from_its_journal() {
    let folder = tempfile::tempdir().unwrap();
    for kind in KINDS {
        let run = |more: &[&str]| {
            json(automaton(kind).arg("--journal").arg(folder.path().join(kind)).args(more))
        };
        let (first, rest, again) = (run(&["--max-queries", "6"]), run(&[]), run(&[]));
        assert!(first["stopped"] == "budget" && first["membership_queries"] == 6, "{first}");
        assert!(rest["finished"] == true && rest["conflicts"] == 0, "{rest}");
        assert_eq!(rest["states"], json(&mut automaton(kind))["states"]);
        assert!(again["membership_queries"] == 0 && again["states"] == rest["states"], "{again}");
    }
}

#[test]
fn traces_may_have_comments_empty_rows_and_any_line_ending() {
    let model = tempfile::NamedTempFile::new().unwrap();
    for kind in KINDS {
        json(automaton(kind).arg("--save").arg(model.path()));
        let sampled = learnlet().arg("sample").arg(model.path()).args(["--count", "3"]).output();
        let traces = String::from_utf8(sampled.unwrap().stdout).unwrap();
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("# a log\n,,\n{traces}λ\n?\n").replace('\n', ending);
            let mut check = learnlet();
            let done = check.args(["check", "--json"]).arg(model.path()).arg("-").write_stdin(text);
            let report: serde_json::Value =
                serde_json::from_slice(&done.output().unwrap().stdout).unwrap();
            let rejected = if kind.starts_with('m') { 1 } else { 2 };
            assert!(report["rows"] == 5 && report["rejected"] == rejected, "{kind}: {report}");
        }
    }
}

#[test]
fn a_machine_too_large_to_draw_gets_a_plot_of_its_growth() {
    let plot = tempfile::NamedTempFile::new().unwrap();
    let large = ["automaton", "--regex", "(a|b)*a(a|b){8}", "--as", "mealy", "--plot"];
    json(learnlet().args(large).arg(plot.path()));
    assert!(fs::read_to_string(plot).unwrap().contains("round by round"));
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("automaton --regex ab --as mealy --explain", "--explain is for the table learners"),
        ("automaton --regex ab --as weighted --basis cover", "--basis is for the table learners"),
        ("automaton --regex ab --as mealy --oracle hads --tests 5", "--effort"),
        ("automaton --regex ab --as dfa --prime 3", "need --as weighted"),
        ("automaton --regex () --as mealy", "needs an input"),
        ("automaton --target examples/bootloader.dot --max-states 2", "limit of 2 states"),
        ("automaton --regex (a|b){9}a(a|b)* --as afa --max-states 500", "read backwards"),
        ("diff - -", "only one"),
    ] {
        let done = learnlet().args(arguments.split(' ')).assert().code(2);
        let said = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(said.contains(cause), "{arguments}: {said}");
    }
}

#[test]
fn a_large_dfa_is_too_wide_for_weights_only_if_its_rank_is() {
    let field = Vectorized::new(251).unwrap();
    let dimension = |dfa: Dfa| {
        weighted::language(&dfa.to_nfa(), field, MAX_STATES).map(|found| found.0.dimension())
    };
    let random = Dfa::random(2, 2 * MAX_WIDTH, &mut learnlet::generator(1));
    assert!(matches!(dimension(random), Err(weighted::Error::TooWide)));
    // The last 12 inputs are the state, and the oldest decides.
    let shift =
        |state: StateId, input: Symbol| StateId::at((state.index() * 2 + input.index()) % 4096);
    assert_eq!(dimension(Dfa::from_fn(2, 4096, |state| state.index() >= 2048, shift)).unwrap(), 13);
}
