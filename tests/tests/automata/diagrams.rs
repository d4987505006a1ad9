//! Acceptors in DOT.

use learnlet::automata::{Acceptor, Alphabet, Class, Symbol};
use learnlet::formats::automata::dot;
use learnlet::formats::dot::{Error, Graph};

use crate::support::{assorted, expression, minimal};

/// Pairs of names that a careless format would split, drop or confuse.
pub const AWKWARD: [[&str; 2]; 9] = [
    ["a/b", "c / d"],
    ["x|y", "p | q"],
    ["say \"hi\"", "back\\slash\\n"],
    ["größe", "状態"],
    [",", " "],
    ["ε", "two\nlines"],
    ["f(1, 2)", "(<b>;"],
    ["go", "go on"],
    ["\"", "\\"],
];

fn read(text: &str) -> Result<(Acceptor, Alphabet), Error> {
    dot::read(&Graph::parse(text)?, None)
}

#[test]
fn every_class_survives_a_round_trip_with_any_names() {
    for (automaton, names) in assorted(360).zip(AWKWARD.into_iter().cycle()) {
        let alphabet = Alphabet::new(names).unwrap();
        let text = dot::write(&automaton, &alphabet).to_string();
        assert_eq!(read(&text).expect(&text), (automaton, alphabet), "{text}");
    }
}

#[test]
fn the_class_is_the_simplest_that_fits() {
    for (edges, class, states, pattern) in [
        ("p -> q [label=a]; q -> q [label=b]", Class::Dfa, 3, "ab*"),
        ("p -> p [label=\"a, b\"]; p -> q [label=a]", Class::Nfa, 2, "(a|b)*a"),
        (
            "j [shape=point]; p -> j [label=a]; j -> {q r}; r [shape=doublecircle]; q -> q [label=\"a,b\"]; r -> r [label=b]",
            Class::Afa,
            3,
            "ab*",
        ),
        (
            "automaton=ufa; p -> q [label=a]; p -> p [label=b]; q -> q [label=\"a,b\"]",
            Class::Ufa,
            2,
            "b*a(a|b)*",
        ),
    ] {
        let (automaton, _) =
            read(&format!("digraph {{ q [shape=doublecircle]; __start -> p; {edges} }}")).unwrap();
        assert_eq!((automaton.class(), automaton.states()), (class, states));
        assert_eq!(minimal(&automaton), minimal(&expression(pattern)));
    }
}

#[test]
fn given_inputs_may_add_to_those_of_the_edges() {
    let graph = Graph::parse("digraph { __start -> p; p [shape=doublecircle]; p -> p [label=a] }");
    let (automaton, _) =
        dot::read(&graph.unwrap(), Some(&Alphabet::new(["z", "a"]).unwrap())).unwrap();
    assert!(automaton.accepts(&[Symbol(1)]) && !automaton.accepts(&[Symbol(0)]));
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (first, second, cause) in [
        ("", "p -> q", "the edge p -> q has no input"),
        ("", "p -> q [label=\"ε\"]", "empty transitions are not supported"),
        ("inputs=a", "p -> q [label=b]", "\"b\" is not among the inputs"),
        ("automaton=dfa", "p -> {p q} [label=a]", "\"p\" has several edges for \"a\""),
        ("automaton=nfa", "j [shape=point]; p -> j [label=a]", "only an AFA has points"),
        (
            "j [shape=point]; p -> j [label=a]",
            "j -> p [label=a]",
            "an edge from a point has no label",
        ),
    ] {
        let text = format!("digraph {{ __start -> p; p -> p [label=a]; {first}\n{second} }}");
        let error = read(&text).unwrap_err().to_string();
        assert!(error.starts_with("line 2, ") && error.contains(cause), "{error}");
    }
    assert!(matches!(read("digraph { p -> p [label=a] }"), Err(Error::NoStart)));
}
