//! Finding the basis state that a frontier node is, or that it is none of them.

use std::collections::VecDeque;

use itertools::Itertools;

use super::ads::{self, Suspect};
use super::trunk::Fingerprint;
use super::{LSharp, Outcome};
use crate::automata::system::Session;
use crate::automata::system::tree::Node;
use crate::automata::transducer::Transition;
use crate::automata::{StateId, Symbol, Word};

/// What one similar transition adds to a suspect's weight of 1.
const LIKENESS: f32 = 4.0;
/// With more candidates than this, a query of one of them settles too little.
const FEW: usize = 6;

/// An input of a basis state. Edges are numbered by state, then by input.
#[derive(Clone, Debug, Default)]
pub(super) struct Edge {
    /// Whether its node is a basis state itself.
    pub(super) in_basis: bool,
    /// What it was last identified as.
    pub(super) guess: Option<Transition>,
    /// Those of the first `compared` basis states that it was not apart from at the moment `since`.
    candidates: Vec<StateId>,
    compared: usize,
    since: Node,
    fingerprint: Fingerprint,
}

impl LSharp {
    /// Applies the rules of extension, separation and promotion to one edge.
    pub(super) fn identify(
        &mut self,
        session: &mut Session,
        edge: usize,
        thorough: bool,
    ) -> Outcome {
        let Edge { in_basis, compared, fingerprint, .. } = self.edges[edge];
        if in_basis {
            return Ok(());
        }
        if !thorough && self.trunk.matches(compared..self.basis.len(), fingerprint).next().is_none()
        {
            self.edges[edge].compared = self.basis.len();
            return Ok(());
        }
        let node = self.extend(session, edge)?;
        self.update_candidates(edge, node);
        while let count @ 2.. = self.edges[edge].candidates.len() {
            for attempt in [Self::ask_candidates, Self::follow_ads, Self::follow_witness] {
                attempt(self, session, edge, node)?;
                self.update_candidates(edge, node);
                if self.edges[edge].candidates.len() < count {
                    break;
                }
            }
        }
        let next = match self.edges[edge].candidates.first() {
            Some(&state) => state,
            None => self.promote(node).inspect(|_| self.edges[edge].in_basis = true)?,
        };
        if self.edges[edge].guess.is_none() {
            let around = [1, 2, self.inputs, 2 * self.inputs].map(|back| edge.checked_sub(back));
            let mut guesses = around.into_iter().filter_map(|other| self.edges[other?].guess);
            let is_loop = next.index() == edge / self.inputs;
            self.trunk.note(is_loop || guesses.any(|guess| guess.next == next));
        }
        self.edges[edge].guess = Some(Transition { next, output: self.seen.tree.output(node) });
        Ok(())
    }

    /// The edge's node. If it is new, the session is left below it, so that the run can go on.
    fn extend(&mut self, session: &mut Session, edge: usize) -> Outcome<Node> {
        let (parent, input) = (self.basis[edge / self.inputs], Symbol((edge % self.inputs) as u16));
        if let Some(node) = self.seen.tree.child(parent, input) {
            return Ok(node);
        }
        if !self.trunk.pays(self.basis.len(), self.inputs) {
            return self.seen.ask(session, parent, &[input]);
        }
        self.trunk.cover(&mut self.seen, session, &self.basis)?;
        let node = self.seen.ask(session, parent, &[input])?;
        self.trunk.sift(&mut self.seen, session, node).map(|()| node)
    }

    fn update_candidates(&mut self, edge: usize, node: Node) {
        let Self { seen, basis, trunk, .. } = self;
        let Edge { candidates, compared, since, fingerprint, .. } = &mut self.edges[edge];
        candidates.retain(|state| !seen.apart_since(node, basis[state.index()], *since));
        if seen.has_grown(node, std::mem::replace(since, seen.now())) {
            *fingerprint = trunk.fingerprint(seen, node);
        }
        if *compared < basis.len() {
            let alike = trunk.matches(*compared..basis.len(), *fingerprint).filter(|&state| {
                seen.shown(node) == seen.shown(basis[state])
                    && !seen.apart_since(node, basis[state], Node::ROOT)
            });
            candidates.extend(alike.map(StateId::at));
            *compared = basis.len();
        }
        if candidates.len() <= 1 {
            candidates.shrink_to(4);
        }
    }

