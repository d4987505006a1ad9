//! The largest automaton that each bounded learner gets right in each budget.
//!
//! The argument is `lstar` or `hankel`. An instruction count is that of one `start` or `refine`,
//! with the queries that it makes.

#![no_std]
#![no_main]

use core::ops::{Deref, DerefMut};

use heapless::Vec;
use learnlet_core::automata::table::{Capacity, LStar};
use learnlet_core::automata::weighted::{HankelLearner, Layer, Representation};
use learnlet_core::automata::{Learner, Symbol};
use learnlet_core::field::Gf2;
use learnlet_core::storage::{Full, Storage};
use learnlet_firmware::host;
use learnlet_firmware::measure::{Costs, stack};
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

learnlet_firmware::main!(main);

type Word = Vec<Symbol, 128>;

fn main() {
    let is_lstar = host::with_argument(|argument| argument == "lstar");
    measure::with_memory(|memory| {
        for budget in measure::BUDGETS {
            let memory = &mut memory[..budget / 4];
            let mut sizes = [383, 255, 191, 127, 95, 63, 47, 31, 23, 15, 11, 7, 5, 3].into_iter();
            sizes.find_map(|size| {
                let mut meter = Meter::default();
                if is_lstar {
                    lstar(memory, size, &mut meter)
                } else {
                    hankel(memory, size, &mut meter)
                }?;
                measure::report(budget, size as u32, meter.costs, meter.stack);
                Some(())
            });
        }
    });
}

#[derive(Default)]
struct Meter {
    costs: Costs,
    stack: usize,
}

impl Meter {
    /// The stack includes the few words that the counting of instructions takes.
    fn run<E>(&mut self, mut step: impl FnMut() -> Result<(), E>) -> Option<()> {
        let mut outcome = None;
        let depth = stack(|| self.costs.record(|| outcome = step().ok())).1;
        self.stack = self.stack.max(depth);
        outcome
    }
}

/// A word of up to `length` symbols on which the hypothesis is wrong, if 2,000 tries find one.
fn counterexample(length: usize, mut is_wrong: impl FnMut(&[Symbol]) -> bool) -> Option<Word> {
    let mut generator = Xoshiro128PlusPlus::seed_from_u64(1);
    let random_word = |_| {
        let length = 1 + generator.next_u32() as usize % length;
        (0..length).map(|_| Symbol(generator.next_u32() as u16 & 1)).collect()
    };
    (0..2000).map(random_word).find(|word: &Word| is_wrong(word))
}

/// Learns a DFA with this many states: a binary number modulo `states`, accepted by a hash.
fn lstar(memory: &mut [u32], states: usize, meter: &mut Meter) -> Option<()> {
    let mut system = |word: &[Symbol]| {
        let twice = |rest: usize, bit: &Symbol| 2 * rest + bit.index();
        let rest = word
            .iter()
            .fold(0, |rest, bit| twice(rest, bit).checked_sub(states).unwrap_or(twice(rest, bit)));
        (rest as u32).wrapping_mul(0x9E37_79B9).count_ones().is_multiple_of(2) && rest != 1
    };
    let bits = states.ilog2() as usize + 1;
    let capacity = Capacity { inputs: 2, states, columns: states.min(4 * bits), length: 2 * bits };
    let mut learner = LStar::new(memory, capacity).ok()?;
    meter.run(|| learner.start(&mut system))?;
    while let Some(word) =
        counterexample(capacity.length, |w| learner.hypothesis().accepts(w) != system(w))
    {
        meter.run(|| learner.refine(&mut system, &word))?;
    }
    (learner.hypothesis().states == states).then_some(())
}

/// Learns a delay line over GF(2) of this dimension, whose DFA has 2 to that power states.
fn hankel(mut memory: &mut [u32], dimension: usize, meter: &mut Meter) -> Option<()> {
    let mut system =
        |word: &[Symbol]| word.iter().rev().nth(dimension - 2).map_or(0, |bit| u32::from(bit.0));
    let (length, row) = (dimension + 2, (dimension + 1).div_ceil(32));
    // The records would not fit anyway, and a failure comes only at the end of a long run.
    (length <= Word::new().capacity() && dimension * dimension / 2 < memory.len()).then_some(())?;
    let table = Slice::new(memory.split_off_mut(..(3 * dimension + 2) * row)?);
    let scratch = Slice::new(memory.split_off_mut(..7 * row)?);
    let query = Slice::new(bytemuck::must_cast_slice_mut(memory.split_off_mut(..length)?));
    let layer = Layer::new(Gf2::default(), table, Slice::new(memory));
    let mut learner = HankelLearner::any_length(2, layer, scratch, query);
    while let Some(word) =
        counterexample(length, |w| learner.hypothesis().weight_in(w, &mut [0; 8]) != Ok(system(w)))
    {
        meter.run(|| learner.refine(&mut system, &word))?;
    }
    (learner.hypothesis().dimension() == dimension).then_some(())
}

/// Storage whose capacity is chosen at run time.
struct Slice<'a, T> {
    slots: &'a mut [T],
    length: usize,
}

impl<'a, T> Slice<'a, T> {
    fn new(slots: &'a mut [T]) -> Self {
        Self { slots, length: 0 }
    }
}

impl<T> Deref for Slice<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.slots[..self.length]
    }
}

impl<T> DerefMut for Slice<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.slots[..self.length]
    }
}

impl<T: Copy> Storage<T> for Slice<'_, T> {
    fn try_resize(&mut self, length: usize, value: T) -> Result<(), Full> {
        self.slots.get_mut(self.length.min(length)..length).ok_or(Full)?.fill(value);
        self.length = length;
        Ok(())
    }

    fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }
}
