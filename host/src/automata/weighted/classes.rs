//! One call for each class that the paper proves learnable.
//!
//! Each takes a membership function and labelled examples of any distribution, and needs to know
//! neither k nor the target's size: they only bound the work. With a probability of at least 1 − δ,
//! the result is wrong on less than ε of the examples. It is an automaton over GF(2), so every
//! weight is 0 or 1; [`learn_reduced`] takes any field.
//!
//! ```
//! use learnlet::automata::weighted::classes;
//! use learnlet::bits::BitSet;
//! use learnlet::oracle::{Accuracy, Teacher, Uniform};
//!
//! let tree = |x: &BitSet| if x.contains(7) { x.contains(30) } else { !x.contains(2) };
//! let examples = Teacher::new(tree, Uniform::new(40), learnlet::generator(0));
//! let learned = classes::decision_tree(40, tree, examples, Accuracy::new(0.01, 0.01)?)?;
//! assert!(learned.accepts(&BitSet::full(40)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::convert::Infallible;

use super::{Assignments, Identity, Learned, Reduction, learn_reduced};
use crate::automata::{LearnerError, Symbol, Word};
use crate::bits::BitSet;
use crate::field::Vectorized;
use crate::oracle::{Accuracy, Concept, Pac};

/// A source of instances `X`, each labelled as in the concept or not.
pub trait Examples<X>: Pac<Instance = X, Label = bool, Error = Infallible> {}

impl<X, P: Pac<Instance = X, Label = bool, Error = Infallible>> Examples<X> for P {}

/// A learned concept: an automaton, and the way in which it reads instances.
#[derive(Clone, Debug)]
pub struct Classifier<R> {
    /// The automaton, and what was asked to learn it.
    pub learned: Learned,
    /// How an instance becomes a word.
    pub reduction: R,
}

impl<R: Reduction> Classifier<R> {
    /// Whether the instance is in the concept.
    pub fn accepts(&self, instance: &R::Instance) -> bool {
        self.learned.automaton.accepts(&self.reduction.image(instance))
    }

    fn learn(
        reduction: R,
        is_member: impl FnMut(&R::Instance) -> bool,
        examples: impl Examples<R::Instance>,
        accuracy: Accuracy,
    ) -> Result<Self, LearnerError> {
        let field = Vectorized::BINARY;
        let learned = learn_reduced(field, &reduction, is_member, examples, accuracy, &|_| ())?;
        Ok(Self { learned, reduction })
    }
}

impl<X, R: Reduction<Instance = X>> Concept<X> for Classifier<R> {
    type Label = bool;

    fn label(&self, instance: &X) -> bool {
        self.accepts(instance)
    }
}

/// Theorem 1: the language of a k-ambiguous NFA. For n states, the dimension is below C(n + k, k).
pub fn k_ambiguous(
    inputs: usize,
    mut is_member: impl FnMut(&[Symbol]) -> bool,
    examples: impl Examples<Word>,
    accuracy: Accuracy,
) -> Result<Classifier<Identity>, LearnerError> {
    Classifier::learn(Identity(inputs), |word| is_member(word), examples, accuracy)
}

/// Theorem 3: the language of a two-way DFA with up to k reversals. Its crossing sequences form an
/// unambiguous NFA, so for n states the dimension is at most n^(k + 1).
pub fn two_way(
    inputs: usize,
    is_member: impl FnMut(&[Symbol]) -> bool,
    examples: impl Examples<Word>,
    accuracy: Accuracy,
) -> Result<Classifier<Identity>, LearnerError> {
    k_ambiguous(inputs, is_member, examples, accuracy)
}

/// Theorem 4: a DNF of which no assignment satisfies over k terms. For m terms, a layer has at most
/// C(m, 1) + … + C(m, k) states.
pub fn sat_k_dnf(
    variables: usize,
    is_member: impl FnMut(&BitSet) -> bool,
    examples: impl Examples<BitSet>,
    accuracy: Accuracy,
) -> Result<Classifier<Assignments>, LearnerError> {
    Classifier::learn(Assignments(variables), is_member, examples, accuracy)
}

/// Theorem 5: a decision tree. Its accepting paths are a Sat-1-DNF, so a layer has at most as many
/// states as the tree has accepting leaves.
pub fn decision_tree(
    variables: usize,
    is_member: impl FnMut(&BitSet) -> bool,
    examples: impl Examples<BitSet>,
    accuracy: Accuracy,
) -> Result<Classifier<Assignments>, LearnerError> {
    sat_k_dnf(variables, is_member, examples, accuracy)
}
