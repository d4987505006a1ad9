//! The search for words on which two deterministic automata differ, over pairs of their states.

use super::{Limit, StateId, Symbol, Word};

/// A state of each automaton.
pub(super) type Pair = (StateId, StateId);

/// What an input does to a pair.
pub(super) enum Step {
    /// The automata give different answers.
    Differs,
    /// They agree so far, and come to a pair that is yet to be searched.
    New(Pair),
    /// They agree so far, and come to a pair that can show nothing new.
    Known,
}

/// Up to `most` words whose last input [`Differs`](Step::Differs), shortest first.
#[inline]
pub(super) fn search(
    inputs: usize,
    most: usize,
    mut step: impl FnMut(Pair, Symbol) -> Result<Step, Limit>,
) -> Result<Vec<Word>, Limit> {
    let (mut pairs, mut trail) = (vec![(StateId::START, StateId::START)], Trail::with_root());
    let (mut found, mut done) = (Vec::new(), 0);
    while let Some(&pair) = pairs.get(done).filter(|_| most > 0) {
        for symbol in Symbol::all(inputs) {
            match step(pair, symbol)? {
                Step::Differs => {
                    found.push([trail.word(done), vec![symbol]].concat());
                    if found.len() == most {
                        return Ok(found);
                    }
                }
                Step::New(next) => {
                    pairs.push(next);
                    trail.push(Some((done, symbol)));
                }
                Step::Known => {}
            }
        }
        done += 1;
    }
    Ok(found)
}

/// How a search reached each of its nodes: from which other and by which symbol, or as a root.
#[derive(Default)]
pub(super) struct Trail(Vec<Option<(usize, Symbol)>>);

impl Trail {
    pub(super) fn with_root() -> Self {
        Self(vec![None])
    }

    pub(super) fn push(&mut self, step: Option<(usize, Symbol)>) {
        self.0.push(step);
    }

    /// The word that leads to a node.
    pub(super) fn word(&self, node: usize) -> Word {
        let steps = std::iter::successors(self.0[node], |&(parent, _)| self.0[parent]);
        let mut word: Word = steps.map(|(_, symbol)| symbol).collect();
        word.reverse();
        word
    }
}

/// The states that a search has so far taken to be equivalent (Hopcroft and Karp). It need not visit
/// a pair of those to find the first difference, so it visits no more pairs than there are states.
pub(super) struct Classes {
    /// A union-find forest, with the left automaton's states at even places.
    parents: Vec<u32>,
}

impl Classes {
    /// The two starts, as one class.
    pub(super) fn of_starts() -> Self {
        Self { parents: vec![0, 0] }
    }

    /// Whether the two were apart until now.
    #[inline]
    pub(super) fn unite(&mut self, (left, right): Pair) -> bool {
        let (left, right) = (2 * left.0, 2 * right.0 + 1);
        let (known, needed) = (self.parents.len() as u32, left.max(right) + 1);
        if known < needed {
            self.parents.extend(known..needed);
        }
        let (left, right) = (self.root(left), self.root(right));
        self.parents[left.max(right) as usize] = left.min(right);
        left != right
    }

    #[inline]
    fn root(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }
}
