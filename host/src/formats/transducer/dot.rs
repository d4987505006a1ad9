//! Transducers as graphs.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::automata::transducer::{Machine, Transducer, Transition};
use crate::automata::{Alphabet, StateId, Symbol};
use crate::formats::dot::{Edge, Error, Graph, Label, Node, Style};

/// The part of a graph that its start reaches by `inputs`, which are by default all that it names,
/// in sorted order. It is a Mealy machine if the edges have outputs, and else a Moore machine.
/// One that is nondeterministic or partial is refused.
pub fn read(graph: &Graph, inputs: Option<&Alphabet>) -> Result<Transducer, Error> {
    let (start, mealy) = (graph.start()?, graph.style() == Style::Mealy);
    let place = graph.nodes[start].position;
    let labels: Vec<_> = graph.edges.iter().map(|edge| steps(edge, mealy)).try_collect()?;
    let arrows = arrows(graph, &labels)?;
    let named = || Alphabet::new(arrows.keys().map(|key| key.1).unique().sorted_unstable());
    let inputs = inputs.cloned().map_or_else(named, Ok).map_err(|limit| place.error(limit))?;
    if inputs.is_empty() {
        return Err(place.error("the machine has no transitions"));
    }

    let mut reached = IndexSet::from([start]);
    let (mut outputs, mut shown, mut transitions) = (Alphabet::default(), Vec::new(), Vec::new());
    while let Some(&index) = reached.get_index(transitions.len() / inputs.len()) {
        let Node { name, label, position, .. } = &graph.nodes[index];
        let mut number =
            |output: &str| outputs.insert(output).map_err(|limit| position.error(limit));
        if !mealy {
            let output = label.fields().pop().filter(|_| !label.is_empty());
            let missing = || position.error(format_args!("state {name:?} shows no output"));
            shown.push(number(&output.ok_or_else(missing)?)?);
        }
        for input in inputs.names() {
            let &(edge, output) = arrows.get(&(index, input)).ok_or_else(|| {
                position.error(format_args!(
                    "the machine is partial: state {name:?} has no transition for input {input:?}"
                ))
            })?;
            let output = if mealy { number(output)? } else { Symbol::default() };
            transitions
                .push(Transition { next: StateId::at(reached.insert_full(edge.to).0), output });
        }
    }
    let step =
        |state: StateId, input: Symbol| transitions[state.index() * inputs.len() + input.index()];
    let machine = if mealy {
        Machine::mealy(reached.len(), inputs.len(), step)
    } else {
        Machine::moore(shown, inputs.len(), |state, input| step(state, input).next)
    };
    Ok(Transducer { machine, inputs, outputs })
}

/// The inputs on an edge, each with its output, which is empty in a Moore machine.
fn steps(edge: &Edge, mealy: bool) -> Result<Vec<(String, String)>, Error> {
    let bare = || edge.label.symbols().into_iter().map(|input| (input, String::new())).collect();
    let steps = if mealy { edge.label.pairs().unwrap_or_default() } else { bare() };
    if steps.is_empty() {
        let (wanted, found) = (if mealy { "input/output" } else { "an input" }, edge.label.text());
        return Err(edge
            .position
            .error(format_args!("expected {wanted} on the edge, but found {found:?}")));
    }
    Ok(steps)
}

/// For a node and an input, the edge and the output.
type Arrows<'a> = FxHashMap<(usize, &'a str), (&'a Edge, &'a str)>;

fn arrows<'a>(graph: &'a Graph, labels: &'a [Vec<(String, String)>]) -> Result<Arrows<'a>, Error> {
    let mut arrows = Arrows::default();
    for (edge, steps) in graph.edges.iter().zip(labels) {
        for (input, output) in steps {
            let (other, said) = *arrows.entry((edge.from, input)).or_insert((edge, output));
            if (other.to, said) != (edge.to, output) {
                let (name, line) = (&graph.nodes[edge.from].name, other.position.line);
                return Err(edge.position.error(format_args!(
                    "the machine is nondeterministic: state {name:?} has another transition for \
                     input {input:?}, on line {line}"
                )));
            }
        }
    }
    Ok(arrows)
}

/// The graph of a transducer.
pub fn write(transducer: &Transducer) -> Graph {
    let Transducer { machine, inputs, outputs } = transducer;
    let mut graph = Graph::default();
    let kind = if machine.is_moore() { "moore" } else { "mealy" };
    graph.attributes.insert("automaton".into(), kind.into());
    for state in StateId::all(machine.states()) {
        let name = format!("s{}", state.0);
        let shown =
            machine.state_output(state).map(|output| Label::record(&name, outputs.name(output)));
        graph.add_node(Node { label: shown.unwrap_or_default(), ..Node::new(name) });
        for (input, to) in inputs.names().zip(machine.row(state)) {
            let pair = || Label::pair(input, outputs.name(to.output));
            let label = if machine.is_moore() { Label::symbol(input) } else { pair() };
            graph.add_edge(state.index(), to.next.index(), label);
        }
    }
    graph.add_start(StateId::START.index());
    graph
}
