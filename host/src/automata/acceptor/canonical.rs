//! The canonical residual automata of Definition 4.10, from the minimal DFA.

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use super::{Dfa, Nfa, NfaBuilder, Ufa};
use crate::automata::{Limit, StateId, Symbol};
use crate::bits::BitSet;

/// The most states of a minimal DFA whose residuals are compared, each with each.
const MAX_RESIDUALS: usize = 8192;

impl Dfa {
    /// The canonical residual NFA: its states are the residuals that are no union of others, and
    /// it has every transition that keeps their languages.
    ///
    /// The minimal DFA may have 8,192 states, and the test of each may visit `limit` sets.
    pub fn canonical_nfa(&self, limit: usize) -> Result<Nfa, Limit> {
        let dfa = self.minimized();
        if dfa.states() > MAX_RESIDUALS {
            return Err(Limit::fixed("residuals", MAX_RESIDUALS));
        }
        let within = inclusions(&dfa);
        let mut nfa = NfaBuilder::new(dfa.inputs());
        let mut primes = Vec::new();
        for residual in StateId::all(dfa.states()) {
            let prime = is_prime(&dfa, &within, residual, limit)?;
            primes.push(prime.then(|| nfa.add_state(dfa.is_accepting(residual))));
        }
        let primes_within =
            |whole: StateId| within[whole.index()].iter().filter_map(|part| primes[part]);
        primes_within(StateId::START).for_each(|prime| nfa.add_initial(prime));
        for (from, symbol, to) in dfa.transitions() {
            if let Some(from) = primes[from.index()] {
                primes_within(to).for_each(|to| nfa.add_transition(from, symbol, to));
            }
        }
        Ok(nfa.build())
    }

    /// The canonical residual UFA, which is the dual: its states are the residuals that are no
    /// intersection of others.
    pub fn canonical_ufa(&self, limit: usize) -> Result<Ufa, Limit> {
        Ok(self.complement().canonical_nfa(limit)?.complement())
    }
}

/// For each state, the states whose languages are within its own.
fn inclusions(dfa: &Dfa) -> Vec<BitSet> {
    let (states, predecessors) = (dfa.states(), dfa.as_deterministic().predecessors());
    let (accepting, rejecting): (Vec<_>, Vec<_>) =
        (0..states as u32).partition(|&state| dfa.is_accepting(StateId(state)));
    let mut within = vec![BitSet::full(states); states];
    let mut refuted = Vec::new();
    for (&part, &whole) in iproduct!(&accepting, &rejecting) {
        within[whole as usize].remove(part as usize);
    }
    for pair in iproduct!(accepting, rejecting) {
        refuted.push(pair);
        while let Some((part, whole)) = refuted.pop() {
            for symbol in 0..dfa.inputs() {
                let before = |state: u32| predecessors.get(state as usize * dfa.inputs() + symbol);
                for (&part, &whole) in iproduct!(before(part), before(whole)) {
                    if within[whole as usize].contains(part as usize) {
                        within[whole as usize].remove(part as usize);
                        refuted.push((part, whole));
                    }
                }
            }
        }
    }
    within
}

/// Whether some word is in `residual`, and in none of the residuals strictly within it.
fn is_prime(dfa: &Dfa, within: &[BitSet], residual: StateId, limit: usize) -> Result<bool, Limit> {
    let parts = within[residual.index()].iter().map(StateId::at).filter(|&part| part != residual);
    let mut seen = IndexSet::<_, FxBuildHasher>::from_iter([(residual, parts.collect_vec())]);
    let mut done = 0;
    while let Some((whole, parts)) = seen.get_index(done).cloned() {
        if dfa.is_accepting(whole) && !parts.iter().any(|&part| dfa.is_accepting(part)) {
            return Ok(true);
        }
        for symbol in Symbol::all(dfa.inputs()) {
            let whole = dfa.next(whole, symbol);
            let parts =
                parts.iter().map(|&part| dfa.next(part, symbol)).sorted().dedup().collect_vec();
            if !parts.contains(&whole) {
                seen.insert((whole, parts));
            }
        }
        if seen.len() > limit {
            return Err(Limit::states(limit));
        }
        done += 1;
    }
    Ok(false)
}
