//! The body of a stored model.

use super::{Representation, Shape};
use crate::automata::Symbol;
use crate::field::{Field, MatrixView, Prime};
use crate::model::{Error, Kind, Model};

const ANY_LENGTH: u32 = u32::MAX;
const HEAD_WORDS: usize = 3;

/// An automaton that runs where it is stored.
///
/// | Words | Content |
/// |---|---|
/// | 3 | The prime; the number of inputs; the fixed length, or 2³² − 1 for any length |
/// | 2 a layer | Its number of states; the offset of its transitions among all the transitions |
/// | a vector | The initial weights |
/// | a vector | The final weights |
/// | any | Each layer's [`transitions`](Representation::transitions), row after row |
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a, F = Prime> {
    field: F,
    inputs: usize,
    shape: Shape,
    layers: &'a [[u32; 2]],
    initial: &'a [u32],
    finals: &'a [u32],
    weights: &'a [u32],
}

impl<'a> Stored<'a> {
    /// Validates a model over any prime.
    pub fn from_model(model: &Model<'a>) -> Result<Self, Error> {
        let modulus = model.body_of(Kind::Weighted)?.first().ok_or(Error::Malformed)?;
        Self::from_model_over(model, Prime::new(*modulus).map_err(|_| Error::Malformed)?)
    }
}

impl<'a, F: Field> Stored<'a, F> {
    /// Validates a model over a field that is known beforehand. One over another is malformed.
    pub fn from_model_over(model: &Model<'a>, field: F) -> Result<Self, Error> {
        let stored = Self::split(model.body_of(Kind::Weighted)?, field);
        stored.filter(|stored| stored.check().is_some()).ok_or(Error::Malformed)
    }

    fn split(body: &'a [u32], field: F) -> Option<Self> {
        let (&[modulus, inputs, length], rest) = body.split_first_chunk::<HEAD_WORDS>()?;
        let (inputs, fixed) = (inputs as usize, Shape::FixedLength(length as usize));
        let shape = if length == ANY_LENGTH { Shape::AnyLength } else { fixed };
        let (layers, rest) = rest.split_at_checked(shape.layers().checked_mul(2)?)?;
        let layers = layers.as_chunks().0;
        let words = |&[states, _]: &[u32; 2]| field.words(states as usize);
        let (initial, rest) = rest.split_at_checked(words(layers.first()?))?;
        let (finals, weights) = rest.split_at_checked(words(layers.last()?))?;
        // Between two empty layers, a layer could claim any number of states at no cost in words.
        let fits = inputs <= Symbol::MAX_COUNT && layers.iter().all(|l| words(l) <= body.len());
        let stored = Self { field, inputs, shape, layers, initial, finals, weights };
        (fits && modulus == field.prime().get()).then_some(stored)
    }

    /// Checks that the matrices follow each other to the end, and that all weights are scalars.
    fn check(&self) -> Option<()> {
        let mut end = 0_usize;
        for (layer, &[states, offset]) in (0..usize::MAX).zip(self.layers) {
            let next = self.shape.next(layer);
            let rows = (states as usize).checked_mul(next.map_or(0, |_| self.inputs))?;
            let columns = next.map_or(0, |next| self.states_in(next));
            let matrix = MatrixView::new(self.field, self.weights.get(end..)?, rows, columns)?;
            (offset as usize == end && matrix.is_reduced(self.field)).then_some(())?;
            end = end.wrapping_add(words_in(matrix));
        }
        for (vector, layer) in [(self.initial, 0), (self.finals, self.shape.last())] {
            let row = MatrixView::new(self.field, vector, 1, self.states_in(layer))?;
            row.is_reduced(self.field).then_some(())?;
        }
        (end == self.weights.len()).then_some(())
    }
}

impl<F: Field> Representation for Stored<'_, F> {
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
        self.layers.get(layer).map_or(0, |&[states, _]| states as usize)
    }

    fn initial(&self) -> &[u32] {
        self.initial
    }

    fn finals(&self) -> &[u32] {
        self.finals
    }

    #[inline]
    fn transitions(&self, layer: usize) -> MatrixView<'_> {
        let (Some(next), Some(&[states, offset])) =
            (self.shape.next(layer), self.layers.get(layer))
        else {
            return MatrixView::default();
        };
        let (words, rows) =
            (self.weights.get(offset as usize..), self.inputs.wrapping_mul(states as usize));
        MatrixView::known(self.field, words.unwrap_or_default(), rows, self.states_in(next))
    }
}

/// The matrix is in memory, so this cannot overflow.
fn words_in(matrix: MatrixView) -> usize {
    matrix.rows().wrapping_mul(matrix.width())
}

pub(super) fn body_words(automaton: &(impl Representation + ?Sized)) -> usize {
    let ends = automaton.initial().len().saturating_add(automaton.finals().len());
    (0..automaton.shape().layers()).fold(ends.saturating_add(HEAD_WORDS), |sum, layer| {
        sum.saturating_add(words_in(automaton.transitions(layer))).saturating_add(2)
    })
}

/// Writes the body to the start of `body`, unless it does not fit.
pub(super) fn write_body(
    automaton: &(impl Representation + ?Sized),
    mut body: &mut [u32],
) -> Option<()> {
    let mut put = |words: &[u32]| {
        body.split_off_mut(..words.len()).map(|slots| crate::bits::copy(slots, words))
    };
    let word = |number: usize| u32::try_from(number).ok();
    let (shape, mut offset) = (automaton.shape(), 0);
    let length = if shape == Shape::AnyLength { ANY_LENGTH } else { word(shape.last())? };
    put(&[automaton.field().prime().get(), word(automaton.inputs())?, length])?;
    for layer in 0..shape.layers() {
        put(&[word(automaton.states_in(layer))?, word(offset)?])?;
        offset = offset.saturating_add(words_in(automaton.transitions(layer)));
    }
    put(automaton.initial())?;
    put(automaton.finals())?;
    (0..shape.layers())
        .try_for_each(|layer| automaton.transitions(layer).iter().try_for_each(&mut put))
}
