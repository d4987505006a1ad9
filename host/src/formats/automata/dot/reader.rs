//! From a diagram to an acceptor.

use itertools::Itertools;

use super::MAX_TRANSITIONS;
use crate::automata::{
    Acceptor, Afa, Alphabet, Class, Dfa, Formula, Limit, Nfa, NfaBuilder, StateId, Symbol,
};
use crate::formats::dot::{Edge, Error, Graph, Position};
use crate::formats::names;

/// Where a fault of the whole graph is reported.
const TOP: Position = Position { line: 1, column: 1 };

/// The automaton in a diagram, and its alphabet: `inputs`, or else the diagram's own.
///
/// The class is the one that the `automaton` attribute names, or else the simplest that fits. The
/// transitions that a DFA lacks lead to one more state, which rejects.
pub fn read(graph: &Graph, inputs: Option<&Alphabet>) -> Result<(Acceptor, Alphabet), Error> {
    let declared = declared_class(graph)?;
    if graph.starts.is_empty() && matches!(declared, None | Some(Class::Dfa)) {
        return Err(Error::NoStart);
    }
    let (alphabet, arrows) = arrows(graph, inputs)?;
    if graph.nodes.len() * alphabet.len() > MAX_TRANSITIONS {
        return Err(TOP.error(Limit::fixed("states times inputs", MAX_TRANSITIONS)));
    }
    let point = graph.nodes.iter().find(|node| node.junction);
    let automaton = match (declared, point) {
        (Some(Class::Afa), _) | (None, Some(_)) => afa(graph, alphabet.len(), &arrows)?.into(),
        (Some(class), Some(point)) => {
            let class = class.name().to_uppercase();
            return Err(point
                .position
                .error(format_args!("only an AFA has points, not this {class}")));
        }
        (Some(Class::Nfa), _) => nfa(graph, alphabet.len(), &arrows, false).into(),
        (Some(Class::Ufa), _) => nfa(graph, alphabet.len(), &arrows, true).complement().into(),
        (Some(Class::Dfa) | None, _) => match nfa(graph, alphabet.len(), &arrows, false) {
            nfa if nfa.is_deterministic() => completed(&nfa).into(),
            nfa if declared.is_none() => nfa.into(),
            nfa => return Err(ambiguity(graph, &nfa, &arrows, &alphabet)),
        },
    };
    Ok((automaton, alphabet))
}

fn declared_class(graph: &Graph) -> Result<Option<Class>, Error> {
    let class = |name: &String| {
        let known = Class::ALL.into_iter().find(|class| name.eq_ignore_ascii_case(class.name()));
        known.ok_or_else(|| TOP.error(format_args!("automaton={name} is no dfa, nfa, ufa or afa")))
    };
    graph.attributes.get("automaton").map(class).transpose()
}

/// An edge that leaves a state, for one of its inputs.
type Arrow<'a> = (&'a Edge, Symbol);

fn arrows<'a>(
    graph: &'a Graph,
    inputs: Option<&Alphabet>,
) -> Result<(Alphabet, Vec<Arrow<'a>>), Error> {
    let listed = graph.attributes.get("inputs").map(|list| Alphabet::new(names::fields(list)));
    let listed = listed.transpose().map_err(|limit| TOP.error(limit))?;
    let given = inputs.or(listed.as_ref());
    let mut alphabet = given.cloned().unwrap_or_default();
    let mut arrows = Vec::with_capacity(graph.edges.len());
    for edge in graph.edges.iter().filter(|edge| !graph.nodes[edge.from].junction) {
        let names = edge.label.symbols();
        if names.is_empty() {
            let (from, to) = (&graph.nodes[edge.from].name, &graph.nodes[edge.to].name);
            return Err(edge.position.error(format_args!("the edge {from} -> {to} has no input")));
        }
        for name in names {
            let symbol = match given {
                Some(given) => {
                    given.symbol(&name).ok_or(format!("{name:?} is not among the inputs"))
                }
                None if ["ε", "ϵ", "λ"].contains(&name.as_str()) => Err(format!(
                    "empty transitions are not supported; if {name} is an input, list the inputs"
                )),
                None => alphabet.insert(&name).map_err(|limit| limit.to_string()),
            };
            arrows.push((edge, symbol.map_err(|cause| edge.position.error(cause))?));
        }
    }
    if given.is_none() {
        // In order of name, so that the order of the lines makes no difference.
        let sorted = Alphabet::new(alphabet.names().sorted()).expect("the names fitted before");
        let renamed = alphabet.names().filter_map(|name| sorted.symbol(name)).collect_vec();
        arrows.iter_mut().for_each(|(_, symbol)| *symbol = renamed[symbol.index()]);
        alphabet = sorted;
    }
    Ok((alphabet, arrows))
}

