//! Journals, budgets and interruption.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use learnlet::automata::conformance::{Method, Tester};
use learnlet::automata::transducer::{LSharp, Machine, Transducer};
use learnlet::automata::{Cost, learn};
use learnlet::formats::transducer::journal::JournalFile;
use learnlet_tests::{json, root};

use crate::{BOOTLOADER, assert_shows_the_bug, automaton, failure, session};

fn bootloader(journal: &Path) -> Command {
    let mut command = automaton(&["--exec", "sh examples/bootloader.sh"]);
    command.args(BOOTLOADER).arg("--journal").arg(journal);
    command
}

#[test]
fn a_journal_cut_at_any_byte_resumes_with_only_the_query_in_flight_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let target = Transducer::numbered(Machine::random(4, 2, 2, &mut learnlet::generator(3)));
    let run = || {
        let journal = JournalFile::open(&path, &target.inputs).unwrap();
        let mut session = session(&target).with_journal(journal).unwrap();
        let (mut learner, mut tester) =
            (LSharp::new(2), Tester::new(Method::Wp, learnlet::generator(0)));
        tester.extra_states = 1;
        let statistics = learn(&mut learner, &mut session, &mut tester).finished().unwrap();
        assert_eq!(learner.hypothesis().minimized(), target.machine.minimized());
        statistics.total()
    };
    let (whole_cost, whole) = (run(), fs::read_to_string(&path).unwrap());
    assert!(whole_cost.queries > 10);
    for length in 0..=whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let kept = &whole[..whole[..length].rfind('\n').unwrap_or(0)];
        let (begun, cost) = (kept.matches("[null").count() as u64, run());
        assert!(begun + cost.queries <= whole_cost.queries + 1, "cut at {length}");
        assert_eq!(run(), Cost::default(), "cut at {length}");
    }
}

#[test]
fn a_budget_leaves_a_model_and_the_journal_carries_on() {
    let folder = tempfile::tempdir().unwrap();
    let [journal, model] = ["journal", "model"].map(|name| folder.path().join(name));
    let first = json(bootloader(&journal).args(["--budget", "200", "--save"]).arg(&model));
    assert_eq!((&first["symbols"], &first["stopped"]), (&200.into(), &"budget".into()));
    assert!(model.exists() && first["tested"]["complete_up_to_states"].is_null());
    assert_eq!(json(bootloader(&journal).args(["--max-queries", "7"]))["membership_queries"], 7);
    assert_eq!(json(&mut bootloader(&journal))["finished"], true);
    assert_eq!(json(bootloader(&journal).arg("--save").arg(&model))["membership_queries"], 0);
    assert_shows_the_bug(&model);
}

#[test]
fn an_interrupt_leaves_the_best_model_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model");
    // The program itself presses Ctrl-C, when it has had a thousand lines.
    let script =
        r#"n=0; while read l; do n=$((n+1)); [ $n = 1000 ] && kill -INT $PPID; echo "$l"; done"#;
    let mut command =
        automaton(&["--exec", script, "--inputs", "a,b", "--reset", "r", "--effort", "1e6"]);
    let report = json(command.arg("--save").arg(&model));
    assert_eq!((&report["stopped"], &report["states"]), (&"interrupted".into(), &1.into()));
    assert!(model.exists());
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let header = r#"{"learnlet_journal":1,"inputs":["key","hello","badkey","write"]}"#;
    for (content, cause) in [
        ("my notes".into(), "not a learnlet journal"),
        (header.replace("write", "erase") + "\n", "made with the inputs key,hello,badkey,erase"),
        (header.replace(":1", ":2") + "\n", "format version 2"),
        (format!("{header}\n[null,\"BOOT\"]\n[\"hel\n[null,\"BOOT\"]\n"), "line 3 is damaged"),
    ] {
        fs::write(&path, &content).unwrap();
        assert!(failure(&mut bootloader(&path)).contains(cause), "{cause}");
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
    }
    let held = fs::File::open(&path).unwrap();
    held.lock().unwrap();
    assert!(failure(&mut bootloader(&path)).contains("another run is using it"));
}

#[test]
fn a_journal_of_version_1_is_understood() {
    use learnlet::automata::system::{Budget, Session};
    use learnlet::automata::{Alphabet, Membership, Symbol};

    let copy = tempfile::NamedTempFile::new().unwrap();
    fs::copy(root().join("tests/fixtures/v1/bootloader.journal"), &copy).unwrap();
    let inputs = Alphabet::new(["hello", "key", "badkey", "write"]).unwrap();
    let unasked = Transducer {
        inputs,
        ..Transducer::numbered(Machine::random(1, 4, 1, &mut learnlet::generator(0)))
    };
    let journal = JournalFile::open(copy.path(), &unasked.inputs).unwrap();
    let session = Session::moore(unasked.simulation()).with_journal(journal).unwrap();
    let mut session = session.with_budget(Budget { queries: Some(0), symbols: None });
    let outputs = session.query(&[Symbol(0), Symbol(1)]).unwrap();
    let names: Vec<_> = outputs.iter().map(|&output| session.outputs().name(output)).collect();
    assert_eq!(names, ["BOOT", "READY", "OK"]);
}
