//! The space that an automaton's state vectors span, which decides equivalence and minimises.

use indexmap::IndexSet;
use learnlet_core::bits;
use rustc_hash::FxBuildHasher;

use super::{Automaton, Error, MAX_WIDTH, MAX_WORDS, Representation, Shape};
use crate::automata::{Symbol, Word};
use crate::field::{self, Echelon, Field, Matrix, Vectorized};

/// An automaton as linear maps on state vectors, however it computes them.
pub(super) trait Linear {
    /// The field, the number of inputs and the shape.
    fn signature(&self) -> (Vectorized, usize, Shape);
    /// The length of a layer's state vectors, in words.
    fn words_in(&self, layer: usize) -> usize;
    fn start(&self) -> Vec<u32>;
    /// Overwrites `next`, which has the length of the next layer's vectors.
    fn step(&self, layer: usize, state: &[u32], symbol: Symbol, next: &mut [u32]);
    /// The weight of a state vector of the last layer.
    fn finish(&self, state: &[u32]) -> u32;
}

/// The maps of an automaton that has matrices.
pub(super) struct Dense<'a, A>(pub &'a A);

impl<A: Representation> Linear for Dense<'_, A> {
    fn signature(&self) -> (Vectorized, usize, Shape) {
        (Vectorized(self.0.field().prime()), self.0.inputs(), self.0.shape())
    }

    fn words_in(&self, layer: usize) -> usize {
        self.0.field().words(self.0.states_in(layer))
    }

    fn start(&self) -> Vec<u32> {
        self.0.initial().to_vec()
    }

    fn step(&self, layer: usize, state: &[u32], symbol: Symbol, next: &mut [u32]) {
        self.0.field().transform(state, self.0.transition(layer, symbol), next);
    }

    fn finish(&self, state: &[u32]) -> u32 {
        self.0.field().dot(state, self.0.finals())
    }
}

/// A breadth-first search that follows only the vectors that are independent of those before.
///
/// It follows the basis vectors instead of the words' own. They differ by a factor and by vectors
/// of earlier words, whose successors are in the span by then, so the same words are chosen.
struct Search<'a, L> {
    automaton: &'a L,
    bases: Vec<Echelon>,
    /// For each layer's basis vectors, the vector and the symbol that led to it.
    origins: Vec<Vec<Option<(usize, Symbol)>>>,
    /// The layer, the basis vector and the symbol to follow next; `None` before the start.
    cursor: Option<(usize, usize, usize)>,
    vector: Vec<u32>,
    /// Those of the last vector, in its layer's basis.
    coordinates: Vec<u32>,
    words: usize,
}

impl<'a, L: Linear> Search<'a, L> {
    fn new(automaton: &'a L) -> Self {
        let (field, _, shape) = automaton.signature();
        let per_word = if field.is_binary() { bits::WORD_BITS } else { 1 };
        let length = |layer| automaton.words_in(layer) * per_word;
        let basis = |layer| Echelon::new(field, length(layer), <_>::default(), <_>::default());
        Self {
            automaton,
            bases: (0..shape.layers()).map(basis).collect(),
            origins: vec![Vec::new(); shape.layers()],
            cursor: None,
            vector: automaton.start(),
            coordinates: Vec::new(),
            words: 0,
        }
    }

    /// Inserts the next vector. Returns its layer and whether it was new, or `None` at the end.
    fn advance(&mut self) -> Result<Option<(usize, bool)>, Error> {
        let (field, inputs, shape) = self.automaton.signature();
        let (layer, origin) = loop {
            let Some((layer, row, symbol)) = &mut self.cursor else {
                self.cursor = Some((0, 0, 0));
                break (0, None);
            };
            let Some(next) = shape.next(*layer) else { return Ok(None) };
            if *row == self.bases[*layer].rank() {
                if next == *layer {
                    return Ok(None);
                }
                (*layer, *row) = (next, 0);
            } else if *symbol == inputs {
                (*row, *symbol) = (*row + 1, 0);
            } else {
                let (state, input) = (self.bases[*layer].basis().row(*row), Symbol(*symbol as u16));
                self.vector.resize(self.automaton.words_in(next), 0);
                self.automaton.step(*layer, state, input, &mut self.vector);
                *symbol += 1;
                break (next, Some((*row, input)));
            }
        };
        let basis = &mut self.bases[layer];
        self.coordinates.resize(field.words(basis.rank() + 1), 0);
        let is_new = basis.insert(&mut self.vector, &mut self.coordinates)?;
        if is_new {
            self.origins[layer].push(origin);
            self.words += self.vector.len();
        }
        if self.words > MAX_WORDS { Err(Error::TooLarge) } else { Ok(Some((layer, is_new))) }
    }

