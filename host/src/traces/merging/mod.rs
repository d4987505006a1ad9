//! State merging: a small machine that agrees with every trace.
//!
//! The traces make a tree. Its root is the first *red* state, and the other nodes that red states
//! lead to are *blue*. A blue node becomes red if no red state agrees with it. Otherwise the blue
//! node and the red state that agree on the most evidence are merged (Lang, Pearlmutter and Price 1998).
//!
//! This is done twice, and the smaller machine is kept. Taking the blue nodes with the most evidence
//! first does best on sparse logs. Taking the one with the shortest way first is RPNI (Oncina and
//! García 1992), which finds the target from a characteristic sample. No machine that agrees with
//! such a sample is smaller than the target, and RPNI wins ties, so its guarantee holds.

mod fold;
mod tree;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::{Answers, Error, Log};
use crate::automata::{Alphabet, StateId, Symbol};
use crate::{OnProgress, Progress};
use fold::Folder;
use tree::{NodeId, Tree};

/// The blue nodes among which the best merge is sought. The time grows in proportion, and more gain little.
const WINDOW: usize = 8;
/// So many verdicts or outputs hardly agree by chance, so no better merge is sought.
const CERTAIN: u32 = 32;

/// A deterministic machine, which lacks the transitions that no good trace takes.
#[derive(Clone, Debug)]
pub(crate) struct Merged {
    pub inputs: Alphabet,
    /// Whether a good trace ends in each state.
    pub accepting: Vec<bool>,
    /// For each state and input, the next state and the output.
    table: Vec<Option<(StateId, Symbol)>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    MostEvidence,
    Shortest,
}

impl Merged {
    /// Learns from these `traces` of a log that has verdicts or outputs.
    pub(crate) fn learn(
        log: &Log,
        traces: &[usize],
        max_states: usize,
        progress: OnProgress,
    ) -> Result<Self, Error> {
        let (inputs, symbols) = log.sorted_events(traces);
        if inputs.is_empty() {
            return Err(Error::NoTraces);
        }
        let tree = Tree::new(log, traces, &symbols)?;
        let run = |tree, order, most| merge(Folder::new(tree, inputs.len()), order, most, progress);
        let first = run(tree.clone(), Order::MostEvidence, max_states);
        let second = run(tree, Order::Shortest, first.as_ref().map_or(max_states, Folder::states));
        let (accepting, table) =
            second.or(first).ok_or(Error::TooManyStates(max_states))?.machine();
        Ok(Self { inputs, accepting, table })
    }

    pub(crate) fn states(&self) -> usize {
        self.accepting.len()
    }

    /// The next state and the output, if the machine has that transition.
    pub(crate) fn step(&self, state: StateId, input: Symbol) -> Option<(StateId, Symbol)> {
        *self.table.get(state.index() * self.inputs.len() + input.index())?
    }

    /// On how many of these `traces` of the same log it gives the verdict, or all the outputs.
    pub(crate) fn agreeing(&self, log: &Log, traces: &[usize]) -> usize {
        let symbols: Vec<_> = log.events.names().map(|name| self.inputs.symbol(name)).collect();
        let agrees = |&&trace: &&usize| {
            let mut steps = log.trace(trace).iter().zip(log.span(trace));
            let end = steps.try_fold(StateId::START, |state, (input, at)| {
                let (next, output) = self.step(state, symbols[input.index()]?)?;
                let is_wrong =
                    matches!(&log.answers, Answers::Outputs(_, all) if all[at] != output);
                (!is_wrong).then_some(next)
            });
            match log.answers {
                Answers::Outputs(..) => end.is_some(),
                _ => end.is_some_and(|end| self.accepting[end.index()]) == log.is_good(trace),
            }
        };
        traces.iter().filter(agrees).count()
    }
}

/// Merges until no node is blue. Gives up once there are more than `most` red states.
fn merge(mut folder: Folder, order: Order, most: usize, progress: OnProgress) -> Option<Folder> {
    // A cell is listed again whenever its evidence grows, and its older entries are passed over.
    let mut queue = BinaryHeap::<(u32, Reverse<usize>)>::new();
    let mut window = Vec::new();
    let (width, by_evidence) = match order {
        Order::MostEvidence => (WINDOW, 1),
        Order::Shortest => (1, 0),
    };
    loop {
        let changed = folder.take_changed().into_iter();
        queue.extend(changed.map(|(cell, evidence)| (by_evidence * evidence, Reverse(cell))));
        queue.extend(window.drain(..).map(|(entry, _)| entry));
        while window.len() < width
            && let Some(entry @ (_, Reverse(cell))) = queue.pop()
        {
            let blue = folder.blue_at(cell).filter(|blue| window.iter().all(|(_, it)| it != blue));
            window.extend(blue.map(|blue| (entry, blue)));
        }
        if window.is_empty() {
            return Some(folder);
        }
        if let Some(blue) = merge_best(&mut folder, window.iter().map(|&(_, blue)| blue)) {
            if folder.states() >= most {
                return None;
            }
            folder.promote(blue);
            progress(Progress { unit: "states", done: folder.states() as u64, total: None });
        }
    }
}

/// Merges the pair with the highest score, or else gives the first blue node that no red state agrees with.
fn merge_best(folder: &mut Folder, blues: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    let mut best: Option<(u32, NodeId, usize)> = None;
    for blue in blues {
        let reds = 0..folder.states();
        let scores =
            reds.filter_map(|red| Some((folder.score(red, blue, CERTAIN)?, red))).collect_vec();
        // A full score takes as long as the merge, so it is only needed to choose among rivals.
        if let Ok(&(_, red)) = scores.iter().filter(|(score, _)| *score >= CERTAIN).exactly_one()
            && folder.merge(red, blue)
        {
            return None;
        }
        let in_full = |(score, red)| match score {
            CERTAIN.. => Some((folder.score(red, blue, u32::MAX)?, Reverse(red))),
            _ => Some((score, Reverse(red))),
        };
        let Some((score, Reverse(red))) = scores.into_iter().filter_map(in_full).max() else {
            return Some(blue);
        };
        if best.is_none_or(|(most, ..)| score > most) {
            best = Some((score, blue, red));
        }
        if score >= CERTAIN {
            break;
        }
    }
    let (_, blue, red) = best?;
    folder.merge(red, blue);
    None
}
