//! From each class of automaton to each other.

use super::subsets::{Direction, Subsets};
use super::{Acceptor, Afa, Dfa, Formula, Nfa, Ufa};
use crate::automata::{Limit, StateId};

/// Each conversion builds at most `limit` states on its way; [`MAX_STATES`](super::MAX_STATES) is
/// the usual one.
impl Acceptor {
    /// The minimal DFA for the language.
    pub fn to_dfa(&self, limit: usize) -> Result<Dfa, Limit> {
        let dfa = match self {
            Self::Dfa(dfa) => return Ok(dfa.minimized()),
            // Reversing a DFA whose states are all reachable gives a minimal one (Brzozowski).
            Self::Afa(_) => return Self::Dfa(self.reverse_dfa(limit)?).explore_backwards(limit),
            _ => Subsets::new(self.view(), Direction::Forwards).explore(limit)?,
        };
        Ok(dfa.minimized())
    }

    /// The minimal DFA for the words written backwards.
    pub fn reverse_dfa(&self, limit: usize) -> Result<Dfa, Limit> {
        Ok(self.explore_backwards(limit)?.minimized())
    }

    /// An NFA for the language. A DFA or an NFA keeps its states.
    pub fn to_nfa(&self, limit: usize) -> Result<Nfa, Limit> {
        let by_reversal = || Ok(self.reverse_dfa(limit)?.to_nfa().reversed());
        match self {
            Self::Dfa(dfa) => Ok(dfa.to_nfa()),
            Self::Nfa(nfa) => Ok(nfa.clone()),
            Self::Ufa(_) => self.to_dfa(limit).map(|dfa| dfa.to_nfa()).or_else(|_| by_reversal()),
            Self::Afa(_) => by_reversal(),
        }
    }

    /// A UFA for the language. A DFA or a UFA keeps its states.
    pub fn to_ufa(&self, limit: usize) -> Result<Ufa, Limit> {
        let complement = match self {
            Self::Afa(_) => self.reverse_dfa(limit)?.complement().to_nfa().reversed(),
            _ => self.complement()?.to_nfa(limit)?,
        };
        Ok(complement.complement())
    }

    /// The same states and transitions, as an AFA.
    pub fn to_afa(&self) -> Afa {
        let (nfa, universal) = match self {
            Self::Dfa(dfa) => (&dfa.to_nfa(), false),
            Self::Nfa(nfa) => (nfa, false),
            Self::Ufa(ufa) => (ufa.complement(), true),
            Self::Afa(afa) => return afa.clone(),
        };
        let join = |states: &[StateId]| {
            let states = states.iter().copied();
            if universal { Formula::all(states) } else { Formula::any(states) }
        };
        Afa::from_fn(
            nfa.inputs(),
            nfa.states(),
            join(nfa.initial()),
            |state| nfa.is_accepting(state) != universal,
            |state, symbol| join(nfa.successors(state, symbol)),
        )
    }

    /// The automaton for all other words, with the same states. NFAs and UFAs trade places. Only an
    /// AFA can meet a limit, on the monomials of a formula.
    pub fn complement(&self) -> Result<Self, Limit> {
        Ok(match self {
            Self::Dfa(dfa) => dfa.complement().into(),
            Self::Nfa(nfa) => nfa.clone().complement().into(),
            Self::Ufa(ufa) => ufa.complement().clone().into(),
            Self::Afa(afa) => afa.complement()?.into(),
        })
    }

    fn explore_backwards(&self, limit: usize) -> Result<Dfa, Limit> {
        Subsets::new(self.view(), Direction::Backwards).explore(limit)
    }
}
