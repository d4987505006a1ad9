//! The numbers of inputs and states.

use bytemuck::{Pod, Zeroable};

/// An input: its place in an alphabet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Symbol(pub u16);

impl Symbol {
    /// The size of the largest alphabet.
    pub const MAX_COUNT: usize = u16::MAX as usize;

    /// The symbols of an alphabet of `count` inputs, in order.
    #[inline]
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..count.min(Self::MAX_COUNT) as u16).map(Self)
    }

    /// The symbol's place, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A state: its place in an automaton.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StateId(pub u32);

impl StateId {
    /// Where a deterministic machine starts.
    pub const START: Self = Self(0);

    /// The states of an automaton that has `count`, in order.
    #[inline]
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..count as u32).map(Self)
    }

    /// The state at `index`, which every state limit keeps far below 2³².
    #[inline]
    pub const fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The state's place, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
