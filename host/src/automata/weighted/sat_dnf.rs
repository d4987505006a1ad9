//! Sat-k-DNF formulas (section 6): no assignment satisfies more than k terms.

use indexmap::IndexMap;
use itertools::iproduct;
use learnlet_core::boolean::Literal;
use rustc_hash::FxBuildHasher;

use super::{Automaton, Edge, Error, Shape, Sparse};
use crate::automata::{Limit, Nfa, NfaBuilder, StateId, Symbol};
use crate::bits::BitSet;
use crate::field::{Field, Vectorized};
use crate::oracle::Concept;

/// The most variables of a [`SatDnf`] or a [`Tree`](super::Tree).
pub const MAX_VARIABLES: usize = 1024;

/// The most conjunctions times variables that inclusion and exclusion may list.
const MAX_CHAIN_STATES: usize = 1 << 20;

/// The most conjunctions for each term that it may list.
const MAX_GROWTH: usize = 64;

/// How many conjunctions the search for k may try.
const MAX_STEPS: usize = 1 << 24;

/// A DNF. Every one is a Sat-k-DNF for some k, its [`overlap`](Self::overlap).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SatDnf {
    variables: usize,
    terms: Vec<Term>,
}

/// A conjunction, as the variables that must be 0 and those that must be 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Term([BitSet; 2]);

impl Term {
    fn and(&self, other: &Self) -> Option<Self> {
        let ([zeros, ones], [other_zeros, other_ones]) = (&self.0, &other.0);
        (!zeros.intersects(other_ones) && !ones.intersects(other_zeros)).then(|| {
            let mut both = self.clone();
            both.0[0] |= other_zeros;
            both.0[1] |= other_ones;
            both
        })
    }

    /// The values that a variable may have.
    fn values(&self, variable: usize) -> impl Iterator<Item = Symbol> {
        Symbol::all(2).filter(move |value| !self.0[1 - value.index()].contains(variable))
    }
}

impl SatDnf {
    /// The disjunction of `terms`. One that contradicts itself is dropped.
    pub fn new(
        variables: usize,
        terms: impl IntoIterator<Item = impl IntoIterator<Item = Literal>>,
    ) -> Result<Self, Error> {
        if variables > MAX_VARIABLES {
            return Err(Limit::fixed("variables", MAX_VARIABLES).into());
        }
        let mut formula = Self { variables, terms: Vec::new() };
        for literals in terms {
            let mut term = Term::default();
            for literal in literals {
                Error::unless_below("variable", literal.bit(), variables)?;
                term.0[usize::from(literal.value())].insert(literal.bit());
            }
            formula.terms.extend(term.and(&term));
        }
        Ok(formula)
    }

    /// The number of terms.
    pub fn terms(&self) -> usize {
        self.terms.len()
    }

    /// Whether some term is true of an assignment.
    pub fn holds(&self, assignment: &BitSet) -> bool {
        let holds = |Term([zeros, ones]): &Term| {
            ones.is_subset(assignment) && !zeros.intersects(assignment)
        };
        self.terms.iter().any(holds)
    }

    /// The least k for which this is a Sat-k-DNF: the most terms that one assignment satisfies.
    pub fn overlap(&self) -> Result<usize, Limit> {
        let (mut most, mut steps) = (0, 0);
        let mut open = vec![(Term::default(), 0, 0)];
        while let Some((common, count, next)) = open.pop() {
            most = most.max(count);
            // Only a conjunction that could beat the best so far is worth extending.
            if next == self.terms.len() || count + self.terms.len() - next <= most {
                continue;
            }
            steps += 1;
            if steps > MAX_STEPS {
                return Err(Limit::fixed("conjunctions of terms", MAX_STEPS));
            }
            let with_next = common.and(&self.terms[next]);
            open.push((common, count, next + 1));
            open.extend(with_next.map(|common| (common, count + 1, next + 1)));
        }
        Ok(most)
    }

    /// The NFA of Figure 1: a chain of states for each term. It is k-ambiguous.
    pub fn nfa(&self) -> Nfa {
        let mut nfa = NfaBuilder::new(2);
        for term in &self.terms {
            let mut from: StateId = nfa.add_state(self.variables == 0);
            nfa.add_initial(from);
            for variable in 0..self.variables {
                let to = nfa.add_state(variable + 1 == self.variables);
                term.values(variable).for_each(|value| nfa.add_transition(from, value, to));
                from = to;
            }
        }
        nfa.build()
    }

    /// The least automaton for the formula's 0/1 function on words of 0 and 1 (Theorem 4).
    pub fn automaton(&self, field: Vectorized) -> Result<Automaton, Error> {
        // f ∨ t = f + t − f t. The conjunctions that remain are those of up to k terms.
        let mut sum = IndexMap::<Term, u32, FxBuildHasher>::default();
        let mut rest = &self.terms[..];
        let room = MAX_CHAIN_STATES / (self.variables + 1);
        while let Some((term, after)) = rest.split_first() {
            let product =
                |(other, &weight): (&Term, _)| Some((term.and(other)?, field.neg(weight)));
            let products: Vec<_> = sum.iter().filter_map(product).collect();
            if sum.len() + products.len() >= room.min(MAX_GROWTH * self.terms.len()) {
                break;
            }
            for (conjunction, weight) in products.into_iter().chain([(term.clone(), 1)]) {
                let total = sum.entry(conjunction).or_default();
                *total = field.add(*total, weight);
            }
            rest = after;
        }
        let sum: Vec<_> = sum.into_iter().filter(|&(_, weight)| weight != 0).collect();
        let so_far = self.chains(&sum, field).minimized()?;

        // Where k is large, the automaton may still be small: take the other terms one by one.
        rest.iter().try_fold(so_far, |so_far, term| {
            let term = self.chains(&[(term.clone(), 1)], field).minimized()?;
            so_far.minus(&so_far.hadamard(&term)?.minus(&term)?.minimized()?)?.minimized()
        })
    }

    /// A chain of states for each weighted conjunction.
    fn chains(&self, sum: &[(Term, u32)], field: Vectorized) -> Sparse {
        let (count, last) = (sum.len(), self.variables);
        let ends = iproduct!(0..=last, sum).map(|(layer, &(_, weight))| {
            [if layer == 0 { weight } else { 0 }, (layer == last).into()]
        });
        let edges =
            iproduct!(0..last, sum).enumerate().flat_map(|(from, (variable, (term, _)))| {
                term.values(variable).map(move |symbol| Edge {
                    from,
                    symbol,
                    to: from + count,
                    weight: 1,
                })
            });
        let layers = (0..=last + 1).map(|layer| layer * count).collect();
        Sparse::layered(field, 2, Shape::FixedLength(last), layers, ends.collect(), edges.collect())
    }
}

impl Concept<BitSet> for SatDnf {
    type Label = bool;

    fn label(&self, assignment: &BitSet) -> bool {
        self.holds(assignment)
    }
}
