//! What every multiplicity automaton offers, however it is stored.

use super::{Runner, Shape, stored};
use crate::automata::Symbol;
use crate::field::{Field, MatrixView};
use crate::model;
use crate::storage::Full;

/// A linear representation (λ, μ, γ), with its states in the layers of a [`Shape`].
pub trait Representation {
    /// Where the weights come from.
    type Field: Field;

    /// The field of the weights.
    fn field(&self) -> Self::Field;

    /// The size of the alphabet.
    fn inputs(&self) -> usize;

    /// How the states fall into layers.
    fn shape(&self) -> Shape;

    /// The number of states in a layer.
    fn states_in(&self, layer: usize) -> usize;

    /// The initial weights λ, of the first layer's states.
    fn initial(&self) -> &[u32];

    /// The final weights γ, of the last layer's states.
    fn finals(&self) -> &[u32];

    /// The weights from a layer to the next, with a row for each state and symbol: number
    /// `state × inputs + symbol`. Empty if no layer follows.
    fn transitions(&self, layer: usize) -> MatrixView<'_>;

    /// The matrix μ(`symbol`) from a layer to the next.
    #[inline]
    fn transition(&self, layer: usize, symbol: Symbol) -> MatrixView<'_> {
        let states = if symbol.index() < self.inputs() { self.states_in(layer) } else { 0 };
        self.transitions(layer).select(symbol.index(), self.inputs(), states)
    }

    /// The number of states.
    fn dimension(&self) -> usize {
        (0..self.shape().layers()).fold(0, |sum, layer| sum.saturating_add(self.states_in(layer)))
    }

    /// The number of states in the widest layer.
    fn width(&self) -> usize {
        (0..self.shape().layers()).fold(0, |widest, layer| widest.max(self.states_in(layer)))
    }

    /// The number of words that a [`Runner`] needs: two vectors of the widest layer.
    fn scratch_words(&self) -> usize {
        self.field().words(self.width()).saturating_mul(2)
    }

    /// The weight of a word, computed in `scratch`.
    fn weight_in(&self, word: &[Symbol], scratch: &mut [u32]) -> Result<u32, Full> {
        let mut runner = Runner::new(self, scratch)?;
        runner.read(word);
        Ok(runner.weight())
    }

    /// The length of the stored body, in words.
    fn body_words(&self) -> usize {
        stored::body_words(self)
    }

    /// Writes the automaton as a model without labels, and returns the part of `buffer` it fills.
    fn save<'b>(&self, buffer: &'b mut [u32]) -> Result<&'b [u32], model::Error> {
        let body = buffer.get_mut(model::HEADER_WORDS..).unwrap_or_default();
        stored::write_body(self, body).ok_or(model::Error::NoRoom)?;
        model::seal(buffer, model::Kind::Weighted, self.body_words(), 0)
    }
}
