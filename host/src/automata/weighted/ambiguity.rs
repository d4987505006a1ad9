//! The ambiguity of an NFA, and its language by inclusion and exclusion.
//!
//! A *bundle* is where some distinct paths on one word stand: a multiset of states. On a symbol,
//! each path goes on along one or more of its edges. So the runs that end in j accepting states are
//! exactly the sets of j accepting paths, of which a word with m paths has C(m, j).

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::distances::{remaining_lengths, trim};
use super::{Edge, Error, Sparse};
use crate::automata::{Limit, Nfa, StateId, Symbol, Word};
use crate::field::{Field, Vectorized};

/// How many partial bundles one search may try.
const MAX_STEPS: usize = 1 << 22;

type Bundle = SmallVec<[StateId; 4]>;

/// The largest number of accepting paths that any word has. If that is over `paths`, the error has
/// a word that shows it.
pub fn ambiguity(nfa: &Nfa, paths: usize) -> Result<usize, Error> {
    let bundles = Bundles::explore(nfa, paths)?;
    let accepting = bundles.all.iter().filter(|bundle| accepts(nfa, bundle));
    Ok(accepting.map(Bundle::len).max().unwrap_or(0))
}

/// The weight 1 for the words of an NFA that has at most `paths` accepting paths on any, and 0 for
/// the others, over any field: C(m, 1) − C(m, 2) + C(m, 3) − … is 1 for every m > 0.
///
/// For n states and k paths, the dimension is below C(n + k, k).
pub fn inclusion_exclusion(nfa: &Nfa, paths: usize, field: Vectorized) -> Result<Sparse, Error> {
    let Bundles { all, initial, mut edges, .. } = Bundles::explore(nfa, paths)?;
    let live = trim(all.len(), &mut edges, |bundle| accepts(nfa, &all[bundle]));
    let ends = live.into_iter().map(|index| {
        let sign = if all[index].len() % 2 == 1 { 1 } else { field.neg(1) };
        [(index < initial).into(), if accepts(nfa, &all[index]) { sign } else { 0 }]
    });
    Sparse::new(field, nfa.inputs(), ends.collect(), edges)
}

fn accepts(nfa: &Nfa, bundle: &Bundle) -> bool {
    bundle.iter().all(|&state| nfa.is_accepting(state))
}

/// The bundles that can be reached, in breadth-first order.
struct Bundles {
    all: IndexSet<Bundle, FxBuildHasher>,
    /// How many are initial.
    initial: usize,
    edges: Vec<Edge>,
}

impl Bundles {
    /// Follows up to one more path than is allowed, and fails if so many accept together.
    fn explore(nfa: &Nfa, paths: usize) -> Result<Self, Error> {
        let (largest, lengths) = (paths.saturating_add(1), remaining_lengths(nfa));
        let mut branching = Branching { lengths, largest, steps: 0, found: Vec::new() };
        let mut all: IndexSet<_, _> = branching.of(&[nfa.initial()])?.collect();
        let (initial, mut edges, mut from) = (all.len(), Vec::new(), 0);
        while let Some(bundle) = all.get_index(from).cloned() {
            if bundle.len() > paths && accepts(nfa, &bundle) {
                return Err(Error::TooAmbiguous { paths, word: word_to(from, initial, &edges) });
            }
            for symbol in Symbol::all(nfa.inputs()) {
                let choices = bundle.iter().map(|&state| nfa.successors(state, symbol));
                for next in branching.of(&choices.collect::<SmallVec<[_; 4]>>())? {
                    edges.push(Edge { from, symbol, to: all.insert_full(next).0, weight: 1 });
                }
            }
            from += 1;
        }
        Ok(Self { all, initial, edges })
    }
}

/// The word along the edges that first led to a bundle.
fn word_to(mut bundle: usize, initial: usize, edges: &[Edge]) -> Word {
    let mut discoveries: Vec<&Edge> = Vec::new();
    for edge in edges {
        if edge.to == initial + discoveries.len() {
            discoveries.push(edge);
        }
    }
    let mut word = Word::new();
    while let Some(index) = bundle.checked_sub(initial) {
        word.push(discoveries[index].symbol);
        bundle = discoveries[index].from;
    }
    word.reverse();
    word
}

/// Lists the ways in which paths can go on.
struct Branching {
    lengths: Vec<(usize, usize)>,
    largest: usize,
    steps: usize,
    found: Vec<Bundle>,
}

impl Branching {
    /// The bundles that take one or more states from each of the `choices`.
    fn of(&mut self, choices: &[&[StateId]]) -> Result<impl Iterator<Item = Bundle>, Limit> {
        if let Some((first, rest)) = choices.split_first() {
            self.extend(&mut Bundle::new(), (0, usize::MAX), first, rest)?;
        }
        Ok(self.found.drain(..))
    }

    /// Adds one of `options`, and then more of them or the `rest`. Paths that accept together have
    /// as far to go, so the ranges of their remaining lengths must overlap.
    fn extend(
        &mut self,
        bundle: &mut Bundle,
        (shortest, longest): (usize, usize),
        options: &[StateId],
        rest: &[&[StateId]],
    ) -> Result<(), Limit> {
        if bundle.len() + rest.len() >= self.largest {
            return Ok(());
        }
        for (index, &state) in options.iter().enumerate() {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return Err(Limit::fixed("steps in the check of ambiguity", MAX_STEPS));
            }
            let (low, high) = self.lengths[state.index()];
            let range = (shortest.max(low), longest.min(high));
            if range.0 > range.1 {
                continue;
            }
            bundle.push(state);
            if let Some((next, rest)) = rest.split_first() {
                self.extend(bundle, range, next, rest)?;
            } else {
                let mut sorted = bundle.clone();
                sorted.sort_unstable();
                self.found.push(sorted);
            }
            self.extend(bundle, range, &options[index + 1..], rest)?;
            bundle.pop();
        }
        Ok(())
    }
}
