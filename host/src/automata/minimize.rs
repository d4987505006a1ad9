//! The smallest deterministic automaton of any kind, by Hopcroft's algorithm.

use std::ops::Range;

use itertools::iproduct;

use super::lists::Lists;
use super::{StateId, Symbol};

/// The transitions of a complete deterministic automaton, and what its states show.
pub(super) struct Deterministic<Next> {
    pub(super) inputs: usize,
    pub(super) next: Next,
    /// For each state, a small number for all that tells it from others without taking an input.
    pub(super) labels: Vec<u32>,
}

impl<Next: Fn(StateId, Symbol) -> StateId> Deterministic<Next> {
    /// One state of each class that the start reaches, breadth first, and their transitions as
    /// places in that list, state by state.
    pub(super) fn minimized(&self) -> (Vec<StateId>, Vec<StateId>) {
        let class_of = self.classes();
        let mut number = vec![None; self.labels.len()];
        number[class_of[0] as usize] = Some(StateId::START);
        let mut kept = vec![StateId::START];
        let mut next = Vec::new();
        let mut done = 0;
        while let Some(&state) = kept.get(done) {
            for symbol in Symbol::all(self.inputs) {
                let to = (self.next)(state, symbol);
                next.push(*number[class_of[to.index()] as usize].get_or_insert_with(|| {
                    kept.push(to);
                    StateId::at(kept.len() - 1)
                }));
            }
            done += 1;
        }
        (kept, next)
    }

    /// The states that lead to each state on each input, at `state * inputs + symbol`.
    pub(super) fn predecessors(&self) -> Lists {
        let (states, inputs) = (self.labels.len(), self.inputs);
        let arrow = |(from, symbol): (StateId, Symbol)| {
            (((self.next)(from, symbol).index() * inputs + symbol.index()) as u32, from.0)
        };
        let arrows = iproduct!(StateId::all(states), Symbol::all(inputs)).map(arrow);
        Lists::grouped(states * inputs, arrows.collect())
    }

    /// A number for each state, which two states share exactly if no word tells them apart.
    pub(super) fn classes(&self) -> Vec<u32> {
        let (states, inputs) = (self.labels.len(), self.inputs);
        let predecessors = self.predecessors();
        let labels = self.labels.iter().max().map_or(0, |&last| last as usize + 1);
        let with_label = Lists::grouped(labels, self.labels.iter().copied().zip(0..).collect());
        let mut partition = Partition::new(states);
        (1..labels).for_each(|label| partition.split_by(with_label.get(label).iter().copied()));

        // A new block is the smaller half of an old one, so no state is in over log n splitters.
        let mut splitter = 1;
        let mut members = Vec::new();
        while let Some(block) = partition.blocks.get(splitter) {
            partition.order[block.places.clone()].clone_into(&mut members);
            for symbol in 0..inputs {
                let before = |&to: &u32| predecessors.get(to as usize * inputs + symbol);
                partition.split_by(members.iter().flat_map(before).copied());
            }
            splitter += 1;
        }
        partition.block_of
    }
}

/// States in blocks that can only be split.
struct Partition {
    /// The states, block by block.
    order: Vec<u32>,
    place_of: Vec<usize>,
    block_of: Vec<u32>,
    blocks: Vec<Block>,
    /// The blocks that have marked states.
    touched: Vec<u32>,
}

struct Block {
    places: Range<usize>,
    /// How many states, at the block's front, are marked.
    marked: usize,
}

impl Partition {
    fn new(states: usize) -> Self {
        Self {
            order: (0..states as u32).collect(),
            place_of: (0..states).collect(),
            block_of: vec![0; states],
            blocks: vec![Block { places: 0..states, marked: 0 }],
            touched: Vec::new(),
        }
    }

    /// Parts these distinct states from the others in their blocks.
    fn split_by(&mut self, states: impl Iterator<Item = u32>) {
        states.for_each(|state| self.mark(state));
        while let Some(number) = self.touched.pop() {
            let block = &mut self.blocks[number as usize];
            let cut = block.places.start + std::mem::take(&mut block.marked);
            let mut halves = [block.places.start..cut, cut..block.places.end];
            halves.sort_by_key(Range::len);
            let [smaller, larger] = halves;
            if !smaller.is_empty() {
                block.places = larger;
                for &state in &self.order[smaller.clone()] {
                    self.block_of[state as usize] = self.blocks.len() as u32;
                }
                self.blocks.push(Block { places: smaller, marked: 0 });
            }
        }
    }

    fn mark(&mut self, state: u32) {
        let number = self.block_of[state as usize];
        let block = &mut self.blocks[number as usize];
        if block.marked == 0 {
            self.touched.push(number);
        }
        let (from, to) = (self.place_of[state as usize], block.places.start + block.marked);
        block.marked += 1;
        self.order.swap(from, to);
        self.place_of[self.order[from] as usize] = from;
        self.place_of[state as usize] = to;
    }
}
