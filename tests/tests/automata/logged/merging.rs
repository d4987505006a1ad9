//! State merging.

use learnlet::automata::transducer::Machine;
use learnlet::automata::{Dfa, StateId, Symbol, Word};
use learnlet::learn::{self, traces::Options};
use learnlet::traces::{Error, Log};
use learnlet::{Generator, Model, generator};
use rand::RngExt;

use super::{learned, rejections, verdicts};
use crate::support::words;

fn names(word: &[Symbol]) -> Vec<String> {
    word.iter().map(|symbol| format!("i{}", symbol.0)).collect()
}

fn random_words(count: usize, inputs: u16, generator: &mut Generator) -> Vec<Word> {
    let mut word = || {
        Vec::from_iter(
            (0..generator.random_range(1..12)).map(|_| Symbol(generator.random_range(0..inputs))),
        )
    };
    (0..count).map(|_| word()).collect()
}

/// The characteristic sample of Oncina and García for a minimal machine: the first word to each
/// state and through each transition, each followed by a word that tells any two states apart.
fn characteristic<T: PartialEq>(
    inputs: usize,
    states: usize,
    after: impl Fn(&[Symbol]) -> StateId,
    behaviour: impl Fn(&[Symbol], &[Symbol]) -> T,
) -> Vec<Word> {
    let all = words(inputs, states);
    let first = |state| all.iter().find(|word| after(word) == StateId::at(state)).unwrap();
    let access = Vec::from_iter((0..states).map(first));
    let steps = access
        .iter()
        .flat_map(|word| Symbol::all(inputs).map(move |it| [&word[..], &[it]].concat()));
    let mut sample = Vec::new();
    for word in steps.chain([Word::new()]) {
        // One of these shows the verdict of the word itself, and one completes it to a good trace.
        sample.push(word.clone());
        for other in &access {
            let telling = all.iter().find(|end| behaviour(&word, end) != behaviour(other, end));
            sample.extend(
                telling
                    .into_iter()
                    .flat_map(|end| [&word, *other].map(|it| [&it[..], end].concat())),
            );
        }
    }
    sample
}

fn state_after(dfa: &Dfa, word: &[Symbol]) -> StateId {
    word.iter().fold(StateId::START, |state, &symbol| dfa.next(state, symbol))
}

fn labelled(target: &Dfa, words: &[Word]) -> Log {
    Log::with_verdicts(words.iter().map(|word| (names(word), target.accepts(word)))).unwrap()
}

#[test]
fn a_characteristic_sample_gives_the_dfa_whatever_is_added_to_it() {
    let mut generator = generator(1);
    for case in 0..200 {
        let inputs = 2 + case % 2;
        let target = Dfa::random(inputs, 2 + case % 6, &mut generator).minimized();
        if target.states() < 2 {
            continue;
        }
        let accepts = |a: &[Symbol], b: &[Symbol]| target.accepts(&[a, b].concat());
        let mut sample =
            characteristic(inputs, target.states(), |word| state_after(&target, word), accepts);
        // Each transition must also be taken by a good trace, if any can take it.
        let ends = words(inputs, target.states());
        let complete = |word: &Word| {
            ends.iter().map(|end| [&word[..], end].concat()).find(|it| target.accepts(it))
        };
        sample.extend(Vec::from_iter(sample.iter().filter_map(complete)));
        sample.extend(random_words(case % 3 * 20, inputs as u16, &mut generator));

        let Model::Acceptor(automaton, _) = learned(&labelled(&target, &sample)) else {
            panic!("not a DFA")
        };
        assert_eq!(automaton.to_dfa(100).unwrap(), target, "case {case}");
    }
}

fn with_outputs(target: &Machine, word: &[Symbol]) -> Vec<(String, String)> {
    let outputs = target.outputs(StateId::START, word).map(|output| format!("o{}", output.0));
    names(word).into_iter().zip(outputs).collect()
}

fn as_lines(target: &Machine, words: &[Word]) -> Vec<String> {
    let steps =
        |word| Vec::from_iter(with_outputs(target, word).iter().map(|(i, o)| format!("{i}/{o}")));
    words.iter().map(|word| steps(word).join(" ")).collect()
}

