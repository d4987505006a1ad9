//! The unseen patterns so far, arranged to tell which longer ones contain one of them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Literal;

/// The start of some patterns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node(u32);

/// Patterns by all their literals but the last.
pub(super) struct Trie {
    children: FxHashMap<(Node, Literal), Node>,
    endings: Vec<SmallVec<[Literal; 8]>>,
}

impl Trie {
    /// The empty start.
    pub(super) const ROOT: Node = Node(0);

    pub(super) fn new() -> Self {
        Self { children: FxHashMap::default(), endings: vec![SmallVec::new()] }
    }

    pub(super) fn insert(&mut self, pattern: &[Literal]) {
        let Some((&last, start)) = pattern.split_last() else { return };
        let node = start.iter().fold(Self::ROOT, |node, &literal| {
            *self.children.entry((node, literal)).or_insert_with(|| {
                self.endings.push(SmallVec::new());
                Node(self.endings.len() as u32 - 1)
            })
        });
        self.endings[node.0 as usize].push(last);
    }

    /// The start that is `node` and then `literal`, if a pattern has it.
    #[inline]
    pub(super) fn child(&self, node: Node, literal: Literal) -> Option<Node> {
        self.children.get(&(node, literal)).copied()
    }

    /// The literals that complete a pattern after `node`.
    #[inline]
    pub(super) fn endings(&self, node: Node) -> &[Literal] {
        &self.endings[node.0 as usize]
    }
}