fn nfa(graph: &Graph, inputs: usize, arrows: &[Arrow], complement: bool) -> Nfa {
    let mut nfa = NfaBuilder::new(inputs);
    graph.nodes.iter().for_each(|node| _ = nfa.add_state(node.accepting != complement));
    graph.starts.iter().for_each(|start| nfa.add_initial(StateId::at(start.node)));
    for &(edge, symbol) in arrows {
        nfa.add_transition(StateId::at(edge.from), symbol, StateId::at(edge.to));
    }
    nfa.build()
}

/// The DFA of a deterministic NFA that has a start. That start and state 0 trade numbers.
fn completed(nfa: &Nfa) -> Dfa {
    let swap = |state| match nfa.initial()[0] {
        start if state == start => StateId::START,
        start if state == StateId::START => start,
        _ => state,
    };
    let sink = StateId::at(nfa.states());
    let partial = nfa.transitions().count() < nfa.states() * nfa.inputs();
    Dfa::from_fn(
        nfa.inputs(),
        nfa.states() + usize::from(partial),
        |state| nfa.is_accepting(swap(state)),
        |state, symbol| nfa.successors(swap(state), symbol).first().copied().map_or(sink, swap),
    )
}

/// Why a diagram that calls itself a DFA is none.
fn ambiguity(graph: &Graph, nfa: &Nfa, arrows: &[Arrow], alphabet: &Alphabet) -> Error {
    let forks = |(edge, symbol): &&Arrow| nfa.successors(StateId::at(edge.from), *symbol).len() > 1;
    let Some(&(edge, symbol)) = arrows.iter().rfind(forks) else {
        return graph.start().expect_err("only the start is left to be ambiguous");
    };
    let (state, input) = (&graph.nodes[edge.from].name, alphabet.name(symbol));
    edge.position.error(format_args!("this is no DFA: {state:?} has several edges for {input:?}"))
}

fn afa(graph: &Graph, inputs: usize, arrows: &[Arrow]) -> Result<Afa, Error> {
    let states = graph.nodes.iter().positions(|node| !node.junction).collect_vec();
    let mut monomial_of = vec![Vec::new(); graph.nodes.len()];
    for (state, &node) in states.iter().enumerate() {
        monomial_of[node].push(StateId::at(state));
    }
    for edge in graph.edges.iter().filter(|edge| graph.nodes[edge.from].junction) {
        if graph.nodes[edge.to].junction || !edge.label.is_empty() {
            return Err(edge
                .position
                .error("an edge from a point has no label, and enters a state"));
        }
        let state = monomial_of[edge.to][0];
        monomial_of[edge.from].push(state);
    }
    let targets =
        arrows.iter().map(|&(edge, symbol)| ((edge.from, symbol), edge.to)).into_group_map();
    let formula =
        |nodes: &[usize]| Formula::new(nodes.iter().map(|&node| monomial_of[node].clone()));
    Ok(Afa::from_fn(
        inputs,
        states.len(),
        formula(&graph.starts.iter().map(|start| start.node).collect_vec()),
        |state| graph.nodes[states[state.index()]].accepting,
        |state, symbol| {
            formula(targets.get(&(states[state.index()], symbol)).map_or(&[], Vec::as_slice))
        },
    ))
}
