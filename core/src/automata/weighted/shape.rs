//! How an automaton's states fall into layers.

/// The lengths of the words that may have a weight other than zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Shape {
    /// Any length. There is one layer of states, which leads to itself.
    AnyLength,
    /// One length. There is a layer for each number of symbols read, which leads to the next, so
    /// that costs grow with the widest layer and not with the whole dimension.
    FixedLength(usize),
}

impl Shape {
    /// The number of layers.
    #[inline]
    pub fn layers(self) -> usize {
        self.last().saturating_add(1)
    }

    /// The layer that has the final weights.
    #[inline]
    pub fn last(self) -> usize {
        self.layer_after(usize::MAX)
    }

    /// The layer that the transitions of `layer` lead to, if it has any.
    #[inline]
    pub fn next(self, layer: usize) -> Option<usize> {
        match self {
            Self::AnyLength => Some(0),
            Self::FixedLength(length) => (layer < length).then(|| layer.wrapping_add(1)),
        }
    }

    /// The layer whose transitions lead to `layer`, if there is one.
    #[inline]
    pub fn previous(self, layer: usize) -> Option<usize> {
        match self {
            Self::AnyLength => Some(0),
            Self::FixedLength(_) => layer.checked_sub(1),
        }
    }

    /// Whether words of this length may have a weight.
    #[inline]
    pub fn allows(self, length: usize) -> bool {
        self == Self::AnyLength || self == Self::FixedLength(length)
    }

    /// The layer that so many symbols lead to; the last, if they are too many.
    #[inline]
    pub fn layer_after(self, symbols: usize) -> usize {
        match self {
            Self::AnyLength => 0,
            Self::FixedLength(length) => symbols.min(length),
        }
    }
}
