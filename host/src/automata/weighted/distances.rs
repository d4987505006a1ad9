//! How far the states of a graph are from acceptance.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::Edge;
use super::sparse::edges_of;
use crate::automata::{Nfa, StateId};

/// For each state, bounds on the lengths of the words that it accepts; empty if there are none.
pub(super) fn remaining_lengths(nfa: &Nfa) -> Vec<(usize, usize)> {
    let mut edges: Vec<Edge> = edges_of(nfa).collect();
    let is_accepting = |state| nfa.is_accepting(StateId::at(state));
    let shortest = shortest_distances(nfa.states(), &edges, is_accepting);
    edges.retain(|edge| shortest[edge.to].is_some());

    // A state is settled after all its successors, which never happens on the way to a cycle.
    let (mut waiting, mut longest) = (vec![0_usize; nfa.states()], vec![0; nfa.states()]);
    edges.iter().for_each(|edge| waiting[edge.from] += 1);
    let sources = sources(nfa.states(), &edges);
    let mut settled: Vec<usize> = (0..nfa.states()).filter(|&state| waiting[state] == 0).collect();
    while let Some(state) = settled.pop() {
        for &source in &sources[state] {
            longest[source] = longest[source].max(longest[state] + 1);
            waiting[source] -= 1;
            settled.extend((waiting[source] == 0).then_some(source));
        }
    }
    let longest = |state| if waiting[state] == 0 { longest[state] } else { usize::MAX };
    (0..nfa.states())
        .map(|state| shortest[state].map_or((1, 0), |low| (low, longest(state))))
        .collect()
}

/// For each state, the fewest edges that lead to a goal.
fn shortest_distances(
    states: usize,
    edges: &[Edge],
    is_goal: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let sources = sources(states, edges);
    let mut distances: Vec<_> = (0..states).map(|state| is_goal(state).then_some(0)).collect();
    let mut queue: VecDeque<_> = (0..states).filter(|&state| is_goal(state)).collect();
    while let Some(state) = queue.pop_front() {
        for &source in &sources[state] {
            if distances[source].is_none() {
                distances[source] = distances[state].map(|distance| distance + 1);
                queue.push_back(source);
            }
        }
    }
    distances
}

/// For each state, where its incoming edges come from.
fn sources(states: usize, edges: &[Edge]) -> Vec<SmallVec<[usize; 2]>> {
    let mut sources = vec![SmallVec::new(); states];
    edges.iter().for_each(|edge| sources[edge.to].push(edge.from));
    sources
}

/// The states that can reach a goal. The edges between them now name them by their places in that
/// list, and the other edges are dropped.
pub(super) fn trim(
    states: usize,
    edges: &mut Vec<Edge>,
    is_goal: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let distances = shortest_distances(states, edges, is_goal);
    let live: Vec<usize> = (0..states).filter(|&state| distances[state].is_some()).collect();
    edges.retain_mut(|edge| match (live.binary_search(&edge.from), live.binary_search(&edge.to)) {
        (Ok(from), Ok(to)) => {
            (edge.from, edge.to) = (from, to);
            true
        }
        _ => false,
    });
    live
}
