//! From an acceptor to a diagram.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use crate::automata::{Acceptor, Alphabet, StateId};
use crate::formats::dot::{Graph, Label, Node};
use crate::formats::names;

/// The diagram of an automaton, from which [`read`](super::read) gets it back.
pub fn write(automaton: &Acceptor, alphabet: &Alphabet) -> Graph {
    let mut graph = Graph::default();
    graph.attributes.insert("automaton".into(), automaton.class().name().into());
    graph.attributes.insert("inputs".into(), alphabet.names().map(names::quote).join(" "));
    graph.attributes.insert("rankdir".into(), "LR".into());

    // A UFA is drawn without points: its attribute says that all arrows are taken.
    let universal = matches!(automaton, Acceptor::Ufa(_));
    let afa = match automaton {
        Acceptor::Ufa(ufa) => Acceptor::Nfa(ufa.complement().clone()).to_afa(),
        _ => automaton.to_afa(),
    };
    for state in StateId::all(afa.states()) {
        let accepting = afa.is_accepting(state) != universal;
        graph.add_node(Node { accepting, ..Node::new(format!("s{}", state.0)) });
    }

    let mut points = FxHashMap::<Vec<StateId>, usize>::default();
    let mut node_of = |graph: &mut Graph, monomial: &[StateId]| {
        if let [state] = monomial {
            return state.index();
        }
        let name = format!("all{}", points.len());
        *points.entry(monomial.to_vec()).or_insert_with(|| {
            let point = graph.add_node(Node { junction: true, ..Node::new(name) });
            monomial.iter().for_each(|to| graph.add_edge(point, to.index(), Label::default()));
            point
        })
    };
    for monomial in afa.initial().monomials() {
        let node = node_of(&mut graph, monomial);
        graph.add_start(node);
    }
    for (from, symbol) in iproduct!(StateId::all(afa.states()), alphabet.symbols()) {
        for monomial in afa.transition(from, symbol).monomials() {
            let to = node_of(&mut graph, monomial);
            graph.add_edge(from.index(), to, Label::symbol(alphabet.name(symbol)));
        }
    }
    graph
}
