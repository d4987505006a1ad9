//! Lists of conjunctions, without an allocation for each.

use super::Literal;

/// Conjunctions of literals. Each is sorted, and names a variable at most once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Patterns {
    literals: Vec<Literal>,
    ends: Vec<u32>,
}

impl Patterns {
    pub(super) fn push(&mut self, pattern: &[Literal]) {
        self.literals.extend_from_slice(pattern);
        self.ends.push(self.literals.len().try_into().expect("the limits keep lists shorter"));
    }

    /// Keeps the first `length`.
    pub(super) fn truncate(&mut self, length: usize) {
        self.ends.truncate(length);
        self.literals.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of literals in all of them.
    pub(super) fn size(&self) -> usize {
        self.literals.len()
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> &[Literal] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start as usize..self.ends[index] as usize]
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[Literal]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<P: AsRef<[Literal]>> Extend<P> for Patterns {
    fn extend<I: IntoIterator<Item = P>>(&mut self, patterns: I) {
        patterns.into_iter().for_each(|pattern| self.push(pattern.as_ref()));
    }
}

impl<P: AsRef<[Literal]>> FromIterator<P> for Patterns {
    fn from_iter<I: IntoIterator<Item = P>>(patterns: I) -> Self {
        let mut list = Self::default();
        list.extend(patterns);
        list
    }
}
