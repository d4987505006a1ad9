//! Text, DOT and stored models.

use learnlet::automata::Alphabet;
use learnlet::automata::weighted::{Representation, witness};
use learnlet::formats::dot::{Graph, Style};
use learnlet::formats::model::ModelFile;
use learnlet::formats::weighted::{dot, stored, text};
use learnlet_core::automata::weighted::Stored;
use learnlet_core::model::{Kind, Model};

use crate::brute;

#[test]
fn an_automaton_survives_dot_and_a_model_file() {
    let alphabet = Alphabet::new(["a / \"b\", 1", "é|\\n"]).unwrap();
    for (automaton, _) in brute::pairs(4) {
        for automaton in [automaton.minimized().unwrap(), automaton] {
            let graph = Graph::parse(&dot::write(&automaton, &alphabet).to_string()).unwrap();
            let (read, names) = dot::read(&graph).unwrap();
            assert!(graph.style() == Style::Weighted && names == alphabet);
            assert_eq!(witness(&read.minimized().unwrap(), &automaton).unwrap(), None);

            let words = stored::write(&automaton, &alphabet).to_words().unwrap();
            let file = ModelFile::from_bytes(bytemuck::cast_slice(&words)).unwrap();
            assert_eq!(stored::read(&file), Ok((automaton, alphabet.clone())));
        }
    }
}

#[test]
fn a_changed_body_is_refused_or_runs() {
    let (words, mut refused) = (brute::words(3, 3), 0);
    for (automaton, _) in brute::pairs(2) {
        let body = automaton.to_body();
        let open = |body: &[u32]| {
            let stored =
                Stored::from_model(&Model { kind: Kind::Weighted, body, labels: &[] }).ok()?;
            let mut scratch = vec![0; stored.scratch_words()];
            let weights = words.iter().map(|word| stored.weight_in(word, &mut scratch).unwrap());
            weights.max()
        };
        assert!((0..body.len()).all(|length| open(&body[..length]).is_none()));
        for (place, value) in
            (0..body.len()).flat_map(|at| [0, 1, 5, 1 << 31, u32::MAX].map(|v| (at, v)))
        {
            let mut changed = body.clone();
            changed[place] = value;
            match open(&changed) {
                Some(weight) => assert!(weight < changed[0]),
                None => refused += 1,
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_formula_has_many_spellings() {
    let plain = text::formula("x1 & !x3 | x2").unwrap();
    for spelling in [
        "(x1 && ~x3) || (x2)",
        "x1*¬x3 + x2 # a comment\r\n",
        "\n x1 AND NOT x3\nor x2 and true or false",
        "Variables: x1, x2 x3\n!x3 ∧ x1 ∨ x2 ∨ x1 ∧ ¬x1",
    ] {
        assert_eq!(text::formula(spelling).expect(spelling), plain, "{spelling}");
    }
    assert_eq!(text::formula("b & a | x0").unwrap().1, ["b", "a", "x0"]);
    assert_eq!(text::formula("v2 | v0").unwrap().1, ["v0", "v1", "v2"]);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let formula = |source| text::formula(source).unwrap_err().to_string();
    assert_eq!(formula(""), "line 1, column 1: expected a variable, but the text ends");
    assert_eq!(
        formula("a & b\nc"),
        "line 2, column 1: expected `&`, `|` or the end, but found \"c\""
    );
    assert_eq!(
        formula("variables: a\né | a"),
        "line 2, column 1: `é` is not in the line of variables"
    );
    assert_eq!(formula("x1 | x99999"), "line 1, column 6: there are over 1024 variables");
    assert!(formula("(a | b) & c").contains("column 4: expected `&` or `)`"));

    let tree = |source: &str| text::tree(source).unwrap_err().to_string();
    assert_eq!(tree("a ? 1 0"), "line 1, column 7: expected `:`, but found \"0\"");
    assert!(tree(&"a ? ".repeat(100_000)).contains("over 1024 tests deep"));
    assert!(tree(&"(".repeat(100_000)).contains("the text ends"));
}
