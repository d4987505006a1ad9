//! Words as lines of text.

use learnlet::automata::{Alphabet, Symbol};
use learnlet::formats::automata::traces::Syntax;

use crate::diagrams::AWKWARD;
use crate::support::words;

#[test]
fn every_word_is_read_back_from_one_line_that_is_not_blank() {
    for names in AWKWARD {
        let alphabet = Alphabet::new(names.into_iter().chain(["o"])).unwrap();
        let syntax = Syntax::new(&alphabet);
        for word in words(3, 3) {
            let line = syntax.spell(&word);
            assert!(!line.trim().is_empty() && !line.contains('\n'));
            assert_eq!(syntax.parse(&line), Ok(word), "{line}");
        }
    }
}

#[test]
fn people_may_separate_inputs_as_they_like() {
    let word = Ok([0, 1, 1].map(Symbol).to_vec());
    let letters = Alphabet::new(["a", "é"]).unwrap();
    for line in ["aéé", " a é\té ", "a,é;é,,", "\"aéé\"", "\"a\",\"é\",\"é\",\"\""] {
        assert_eq!(Syntax::new(&letters).parse(line), word, "{line}");
    }
    let names = Alphabet::new(["open", "send(1, 2)"]).unwrap();
    assert_eq!(Syntax::new(&names).parse("open, send(1, 2) \"send(1, 2)\""), word);
    let unknown = Syntax::new(&names).parse("open close").unwrap_err();
    assert_eq!(unknown.to_string(), "step 2: \"close\" is not an input of the model");
}
