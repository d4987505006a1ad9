//! A multiplicity automaton as a list of edges: what the constructions make.

use super::span::{self, Dense, Linear};
use super::{Automaton, Error, Representation, Shape};
use crate::automata::{Nfa, StateId, Symbol};
use crate::field::{Field, Vectorized};

/// A transition with its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// The state that it leaves.
    pub from: usize,
    /// What it reads.
    pub symbol: Symbol,
    /// The state that it enters.
    pub to: usize,
    /// Its weight.
    pub weight: u32,
}

/// A multiplicity automaton with few edges, which may have far more states than an [`Automaton`].
/// The weights of parallel edges add up.
#[derive(Clone, Debug)]
pub struct Sparse {
    field: Vectorized,
    inputs: usize,
    shape: Shape,
    /// States are numbered through all layers. This has each layer's first, and then their number.
    layers: Vec<usize>,
    /// Each state's initial and final weight.
    ends: Vec<[u32; 2]>,
    /// Sorted.
    edges: Vec<Edge>,
    /// Each state's first edge, and then their number.
    first_edge: Vec<usize>,
}

impl Sparse {
    /// An automaton for words of any length. `ends` has each state's initial and final weight.
    pub(crate) fn new(
        field: Vectorized,
        inputs: usize,
        mut ends: Vec<[u32; 2]>,
        mut edges: Vec<Edge>,
    ) -> Result<Self, Error> {
        ends.as_flattened_mut().iter_mut().for_each(|weight| *weight = field.reduce(*weight));
        for edge in &mut edges {
            Error::unless_below("state", edge.from.max(edge.to), ends.len())?;
            Error::unless_below("symbol", edge.symbol.index(), inputs)?;
            edge.weight = field.reduce(edge.weight);
        }
        Ok(Self::layered(field, inputs, Shape::AnyLength, vec![0, ends.len()], ends, edges))
    }

    /// The behaviour of an NFA: each word's number of accepting paths, modulo the prime.
    pub fn paths_of(nfa: &Nfa, field: Vectorized) -> Self {
        let is_final = |state| nfa.is_accepting(state).into();
        let mut ends: Vec<_> = StateId::all(nfa.states()).map(|q| [0, is_final(q)]).collect();
        nfa.initial().iter().for_each(|state| ends[state.index()][0] = 1);
        let layers = vec![0, ends.len()];
        Self::layered(field, nfa.inputs(), Shape::AnyLength, layers, ends, edges_of(nfa).collect())
    }

    /// The same weights, with all the layers as one.
    pub fn flattening(automaton: &Automaton) -> Self {
        let (field, shape) = (automaton.field(), automaton.shape());
        let (mut ends, mut edges) = (Vec::new(), Vec::new());
        for layer in 0..shape.layers() {
            let first = ends.len();
            let initial = if layer == 0 { automaton.initial() } else { &[] };
            let finals = if layer == shape.last() { automaton.finals() } else { &[] };
            let weights = |state| [initial, finals].map(|vector| field.entry(vector, state));
            ends.extend((0..automaton.states_in(layer)).map(weights));
            let next = if shape == Shape::AnyLength { first } else { ends.len() };
            let renumber =
                |edge: Edge| Edge { from: first + edge.from, to: next + edge.to, ..edge };
            edges.extend(automaton.edges(layer).map(renumber));
        }
        Self::layered(field, automaton.inputs(), Shape::AnyLength, vec![0, ends.len()], ends, edges)
    }

    /// Takes weights that are reduced, and edges that lead from a layer to the next.
    pub(super) fn layered(
        field: Vectorized,
        inputs: usize,
        shape: Shape,
        layers: Vec<usize>,
        ends: Vec<[u32; 2]>,
        mut edges: Vec<Edge>,
    ) -> Self {
        edges.sort_unstable();
        let first = |state| edges.partition_point(|edge| edge.from < state);
        let first_edge = (0..=ends.len()).map(first).collect();
        Self { field, inputs, shape, layers, ends, edges, first_edge }
    }

    /// The number of states.
    pub fn dimension(&self) -> usize {
        self.ends.len()
    }

    /// Each state's initial and final weight.
    pub(crate) fn ends(&self) -> &[[u32; 2]] {
        &self.ends
    }

    /// The edges, in order.
    pub(crate) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// An automaton of the least dimension with the same weights.
    pub fn minimized(&self) -> Result<Automaton, Error> {
        // Read backwards, a deterministic automaton spans no more than its least dimension. Another
        // may be within the limits in only one direction.
        match span::reachable(&self.reversed()) {
            Err(_) if !self.is_deterministic() => span::reachable(self)?.minimized(),
            backwards => span::reachable(&Dense(&backwards?.reversed())),
        }
    }

    fn is_deterministic(&self) -> bool {
        let branches = |[a, b]: &[Edge; 2]| (a.from, a.symbol) == (b.from, b.symbol);
        self.ends.iter().filter(|ends| ends[0] != 0).count() <= 1
            && !self.edges.array_windows().any(branches)
    }

    /// The automaton that gives each word the weight of its mirror image.
    pub(crate) fn reversed(&self) -> Self {
        let states = self.dimension();
        let turn = |e: &Edge| Edge { from: states - 1 - e.to, to: states - 1 - e.from, ..*e };
        Self::layered(
            self.field,
            self.inputs,
            self.shape,
            self.layers.iter().rev().map(|first| states - first).collect(),
            self.ends.iter().rev().map(|&[initial, last]| [last, initial]).collect(),
            self.edges.iter().map(turn).collect(),
        )
    }

    fn ends_in(&self, layer: usize) -> &[[u32; 2]] {
        &self.ends[self.layers[layer]..self.layers[layer + 1]]
    }
}

impl Linear for Sparse {
    fn signature(&self) -> (Vectorized, usize, Shape) {
        (self.field, self.inputs, self.shape)
    }

    fn words_in(&self, layer: usize) -> usize {
        self.field.words(self.ends_in(layer).len())
    }

    fn start(&self) -> Vec<u32> {
        let mut vector = vec![0; self.words_in(0)];
        for (state, &[weight, _]) in self.ends_in(0).iter().enumerate() {
            self.field.set_entry(&mut vector, state, weight);
        }
        vector
    }

    fn step(&self, layer: usize, state: &[u32], symbol: Symbol, next: &mut [u32]) {
        let field = self.field;
        let first_next = self.layers[self.shape.next(layer).unwrap_or(layer)];
        next.fill(0);
        for (from, value) in field.support(state) {
            let from = self.layers[layer] + from;
            let edges = &self.edges[self.first_edge[from]..self.first_edge[from + 1]];
            let edges = &edges[edges.partition_point(|edge| edge.symbol < symbol)..];
            for edge in edges.iter().take_while(|edge| edge.symbol == symbol) {
                let to = edge.to - first_next;
                let sum = field.add(field.entry(next, to), field.mul(value, edge.weight));
                field.set_entry(next, to, sum);
            }
        }
    }

    fn finish(&self, state: &[u32]) -> u32 {
        let (field, ends) = (self.field, self.ends_in(self.shape.last()));
        field
            .support(state)
            .fold(0, |sum, (at, value)| field.add(sum, field.mul(value, ends[at][1])))
    }
}

/// The transitions of an NFA, with the weight 1.
pub(super) fn edges_of(nfa: &Nfa) -> impl Iterator<Item = Edge> {
    nfa.transitions().map(|(from, symbol, to)| Edge {
        from: from.index(),
        symbol,
        to: to.index(),
        weight: 1,
    })
}
