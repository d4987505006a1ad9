//! The tree of the traces' prefixes.

use std::iter;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use crate::automata::{Limit, Symbol};
use crate::traces::{Answers, Error, Log};

/// The verdicts, as bits. Folding compares them without a branch that would be hard to predict.
pub(super) const GOOD: u8 = 1;
pub(super) const BAD: u8 = 2;

/// A node, and also the edge that led to it in the tree. Merging moves edges and redirects them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(NonZeroU32);

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// Its edge: the input, the output, where it leads now, and the next edge from the same node.
    pub input: Symbol,
    pub output: Symbol,
    pub target: NodeId,
    pub sibling: Option<NodeId>,
    /// The first edge from it.
    pub child: Option<NodeId>,
    /// Its number among the red states, if it is one.
    pub red: Option<u32>,
    /// [`GOOD`] or [`BAD`] if a trace ends here, and otherwise 0.
    pub verdict: u8,
    /// Whether a good trace comes through it.
    pub is_live: bool,
    /// The verdicts, or the outputs, that are known from here on.
    pub evidence: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    pub has_outputs: bool,
}

impl Tree {
    pub(super) const ROOT: NodeId = NodeId(NonZeroU32::MIN);

    /// The tree of some `traces`, whose events become these `symbols`.
    pub(super) fn new(
        log: &Log,
        traces: &[usize],
        symbols: &[Option<Symbol>],
    ) -> Result<Self, Error> {
        if log.steps() >= u32::MAX as usize / 2 {
            return Err(Limit::fixed("steps", u32::MAX as usize / 2).into());
        }
        let outputs = match &log.answers {
            Answers::Outputs(_, outputs) => Some(outputs),
            _ => None,
        };
        let mut tree = Self { nodes: Vec::new(), has_outputs: outputs.is_some() };
        tree.add(Symbol(0), Symbol(0));
        for &trace in traces {
            let mut node = Self::ROOT;
            for (step, (event, at)) in log.trace(trace).iter().zip(log.span(trace)).enumerate() {
                let input =
                    symbols[event.index()].expect("every event of these traces has a symbol");
                let output = outputs.map_or(Symbol(0), |outputs| outputs[at]);
                node = tree.child(node, input).unwrap_or_else(|| {
                    let new = tree.add(input, output);
                    tree[new].sibling = tree[node].child.replace(new);
                    new
                });
                if tree[node].output != output {
                    return Err(conflict(log, traces, trace, step + 1));
                }
            }
            if outputs.is_none() {
                tree[node].verdict |= if log.is_good(trace) { GOOD } else { BAD };
            }
            if tree[node].verdict == GOOD | BAD {
                return Err(conflict(log, traces, trace, log.trace(trace).len()));
            }
        }
        tree.sum_up();
        Ok(tree)
    }

    fn add(&mut self, input: Symbol, output: Symbol) -> NodeId {
        let target = NodeId(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32));
        let (sibling, child, red, verdict, is_live, evidence) = Default::default();
        self.nodes.push(Node {
            input,
            output,
            target,
            sibling,
            child,
            red,
            verdict,
            is_live,
            evidence,
        });
        target
    }

    /// Children come after their parents, so one pass backwards sees each subtree whole.
    fn sum_up(&mut self) {
        for at in (0..self.nodes.len()).rev() {
            let Node { target, verdict, .. } = self.nodes[at];
            let own =
                (self.has_outputs || verdict == GOOD, u32::from(self.has_outputs || verdict != 0));
            let (is_live, evidence) = self.edges(target).fold(own, |(is_live, evidence), edge| {
                (is_live || self[edge].is_live, evidence + self[edge].evidence)
            });
            self.nodes[at] = Node { is_live, evidence, ..self.nodes[at] };
        }
    }

    /// The edges from a node that is not red.
    pub(super) fn edges(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self[node].child, |&edge| self[edge].sibling)
    }

    #[inline]
    pub(super) fn child(&self, node: NodeId, input: Symbol) -> Option<NodeId> {
        self.edges(node).find(|&edge| self[edge].input == input)
    }
}

/// The error for a `trace` that contradicts an earlier one, `steps` from the start.
#[cold]
fn conflict(log: &Log, traces: &[usize], trace: usize, steps: usize) -> Error {
    let inputs = &log.trace(trace)[..steps];
    let first = |is_like: &dyn Fn(&[Symbol]) -> bool| {
        *traces.iter().find(|&&other| is_like(log.trace(other))).unwrap_or(&trace)
    };
    match &log.answers {
        Answers::Outputs(names, outputs) => {
            let both = [first(&|other| other.starts_with(inputs)), trace];
            Error::Outputs {
                step: steps,
                input: log.events.name(inputs[steps - 1]).into(),
                outputs: both
                    .map(|it| names.name(outputs[log.span(it).start + steps - 1]).into())
                    .into(),
                traces: both.map(|it| log.name(it)).into(),
            }
        }
        _ => {
            let other = first(&|other| other == inputs);
            let [good, bad] = if log.is_good(trace) { [trace, other] } else { [other, trace] };
            Error::Verdicts { good: log.name(good), bad: log.name(bad) }
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.0.get() as usize - 1]
    }
}

impl IndexMut<NodeId> for Tree {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.0.get() as usize - 1]
    }
}
