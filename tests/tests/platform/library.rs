//! The library does what the command line does, with the same defaults.

use std::fmt::Display;
use std::io::Read;

use learnlet::automata::system::{self, System};
use learnlet::automata::{Alphabet, Symbol};
use learnlet::density::Goal;
use learnlet::formats::model::ModelFile;
use learnlet::formats::table::Table;
use learnlet::learn::automaton::{Kind, Learner, Options, Source, Stop};
use learnlet::learn::{self, Columns, Readings, Unsuitable, levels};
use learnlet::model::{Input, diff, export};
use learnlet::theory::{self, Batch};
use learnlet::{Choice, Error, Model, Observer};
use learnlet_tests::{json, learnlet, root};
use serde::Serialize;

fn table(name: &str) -> Table<'static> {
    Table::open(&root().join("examples").join(name), &Default::default()).unwrap()
}

fn readings(name: &str) -> Readings {
    Readings::read(&mut table(name), &Columns::default(), &()).unwrap()
}

fn stdout(command: &str) -> String {
    String::from_utf8(learnlet().args(command.split(' ')).output().unwrap().stdout).unwrap()
}

#[track_caller]
fn assert_prints(command: &str, report: impl Serialize + Display) {
    assert_eq!(stdout(command), report.to_string());
    assert_eq!(json(learnlet().args(command.split(' '))), serde_json::json!(report));
}

#[test]
fn a_report_with_the_default_options_is_what_the_verb_prints() {
    let latency = || readings("latency.csv");
    let levels = learn::levels(latency(), &levels::Options::new(Goal::Mass(0.9)), &());
    assert_prints("levels examples/latency.csv --mass 0.9", levels.unwrap().report);
    let modes = learn::modes(latency(), &Default::default(), &());
    assert_prints("modes examples/latency.csv", modes.unwrap());
    let density = learn::density(latency(), &Default::default(), &());
    assert_prints("density examples/latency.csv", density.unwrap());
    let rules = learn::rules(&mut table("washer.csv"), &Default::default(), &());
    assert_prints("rules examples/washer.csv", rules.unwrap().report);
    let batch = Batch { count: Some(2), seed: 0 };
    let errors = theory::dnf_error::run(&Default::default(), batch, &());
    assert_prints("experiment dnf-error --count 2", errors.unwrap());

    for &kind in Kind::VALUES {
        let options = Options { kind: Some(kind), ..Options::default() };
        let learned = learn::automaton(Source::Expression("(a|b)*ab".into()), &options, &());
        assert_prints(
            &format!("automaton --regex (a|b)*ab --as {}", kind.word()),
            learned.unwrap().report,
        );
    }
}

#[test]
fn every_kind_of_released_model_is_described_exported_and_saved_alike() {
    for name in ["detector", "levels", "rules", "acceptor", "weighted", "transducer"] {
        let path = format!("tests/fixtures/v1/{name}.model");
        assert_eq!(ModelFile::read(&root().join(&path)).unwrap().version, 1);
        let model = Model::open(root().join(&path)).unwrap();
        let bytes = model.to_bytes().unwrap();
        assert_eq!(ModelFile::from_bytes(&bytes).unwrap().version, model.kind().version());

        let copy = Model::from_bytes(&bytes).unwrap();
        assert_prints(&format!("show {path}"), copy.describe().unwrap());
        let source = copy.export(&export::Options::new(export::Format::Rust), &()).unwrap();
        assert_eq!(stdout(&format!("export {path} --format rust")), source);

        let Ok(samples) = copy.sample(20, 0) else {
            assert_eq!(name, "detector");
            continue;
        };
        assert_prints(&format!("sample {path} --count 20"), &samples);
        let text = samples.to_string();
        let checked = model.check(Input::text("samples", text.as_bytes()), &mut Vec::new(), &());
        assert_eq!(checked.unwrap().to_string(), "0 of 20 rejected\n", "{name}");
    }
}

/// Counts its inputs modulo 3.
struct Counter(Alphabet, usize);

impl System for Counter {
    fn inputs(&self) -> &Alphabet {
        &self.0
    }

    fn reset(&mut self) -> Result<&str, system::Error> {
        self.1 = 0;
        Ok("")
    }

    fn step(&mut self, _: Symbol) -> Result<&str, system::Error> {
        self.1 = (self.1 + 1) % 3;
        Ok(if self.1 == 0 { "tock" } else { "tick" })
    }
}

fn counter() -> Source<'static> {
    Source::System(Box::new(Counter(Alphabet::new(["step"]).unwrap(), 0)))
}

#[test]
fn a_system_in_the_callers_own_code_is_learned_and_can_be_stopped() {
    let learned = learn::automaton(counter(), &Options::default(), &()).unwrap();
    assert_eq!((learned.report.kind, learned.report.states), ("mealy", 3));
    let other = Model::open_automaton(root().join("examples/bootloader.dot")).unwrap();
    assert_eq!(learned.model.diff(&other, &diff::Options::default()).unwrap().only_in_a, ["step"]);

    struct Impatient(std::sync::atomic::AtomicU32);
    impl Observer for Impatient {
        fn should_stop(&self) -> bool {
            self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 20
        }
    }
    let stopped = learn::automaton(counter(), &Options::default(), &Impatient(0.into())).unwrap();
    assert_eq!(stopped.report.stopped, Some(Stop::Interrupted));
}

#[test]
fn unsuitable_options_are_typed_errors() {
    let options = Options { learner: Some(Learner::LSharp), explain: true, ..Options::default() };
    let refusal = learn::automaton(counter(), &options, &()).unwrap_err();
    assert!(matches!(refusal, Error::Unsuitable(Unsuitable::TablesOnly { option: "explain", .. })));
    let refusal = learn::modes(readings("operating-points.csv"), &Default::default(), &());
    assert!(matches!(refusal, Err(Error::Unsuitable(Unsuitable::SeveralColumns { .. }))));
    let uneven = Readings::new([("a", vec![1.0]), ("b", vec![])]);
    assert!(matches!(uneven, Err(Error::Unsuitable(Unsuitable::Lengths))));
    let no_targets =
        theory::dnf_error::run(&Default::default(), Batch { count: Some(0), seed: 0 }, &());
    assert!(matches!(no_targets, Err(Error::Oracle(_))));
}

#[test]
fn traces_are_read_alike_whatever_their_line_endings_and_wherever_a_read_ends() {
    let source = Source::Expression("(ab)*".into());
    let model = learn::automaton(source, &Options::default(), &()).unwrap().model;
    let text = b"ab\r\naa\r\r\nabab\rb\n\nba";
    for cut in 0..text.len() {
        let (input, mut rejections) = (text[..cut].chain(&text[cut..]), Vec::new());
        let checked = model.check(Input::text("log", input), &mut rejections, &()).unwrap();
        let lines = Vec::from_iter(rejections.iter().map(|rejection| rejection.line));
        assert_eq!((checked.rows, lines), (5, vec![2, 5, 7]), "cut at {cut}");
    }
}
