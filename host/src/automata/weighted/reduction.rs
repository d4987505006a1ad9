//! Reductions that preserve membership queries (section 3).

use std::convert::Infallible;

use super::{Learned, Shape, learn_pac, learner};
use crate::OnProgress;
use crate::automata::{Cache, Counter, LearnerError, Symbol, Word};
use crate::bits::BitSet;
use crate::field::Vectorized;
use crate::oracle::{Accuracy, Oracle, Pac};

/// A way to write instances as words, and to read them back.
///
/// Examples go forward through [`image`](Self::image), and the learner's queries come back through
/// [`counterimage`](Self::counterimage). The paper wants every word to have a counterimage. Here a
/// word may have none, and is then outside the language without a query.
pub trait Reduction {
    /// What the concept is about.
    type Instance;

    /// The size of the alphabet.
    fn inputs(&self) -> usize;

    /// The lengths of the images.
    fn shape(&self) -> Shape;

    /// The map G. Instances with the same image must have the same label.
    fn image(&self, instance: &Self::Instance) -> Word;

    /// An instance whose image is `word`.
    fn counterimage(&self, word: &[Symbol]) -> Option<Self::Instance>;
}

/// Words over so many inputs, as themselves.
#[derive(Clone, Copy, Debug)]
pub struct Identity(pub usize);

impl Reduction for Identity {
    type Instance = Word;

    fn inputs(&self) -> usize {
        self.0
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn image(&self, word: &Word) -> Word {
        word.clone()
    }

    fn counterimage(&self, word: &[Symbol]) -> Option<Word> {
        Some(word.to_vec())
    }
}

/// Assignments of so many variables, as the words of their values 0 and 1, from the first variable.
#[derive(Clone, Copy, Debug)]
pub struct Assignments(pub usize);

impl Reduction for Assignments {
    type Instance = BitSet;

    fn inputs(&self) -> usize {
        2
    }

    fn shape(&self) -> Shape {
        Shape::FixedLength(self.0)
    }

    fn image(&self, assignment: &BitSet) -> Word {
        (0..self.0).map(|variable| Symbol(assignment.contains(variable).into())).collect()
    }

    fn counterimage(&self, word: &[Symbol]) -> Option<BitSet> {
        let mut assignment = BitSet::with_room(self.0);
        word.iter()
            .enumerate()
            .for_each(|(variable, value)| assignment.assign(variable, value.0 == 1));
        (word.len() == self.0 && word.iter().all(|value| value.0 < 2)).then_some(assignment)
    }
}

/// PAC-learns a concept through its image, with the promise of [`learn_pac`]. The result accepts
/// the images of the concept's instances. `is_member` is asked about no word twice.
pub fn learn_reduced<R: Reduction>(
    field: Vectorized,
    reduction: &R,
    mut is_member: impl FnMut(&R::Instance) -> bool,
    examples: impl Pac<Instance = R::Instance, Label = bool, Error = Infallible>,
    accuracy: Accuracy,
    progress: OnProgress,
) -> Result<Learned, LearnerError> {
    let system = |word: &[Symbol]| reduction.counterimage(word).is_some_and(|x| is_member(&x));
    let mut system = Cache::new(Counter::new(system), reduction.inputs());
    let learner = learner(field, reduction.inputs(), reduction.shape());
    learn_pac(learner, &mut system, Images(reduction, examples), accuracy, progress)
}

struct Images<'a, R, P>(&'a R, P);

impl<R, P> Oracle for Images<'_, R, P> {
    type Instance = Word;
}

impl<R: Reduction, P: Pac<Instance = R::Instance>> Pac for Images<'_, R, P> {
    type Label = P::Label;
    type Error = P::Error;

    fn example(&mut self) -> Result<(Word, P::Label), P::Error> {
        self.1.example().map(|(instance, label)| (self.0.image(&instance), label))
    }
}
