//! The three kinds of closure behind one type, with the hypothesis that they have made.

use learnlet_core::automata::table::{Capacity, Closure, Equality};
use learnlet_core::storage::Full;

use super::alternating::Alternating;
use super::primes::Primes;
use super::{Algorithm, Basis, Table};
use crate::automata::{
    Acceptor, Afa, Class, Dfa, Formula, Heap, LearnerError, NfaBuilder, StateId, Symbol,
};

#[derive(Debug)]
pub(super) enum Kind {
    Equality(Equality<Heap>),
    Primes(Primes),
    Alternating(Alternating),
}

#[derive(Debug)]
pub(super) struct Rule {
    pub kind: Kind,
    pub hypothesis: Acceptor,
    /// The upper row of each state of the hypothesis.
    pub basis: Vec<StateId>,
    /// Whether the hypothesis is more than the trivial one.
    pub concluded: bool,
}

impl Rule {
    /// Starts with an automaton that has as few states as its class allows.
    pub(super) fn new(
        algorithm: Algorithm,
        basis: Basis,
        capacity: Capacity,
    ) -> Result<Self, Full> {
        let inputs = capacity.inputs;
        let nothing = NfaBuilder::new(inputs).build();
        let (kind, hypothesis) = match algorithm.class() {
            Class::Dfa => {
                let equality = Equality::new(&mut Heap, capacity)?;
                let dfa = Dfa::from(equality.dfa());
                (Kind::Equality(equality), dfa.into())
            }
            Class::Nfa => (Kind::Primes(Primes::of_unions()), nothing.into()),
            Class::Ufa => (Kind::Primes(Primes::of_intersections()), nothing.complement().into()),
            Class::Afa => {
                let never =
                    Afa::from_fn(inputs, 0, Formula::any([]), |_| false, |_, _| Formula::any([]));
                (Kind::Alternating(Alternating::new(basis)), never.into())
            }
        };
        let basis = StateId::all(Acceptor::states(&hypothesis)).collect();
        Ok(Self { kind, hypothesis, basis, concluded: false })
    }

    /// Takes over the DFA that the core has made.
    pub(super) fn adopt_dfa(&mut self) {
        if let Kind::Equality(equality) = &self.kind {
            self.hypothesis = Dfa::from(equality.dfa()).into();
            self.basis = StateId::all(equality.dfa().states).collect();
        }
    }
}

impl Closure<Heap> for Rule {
    fn begin(&mut self, table: &Table) -> Result<(), Full> {
        match &mut self.kind {
            Kind::Equality(equality) => return equality.begin(table),
            Kind::Primes(primes) => primes.begin(table),
            Kind::Alternating(alternating) => alternating.begin(table),
        }
        Ok(())
    }

    fn open_row(&mut self, table: &Table) -> Result<Option<(StateId, Symbol)>, Full> {
        match &mut self.kind {
            Kind::Equality(equality) => equality.open_row(table),
            Kind::Primes(primes) => Ok(primes.open_row(table)),
            Kind::Alternating(alternating) => Ok(alternating.open_row(table)),
        }
    }

    fn conclude<E>(&mut self, table: &Table) -> Result<(), LearnerError<E>> {
        match &mut self.kind {
            Kind::Equality(equality) => {
                equality.conclude(table)?;
                self.adopt_dfa();
            }
            Kind::Primes(primes) => (self.hypothesis, self.basis) = primes.conclude(table),
            Kind::Alternating(alternating) => {
                (self.hypothesis, self.basis) = alternating.conclude(table)?;
            }
        }
        self.concluded = true;
        Ok(())
    }

    fn accepts(&self, word: &[Symbol]) -> bool {
        self.hypothesis.accepts(word)
    }
}
