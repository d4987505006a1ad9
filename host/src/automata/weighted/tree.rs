//! Decision trees (section 7).

use learnlet_core::boolean::Literal;

use super::{Error, MAX_VARIABLES, SatDnf};
use crate::automata::Limit;
use crate::bits::BitSet;
use crate::oracle::Concept;

/// A node of a decision [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// An answer.
    Leaf(bool),
    /// A variable, and the subtrees for its values 0 and 1.
    Test(usize, Box<[Node; 2]>),
}

/// A decision tree on Boolean variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    root: Node,
    formula: SatDnf,
}

impl Tree {
    /// Checks that the tree tests only variables below `variables`, at most [`MAX_VARIABLES`] deep.
    pub(crate) fn new(variables: usize, root: Node) -> Result<Self, Error> {
        let (mut terms, mut open) = (Vec::new(), vec![(&root, Vec::new())]);
        while let Some((node, path)) = open.pop() {
            match node {
                Node::Leaf(answer) => terms.extend(answer.then_some(path)),
                Node::Test(..) if path.len() == MAX_VARIABLES => {
                    return Err(Limit::fixed("tests on a path", MAX_VARIABLES).into());
                }
                Node::Test(variable, children) => {
                    Error::unless_below("variable", *variable, variables)?;
                    for (value, child) in [false, true].into_iter().zip(&**children).rev() {
                        open.push((child, [&path[..], &[Literal::new(*variable, value)]].concat()));
                    }
                }
            }
        }
        Ok(Self { formula: SatDnf::new(variables, terms)?, root })
    }

    /// The Sat-1-DNF with a term for each path to 1 (Theorem 5).
    pub fn formula(&self) -> &SatDnf {
        &self.formula
    }

    /// The answer for an assignment.
    pub fn holds(&self, assignment: &BitSet) -> bool {
        let mut node = &self.root;
        while let Node::Test(variable, children) = node {
            node = &children[usize::from(assignment.contains(*variable))];
        }
        *node == Node::Leaf(true)
    }
}

impl Concept<BitSet> for Tree {
    type Label = bool;

    fn label(&self, assignment: &BitSet) -> bool {
        self.holds(assignment)
    }
}
