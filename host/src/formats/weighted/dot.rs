//! Multiplicity automata as state diagrams.

use itertools::Itertools;

use crate::automata::Alphabet;
use crate::automata::weighted::{Automaton, Edge, Representation, Sparse};
use crate::field::{Field, Vectorized};
use crate::formats::dot::{Error, Graph, Label, Node, Position, Start};

/// The diagram of an automaton. An input without an edge gets one of weight 0, so that it is named.
pub fn write(automaton: &Automaton, alphabet: &Alphabet) -> Graph {
    let (sparse, mut graph) = (Sparse::flattening(automaton), Graph::default());
    graph.attributes.insert("automaton".into(), "weighted".into());
    graph.attributes.insert("prime".into(), automaton.field().prime().get().to_string());
    let ends = if sparse.dimension() == 0 { &[[0, 0]] } else { sparse.ends() };
    for (state, &[initial, last]) in ends.iter().enumerate() {
        let name = format!("s{state}");
        let label =
            if last > 1 { Label::record(&name, &last.to_string()) } else { Label::default() };
        let node = graph.add_node(Node { accepting: last != 0, label, ..Node::new(name) });
        let label =
            if initial > 1 { Label::symbol(&initial.to_string()) } else { Label::default() };
        graph.starts.extend((initial != 0).then_some(Start { node, label }));
    }
    let used = sparse.edges().iter().map(|edge| edge.symbol).counts();
    let unused = alphabet.symbols().filter(|symbol| !used.contains_key(symbol));
    let unused = unused.map(|symbol| Edge { from: 0, symbol, to: 0, weight: 0 });
    for Edge { from, symbol, to, weight } in sparse.edges().iter().copied().chain(unused) {
        graph.add_edge(from, to, Label::pair(alphabet.name(symbol), &weight.to_string()));
    }
    graph
}

/// The automaton in a diagram, with its inputs in sorted order. Weights are any integers.
pub fn read(graph: &Graph) -> Result<(Sparse, Alphabet), Error> {
    let top = Position::default();
    let prime = graph.attributes.get("prime").and_then(|prime| prime.parse().ok());
    let prime = prime.ok_or_else(|| top.error("the graph needs an attribute such as prime=2"))?;
    let field = Vectorized::new(prime).map_err(|cause| top.error(cause))?;
    let weight = |text: &str, position: Position| match text.trim().parse::<i64>() {
        Ok(weight) => Ok(weight.rem_euclid(prime.into()) as u32),
        Err(_) => Err(position.error(format_args!("the weight {text:?} is not an integer"))),
    };

    let mut ends = Vec::new();
    for node in &graph.nodes {
        ends.push(match &node.label.fields()[..] {
            [_, last] => [0, weight(last, node.position)?],
            _ => [0, node.accepting.into()],
        });
    }
    for Start { node, label } in &graph.starts {
        let position = graph.nodes[*node].position;
        let initial = if label.is_empty() { 1 } else { weight(&label.text(), position)? };
        ends[*node][0] = field.add(ends[*node][0], initial);
    }
    let mut named = Vec::new();
    for edge in &graph.edges {
        let pairs = edge.label.pairs().filter(|pairs| !pairs.is_empty());
        for (input, text) in
            pairs.ok_or_else(|| edge.position.error("expected `input / weight`"))?
        {
            named.push((edge, input, weight(&text, edge.position)?));
        }
    }
    let alphabet = Alphabet::new(named.iter().map(|named| &named.1).sorted());
    let alphabet = alphabet.map_err(|cause| top.error(cause))?;
    let edges = named.iter().filter_map(|&(edge, ref input, weight)| {
        Some(Edge { from: edge.from, symbol: alphabet.symbol(input)?, to: edge.to, weight })
    });
    let sparse = Sparse::new(field, alphabet.len(), ends, edges.collect());
    Ok((sparse.map_err(|cause| top.error(cause))?, alphabet))
}