#[test]
fn a_characteristic_sample_gives_the_mealy_machine() {
    let mut generator = generator(2);
    for case in 0..100 {
        let target = Machine::random(2 + case % 6, 2, 2, &mut generator).minimized();
        let after = |word: &[Symbol]| target.after(StateId::START, word);
        let outputs = |a: &[Symbol], b: &[Symbol]| Vec::from_iter(target.outputs(after(a), b));
        let mut sample = characteristic(2, target.states(), after, outputs);
        sample.extend(random_words(case % 3 * 20, 2, &mut generator));

        let log = Log::with_outputs(sample.iter().map(|word| with_outputs(&target, word))).unwrap();
        let learned = learn::traces(&log, &Options::default(), &()).unwrap();
        assert_eq!(learned.report.states, target.states(), "case {case}");
        // Two machines of n states that differ do so on a word of fewer than 2n inputs.
        let all = as_lines(&target, &words(2, (2 * target.states()).min(11))[1..]);
        assert_eq!(rejections(&learned.model, &all), [], "case {case}");
    }
}

#[test]
fn a_machine_agrees_with_every_trace_however_few_there_are() {
    let mut generator = generator(3);
    for case in 0..60 {
        let sample = random_words(10 + 5 * case, 3, &mut generator);
        let dfa = Dfa::random(3, 40, &mut generator);
        let expected = Vec::from_iter(sample.iter().map(|word| dfa.accepts(word)));
        if expected.contains(&true) && expected.contains(&false) {
            let lines = Vec::from_iter(sample.iter().map(|word| names(word).join(" ")));
            assert_eq!(verdicts(&learned(&labelled(&dfa, &sample)), &lines), expected);
        }

        let mealy = Machine::random(40, 3, 3, &mut generator);
        let log = Log::with_outputs(sample.iter().map(|word| with_outputs(&mealy, word))).unwrap();
        assert_eq!(rejections(&learned(&log), &as_lines(&mealy, &sample)), []);
    }
}

#[test]
fn one_trace_outweighs_any_number_that_agree() {
    // Every state looks like the first for many steps.
    let lines = Vec::from_iter((1..=200).map(|length| vec!["a"; length].join(" ")));
    let expected = Vec::from_iter((1..=200).map(|length| length != 150));
    let traces = lines.iter().map(|line| line.split(' ')).zip(expected.iter().copied());
    assert_eq!(verdicts(&learned(&Log::with_verdicts(traces).unwrap()), &lines), expected);
}

#[test]
fn a_transition_that_no_trace_takes_stays_missing() {
    let log = Log::with_outputs([[("a", "x"), ("a", "y"), ("b", "z")]]).unwrap();
    let model = Model::from_bytes(&learned(&log).to_bytes().unwrap()).unwrap();
    let transitions = model.diagram().unwrap().to_string().matches('/').count();
    assert_eq!(transitions, 3);
}

#[test]
fn contradictions_and_limits_are_errors_that_name_the_traces() {
    let error = |log: Result<Log, Error>, max_states| {
        learn::traces(&log.unwrap(), &Options { max_states, ..Options::default() }, &())
            .unwrap_err()
            .to_string()
    };
    let verdicts = Log::with_verdicts([(["a"], false), (["b"], true), (["a"], true)]);
    assert_eq!(
        error(verdicts, 9),
        "trace 3 is good and trace 1 is bad, but they are the same trace"
    );
    let outputs = Log::with_outputs([[("a", "x"), ("b", "y")], [("a", "x"), ("b", "z")]]);
    assert_eq!(
        error(outputs, 9),
        r#"after the same inputs, "b" gives "y" in step 2 of trace 1, but "z" in trace 2"#
    );
    let fifth = Log::with_verdicts((0..12).map(|length| (vec!["a"; length], length % 5 == 0)));
    assert_eq!(
        error(fifth, 4),
        "no machine of up to 4 states was found that agrees with the traces"
    );
}