    /// The word that led to the newest basis vector of a layer.
    fn word(&self, mut layer: usize) -> Word {
        let (shape, mut word) = (self.automaton.signature().2, Word::new());
        let mut row = self.origins[layer].len() - 1;
        while let Some((parent, symbol)) = self.origins[layer][row] {
            word.push(symbol);
            (layer, row) = (shape.previous(layer).unwrap_or_default(), parent);
        }
        word.reverse();
        word
    }
}

/// The first of the shortest words whose weight is not zero.
pub(super) fn first_accepted(automaton: &impl Linear) -> Result<Option<Word>, Error> {
    let (last, mut search) = (automaton.signature().2.last(), Search::new(automaton));
    while let Some((layer, is_new)) = search.advance()? {
        if is_new && layer == last && automaton.finish(&search.vector) != 0 {
            return Ok(Some(search.word(layer)));
        }
    }
    Ok(None)
}

/// Whether some coordinates of the first few state vectors already have a rank past [`MAX_WIDTH`].
/// For long vectors over an odd prime, that is far quicker than a search up to the limit.
fn is_plainly_too_wide(automaton: &impl Linear) -> bool {
    const SIDE: usize = MAX_WIDTH + MAX_WIDTH / 8;
    let ((field, inputs, shape), length) = (automaton.signature(), automaton.words_in(0));
    if field.is_binary()
        || shape != Shape::AnyLength
        || !(SIDE..=MAX_WORDS / SIDE).contains(&length)
    {
        return false;
    }
    let mut vectors = IndexSet::<_, FxBuildHasher>::from_iter([automaton.start()]);
    for (parent, symbol) in itertools::iproduct!(0..SIDE, Symbol::all(inputs)) {
        let Some(vector) = vectors.get_index(parent) else { return false };
        let mut next = vec![0; length];
        automaton.step(0, vector, symbol, &mut next);
        vectors.insert(next);
        if vectors.len() == SIDE {
            let entry = |row: usize, column: usize| vectors[row][column * length / SIDE];
            let minor = Matrix::from_fn(field, <_>::default(), SIDE, SIDE, entry);
            return minor.is_ok_and(|minor| field::rank(&minor) > MAX_WIDTH);
        }
    }
    false
}

/// The automaton cut down to the space that it can reach.
pub(super) fn reachable(automaton: &impl Linear) -> Result<Automaton, Error> {
    if is_plainly_too_wide(automaton) {
        return Err(Error::TooWide);
    }
    let ((field, inputs, shape), mut search) = (automaton.signature(), Search::new(automaton));
    let (mut rows, mut words) = (Vec::new(), 0);
    while let Some((layer, _)) = search.advance()? {
        words += search.coordinates.len();
        if search.bases[layer].rank() > MAX_WIDTH {
            return Err(Error::TooWide);
        } else if words > MAX_WORDS {
            return Err(Error::TooLarge);
        }
        rows.push(search.coordinates.clone());
    }
    let mut reduced = Automaton::zeros(field, inputs, shape, |layer| search.bases[layer].rank())?;
    // The search meets the initial vector first, and then the matrices' rows in their order.
    let mut rows = rows.into_iter();
    let mut fill = |row: &mut [u32]| bits::copy(row, &rows.next().unwrap_or_default());
    fill(&mut reduced.initial);
    for matrix in &mut reduced.transitions {
        (0..matrix.rows()).for_each(|row| fill(matrix.row_mut(row)));
    }
    for (state, vector) in search.bases[shape.last()].basis().iter().enumerate() {
        reduced.set_final(state, automaton.finish(vector));
    }
    Ok(reduced)
}
