//! Adaptive distinguishing sequences, found in the observation tree one input at a time.

use crate::automata::Symbol;
use crate::automata::system::tree::{Node, Tree};

/// Only the likeliest suspects steer the search. More cost time, and save no queries.
const STEERING: usize = 12;
/// What an elimination is worth for coming one input later.
const DISCOUNT: f32 = 0.95;
/// How far the search looks ahead, which bounds its recursion.
const HORIZON: usize = 64;

/// A basis state that a frontier node may be, followed along the inputs so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suspect {
    pub(super) node: Node,
    /// How likely it is to be the one, up to a common factor.
    pub(super) weight: f32,
}

/// The first input of the adaptive sequence that is expected to eliminate the most suspects, if
/// the tree holds one that eliminates any. Only the first 64 inputs are considered.
pub(super) fn best_input(tree: &Tree, suspects: &[Suspect]) -> Option<Symbol> {
    let mut stack = suspects.to_vec();
    if stack.len() > STEERING {
        stack.select_nth_unstable_by(STEERING, |a, b| b.weight.total_cmp(&a.weight));
        stack.truncate(STEERING);
    }
    Search { tree, stack }.best(0, HORIZON, 0.0).1
}

struct Search<'a> {
    tree: &'a Tree,
    /// The groups of suspects of all the open calls, one behind the other.
    stack: Vec<Suspect>,
}

impl Search<'_> {
    /// The greatest reward for the group from `start` on, and the input that earns it. A reward of
    /// up to `useless` would change nothing for the caller, and counts as none.
    fn best(&mut self, start: usize, horizon: usize, mut useless: f32) -> (f32, Option<Symbol>) {
        let (tree, end) = (self.tree, self.stack.len());
        let mut best = (0.0, None);
        if end - start < 2 || horizon == 0 {
            return best;
        }
        // An input tells suspects apart only if at least two have had it.
        let (mut once, mut twice) = (0, 0);
        for tried in self.stack[start..].iter().map(|suspect| tree.tried(suspect.node)) {
            (once, twice) = (once | tried, twice | once & tried);
        }
        while twice != 0 {
            let input = Symbol(twice.trailing_zeros() as u16);
            twice &= twice - 1;
            for place in start..end {
                let Suspect { node, weight } = self.stack[place];
                if let Some(node) = tree.child(node, input) {
                    self.stack.push(Suspect { node, weight });
                }
            }
            let count = self.stack.len() - end;
            if weight(&self.stack[end..]) * (count - 1) as f32 > useless {
                let reward = self.reward(end, horizon, useless);
                if reward > useless {
                    (best, useless) = ((reward, Some(input)), reward);
                }
            }
            self.stack.truncate(end);
        }
        best
    }

    /// Consumes the group from `start` on, which has just taken an input. Each output eliminates
    /// the suspects that gave another, and leaves a smaller group.
    fn reward(&mut self, start: usize, horizon: usize, useless: f32) -> f32 {
        let (tree, count) = (self.tree, self.stack.len() - start);
        let output = |suspect: &Suspect| tree.output(suspect.node);
        self.stack[start..].sort_unstable_by_key(output);
        let mut reward = 0.0;
        while let Some(alike) =
            self.stack[start..].chunk_by(|a, b| output(a) == output(b)).next_back()
        {
            let from = self.stack.len() - alike.len();
            reward += weight(alike) * (count - alike.len()) as f32;
            // Only the last group is known to have to make up all that is lacking.
            let lacking = if from == start { (useless - reward).max(0.0) } else { 0.0 };
            reward += DISCOUNT * self.best(from, horizon - 1, lacking / DISCOUNT).0;
            self.stack.truncate(from);
        }
        reward
    }
}

fn weight(suspects: &[Suspect]) -> f32 {
    suspects.iter().map(|suspect| suspect.weight).sum()
}
