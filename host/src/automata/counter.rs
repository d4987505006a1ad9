//! Counting what reaches a system.

use super::{Cost, Membership, Symbol};

/// Counts the queries and symbols that a system answers. Put it below any cache.
#[derive(Clone, Debug)]
pub struct Counter<M> {
    /// The system.
    pub system: M,
    cost: Cost,
}

impl<M> Counter<M> {
    /// Starts counting from zero.
    pub fn new(system: M) -> Self {
        Self { system, cost: Cost::default() }
    }

    #[inline]
    fn count(&mut self, word: &[Symbol]) {
        self.cost.queries += 1;
        self.cost.symbols += word.len() as u64;
    }
}

impl<M: Membership> Membership for Counter<M> {
    type Answer = M::Answer;
    type Error = M::Error;

    #[inline]
    fn query(&mut self, word: &[Symbol]) -> Result<M::Answer, M::Error> {
        let answer = self.system.query(word)?;
        self.count(word);
        Ok(answer)
    }

    #[inline]
    fn query_split(&mut self, word: &[Symbol], cut: usize) -> Result<M::Answer, M::Error> {
        let answer = self.system.query_split(word, cut)?;
        self.count(word);
        Ok(answer)
    }

    fn cost(&self) -> Cost {
        self.cost
    }
}
