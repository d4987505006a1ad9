//! Arithmetic on the weights of words.

use super::{Automaton, Edge, Error, Representation, Shape};
use crate::automata::Symbol;
use crate::field::{Field, Vectorized};

impl Automaton {
    /// Gives the weight 1 to every word that the shape allows.
    pub fn ones(field: Vectorized, inputs: usize, shape: Shape) -> Result<Self, Error> {
        let mut ones = Self::zeros(field, inputs, shape, |_| 1)?;
        ones.set_initial(0, 1);
        ones.set_final(0, 1);
        for (layer, symbol) in itertools::iproduct!(0..ones.transitions.len(), Symbol::all(inputs))
        {
            ones.set_edge(layer, Edge { from: 0, symbol, to: 0, weight: 1 });
        }
        Ok(ones)
    }

    /// The Hadamard product (Lemma 1), which multiplies each word's two weights. A state is a pair
    /// of states, so each vector and each symbol's matrix is a Kronecker product.
    pub fn hadamard(&self, other: &Self) -> Result<Self, Error> {
        let mut product = self.combined(other, |a, b| a * b)?;
        let (field, inputs) = (self.field(), self.inputs());
        let [first, last] = [0, self.shape().last()].map(|layer| other.states_in(layer));
        field.kronecker(self.initial(), other.initial(), first, &mut product.initial);
        field.kronecker(self.finals(), other.finals(), last, &mut product.finals);
        for (layer, matrix) in product.transitions.iter_mut().enumerate() {
            for symbol in Symbol::all(inputs) {
                let (a, b) = (self.transition(layer, symbol), other.transition(layer, symbol));
                let pairs = a.iter().flat_map(|x| b.iter().map(move |y| (x, y)));
                for (state, (x, y)) in pairs.enumerate() {
                    field.kronecker(
                        x,
                        y,
                        b.columns(),
                        matrix.row_mut(state * inputs + symbol.index()),
                    );
                }
            }
        }
        Ok(product)
    }

    /// Subtracts from each word's weight the one that `other` gives it.
    pub fn minus(&self, other: &Self) -> Result<Self, Error> {
        let (mut both, field, shape) =
            (self.combined(other, |a, b| a + b)?, self.field(), self.shape());
        for (part, is_other) in [(self, false), (other, true)] {
            let first = |layer| if is_other { self.states_in(layer) } else { 0 };
            for (state, weight) in field.support(part.initial()) {
                both.set_initial(
                    first(0) + state,
                    if is_other { field.neg(weight) } else { weight },
                );
            }
            for (state, weight) in field.support(part.finals()) {
                both.set_final(first(shape.last()) + state, weight);
            }
            for (layer, next) in (0..shape.layers()).filter_map(|l| Some((l, shape.next(l)?))) {
                for edge in part.edges(layer) {
                    let (from, to) = (first(layer) + edge.from, first(next) + edge.to);
                    both.set_edge(layer, Edge { from, to, ..edge });
                }
            }
        }
        Ok(both)
    }

    /// One minus each word's weight: for weights of 0 and 1, the complement within the shape.
    pub fn complement(&self) -> Result<Self, Error> {
        Self::ones(self.field(), self.inputs(), self.shape())?.minus(self)
    }

    /// Each weight to the power of p − 1, which by Fermat's little theorem is 1 unless it is 0.
    /// This is the construction of Theorem 1 as printed: the dimension n becomes n^(p − 1).
    pub fn fermat_power(&self) -> Result<Self, Error> {
        self.power(self.field().prime().get() - 1, Ok)
    }

    /// The weights of [`fermat_power`](Self::fermat_power) in the least dimension. It minimises
    /// after each product, so it reaches much further.
    pub fn indicator(&self) -> Result<Self, Error> {
        self.minimized()?.power(self.field().prime().get() - 1, |product| product.minimized())
    }

    fn power(&self, exponent: u32, tidy: fn(Self) -> Result<Self, Error>) -> Result<Self, Error> {
        (0..exponent.ilog2()).rev().try_fold(self.clone(), |power, bit| {
            let square = tidy(power.hadamard(&power)?)?;
            if exponent >> bit & 1 == 1 { tidy(square.hadamard(self)?) } else { Ok(square) }
        })
    }

    /// Zeros, in layers whose sizes follow from those of two automata.
    fn combined(&self, other: &Self, size: fn(usize, usize) -> usize) -> Result<Self, Error> {
        check_alike(self, other)?;
        if self.shape() != other.shape() {
            return Err(Error::Mismatch("shape"));
        }
        let states_in = |layer| size(self.states_in(layer), other.states_in(layer));
        Self::zeros(self.field(), self.inputs(), self.shape(), states_in)
    }
}

/// Checks that two automata have the same field and alphabet.
pub(super) fn check_alike(a: &impl Representation, b: &impl Representation) -> Result<(), Error> {
    if a.field().prime() != b.field().prime() {
        return Err(Error::Mismatch("prime"));
    }
    if a.inputs() == b.inputs() { Ok(()) } else { Err(Error::Mismatch("number of inputs")) }
}
