//! The forms in which traces are logged.

use std::fs;

use learnlet::formats::traces;
use learnlet::model::Input;
use learnlet::traces::Log;
use learnlet_tests::{json, learnlet};

use super::learned;

fn model(text: &str) -> Vec<u8> {
    learned(&traces::read(text.as_bytes(), "log", &Default::default()).unwrap()).to_bytes().unwrap()
}

fn all_agree(forms: &[&str]) {
    forms.iter().for_each(|form| assert!(model(form) == model(forms[0]), "{form}"));
}

#[test]
fn every_form_of_good_traces_gives_one_model() {
    all_agree(&[
        "open read close\nopen close\n",
        "open,close\r\n\r\n\"open\";read;close;;\r\n",
        "\x1b[32mopen read close\x1b[0m\n\x1b[1;33mopen\x1b[0m close\x1b[K\n",
        "\x1b[1msession,event\x1b[0m\n7,open\n9,open\n7,\x1b[33mread\x1b[0m\n9,close\n7,close\n",
        "session,event\n7,open\n9,open\n7,read\n9,close\n7,close\n",
        "Exported log\n\nTime;Case ID;Activity;Host\n1;a;open;x\n2;b;open;x\n3;a;read;y\n4;b;close;x\n5;a;close;y\n",
        "time,session,event\n2024-01-01 10:00:05,a,close\n2024-01-01 10:00:04,b,close\n2024-01-01 10:00:03,a,read\n2024-01-01 10:00:02,b,open\n2024-01-01 10:00:01,a,open\n",
        "{\"session\":1,\"event\":\"open\"}\n{\"session\":1,\"event\":\"read\"}\n{\"session\":2,\"event\":\"open\"}\n{\"session\":2,\"event\":\"close\"}\n{\"session\":1,\"event\":\"close\"}\n",
    ]);
}

#[test]
fn every_form_of_verdicts_and_of_outputs_gives_one_model() {
    all_agree(&[
        "+ a b\n- a\n- b a\n+ a b a b\n",
        "good: a b\nBAD: a\nbad: b a\nGood: a b a b\n",
        "+ ab\n- a\n- ba\n+ abab\n",
        "4 2\n1 2 a b\n0 1 a\n0 2 b a\n1 4 a b a b\n",
        "id,event,label\n1,a,good\n1,b,good\n2,a,bad\n3,b,\n3,a,bad\n4,a,ok\n4,b,ok\n4,a,ok\n4,b,ok\n",
    ]);
    all_agree(&[
        "coin/ok push/turn\npush/stuck\n",
        "run,input,output\n1,coin,ok\n1,push,turn\n2,push,stuck\n",
    ]);
}

#[test]
fn a_check_drops_colour_codes_unless_the_model_has_them() {
    let coloured = "\x1b[32mok\x1b[0m";
    for (output, rejected) in [("ok", 0), (coloured, 1)] {
        let model = learned(&Log::with_outputs([[("coin", output)]]).unwrap());
        let traces = format!("coin/\"{coloured}\"\ncoin/ok\n");
        let checked =
            model.check(Input::text("log", traces.as_bytes()), &mut Vec::new(), &()).unwrap();
        assert_eq!((checked.rows, checked.rejected), (2, rejected), "{output:?}");
    }
}

#[test]
fn what_is_unclear_is_an_error_that_says_what_to_do() {
    for (text, cause) in [
        ("\n\n", "there is no trace"),
        ("open\nread\nclose\n", "nothing shows where a trace ends; write a trace a line"),
        (
            "id,event,label\n1,a,1\n2,b,0\n",
            "line 2: \"1\" in column \"label\" may mean good or bad",
        ),
        (
            "+ a b\n- b\n- a b\n",
            "line 1 of standard input is good and line 3 of standard input is bad",
        ),
    ] {
        let done =
            learnlet().args(["automaton", "--traces", "-"]).write_stdin(text).assert().code(2);
        let message = String::from_utf8_lossy(&done.get_output().stderr).into_owned();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_command_learns_from_two_files_and_checks_a_table_by_its_ids() {
    let folder = tempfile::tempdir().unwrap();
    let [good, bad, saved] = ["good", "bad", "saved"].map(|name| folder.path().join(name));
    fs::write(&good, "open close\nopen read close\n").unwrap();
    fs::write(&bad, "open read\nread close\nclose open\n").unwrap();
    let learn = |more: &[&str]| {
        json(
            learnlet()
                .args(["automaton", "--traces"])
                .arg(&good)
                .arg("--bad")
                .arg(&bad)
                .arg("--save")
                .arg(&saved)
                .args(more),
        )
    };
    assert_eq!(learn(&[])["kind"], "dfa");
    assert_eq!(learn(&["--monitor"])["bad"]["right"], 3);

    let table = "who,what\nann,open\nbob,read\nann,close\n";
    let mut check = learnlet();
    check.arg("check").arg(&saved).args(["-", "--id", "who", "--event", "what"]).write_stdin(table);
    check.assert().code(1).stdout(
        "line 3: trace bob: step 1: read cannot come after the start; expected open\n1 of 2 rejected\n",
    );
    learnlet().args(["automaton", "--traces"]).arg(&good).arg("--save").arg(&good).assert().code(2);
}
