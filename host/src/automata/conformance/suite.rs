//! Test suites that are complete up to a number of extra states.

use itertools::Itertools;
use serde::Serialize;

use super::splitting::SplittingTree;
use crate::automata::transducer::Machine;
use crate::automata::{StateId, Symbol, Word};

/// How a test checks which state it has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Method {
    /// With every word of a characterising set (Chow, 1978; Vasilevskii, 1973).
    #[serde(rename = "w")]
    W,
    /// As W, but the longest tests use only their state's part of it (Fujiwara and others, 1991).
    #[serde(rename = "wp")]
    Wp,
    /// With a hybrid adaptive distinguishing sequence (Smeenk and others, 2015).
    #[serde(rename = "hads")]
    HybridAds,
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::W => "W",
            Self::Wp => "Wp",
            Self::HybridAds => "hybrid ADS",
        })
    }
}

/// What is needed to make tests for one machine. Its size does not depend on their number.
#[derive(Clone, Debug)]
pub struct Suite {
    pub(super) machine: Machine,
    /// A shortest word to each state.
    pub(super) access: Vec<Word>,
    /// For each state, words that tell it from all others.
    pub(super) identifiers: Vec<Vec<Word>>,
    method: Method,
    characterising: Vec<Word>,
}

impl Suite {
    /// The suite for a machine.
    pub fn new(machine: &Machine, method: Method) -> Self {
        Self::with_order(machine, method, &Symbol::all(machine.inputs()).collect_vec())
    }

    /// Where several inputs tell states apart equally well, the first in `order` is used.
    pub(super) fn with_order(machine: &Machine, method: Method, order: &[Symbol]) -> Self {
        let machine = machine.minimized();
        let (characterising, identifiers) = if method == Method::HybridAds {
            (Vec::new(), SplittingTree::adaptive(&machine, order).identifiers())
        } else {
            let tree = SplittingTree::short(&machine, order);
            (tree.characterising_set(), tree.local_sets())
        };
        // A minimised machine numbers its states in the order of its access words.
        let access = machine.access_words().into_iter().map(|(_, word)| word).collect();
        Self { machine, access, identifiers, method, characterising }
    }

    /// The tests, made as they are needed, those for fewer extra states first.
    ///
    /// A system that passes them all is equivalent to the machine, or else has over
    /// `extra_states` more states than the minimal form of the machine.
    pub fn tests(&self, extra_states: usize) -> impl Iterator<Item = Word> {
        let inputs = Symbol::all(self.machine.inputs());
        (0..=extra_states.saturating_add(1)).flat_map(move |length| {
            let global = match self.method {
                Method::W => true,
                Method::Wp => length <= extra_states,
                Method::HybridAds => false,
            };
            let middles = std::iter::repeat_n(inputs.clone(), length).multi_cartesian_product();
            middles.cartesian_product(&self.access).flat_map(move |(middle, access)| {
                let stem = [&access[..], &middle].concat();
                let state = self.machine.after(StateId::START, &stem);
                let ends =
                    if global { &self.characterising } else { &self.identifiers[state.index()] };
                ends.iter().map(move |end| [&stem[..], end].concat())
            })
        })
    }
}
