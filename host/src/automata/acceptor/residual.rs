//! The test of residuality (Definition 4.3).

use learnlet_core::bits;
use rustc_hash::FxHashMap;

use super::any::View;
use super::difference::escalate;
use super::subsets::{Direction, Subsets};
use super::{Acceptor, Afa, Dfa};
use crate::automata::product::Trail;
use crate::automata::{Limit, StateId, Symbol, Word};
use crate::bits::BitSet;

impl Acceptor {
    /// Whether each state's language is a residual of the automaton's.
    pub fn is_residual(&self, limit: usize) -> Result<bool, Limit> {
        Ok(self.residual_prefixes(limit)?.iter().all(Option::is_some))
    }

    /// For each state, a shortest word u such that the state accepts just the words that the
    /// automaton accepts after u; `None` for a state that is not residual.
    pub fn residual_prefixes(&self, limit: usize) -> Result<Vec<Option<Word>>, Limit> {
        match self {
            Self::Dfa(dfa) => Ok(among_reachable(dfa, StateId::all(dfa.states()))),
            Self::Afa(afa) => backwards(afa, limit),
            _ => {
                let afa = self.to_afa();
                escalate(256 + 4 * self.states(), limit, |budget| {
                    forwards(self.view(), budget).or_else(|_| backwards(&afa, budget))
                })
            }
        }
    }
}

/// Determinises from the start and from each state alone, and compares the languages there.
fn forwards(automaton: View<'_>, limit: usize) -> Result<Vec<Option<Word>>, Limit> {
    let mut subsets = Subsets::new(automaton, Direction::Forwards);
    let mut alone = Vec::new();
    for state in 0..automaton.states() {
        alone.push(subsets.insert(BitSet::from_iter([state]).words()));
        subsets.check(limit)?;
    }
    Ok(among_reachable(&subsets.explore(limit)?, alone))
}

/// For each of `states`, a shortest word that leads to a state with the same language.
fn among_reachable(dfa: &Dfa, states: impl IntoIterator<Item = StateId>) -> Vec<Option<Word>> {
    let class_of = dfa.as_deterministic().classes();
    let mut node_of = FxHashMap::from_iter([(class_of[0], 0)]);
    let (mut reached, mut trail, mut done) = (vec![StateId::START], Trail::with_root(), 0);
    while let Some(&state) = reached.get(done) {
        for symbol in Symbol::all(dfa.inputs()) {
            let next = dfa.next(state, symbol);
            node_of.entry(class_of[next.index()]).or_insert_with(|| {
                reached.push(next);
                trail.push(Some((done, symbol)));
                reached.len() - 1
            });
        }
        done += 1;
    }
    let prefix =
        |state: StateId| node_of.get(&class_of[state.index()]).map(|&node| trail.word(node));
    states.into_iter().map(prefix).collect()
}

/// Read backwards, suffixes fall into finitely many kinds, and each language in question is a set
/// of kinds. The residuals are listed as such sets until every state's has come up.
fn backwards(afa: &Afa, limit: usize) -> Result<Vec<Option<Word>>, Limit> {
    let mut kinds = Subsets::new(View::Afa(afa.view()), Direction::Backwards);
    let reverse = kinds.explore(limit)?;
    let mut languages = vec![BitSet::with_room(reverse.states()); afa.states()];
    for kind in StateId::all(reverse.states()) {
        bits::ones(kinds.set(kind)).for_each(|state| languages[state].insert(kind.index()));
    }
    let mut wanted = FxHashMap::<&[u32], Vec<usize>>::default();
    for (state, language) in languages.iter().enumerate() {
        wanted.entry(language.words()).or_default().push(state);
    }

    let mut residuals = Subsets::new(View::Dfa(reverse.view()), Direction::Backwards);
    let (mut prefixes, mut trail, mut done) = (vec![None; afa.states()], Trail::with_root(), 0);
    while done < residuals.len() {
        for state in wanted.remove(residuals.set(StateId::at(done))).unwrap_or_default() {
            prefixes[state] = Some(trail.word(done));
        }
        if wanted.is_empty() {
            break;
        }
        for symbol in Symbol::all(afa.inputs()) {
            let known = residuals.len();
            if residuals.next(StateId::at(done), symbol).index() == known {
                trail.push(Some((done, symbol)));
                residuals.check(limit)?;
            }
        }
        done += 1;
    }
    Ok(prefixes)
}
