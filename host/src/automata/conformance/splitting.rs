//! Splitting trees, and the words that they give for telling states apart.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::automata::transducer::Machine;
use crate::automata::{StateId, Symbol, Word};

/// A set of states. Unless it is a leaf, its separator gives other outputs in each child.
#[derive(Clone, Debug)]
struct Block {
    states: Vec<StateId>,
    parent: usize,
    separator: Option<Word>,
}

/// One way to split a block.
struct Split {
    separator: Word,
    /// Whether it leads two states that it does not tell apart to the same state.
    merges: bool,
}

/// Successive partitions of a minimal machine's states, down to single ones.
#[derive(Clone, Debug)]
pub(super) struct SplittingTree<'a> {
    machine: &'a Machine,
    /// A block comes after its parent.
    blocks: Vec<Block>,
    leaf_of: Vec<usize>,
}

impl<'a> SplittingTree<'a> {
    /// A tree with short separators, which tries the inputs in the given `order`.
    pub(super) fn short(machine: &'a Machine, order: &[Symbol]) -> Self {
        Self::new(machine, order, true)
    }

    /// A tree whose separators merge no states for as long as that is possible, so that one can
    /// follow another in a single run (Lee and Yannakakis, 1994).
    pub(super) fn adaptive(machine: &'a Machine, order: &[Symbol]) -> Self {
        Self::new(machine, order, false)
    }

    fn new(machine: &'a Machine, order: &[Symbol], may_merge: bool) -> Self {
        let root =
            Block { states: StateId::all(machine.states()).collect(), parent: 0, separator: None };
        let mut tree = Self { machine, blocks: vec![root], leaf_of: vec![0; machine.states()] };
        if machine.is_moore() {
            tree.divide(0, Word::new());
        }
        loop {
            let open =
                tree.blocks.iter().positions(|b| b.separator.is_none() && b.states.len() > 1);
            let splits =
                open.filter_map(|block| Some((block, tree.best_split(block, order, may_merge)?)));
            let (merging, mut chosen): (Vec<_>, Vec<_>) =
                splits.partition(|(_, split)| split.merges);
            if chosen.is_empty() {
                chosen = merging;
            }
            let Some(shortest) = chosen.iter().map(|(_, split)| split.separator.len()).min() else {
                return tree;
            };
            for (block, split) in chosen {
                if split.separator.len() == shortest {
                    tree.divide(block, split.separator);
                }
            }
        }
    }

    fn best_split(&self, block: usize, order: &[Symbol], may_merge: bool) -> Option<Split> {
        let states = &self.blocks[block].states;
        let options = order.iter().filter_map(|&input| {
            let steps = || states.iter().map(|&state| self.machine.step(state, input));
            let outputs = steps().map(|step| step.output).sorted_unstable().dedup().count();
            let rest =
                if outputs > 1 { &[] } else { self.separator(steps().map(|step| step.next))? };
            let separator = [&[input], rest].concat();
            let merges = !may_merge && {
                let fate = |&state: &StateId| {
                    (self.machine.after(state, &separator), self.outputs(state, &separator))
                };
                !states.iter().map(fate).all_unique()
            };
            Some((Split { separator, merges }, outputs))
        });
        let best = options.min_by_key(|(split, outputs)| {
            (split.merges, split.separator.len(), Reverse(*outputs))
        });
        best.map(|(split, _)| split)
    }

    fn divide(&mut self, parent: usize, separator: Word) {
        let states = self.blocks[parent].states.iter().copied();
        let parts = partition(states, |&state| self.outputs(state, &separator));
        if parts.len() > 1 {
            self.blocks[parent].separator = Some(separator);
            for states in parts {
                states.iter().for_each(|state| self.leaf_of[state.index()] = self.blocks.len());
                self.blocks.push(Block { states, parent, separator: None });
            }
        }
    }

    fn outputs(&self, state: StateId, word: &[Symbol]) -> Word {
        self.machine.outputs(state, word).collect()
    }

    /// The separator of the smallest block that holds all of `states`, unless that is a leaf.
    fn separator(&self, states: impl Iterator<Item = StateId>) -> Option<&[Symbol]> {
        let common = states.map(|state| self.leaf_of[state.index()]).reduce(|mut a, mut b| {
            while a != b {
                (a, b) = (self.blocks[a.max(b)].parent, a.min(b));
            }
            a
        });
        self.blocks[common?].separator.as_deref()
    }

    /// A characterising set: any two states differ on one of its words.
    pub(super) fn characterising_set(&self) -> Vec<Word> {
        maximal(self.blocks.iter().filter_map(|block| block.separator.clone()))
    }

    /// For each state, the part of the characterising set that tells it from all others.
    pub(super) fn local_sets(&self) -> Vec<Vec<Word>> {
        let parent = |&block: &usize| (block > 0).then(|| self.blocks[block].parent);
        let above = |leaf| std::iter::successors(Some(leaf), parent);
        let words = |leaf| above(leaf).filter_map(|block| self.blocks[block].separator.clone());
        self.leaf_of.iter().map(|&leaf| maximal(words(leaf))).collect()
    }

    /// For each state, the runs of a hybrid adaptive distinguishing sequence (Smeenk, Moerman,
    /// Vaandrager and Jansen, 2015). Any two states differ on a common prefix of two of their
    /// words. One word is enough unless states merge on the way, and then a new run parts them.
    pub(super) fn identifiers(&self) -> Vec<Vec<Word>> {
        let mut words = vec![Vec::new(); self.machine.states()];
        let afresh =
            |states: &[StateId]| (Word::new(), states.iter().map(|&q| (q, q)).collect_vec());
        // A run's inputs so far, and the states that it has not parted, with where each is now.
        let mut runs = vec![afresh(&self.blocks[0].states)];
        while let Some((word, group)) = runs.pop() {
            if let Some(separator) = self.separator(group.iter().map(|&(_, now)| now)) {
                for mut part in
                    partition(group.into_iter(), |&(_, now)| self.outputs(now, separator))
                {
                    part.iter_mut().for_each(|(_, now)| *now = self.machine.after(*now, separator));
                    runs.push(([&word, separator].concat(), part));
                }
                continue;
            }
            let origins = group.iter().map(|&(origin, _)| origin).collect_vec();
            origins.iter().for_each(|origin| words[origin.index()].push(word.clone()));
            if self.separator(origins.iter().copied()).is_some() {
                runs.push(afresh(&origins));
            }
        }
        words.into_iter().map(|words| maximal(words.into_iter())).collect()
    }
}

/// Groups items by a key, in the order of the keys.
fn partition<T>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> Word) -> Vec<Vec<T>> {
    let keyed = items.map(|item| (key(&item), item)).sorted_by(|a, b| a.0.cmp(&b.0));
    let groups = keyed.chunk_by(|(key, _)| key.clone());
    groups.into_iter().map(|(_, group)| group.map(|(_, item)| item).collect()).collect()
}

/// The words that are no prefix of another; the empty word if there are none.
fn maximal(words: impl Iterator<Item = Word>) -> Vec<Word> {
    let sorted = words.chain([Word::new()]).sorted_unstable();
    sorted.coalesce(|a, b| if b.starts_with(&a) { Ok(b) } else { Err((a, b)) }).collect()
}
