//! Asking nothing twice.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Cost, Membership, Symbol};

/// The memory that a cache's words may take, in bytes. One that has filled it starts afresh.
const MAX_BYTES: usize = 1 << 30;

/// The memory above which the answers to random tests are no longer added, in bytes.
const MAX_BYTES_FOR_TESTS: usize = 1 << 24;

/// Remembers a system's answers, so that no word reaches it twice, up to 1 GiB of words.
/// Those to random tests are kept only while it holds less than 16 MiB.
#[derive(Clone, Debug)]
pub struct Cache<M: Membership> {
    /// The system.
    pub system: M,
    symbol_bits: u32,
    /// Most words fit in an integer, which takes no allocation and compares in one step.
    short: FxHashMap<u64, M::Answer>,
    long: FxHashMap<Box<[u8]>, M::Answer>,
    bytes: usize,
}

impl<M: Membership> Cache<M> {
    /// An empty cache for a system with that many `inputs`.
    pub fn new(system: M, inputs: usize) -> Self {
        let symbol_bits = inputs.clamp(2, Symbol::MAX_COUNT).next_power_of_two().ilog2();
        Self {
            system,
            symbol_bits,
            short: FxHashMap::default(),
            long: FxHashMap::default(),
            bytes: 0,
        }
    }

    #[inline]
    fn size(&self) -> usize {
        self.bytes + self.short.len() * size_of::<(u64, M::Answer)>()
    }

    /// The symbols as digits behind a leading 1, if they fit.
    #[inline]
    fn pack(&self, word: &[Symbol]) -> Option<u64> {
        let bits = self.symbol_bits;
        if word.len() * bits as usize >= 64 {
            return None;
        }
        let digits = word.iter().map(|symbol| u64::from(symbol.0));
        let (key, seen) = digits.fold((1, 0), |(key, seen), d| (key << bits | d, seen | d));
        (seen >> bits == 0).then_some(key)
    }
}

impl<M: Membership<Answer: Clone>> Membership for Cache<M> {
    type Answer = M::Answer;
    type Error = M::Error;

    #[inline]
    fn query(&mut self, word: &[Symbol]) -> Result<M::Answer, M::Error> {
        if self.size() > MAX_BYTES {
            (self.short, self.long, self.bytes) = Default::default();
        }
        if let Some(key) = self.pack(word) {
            return Ok(match self.short.entry(key) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(place) => place.insert(self.system.query(word)?).clone(),
            });
        }
        // Bytes are hashed and compared many at a time.
        let key: &[u8] = bytemuck::must_cast_slice(word);
        if let Some(known) = self.long.get(key) {
            return Ok(known.clone());
        }
        let answer = self.system.query(word)?;
        self.long.insert(key.into(), answer.clone());
        self.bytes += key.len() + size_of::<(Box<[u8]>, M::Answer)>();
        Ok(answer)
    }

    #[inline]
    fn query_once(&mut self, word: &[Symbol]) -> Result<M::Answer, M::Error> {
        if self.size() < MAX_BYTES_FOR_TESTS {
            return self.query(word);
        }
        let known = match self.pack(word) {
            Some(key) => self.short.get(&key),
            None => self.long.get(bytemuck::must_cast_slice::<_, u8>(word)),
        };
        known.cloned().map_or_else(|| self.system.query(word), Ok)
    }

    fn cost(&self) -> Cost {
        self.system.cost()
    }
}
