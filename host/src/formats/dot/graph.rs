//! The graph, with its start marks taken out of the nodes and edges.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::{Error, Label, MAX_BYTES, Position, marks, parser};
use crate::formats::file;

/// A state diagram. Its `Display` form is DOT, with an edge for each transition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// The attributes of the outermost graph. `automaton` names the kind, where it is not plain.
    pub attributes: BTreeMap<String, String>,
    /// The nodes, in order of first mention. The dummies that only mark a start are not here.
    pub nodes: Vec<Node>,
    /// The edges, in the order of the text. Their ends are indices into `nodes`.
    pub edges: Vec<Edge>,
    /// The start marks. There may be none, or several.
    pub starts: Vec<Start>,
}

/// A state, or a junction of edges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// What edges call it. Names are distinct.
    pub name: String,
    /// What it shows; if that is empty, it shows its name.
    pub label: Label,
    /// Whether it has a double border.
    pub accepting: bool,
    /// Whether it is a mere dot, such as one that joins the states of a conjunction.
    pub junction: bool,
    /// Its attributes, without `label`, `shape` and `peripheries`.
    pub attributes: BTreeMap<String, String>,
    /// Its first mention.
    pub position: Position,
}

/// An arrow, which may stand for several transitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The node that it leaves.
    pub from: usize,
    /// The node that it enters.
    pub to: usize,
    /// What is written on it.
    pub label: Label,
    /// The statement that made it.
    pub position: Position,
}

/// An arrow from nowhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// The node that it enters.
    pub node: usize,
    /// What is written on it, such as an initial weight.
    pub label: Label,
}

/// Where a diagram shows its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Nowhere, or as double borders.
    Acceptor,
    /// On the edges.
    Mealy,
    /// In the nodes.
    Moore,
    /// On the edges, as weights.
    Weighted,
}

impl Node {
    /// A plain state that shows its name.
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Graph {
    /// Parses DOT.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parser::parse(text).map(marks::interpret)
    }

    /// Reads a DOT file, or standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&file::read_text(path, MAX_BYTES)?)
            .map_err(|error| error.within(file::name(path)))
    }

    /// Adds a node, and returns its index.
    pub(crate) fn add_node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds an edge.
    pub(crate) fn add_edge(&mut self, from: usize, to: usize, label: Label) {
        self.edges.push(Edge { from, to, label, position: Position::default() });
    }

    /// Marks a node as a start.
    pub(crate) fn add_start(&mut self, node: usize) {
        self.starts.push(Start { node, label: Label::default() });
    }

    /// The one start of a deterministic automaton.
    pub fn start(&self) -> Result<usize, Error> {
        let mut starts = self.starts.iter().map(|start| start.node).unique();
        let first = starts.next().ok_or(Error::NoStart)?;
        starts.next().map_or(Ok(first), |second| {
            let (first, second) = (&self.nodes[first], &self.nodes[second]);
            Err(second.position.error(format_args!(
                "the machine is nondeterministic: both {:?} and {:?} are start states",
                first.name, second.name
            )))
        })
    }

    /// As [`style`](Self::style), for a reader that hopes for one. It has its way where the diagram
    /// allows both readings.
    pub(crate) fn style_preferring(&self, wanted: Option<Style>) -> Style {
        match (self.style(), wanted) {
            // With double borders, the slashes in the labels can be parts of names.
            (Style::Mealy | Style::Moore, Some(Style::Acceptor)) if self.accepts() => {
                Style::Acceptor
            }
            // Without them, the names of the nodes can be outputs.
            (Style::Acceptor, Some(Style::Moore)) if !self.accepts() => Style::Moore,
            (style, _) => style,
        }
    }

    fn accepts(&self) -> bool {
        self.nodes.iter().any(|node| node.accepting)
    }

    /// Where the diagram shows its outputs, going by the `automaton` attribute or else the labels.
    pub fn style(&self) -> Style {
        match self.attributes.get("automaton").map(String::as_str) {
            Some("mealy") => return Style::Mealy,
            Some("moore") => return Style::Moore,
            Some("weighted") => return Style::Weighted,
            Some(_) => return Style::Acceptor,
            None => {}
        }
        let accepts = self.accepts();
        let paired = self.edges.iter().filter(|edge| edge.label.is_paired()).count();
        let shown = || self.nodes.iter().map(|node| &node.label);
        // Where most edges have an output, the others are mistakes to report, and no letters.
        if paired > 0 && (paired == self.edges.len() || !accepts && 2 * paired > self.edges.len()) {
            Style::Mealy
        } else if self.nodes.is_empty() || shown().any(Label::is_empty) {
            Style::Acceptor
        } else if shown().all(|label| label.fields().len() > 1) {
            // With double borders, a second line is more likely a remark than an output.
            let remarks = accepts && shown().any(|label| label.text().contains('\n'));
            if remarks { Style::Acceptor } else { Style::Moore }
        } else if !accepts && !shown().all_unique() {
            // Labels that repeat cannot be names.
            Style::Moore
        } else {
            Style::Acceptor
        }
    }
}
