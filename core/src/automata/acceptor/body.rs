//! The stored form of an acceptor.
//!
//! A body is the [`Class`], the number of inputs and the number of states, and then the slices of
//! [`Dfa`], [`Nfa`] or [`Afa`] in the order of their fields. [`Lists`] have their count in front.

use super::{Acceptor, Afa, Dfa, Lists, Nfa};
use crate::automata::Symbol;
use crate::bits;
use crate::model::{Error, Kind, Model};

/// The classes of acceptor. The numbers are part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Class {
    /// Deterministic.
    Dfa = 0,
    /// Nondeterministic.
    Nfa = 1,
    /// Universal.
    Ufa = 2,
    /// Alternating.
    Afa = 3,
}

impl Class {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Dfa, Self::Nfa, Self::Ufa, Self::Afa];

    /// The abbreviation, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Dfa => "dfa",
            Self::Nfa => "nfa",
            Self::Ufa => "ufa",
            Self::Afa => "afa",
        }
    }
}

impl<'a> Acceptor<'a> {
    /// Validates a stored acceptor, which then runs in place.
    pub fn from_model(model: &Model<'a>) -> Result<Self, Error> {
        Self::from_body(model.body_of(Kind::Acceptor)?)
    }

    /// Validates the body of a stored acceptor.
    pub fn from_body(body: &'a [u32]) -> Result<Self, Error> {
        Self::parse(body).ok_or(Error::Malformed)
    }

    fn parse(mut body: &'a [u32]) -> Option<Self> {
        let &[class, inputs, states] = body.split_off(..3)? else { return None };
        let class = *Class::ALL.get(class as usize)?;
        let formulas = u64::from(inputs) * u64::from(states) + 1;
        let (inputs, states) = (inputs as usize, states as usize);
        if inputs > Symbol::MAX_COUNT {
            return None;
        }
        if class == Class::Dfa {
            return Some(Dfa { inputs, states, rows: body }).filter(Dfa::is_sound).map(Self::Dfa);
        }

        let accepting = body.split_off(..bits::words_for(states))?;
        let lists = Lists::take(&mut body)?;
        if lists.count() as u64 != formulas || bits::ones(accepting).any(|state| state >= states) {
            return None;
        }
        let nfa = Nfa { inputs, states, accepting, transitions: lists };
        let (acceptor, sound) = match class {
            Class::Afa => {
                let monomials = Lists::take(&mut body)?;
                let afa = Afa { inputs, states, accepting, formulas: lists, monomials };
                let sound = lists.are_sets_below(monomials.count());
                (Self::Afa(afa), sound && monomials.are_sets_below(states))
            }
            Class::Ufa => (Self::Ufa(nfa), lists.are_sets_below(states)),
            _ => (Self::Nfa(nfa), lists.are_sets_below(states)),
        };
        (sound && body.is_empty()).then_some(acceptor)
    }

    /// Passes the stored body to `write`, piece by piece.
    pub fn write_body(&self, mut write: impl FnMut(&[u32])) {
        write(&[self.class() as u32, self.inputs() as u32, self.states() as u32]);
        let (first, lists) = match self {
            Self::Dfa(dfa) => (dfa.rows, [None, None]),
            Self::Nfa(nfa) | Self::Ufa(nfa) => (nfa.accepting, [Some(nfa.transitions), None]),
            Self::Afa(afa) => (afa.accepting, [Some(afa.formulas), Some(afa.monomials)]),
        };
        write(first);
        for lists in lists.iter().flatten() {
            write(&[lists.count() as u32]);
            write(lists.offsets);
            write(lists.items);
        }
    }
}
