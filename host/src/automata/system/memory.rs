//! What a system has answered, with a vote wherever its answers conflict.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::tree::{Node, Tree};
use crate::automata::Symbol;

/// The chance that a wrong output gains the lead that settles it, if faults are independent.
const RISK: f64 = 1e-6;
/// A dispute is hopeless once the losers have this many votes, and over a third of all.
const HOPELESS: u32 = 16;

#[derive(Clone, Copy, Debug, Default)]
struct Standing {
    /// How often the node's output was seen.
    votes: u32,
    /// Whether a learner has been told the output.
    told: bool,
}

/// The two commonest outputs at a node, with their votes.
pub(super) type Rivals = [(Symbol, u32); 2];

/// What became of an observation.
pub(super) enum Verdict {
    /// It is the node's leading output.
    Agreed,
    /// Another output leads. The system may now be in any state.
    Outvoted,
    /// No output is going to win.
    Hopeless(Rivals),
}

/// The tree of answers. Until the first conflict one sighting settles an answer; from then on it
/// takes a lead over any other output, which grows with the share of answers that conflict.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    pub(super) tree: Tree,
    standings: Vec<Standing>,
    /// The votes for the outputs that do not lead.
    dissent: FxHashMap<Node, Vec<(Symbol, u32)>>,
    /// How many answers have conflicted with the one that led.
    pub(super) conflicts: u64,
    /// How many answers have agreed with an earlier one.
    repeats: u64,
    lead: u32,
    /// Whether something that a learner was told is no longer to be trusted.
    pub(super) revised: bool,
}

impl Memory {
    pub(super) fn new(inputs: usize) -> Self {
        Self {
            tree: Tree::new(inputs),
            standings: vec![Standing::default()],
            dissent: FxHashMap::default(),
            conflicts: 0,
            repeats: 0,
            lead: 1,
            revised: false,
        }
    }

    /// Counts `output` as the answer to `step`, an input at a node, or with `None` to a reset.
    #[inline]
    pub(super) fn observe(
        &mut self,
        step: Option<(Node, Symbol)>,
        output: Symbol,
    ) -> (Node, Verdict) {
        let node = step.map_or(Node::ROOT, |(parent, input)| {
            self.tree.child(parent, input).unwrap_or_else(|| {
                self.standings.push(Standing::default());
                self.tree.add(parent, input, output)
            })
        });
        let votes = &mut self.standings[node.index()].votes;
        if *votes == 0 {
            self.tree.overwrite(node, output);
        } else if self.tree.output(node) != output {
            return (node, self.dispute(node, output));
        }
        self.repeats += u64::from(*votes > 0);
        *votes = votes.saturating_add(1);
        (node, Verdict::Agreed)
    }

    #[cold]
    fn dispute(&mut self, node: Node, output: Symbol) -> Verdict {
        // Whatever was told on a single sighting is now suspect.
        self.revised |= self.conflicts == 0;
        self.conflicts += 1;
        let share = self.conflicts as f64 / (self.conflicts + self.repeats + 1) as f64;
        self.lead = (RISK.log(share).ceil() as u32).clamp(2, 8);
        let (standing, losers) =
            (&mut self.standings[node.index()], self.dissent.entry(node).or_default());
        let place = losers.iter().position(|loser| loser.0 == output).unwrap_or_else(|| {
            losers.push((output, 0));
            losers.len() - 1
        });
        losers[place].1 += 1;
        let overtaken = losers[place].1 > standing.votes;
        if overtaken {
            let former = (self.tree.output(node), standing.votes);
            self.revised |= standing.told;
            *standing =
                Standing { votes: std::mem::replace(&mut losers[place], former).1, told: false };
            self.tree.overwrite(node, output);
        }
        losers.sort_by_key(|loser| Reverse(loser.1));
        let lost: u32 = losers.iter().map(|loser| loser.1).sum();
        match (lost >= HOPELESS && 2 * lost > standing.votes, overtaken) {
            (true, _) => Verdict::Hopeless([(self.tree.output(node), standing.votes), losers[0]]),
            (_, true) => Verdict::Agreed,
            (_, false) => Verdict::Outvoted,
        }
    }

    /// The rivals at a node, if it has been disputed.
    pub(super) fn rivals(&self, node: Node) -> Option<Rivals> {
        let leader = (self.tree.output(node), self.standings[node.index()].votes);
        self.dissent.get(&node).map(|losers| [leader, losers[0]])
    }

    #[inline]
    pub(super) fn is_settled(&self, node: Node) -> bool {
        let votes = self.standings[node.index()].votes;
        if self.conflicts == 0 {
            return votes > 0;
        }
        votes >= self.dissent.get(&node).map_or(0, |losers| losers[0].1) + self.lead
    }

    /// A settled node's output, on which a learner may now rely.
    #[inline]
    pub(super) fn tell(&mut self, node: Node) -> Symbol {
        self.standings[node.index()].told = true;
        self.tree.output(node)
    }

    /// Forgets all answers, but not whether there were conflicts.
    pub(super) fn clear(&mut self, inputs: usize) {
        let Self { tree, standings, dissent, .. } = Self::new(inputs);
        *self = Self { tree, standings, dissent, ..*self };
    }
}
