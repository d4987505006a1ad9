//! One word for all states, for systems whose transitions follow no pattern.
//!
//! An adaptive sequence can only use what the tree holds about each suspect. In a protocol that is
//! plenty, since a few suspects are far likelier than the rest. Where all are equally likely, runs
//! stay short for lack of words that many suspects share. So every basis state is asked one
//! arbitrary word, once, and then a single run along it identifies most frontier nodes.

use rand::RngExt;

use super::Outcome;
use super::observations::Observations;
use crate::automata::Symbol;
use crate::automata::system::Session;
use crate::automata::system::tree::{Node, Tree};

const LENGTH: usize = u64::BITS as usize / 2;
/// How many more inputs a basis state is asked than binary outputs need to number all states.
const SPARE: usize = 6;
/// How many inputs follow the one that leaves a single suspect, to expose a state that is new.
const CHECKS: usize = 2;

/// Two bits of each output along the trunk. Nodes whose known bits differ are apart.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fingerprint {
    known: u64,
    bits: u64,
}

impl Fingerprint {
    fn add(&mut self, depth: usize, output: Symbol) {
        self.known |= 3 << (2 * depth);
        self.bits |= u64::from(output.0 & 3) << (2 * depth);
    }

    #[inline]
    pub(super) fn differs(self, other: Self) -> bool {
        (self.bits ^ other.bits) & self.known & other.known != 0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trunk {
    word: [Symbol; LENGTH],
    /// Those of the first basis states, which have been asked the word.
    pub(super) fingerprints: Vec<Fingerprint>,
    /// A moving average of how often a transition led where the ones around it do.
    regularity: f32,
}

impl Trunk {
    pub(super) fn new(inputs: usize) -> Self {
        let mut generator = crate::generator(0);
        let word = std::array::from_fn(|_| Symbol(generator.random_range(0..inputs.max(1)) as u16));
        Self { word, fingerprints: Vec::new(), regularity: 1.0 }
    }

    /// Counts a transition that was, or was not, like the ones around it.
    pub(super) fn note(&mut self, regular: bool) {
        self.regularity += (f32::from(regular) - self.regularity) / 16.0;
    }

    /// Whether the system has lately shown too little pattern to guess from.
    pub(super) fn is_needed(&self) -> bool {
        self.regularity < 0.25
    }

    pub(super) fn fingerprint(&self, tree: &Tree, mut node: Node) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        for (depth, &input) in self.word.iter().enumerate() {
            let Some(child) = tree.child(node, input) else { break };
            fingerprint.add(depth, tree.output(child));
            node = child;
        }
        fingerprint
    }

    /// Asks the word of those basis states that have not had it.
    pub(super) fn cover(
        &mut self,
        seen: &mut Observations,
        session: &mut Session,
        basis: &[Node],
    ) -> Outcome {
        let word = &self.word[..LENGTH.min(basis.len().ilog2() as usize + SPARE)];
        for &node in &basis[self.fingerprints.len()..] {
            seen.ask(session, node, word)?;
            self.fingerprints.push(self.fingerprint(&seen.tree, node));
        }
        Ok(())
    }

    /// Follows the word from `node` until at most one of `suspects` has given the same outputs.
    pub(super) fn sift(
        &self,
        seen: &mut Observations,
        session: &mut Session,
        mut node: Node,
        mut suspects: Vec<Fingerprint>,
    ) -> Outcome {
        seen.visit(session, node)?;
        let (mut mine, mut checks) = (Fingerprint::default(), 0);
        for (depth, &input) in self.word.iter().enumerate() {
            checks += usize::from(suspects.len() == 1);
            if suspects.is_empty() || checks > CHECKS {
                break;
            }
            node = seen.step(session, node, input)?;
            mine.add(depth, seen.tree.output(node));
            suspects.retain(|suspect| (suspect.known >= mine.known) & !suspect.differs(mine));
        }
        Ok(())
    }
}