    /// Asks a candidate a word that the node has had already, where the guesses say that it will
    /// answer otherwise. That also rules it out for every other node that has had the word.
    fn ask_candidates(&mut self, session: &mut Session, edge: usize, node: Node) -> Outcome {
        let candidates = self.edges[edge].candidates.clone();
        if candidates.len() > FEW {
            return Ok(());
        }
        for &state in &candidates {
            let Some(word) = self.predicted_witness(node, state) else { continue };
            // It is asked once it has caused a whole query's worth of doubt.
            let doubt = &mut self.doubts[state.index()];
            *doubt += 1.0 / (candidates.len() - 1) as f32;
            if *doubt >= 1.0 {
                *doubt = 0.0;
                self.seen.ask(session, self.basis[state.index()], &word)?;
            }
        }
        Ok(())
    }

    /// A shortest word below `node` on which the guesses from `state` give another output.
    fn predicted_witness(&self, node: Node, state: StateId) -> Option<Word> {
        let tree = &self.seen.tree;
        let mut queue = VecDeque::from([(node, state)]);
        while let Some((above, state)) = queue.pop_front() {
            for (input, child) in tree.children(above) {
                let Some(guess) = self.edge(state, input).guess else { continue };
                if guess.output != tree.output(child) {
                    return Some(self.seen.word_between(node, child));
                }
                queue.push_back((child, guess.next));
            }
        }
        None
    }

    fn follow_ads(&mut self, session: &mut Session, edge: usize, mut node: Node) -> Outcome {
        let mut suspects = self.suspects(edge, node);
        self.seen.visit(session, node)?;
        while let Some(input) = ads::best_input(&self.seen.tree, self.inputs, &suspects) {
            node = self.seen.step(session, node, input)?;
            let tree = &self.seen.tree;
            suspects.retain_mut(|suspect| {
                let child = tree.child(suspect.node, input);
                let alike = child.filter(|&child| tree.output(child) == tree.output(node));
                alike.map(|child| suspect.node = child).is_some()
            });
        }
        Ok(())
    }

    /// The last resort, for a witness beyond the search's horizon. It always rules one out.
    fn follow_witness(&mut self, session: &mut Session, edge: usize, node: Node) -> Outcome {
        let [one, other] = [0, 1].map(|at| self.basis[self.edges[edge].candidates[at].index()]);
        let word = self.seen.witness(one, other).expect("basis states are apart");
        self.seen.ask(session, node, &word).map(drop)
    }

    /// The candidates, weighted by the transitions that give the same output and share this one's
    /// state or input: those tend to lead to the same state, or to be loops alike.
    fn suspects(&self, edge: usize, node: Node) -> Vec<Suspect> {
        let (source, input) = (edge / self.inputs, edge % self.inputs);
        let output = self.seen.tree.output(node);
        let target = |edge: &Edge| {
            edge.guess.filter(|guess| guess.output == output).map(|guess| guess.next.index())
        };
        let row = self.edges[source * self.inputs..][..self.inputs].iter().filter_map(target);
        let column = self.edges[input..].iter().step_by(self.inputs).enumerate();
        let column = column
            .filter_map(|(from, edge)| target(edge).map(|to| if to == from { source } else { to }));
        let mut weights = vec![1.0; self.basis.len()];
        if !self.trunk.is_irregular() {
            row.chain(column).chain([source]).for_each(|state| weights[state] += LIKENESS);
        }
        let suspect = |state: &StateId| Suspect {
            node: self.basis[state.index()],
            weight: weights[state.index()],
        };
        self.edges[edge].candidates.iter().map(suspect).collect_vec()
    }
}
