//! Folding a blue node's subtree into the red states, on trial or for good.

use itertools::Itertools;

use super::tree::{BAD, GOOD, NodeId, Tree};
use crate::automata::{StateId, Symbol};

/// A tree in the course of merging. A *cell* is a red state with an input.
pub(super) struct Folder {
    tree: Tree,
    inputs: usize,
    reds: Vec<NodeId>,
    /// The edge in each cell. Other nodes keep their few edges in a list.
    cells: Vec<Option<NodeId>>,
    /// The cells whose blue node is new, or has gained evidence. They are taken before each fold.
    changed: Vec<usize>,
    /// The nodes that the latest fold has joined: each second one went into the first.
    joined: Vec<(NodeId, NodeId)>,
    undo: Vec<Change>,
}

/// Something that a fold has done.
enum Change {
    /// A node has got a verdict.
    Verdict(NodeId),
    /// An edge, which had this sibling, was moved to a node.
    Moved { edge: NodeId, sibling: Option<NodeId>, to: NodeId },
}

impl Folder {
    pub(super) fn new(tree: Tree, inputs: usize) -> Self {
        let (reds, cells, changed, joined, undo) = Default::default();
        let mut folder = Self { tree, inputs, reds, cells, changed, joined, undo };
        folder.promote(Tree::ROOT);
        folder
    }

    pub(super) fn states(&self) -> usize {
        self.reds.len()
    }

    /// The blue node in a cell. One that only bad traces reach is left as it is: it still forbids
    /// merges, and the machine rejects all that goes there.
    pub(super) fn blue_at(&self, cell: usize) -> Option<NodeId> {
        let node = self.tree[self.cells[cell]?].target;
        (self.tree[node].red.is_none() && self.tree[node].is_live).then_some(node)
    }

    /// The cells that have changed since the last call, each with its blue node's evidence.
    pub(super) fn take_changed(&mut self) -> Vec<(usize, u32)> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        let blues =
            changed.filter_map(|cell| Some((cell, self.tree[self.blue_at(cell)?].evidence)));
        blues.sorted_unstable().dedup().collect()
    }

    pub(super) fn promote(&mut self, blue: NodeId) {
        let first = self.cells.len();
        self.cells.resize(first + self.inputs, None);
        for edge in self.tree.edges(blue) {
            let cell = first + self.tree[edge].input.index();
            self.cells[cell] = Some(edge);
            self.changed.push(cell);
        }
        self.tree[blue].red = Some(self.reds.len() as u32);
        self.reds.push(blue);
    }

    /// The verdicts or outputs on which a red state and a blue node agree, unless some differ.
    /// It looks no further once it has found `enough`.
    pub(super) fn score(&mut self, red: usize, blue: NodeId, enough: u32) -> Option<u32> {
        let score = self.fold(red, blue, enough);
        self.unfold(blue);
        score
    }

    /// Merges a blue node into a red state, unless they disagree. Tells whether it did.
    pub(super) fn merge(&mut self, red: usize, blue: NodeId) -> bool {
        if self.fold(red, blue, u32::MAX).is_none() {
            self.unfold(blue);
            return false;
        }
        for (into, from) in self.joined.drain(..) {
            let from = self.tree[from];
            self.tree[into].is_live |= from.is_live;
            self.tree[into].evidence = self.tree[into].evidence.saturating_add(from.evidence);
        }
        self.undo.clear();
        true
    }

    /// Takes back the latest fold.
    fn unfold(&mut self, blue: NodeId) {
        self.tree[blue].target = blue;
        self.changed.clear();
        while let Some(change) = self.undo.pop() {
            match change {
                Change::Verdict(node) => self.tree[node].verdict = 0,
                Change::Moved { edge, sibling, to } => {
                    match self.cell(to, self.tree[edge].input) {
                        Some(cell) => self.cells[cell] = None,
                        None => self.tree[to].child = self.tree[edge].sibling,
                    }
                    self.tree[edge].sibling = sibling;
                }
            }
        }
    }

    fn cell(&self, node: NodeId, input: Symbol) -> Option<usize> {
        Some(self.tree[node].red? as usize * self.inputs + input.index())
    }

    /// Leads the blue node's edge to the red state, and joins what follows the two, breadth first
    /// so that a disagreement is met early.
    #[inline]
    fn fold(&mut self, red: usize, blue: NodeId, enough: u32) -> Option<u32> {
        self.tree[blue].target = self.reds[red];
        self.joined.clear();
        self.joined.push((self.reds[red], blue));
        let (mut score, mut done) = (0, 0);
        while let Some(&(into, from)) = self.joined.get(done).filter(|_| score < enough) {
            done += 1;
            let (own, other) = (self.tree[into].verdict, self.tree[from].verdict);
            score += u32::from(own & other != 0);
            if own | other == GOOD | BAD {
                return None;
            } else if own | other != own {
                self.tree[into].verdict = other;
                self.undo.push(Change::Verdict(into));
            }
            let mut next = self.tree[from].child;
            while let Some(edge) = next {
                let (input, sibling) = (self.tree[edge].input, self.tree[edge].sibling);
                let cell = self.cell(into, input);
                self.changed.extend(cell);
                match cell.map_or_else(|| self.tree.child(into, input), |cell| self.cells[cell]) {
                    Some(own) if self.tree[own].output != self.tree[edge].output => return None,
                    Some(own) => {
                        score += u32::from(self.tree.has_outputs);
                        self.joined.push((self.tree[own].target, edge));
                    }
                    None => {
                        match cell {
                            Some(cell) => self.cells[cell] = Some(edge),
                            None => self.tree[edge].sibling = self.tree[into].child.replace(edge),
                        }
                        self.undo.push(Change::Moved { edge, sibling, to: into });
                    }
                }
                next = sibling;
            }
        }
        Some(score)
    }

    /// Whether each red state accepts, and each cell's next state and output.
    pub(super) fn machine(&self) -> (Vec<bool>, Vec<Option<(StateId, Symbol)>>) {
        let transition = |cell: &Option<NodeId>| {
            let edge = self.tree[(*cell)?];
            Some((StateId(self.tree[edge.target].red?), edge.output))
        };
        let accepts = |&red: &NodeId| self.tree[red].verdict == GOOD;
        (self.reds.iter().map(accepts).collect(), self.cells.iter().map(transition).collect())
    }
}
