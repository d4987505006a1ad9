//! Counting, numbering and drawing the rows that rules accept, exactly.
//!
//! The rules become a decision diagram with a layer for each variable. A node is the set of patterns
//! that are begun and still possible, so k terms give at most 2^k + 1 nodes a layer.

use indexmap::IndexSet;
use learnlet_core::bits;
use num_bigint::BigUint;
use num_traits::Zero;
use rand::Rng;
use rand::distr::Distribution;
use rustc_hash::FxBuildHasher;

use super::{Condition, Domain, Error, Examples, Form, Rules};
use crate::bits::BitSet;

/// Limits on the diagram: its edges, and the steps to build it.
const MAX_EDGES: usize = 1 << 22;
const MAX_STEPS: usize = 1 << 27;

/// The rows that some rules accept, in a fixed order. For terms, these are the rows that have no
/// missing value.
///
/// Grey-box steganography sends a number below [`count`](Self::count) as the row
/// [`at`](Self::at) it, and reads it back with [`index_of`](Self::index_of). A uniform number, such
/// as a ciphertext, gives a uniform row.
#[derive(Clone, Debug)]
pub struct Assignments {
    domain: Domain,
    layers: Vec<Layer>,
    count: BigUint,
}

#[derive(Clone, Debug)]
struct Layer {
    values: usize,
    /// For each node and value, a node of the next layer.
    edges: Vec<u32>,
    /// For each node of the next layer, its number of accepted completions.
    counts: Vec<BigUint>,
}

impl Layer {
    /// For each value, the next node and its count.
    fn branches(&self, node: usize) -> impl Iterator<Item = (usize, &BigUint)> {
        let edges = bits::row(&self.edges, self.values, node).iter();
        edges.map(|&next| (next as usize, &self.counts[next as usize]))
    }
}

/// What is left of a pattern: its next condition, and the index of the rest unless that is the last.
type Rest = (Condition, Option<u32>);

/// The rests that are still possible, sorted, or `None` once some pattern is shown.
type Node = Option<Vec<u32>>;

impl Assignments {
    /// Builds the diagram. Many entangled patterns, as clauses often are, can make it too large.
    pub fn of(rules: &Rules) -> Result<Self, Error> {
        let domain = rules.domain();
        let mut rests = IndexSet::<Rest, FxBuildHasher>::default();
        let mut beginning = vec![Vec::new(); domain.variables().len()];
        let mut root: Node = Some(Vec::new());
        for pattern in rules.patterns.iter() {
            let conditions = pattern.iter().rev().map(|&literal| domain.condition(literal));
            match conditions.fold(None, |rest, one| Some(rests.insert_full((one, rest)).0 as u32)) {
                Some(whole) => beginning[domain.owner(pattern[0])].push(whole),
                None => root = None,
            }
        }

        let mut nodes = IndexSet::<Node, FxBuildHasher>::from_iter([root]);
        let (mut layers, mut all_edges, mut steps) = (Vec::new(), 0, 0);
        for (variable, beginning) in beginning.iter().enumerate() {
            let values = domain.literals(variable, rules.form.missing()).len();
            all_edges += values * nodes.len();
            let size = |node: &Node| node.as_ref().map_or(0, |node| node.len() + beginning.len());
            steps += values * nodes.iter().map(size).sum::<usize>();
            if all_edges > MAX_EDGES || steps > MAX_STEPS {
                return Err(Error::TooEntangled);
            }
            let mut edges = Vec::with_capacity(values * nodes.len());
            for node in std::mem::take(&mut nodes) {
                edges.extend((0..values).map(|value| {
                    let possible = node.as_ref().map(|begun| begun.iter().chain(beginning));
                    let given = Condition { variable, value };
                    nodes.insert_full(possible.and_then(|all| step(&rests, all, given))).0 as u32
                }));
            }
            layers.push(Layer { values, edges, counts: Vec::new() });
        }

        let accepts = |node: &Node| node.is_none() == (rules.form == Form::Terms);
        let mut counts: Vec<BigUint> = nodes.iter().map(|node| accepts(node).into()).collect();
        for layer in layers.iter_mut().rev() {
            layer.counts = counts;
            let nodes = 0..layer.edges.len() / layer.values;
            counts = nodes.map(|node| layer.branches(node).map(|(_, count)| count).sum()).collect();
        }
        Ok(Self { domain: domain.clone(), layers, count: counts.swap_remove(0) })
    }

    /// The number of rows.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// The row with a number, if that is below the count.
    pub fn at(&self, mut index: BigUint) -> Option<BitSet> {
        let (mut row, mut node) = (BitSet::with_room(self.domain.row_bits()), 0);
        for (variable, layer) in self.layers.iter().enumerate() {
            let (value, (next, _)) =
                layer.branches(node).enumerate().find(|&(_, (_, count))| {
                    let inside = index < *count;
                    if !inside {
                        index -= count;
                    }
                    inside
                })?;
            let literal = self.domain.literal(Condition { variable, value });
            bits::assign(row.words_mut(), literal.bit(), literal.value());
            node = next;
        }
        Some(row)
    }

    /// The number of a row, if it is one of them.
    pub fn index_of(&self, row: &[u32]) -> Option<BigUint> {
        let (mut index, mut node) = (BigUint::ZERO, 0);
        for (variable, layer) in self.layers.iter().enumerate() {
            let mut branches = layer.branches(node);
            let before = branches.by_ref().take(self.domain.value(row, variable)?);
            before.for_each(|(_, count)| index += count);
            (node, _) = branches.next().filter(|(_, count)| !count.is_zero())?;
        }
        Some(index)
    }

    /// The uniform distribution over the rows, if there are any.
    pub fn uniform(&self) -> Result<impl Distribution<BitSet> + Copy, Error> {
        if self.count.is_zero() { Err(Error::Unsatisfiable) } else { Ok(Uniform(self)) }
    }
}

/// The node that follows when the patterns `possible` meet one more value.
fn step<'a>(
    rests: &IndexSet<Rest, FxBuildHasher>,
    possible: impl Iterator<Item = &'a u32>,
    given: Condition,
) -> Node {
    let mut next = Vec::new();
    for &index in possible {
        let (condition, rest) = rests[index as usize];
        if condition.variable != given.variable {
            next.push(index);
        } else if condition == given {
            next.push(rest?);
        }
    }
    next.sort_unstable();
    next.dedup();
    Some(next)
}

#[derive(Clone, Copy)]
struct Uniform<'a>(&'a Assignments);

impl Distribution<BitSet> for Uniform<'_> {
    fn sample<R: Rng + ?Sized>(&self, generator: &mut R) -> BitSet {
        // At least half of the numbers of the count's length are below it.
        let numbers = crate::oracle::Uniform::new(self.0.count.bits() as usize);
        let mut numbers = numbers.sample_iter(generator);
        let row = numbers.find_map(|number| self.0.at(BigUint::from_slice(number.words())));
        row.expect("the draws never end")
    }
}

impl Examples {
    /// `count` rows, uniform over those that `rules` accept.
    pub fn drawn_from(
        rules: &Rules,
        count: usize,
        generator: &mut impl Rng,
    ) -> Result<Self, Error> {
        let assignments = Assignments::of(rules)?;
        Ok(Self::from_rows(
            rules.domain(),
            assignments.uniform()?.sample_iter(generator).take(count),
        ))
    }
}
