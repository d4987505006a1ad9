//! A multiplicity automaton with dense matrices.

use learnlet_core::model::{self, Model};

use super::span::{self, Dense};
use super::{Edge, Error, MAX_WIDTH, MAX_WORDS, Representation, Shape};
use crate::automata::Symbol;
use crate::field::{Field, Matrix, MatrixView, Vectorized};

/// A multiplicity automaton that owns its weights. States are numbered within their layer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    field: Vectorized,
    inputs: usize,
    shape: Shape,
    sizes: Vec<usize>,
    pub(super) initial: Vec<u32>,
    pub(super) finals: Vec<u32>,
    /// One matrix for each layer that leads to another.
    pub(super) transitions: Vec<Matrix>,
}

impl Automaton {
    /// The automaton whose weights are all zero, with `states_in(layer)` states in each layer.
    pub fn zeros(
        field: Vectorized,
        inputs: usize,
        shape: Shape,
        states_in: impl Fn(usize) -> usize,
    ) -> Result<Self, Error> {
        let sizes: Vec<usize> = (0..shape.layers()).map(states_in).collect();
        if sizes.iter().any(|&states| states > MAX_WIDTH) {
            return Err(Error::TooWide);
        }
        let shapes = (0..sizes.len()).filter_map(|layer| {
            Some((sizes[layer].saturating_mul(inputs), sizes[shape.next(layer)?]))
        });
        // Padding is not counted, so that the reverse of an automaton has the same size.
        let weights = shapes.clone().map(|(rows, columns)| rows.saturating_mul(columns));
        let words = field.words(weights.fold(0, usize::saturating_add));
        if inputs > Symbol::MAX_COUNT || words > MAX_WORDS {
            return Err(Error::TooLarge);
        }
        let matrix = |(rows, columns)| Matrix::zeros(field, <_>::default(), rows, columns);
        let transitions = shapes.map(matrix).collect::<Result<_, _>>()?;
        let [initial, finals] = [0, shape.last()].map(|layer| vec![0; field.words(sizes[layer])]);
        Ok(Self { field, inputs, shape, sizes, initial, finals, transitions })
    }

    /// A copy of a stored automaton, or of a learner's hypothesis.
    pub fn copy_of(other: &impl Representation) -> Result<Self, Error> {
        let field = Vectorized(other.field().prime());
        let mut copy = Self::zeros(field, other.inputs(), other.shape(), |l| other.states_in(l))?;
        copy.initial.copy_from_slice(other.initial());
        copy.finals.copy_from_slice(other.finals());
        for (layer, matrix) in copy.transitions.iter_mut().enumerate() {
            for (index, row) in other.transitions(layer).iter().enumerate() {
                matrix.row_mut(index).copy_from_slice(row);
            }
        }
        Ok(copy)
    }

    /// Sets the initial weight of a state of the first layer. Panics if there is no such state.
    pub fn set_initial(&mut self, state: usize, weight: u32) {
        assert!(state < self.sizes[0], "there is no state {state}");
        self.field.set_entry(&mut self.initial, state, self.field.reduce(weight));
    }

    /// Sets the final weight of a state of the last layer. Panics if there is no such state.
    pub fn set_final(&mut self, state: usize, weight: u32) {
        assert!(state < self.sizes[self.shape.last()], "there is no state {state}");
        self.field.set_entry(&mut self.finals, state, self.field.reduce(weight));
    }

    /// Sets the weight of an edge that leaves `layer`. Panics if there is no place for it.
    pub fn set_edge(&mut self, layer: usize, Edge { from, symbol, to, weight }: Edge) {
        let (matrix, row) = (&mut self.transitions[layer], from * self.inputs + symbol.index());
        let fits = symbol.index() < self.inputs && row < matrix.rows() && to < matrix.columns();
        assert!(fits, "there is no edge from {from} to {to} on symbol {}", symbol.0);
        matrix.set(row, to, weight);
    }

    /// The edges that leave `layer` with a weight other than zero.
    pub fn edges(&self, layer: usize) -> impl Iterator<Item = Edge> {
        self.transitions(layer).iter().enumerate().flat_map(move |(index, row)| {
            let (from, symbol) = (index / self.inputs, Symbol((index % self.inputs) as u16));
            self.field.support(row).map(move |(to, weight)| Edge { from, symbol, to, weight })
        })
    }

    /// The weight of a word. For many words, a [`Runner`](super::Runner) spares the allocation.
    pub fn weight(&self, word: &[Symbol]) -> u32 {
        weight(self, word)
    }

    /// Whether the weight of a word is not zero.
    pub fn accepts(&self, word: &[Symbol]) -> bool {
        self.weight(word) != 0
    }

    /// The automaton that gives each word the weight of its mirror image.
    pub(crate) fn reversed(&self) -> Self {
        let last = self.shape.last();
        let reversed = Self::zeros(self.field, self.inputs, self.shape, |l| self.sizes[last - l]);
        let mut reversed = reversed.expect("the size is the same");
        (reversed.initial, reversed.finals) = (self.finals.clone(), self.initial.clone());
        for (layer, mirror) in (0..self.transitions.len()).rev().enumerate() {
            for edge in self.edges(layer) {
                reversed.set_edge(mirror, Edge { from: edge.to, to: edge.from, ..edge });
            }
        }
        reversed
    }

    /// An automaton of the least dimension with the same weights (Schützenberger's reduction).
    pub fn minimized(&self) -> Result<Self, Error> {
        span::reachable(&Dense(&span::reachable(&Dense(&self.reversed()))?.reversed()))
    }

    /// The body of the stored model.
    pub fn to_body(&self) -> Vec<u32> {
        let mut words = vec![0; model::size_in_words(self.body_words(), 0)];
        let saved = self.save(&mut words).and_then(Model::from_words);
        saved.expect("the buffer has the model's size").body.to_vec()
    }
}

impl Representation for Automaton {
    type Field = Vectorized;

    fn field(&self) -> Vectorized {
        self.field
    }

    fn inputs(&self) -> usize {
        self.inputs
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn states_in(&self, layer: usize) -> usize {
        self.sizes.get(layer).copied().unwrap_or(0)
    }

    fn initial(&self) -> &[u32] {
        &self.initial
    }

    fn finals(&self) -> &[u32] {
        &self.finals
    }

    #[inline]
    fn transitions(&self, layer: usize) -> MatrixView<'_> {
        self.transitions.get(layer).map(Matrix::view).unwrap_or_default()
    }
}

pub(super) fn weight(automaton: &impl Representation, word: &[Symbol]) -> u32 {
    let mut scratch = vec![0; automaton.scratch_words()];
    automaton.weight_in(word, &mut scratch).expect("the scratch has the size that is asked for")
}
