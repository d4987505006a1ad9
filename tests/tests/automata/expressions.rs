//! Regular expressions, against the `regex-automata` crate.

use learnlet::automata::{Alphabet, Nfa, StateId, Symbol};
use learnlet::formats::automata::regex;
use learnlet::{Generator, generator};
use rand::RngExt;
use rand::seq::IndexedRandom;
use regex_automata::meta::Regex;

use crate::support::words;

fn random_pattern(depth: u32, generator: &mut Generator) -> String {
    let kind = if depth == 0 { 0 } else { generator.random_range(0..6) };
    if kind == 0 {
        return ["a", "b", "é", "", "[ab]", "[^a]", ".", "ab"]
            .choose(generator)
            .unwrap()
            .to_string();
    }
    let [left, right] = [(); 2].map(|()| random_pattern(depth - 1, generator));
    let repeat =
        ["*", "+", "?", "{2}", "{0}", "{2,}", "{1,3}", "{0,2}", "*?"].choose(generator).unwrap();
    match kind {
        1 | 2 => format!("{left}{right}"),
        3 => format!("({left}|{right})"),
        _ => format!("({left}){repeat}"),
    }
}

#[test]
fn an_expression_matches_what_the_regex_crate_matches() {
    let (mut generator, inputs) = (generator(1), Alphabet::new(["b", "é", "a"]).unwrap());
    for _ in 0..300 {
        let pattern = random_pattern(4, &mut generator);
        let (nfa, _) = regex::parse(&pattern, Some(&inputs)).unwrap();
        let peer = Regex::new(&format!("^(?:{pattern})$")).unwrap();
        for word in words(3, 4) {
            let text = String::from_iter(word.iter().map(|&symbol| inputs.name(symbol)));
            assert_eq!(nfa.accepts(&word), peer.is_match(&text), "{pattern} on {text:?}");
        }
    }
}

fn runs(nfa: &Nfa, state: StateId, word: &[Symbol]) -> usize {
    let Some((&symbol, rest)) = word.split_first() else { return nfa.is_accepting(state).into() };
    nfa.successors(state, symbol).iter().map(|&next| runs(nfa, next, rest)).sum()
}

#[test]
fn an_unambiguous_expression_has_one_run_a_word() {
    for pattern in ["(a|b)*a(a|b){3}", "(ab){1,3}b{2,}", "(a?){3}b*", "(a*b)*a{0,2}"] {
        let (nfa, _) = regex::parse(pattern, None).unwrap();
        assert_eq!(words(2, 8).iter().map(|word| runs(&nfa, StateId::START, word)).max(), Some(1));
    }
}

#[test]
fn the_alphabet_is_the_letters_that_are_named() {
    let letters = |pattern| String::from_iter(regex::parse(pattern, None).unwrap().1.names());
    assert_eq!(letters("^b.[^a]x{0}$"), "abx");
    assert_eq!(letters(r"[c-e]\D\$"), "$0123456789cde");
    assert_eq!(letters("(?i)k"), "Kk");
    assert_eq!(letters(""), "");
}

#[test]
fn a_fault_is_named_with_its_place() {
    let inputs = Alphabet::new(["a", "b"]).unwrap();
    for (pattern, inputs, message) in [
        ("é(ab", None, "at character 2 of the expression: unclosed group"),
        ("a{3,1}", None, "at character 2 of the expression: invalid repetition count"),
        ("a$b", None, "at character 2 of the expression: whole words are matched"),
        ("abc", Some(&inputs), "at character 3 of the expression: the letter 'c' is not among"),
        (r"a\pL", None, "at character 2 of the expression: a Unicode class"),
        (
            "((a{1000}){1000}){1000}",
            None,
            "the expression is too large: the limit of 100000 states",
        ),
        (&"(".repeat(300), None, "at character"),
    ] {
        let error = regex::parse(pattern, inputs).unwrap_err().to_string();
        assert!(error.starts_with(message), "{pattern}: {error}");
    }
}
