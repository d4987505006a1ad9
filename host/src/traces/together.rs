//! Clauses for which events occur together.
//!
//! A clause about two events is kept if no trace breaks it, though many would have if the two were
//! unrelated.

use std::cmp::Reverse;

use itertools::Itertools;
use learnlet_core::bits;

use super::surprising;
use crate::automata::Word;
use crate::bits::BitSet;
use crate::boolean::{Condition, Domain, Examples, Literal, learn_clauses};

/// The most events that clauses speak of. Those nearest to being in half the traces are taken.
const MOST_EVENTS: usize = 256;

/// The clauses of two literals that no trace breaks, though surprisingly many would have if the
/// events were independent. One that follows from stronger ones is left out.
pub(super) fn learn(traces: &[Word], events: usize) -> Vec<[Literal; 2]> {
    let mut occurs_in = vec![0; events];
    let mut latest = vec![usize::MAX; events];
    for (number, trace) in traces.iter().enumerate() {
        for event in trace.iter().map(|event| event.index()) {
            occurs_in[event] +=
                usize::from(std::mem::replace(&mut latest[event], number) != number);
        }
    }
    let enough = surprising(events);
    let balance = |&event: &usize| occurs_in[event].min(traces.len() - occurs_in[event]);
    let telling = (0..events).filter(|event| balance(event) as f64 >= enough);
    let telling = telling.k_smallest_by_key(MOST_EVENTS, |event| (Reverse(balance(event)), *event));
    let telling = telling.sorted().collect_vec();
    if telling.len() < 2 {
        return Vec::new();
    }

    let share = |Condition { variable, value }: Condition| {
        let share = occurs_in[telling[variable]] as f64 / traces.len() as f64;
        if value == 1 { share } else { 1.0 - share }
    };
    let rules = learn_clauses(&rows(traces, events, &telling), 2, &|_| ())
        .expect("so few variables stay within every limit");
    let unseen = rules.patterns().filter_map(|pattern| pattern.collect_array::<2>());
    let expected = unseen.map(|pair| (traces.len() as f64 * share(pair[0]) * share(pair[1]), pair));
    let strongest = expected.filter(|it| it.0 >= enough).sorted_by(|a, b| b.0.total_cmp(&a.0));
    let clauses =
        strongest.map(|(_, pair)| pair.map(|it| Literal::new(it.variable, it.value == 0)));

    let mut implications = Implications::new(telling.len());
    let of_event = |literal: Literal| Literal::new(telling[literal.bit()], literal.value());
    clauses.filter(|&clause| implications.add(clause)).map(|it| it.map(of_event)).sorted().collect()
}

/// A row for each trace, with a bit for each of the `telling` events that it has.
fn rows(traces: &[Word], events: usize, telling: &[usize]) -> Examples {
    let mut variables = vec![None; events];
    telling.iter().enumerate().for_each(|(variable, &event)| variables[event] = Some(variable));
    let mut examples = Examples::new(&Domain::bits(telling.len()).expect("there are few enough"));
    for trace in traces {
        let row = examples.push_zeros();
        trace.iter().filter_map(|event| variables[event.index()]).for_each(|it| bits::set(row, it));
    }
    examples
}

/// For each literal, those that follow from it by the clauses so far.
struct Implications(Vec<BitSet>);

impl Implications {
    fn new(variables: usize) -> Self {
        Self((0..2 * variables).map(|literal| [literal].into_iter().collect()).collect())
    }

    /// Adds a clause, and returns whether it says anything new.
    fn add(&mut self, [a, b]: [Literal; 2]) -> bool {
        let is_new = !self.0[(!a).index()].contains(b.index());
        for (from, to) in [(!a, b), (!b, a)].into_iter().filter(|_| is_new) {
            let consequences = self.0[to.index()].clone();
            let reaching = self.0.iter_mut().filter(|implied| implied.contains(from.index()));
            reaching.for_each(|implied| *implied |= &consequences);
        }
        is_new
    }
}
