//! From any NFA to the 0/1 function of its language.

use std::fmt;

use super::{Automaton, Error, Sparse, ambiguity, inclusion_exclusion};
use crate::automata::{Limit, Nfa};
use crate::field::Vectorized;

/// The greatest ambiguity for which Theorem 1 is tried before determinisation.
const MAX_PATHS: usize = 8;

/// How an NFA's language became a multiplicity automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// No word has two accepting paths, so counting them gives 0 or 1.
    Unambiguous,
    /// Theorem 1, by inclusion and exclusion over up to so many paths.
    Ambiguous(usize),
    /// The subset construction, on the words or on their mirror images.
    Determinized,
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unambiguous => f.write_str("unambiguous"),
            Self::Ambiguous(paths) => write!(f, "{paths}-ambiguous"),
            Self::Determinized => f.write_str("determinised"),
        }
    }
}

/// The least automaton that gives the weight 1 to the words of an NFA, and 0 to the others. No
/// automaton on the way has over `max_states` states.
pub fn language(
    nfa: &Nfa,
    field: Vectorized,
    max_states: usize,
) -> Result<(Automaton, Route), Error> {
    let bounded = |automaton: Sparse| {
        let limit = Limit::states(max_states);
        if automaton.dimension() > max_states { Err(limit.into()) } else { automaton.minimized() }
    };
    let mut too_wide = false;
    match bounded_ambiguity(nfa) {
        Some(0 | 1) => return Ok((bounded(Sparse::paths_of(nfa, field))?, Route::Unambiguous)),
        Some(paths) => match inclusion_exclusion(nfa, paths, field).and_then(bounded) {
            Ok(automaton) => return Ok((automaton, Route::Ambiguous(paths))),
            Err(error) => too_wide = matches!(error, Error::TooWide),
        },
        None => {}
    }
    let determinized = |nfa: &Nfa| {
        let dfa = nfa.determinized(max_states)?.minimized();
        bounded(Sparse::paths_of(&dfa.to_nfa(), field))
    };
    let automaton = match determinized(nfa) {
        Err(Error::Limit(_) | Error::TooLarge) => {
            determinized(&nfa.reversed()).map(|a| a.reversed())
        }
        result => result,
    };
    Ok((
        automaton.map_err(|error| if too_wide { Error::TooWide } else { error })?,
        Route::Determinized,
    ))
}

/// The NFA's ambiguity, if it is small and can be checked within the limit.
fn bounded_ambiguity(nfa: &Nfa) -> Option<usize> {
    if nfa.is_deterministic() {
        return Some(1);
    }
    let mut attempts = (1..=MAX_PATHS).map(|paths| ambiguity(nfa, paths));
    attempts.find(|result| !matches!(result, Err(Error::TooAmbiguous { .. })))?.ok()
}
