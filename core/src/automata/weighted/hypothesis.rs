//! The learner's table, read as an automaton.

use core::marker::PhantomData;

use super::{Layer, Representation, Shape};
use crate::field::{Field, MatrixView};
use crate::storage::Storage;

/// What a [`HankelLearner`](super::HankelLearner) believes. It runs in the learner's own table.
#[derive(Clone, Debug)]
pub struct Hypothesis<F, S, L> {
    pub(super) field: F,
    pub(super) inputs: usize,
    pub(super) shape: Shape,
    pub(super) layers: L,
    pub(super) storage: PhantomData<S>,
}

impl<F, S, L: AsRef<[Layer<F, S>]>> Hypothesis<F, S, L> {
    #[inline]
    pub(super) fn layer(&self, layer: usize) -> Option<&Layer<F, S>> {
        self.layers.as_ref().get(layer)
    }
}

impl<F: Field, S: Storage<u32>, L: AsRef<[Layer<F, S>]>> Representation for Hypothesis<F, S, L> {
    type Field = F;

    fn field(&self) -> F {
        self.field
    }

    fn inputs(&self) -> usize {
        self.inputs
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn states_in(&self, layer: usize) -> usize {
        self.layer(layer).map_or(0, Layer::states)
    }

    fn initial(&self) -> &[u32] {
        self.layer(0).map(Layer::initial).unwrap_or_default()
    }

    fn finals(&self) -> &[u32] {
        self.layer(self.shape.last()).map(Layer::finals).unwrap_or_default()
    }

    #[inline]
    fn transitions(&self, layer: usize) -> MatrixView<'_> {
        let next = self.shape.next(layer).and_then(|next| self.layer(next));
        next.map(Layer::incoming).unwrap_or_default()
    }
}
