//! From a graph to DOT.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Graph, Label};

/// Merged labels wrap after about this many characters of inputs.
const LINE_WIDTH: usize = 36;

impl Graph {
    /// One label for each pair of nodes that edges join, in order of first appearance.
    pub(super) fn merged_edges(&self) -> impl Iterator<Item = (usize, usize, Label)> {
        let mut parallel = IndexMap::<_, Vec<&Label>>::new();
        for edge in &self.edges {
            let key = (edge.from, edge.to, edge.label.is_empty());
            parallel.entry(key).or_default().push(&edge.label);
        }
        parallel.into_iter().map(|((from, to, _), labels)| (from, to, merge(&labels)))
    }
}

/// `a, b / x` on a line for each output; `a, b` where there are no outputs.
fn merge(labels: &[&Label]) -> Label {
    let mut inputs_of = IndexMap::<Option<String>, Vec<Label>>::new();
    for label in labels {
        let pairs = match label.pairs() {
            Some(pairs) => pairs.into_iter().map(|(input, output)| (input, Some(output))).collect(),
            None => label.symbols().into_iter().map(|input| (input, None)).collect_vec(),
        };
        for (input, output) in pairs {
            inputs_of.entry(output).or_default().push(Label::symbol(&input));
        }
    }
    let mut lines = Vec::new();
    for (output, inputs) in &inputs_of {
        let mut rest = &inputs[..];
        while !rest.is_empty() {
            let mut width = 0;
            let fitting = rest.iter().take_while(|input| {
                width += input.glyphs.len() + 2;
                width <= LINE_WIDTH
            });
            let line;
            (line, rest) = rest.split_at(fitting.count().max(1));
            let line = Label::join(line, ", ");
            lines.push(output.as_ref().map_or(line.clone(), |output| line.with_output(output)));
        }
    }
    Label::join(&lines, "\n")
}

/// A name or a value, quoted unless it is a plain identifier.
fn id(text: &str) -> String {
    const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];
    let bare = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
    if bare { text.into() } else { Label::symbol(text).to_string() }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph {{")?;
        for (key, value) in &self.attributes {
            writeln!(f, "  {}={};", id(key), id(value))?;
        }
        let names = self.nodes.iter().map(|node| id(&node.name)).collect_vec();
        for (node, name) in self.nodes.iter().zip(&names) {
            let shape = match (node.junction, node.label.is_record(), node.accepting) {
                (true, _, _) => "point",
                (_, true, true) => "Mrecord, peripheries=2",
                (_, true, false) => "Mrecord",
                (_, false, true) => "doublecircle",
                (_, false, false) => "circle",
            };
            let shown = Label::symbol(&node.name);
            let label = if node.label.is_empty() { &shown } else { &node.label };
            write!(f, "  {name} [label={label}, shape={shape}")?;
            for (key, value) in &node.attributes {
                write!(f, ", {}={}", id(key), id(value))?;
            }
            writeln!(f, "];")?;
        }
        let arrow = |f: &mut fmt::Formatter, from: &str, to: usize, label: &Label| {
            write!(f, "  {from} -> {}", names[to])?;
            if label.is_empty() { writeln!(f, ";") } else { writeln!(f, " [label={label}];") }
        };
        for (from, to, label) in self.merged_edges() {
            arrow(f, &names[from], to, &label)?;
        }
        for (number, start) in self.starts.iter().enumerate() {
            writeln!(f, "  __start{number} [label=\"\", shape=none];")?;
            arrow(f, &format!("__start{number}"), start.node, &start.label)?;
        }
        writeln!(f, "}}")
    }
}
